//! Connectors, checks, and the summaries of commands that change the library.

use headwater_engine::{
    BackfillSummary, Check, Connector, ConnectorStatus, ExportFormat, ExportSummary, ForgetSummary, LibraryInfo,
    wording::count,
};

use super::{one_line, table, words};

pub(crate) fn connectors(statuses: &[ConnectorStatus]) -> String {
    if statuses.is_empty() {
        return "There are no connectors yet. Add a folder with `headwater add PATH`.".into();
    }
    let row = |status: &ConnectorStatus| {
        let Connector { name, collection, root, .. } = status.connector.clone();
        [
            name,
            words(status.state),
            status.documents.to_string(),
            status.problems.to_string(),
            collection,
            root.location,
        ]
    };
    let mut text = table(["NAME", "STATE", "DOCUMENTS", "PROBLEMS", "COLLECTION", "ROOT"], statuses.iter().map(row));
    for status in statuses {
        if let Some(error) = &status.error {
            text += &format!("\n{}: {}\n  {}\n", status.connector.name, one_line(&error.message), error.remedy);
        }
    }
    text
}

pub(crate) fn added(connector: &Connector) -> String {
    format!("Added {} as “{}”. Read it with `headwater sync`.", one_line(&connector.root.location), connector.name)
}

pub(crate) fn settings(connector: &Connector) -> String {
    let options = &connector.options;
    let number = |limit: Option<u64>| limit.map(|limit| limit.to_string()).unwrap_or_default();
    let flag = |is_set: bool| if is_set { "true".into() } else { String::new() };
    let rows = [
        ("name", connector.name.clone()),
        ("root", connector.root.location.clone()),
        ("more urls", options.web.more_urls.join("  ")),
        ("collection", connector.collection.clone()),
        ("include", options.include.join("  ")),
        ("exclude", options.exclude.join("  ")),
        ("hidden", flag(options.hidden)),
        ("on-delete", words(options.on_delete)),
        ("on-error", words(options.on_error)),
        ("crawl", number(Some(options.web.crawl.into()).filter(|&depth| depth > 0))),
        ("sitemap", flag(options.web.sitemap)),
        ("max-pages", number(options.web.max_pages.map(u64::from))),
        ("allow-private-networks", flag(options.web.allow_private_networks)),
        ("header-env", options.web.header_env.join("  ")),
        ("secret headers", options.secret_headers.join("  ")),
        ("endpoint", options.bucket.endpoint.clone().unwrap_or_default()),
        ("region", options.bucket.region.clone().unwrap_or_default()),
        ("profile", options.bucket.profile.clone().unwrap_or_default()),
        ("account", options.bucket.account.clone().unwrap_or_default()),
        ("project", options.bucket.project.clone().unwrap_or_default()),
        ("ocr", options.read.ocr.clone().unwrap_or_default()),
        ("ocr-languages", options.read.ocr_languages.clone().unwrap_or_default()),
        ("password-env", options.read.password_env.clone().unwrap_or_default()),
        ("max-file-bytes", number(options.read.max_file_bytes)),
        ("max-convert-seconds", number(options.read.max_convert_seconds)),
        ("max-convert-memory-mib", number(options.read.max_convert_memory_mib)),
    ];
    table(
        ["OPTION", "VALUE"],
        rows.into_iter().filter(|(_, value)| !value.is_empty()).map(|(name, value)| [name.into(), value]),
    )
}

pub(crate) fn passwords(connector: &Connector) -> String {
    let passwords = count(connector.options.read.keyring_passwords as u64, "password");
    format!("The keyring holds {passwords} for “{}”.", connector.name)
}

pub(crate) fn removed(connector: &Connector, purged: bool) -> String {
    let fate = if purged { "erased" } else { "out of search, and their citations still resolve" };
    format!("Removed “{}”. Its documents are {fate}. No original file was touched.", connector.name)
}

pub(crate) fn forgotten(summary: &ForgetSummary) -> String {
    let mut text = format!("Forgot {} and {}.\n", count(summary.sources, "source"), count(summary.versions, "version"));
    text.extend(
        summary.shared_with.iter().map(|source| format!("The same text is still kept for {}.\n", one_line(source))),
    );
    text.extend(summary.not_reached.iter().map(|place| format!("Not reached: {place}\n")));
    text
}

pub(crate) fn readmitted(summary: &ForgetSummary) -> String {
    format!("The next sync will read {} again.", count(summary.sources, "forgotten source"))
}

pub(crate) fn exported(summary: &ExportSummary) -> String {
    let detail = match summary.format {
        ExportFormat::Jsonl => format!(" as {}", count(summary.chunks, "chunk")),
        ExportFormat::Markdown if summary.removed > 0 => {
            format!(", and removed {}", count(summary.removed, "outdated file"))
        }
        ExportFormat::Markdown => String::new(),
    };
    format!("Wrote {} to {}{detail}.", count(summary.documents, "document"), one_line(&summary.path))
}

pub(crate) fn rebuilt(summary: &BackfillSummary) -> String {
    format!(
        "Rebuilt the search index: {} of {}.",
        count(summary.chunks, "passage"),
        count(summary.documents, "document")
    )
}

pub(crate) fn checks(checks: &[Check]) -> String {
    let line = |check: &Check| {
        let remedy = check.remedy.as_ref().map(|remedy| format!("      {remedy}\n")).unwrap_or_default();
        format!("{}  {}: {}\n{remedy}", if check.ok { "ok  " } else { "FAIL" }, check.check, one_line(&check.message))
    };
    checks.iter().map(line).collect()
}

pub(crate) fn ready(info: &LibraryInfo) -> String {
    format!("The library is at {}.", one_line(&info.library))
}
