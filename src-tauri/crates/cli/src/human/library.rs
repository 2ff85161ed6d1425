use std::collections::HashSet;

use headwater_engine::{
    Check, Collection, Connector, ConnectorStatus, ExportFormat, ExportSummary, ForgetSummary, LibraryInfo, OptionSpec,
    Options, Overview, ReadOptions, Removed, Schedule, Settings, StreamStatus, Values, wording::count,
};
use serde_json::Value;

use super::{explained, local, one_line, table, words};

pub(crate) fn connectors(overview: &Overview) -> String {
    let statuses = &overview.connectors;
    if statuses.is_empty() {
        return "There are no connectors yet. Add a folder with `headwater add PATH`.".into();
    }
    let row = |status: &ConnectorStatus| {
        let Connector { name, collection, root, options, .. } = status.connector.clone();
        [
            name,
            status.stream.as_ref().map_or_else(|| words(status.state), stream),
            status.documents.to_string(),
            status.problems.to_string(),
            schedule(&options.schedule),
            status.next_run.map(local).unwrap_or_default(),
            collection,
            root.location,
        ]
    };
    let mut text = table(
        ["NAME", "STATE", "DOCUMENTS", "PROBLEMS", "SYNCS", "NEXT PASS", "COLLECTION", "ROOT"],
        statuses.iter().map(row),
    );
    for status in statuses {
        let of_stream = status.stream.iter().flat_map(|stream| stream.error.iter().chain(&stream.lag.warning));
        let warnings = status.recent_runs.iter().take(1).flat_map(|run| &run.warnings);
        let mut told = HashSet::new();
        let all = status.error.iter().chain(&status.polling).chain(of_stream).chain(warnings);
        for error in all.filter(|error| told.insert(&error.message)) {
            text += &format!("\n{}: {}\n", status.connector.name, explained(error));
        }
    }
    if !overview.unaccepted.is_empty() {
        text += &format!("\n{}", super::maintenance::waiting_hint(&overview.unaccepted));
    }
    if !overview.scheduler_is_running
        && statuses.iter().any(|status| status.next_run.is_some() || status.connector.is_live())
    {
        text += "\nWatchers, schedules and streams run only while the window or `headwater watch` does.\n";
    }
    text
}

fn stream(StreamStatus { state, lag, .. }: &StreamStatus) -> String {
    let figures = [(lag.waiting, "waiting"), (lag.seconds, "s behind"), (Some(lag.dropped), "dropped")];
    let figures =
        figures.into_iter().filter_map(|(number, what)| Some(format!(", {} {what}", number.filter(|&n| n > 0)?)));
    words(state) + &figures.collect::<String>()
}

fn schedule(schedule: &Schedule) -> String {
    let Schedule { watch, every, cron, .. } = schedule;
    let parts =
        [watch.then(|| "watched".to_owned()), every.as_ref().map(|every| format!("every {every}")), cron.clone()];
    if schedule.is_automatic() {
        parts.into_iter().flatten().collect::<Vec<String>>().join(", ")
    } else {
        "manual".into()
    }
}

pub(crate) fn added(connector: &Connector) -> String {
    let command = if connector.options.schedule.is_automatic() { "watch" } else { "sync" };
    format!("Added {} as “{}”. Read it with `headwater {command}`.", one_line(&connector.root.location), connector.name)
}

pub(crate) fn settings(connector: &Connector) -> String {
    let options = &connector.options;
    let rows = [
        ("name", connector.name.clone()),
        ("root", connector.root.location.clone()),
        ("more urls", options.more_urls.join("  ")),
        ("collection", connector.collection.clone()),
        ("secret headers", options.secret_headers.join("  ")),
    ];
    option_table(rows, connector.option_specs(), &options.values())
}

pub(crate) fn own_settings(settings: &Settings) -> String {
    let rows = [
        ("paused", settings.paused.to_string()),
        ("notifications", settings.notifications.to_string()),
        ("runs-kept", settings.runs_kept.to_string()),
        ("events-kept", settings.events_kept.to_string()),
    ];
    option_table(rows, ReadOptions::specs(), &settings.defaults.values())
}

fn option_table<const N: usize>(first: [(&str, String); N], specs: Vec<OptionSpec>, values: &Values) -> String {
    fn shown(value: &Value) -> String {
        match value {
            Value::String(text) => text.clone(),
            Value::Array(items) => items.iter().map(shown).collect::<Vec<_>>().join("  "),
            _ if value.is_null() || *value == false || *value == 0 => String::new(),
            _ => value.to_string(),
        }
    }
    let options =
        specs.iter().map(|spec| [spec.name.replace('_', "-"), values.get(&spec.name).map(shown).unwrap_or_default()]);
    let rows = first.into_iter().map(|(name, value)| [name.into(), value]).chain(options);
    table(["OPTION", "VALUE"], rows.filter(|[_, value]| !value.is_empty()))
}

pub(crate) fn collections(collections: &[Collection]) -> String {
    let row = |one: &Collection| {
        [one.name.clone(), one.connectors.to_string(), one.documents.to_string(), one.chunk_size.to_string()]
    };
    table(["NAME", "CONNECTORS", "DOCUMENTS", "CHUNK SIZE"], collections.iter().map(row))
}

pub(crate) fn passwords(connector: &Connector) -> String {
    let passwords = count(connector.options.read.keyring_passwords as u64, "password");
    format!("The keyring holds {passwords} for “{}”.", connector.name)
}

pub(crate) fn removed(removed: &Removed, purged: bool) -> String {
    let Removed { connector, shared_with, not_reached, saved_copies, queued } = removed;
    let fate = if purged { "erased" } else { "out of search, and their citations still resolve" };
    let mut text = format!("Removed “{}”. Its documents are {fate}. No original file was touched.\n", connector.name);
    if !queued.is_empty() {
        let fate = if purged { "dropped" } else { "kept until the webhook is added again" };
        text += &format!("Accepted, not yet imported, and {fate}: {}.\n", one_line(&queued.join(", ")));
    }
    text + &remains(shared_with, not_reached, saved_copies)
}

/// Lists the places that still hold erased text, or may.
fn remains(shared_with: &[String], not_reached: &[String], saved_copies: &[String]) -> String {
    let shared = shared_with.iter().map(|source| format!("The same text is still kept for {}.\n", one_line(source)));
    let unreached = not_reached.iter().map(|place| format!("Not reached: {place}\n"));
    let saved = saved_copies
        .iter()
        .map(|path| format!("Your backup or export {} still has it; write that again.\n", one_line(path)));
    shared.chain(unreached).chain(saved).collect()
}

pub(crate) fn forgotten(summary: &ForgetSummary) -> String {
    format!("Forgot {} and {}.\n", count(summary.sources, "source"), count(summary.versions, "version"))
        + &remains(&summary.shared_with, &summary.not_reached, &summary.saved_copies)
}

pub(crate) const LEFT_OUT_HINT: &str =
    "What is left out keeps its history; `headwater edit NAME --forget-left-out` erases that.";

pub(crate) fn readmitted(summary: &ForgetSummary) -> String {
    format!(
        "{} may be read again: a file or a page at the next sync, a table’s row when it changes or with --verify, and \
         a webhook’s document when it is sent.",
        count(summary.sources, "forgotten source")
    )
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

pub(crate) fn checks(checks: &[Check]) -> String {
    let line = |check: &Check| {
        let remedy = check.remedy.as_ref().map(|remedy| format!("      {remedy}\n")).unwrap_or_default();
        let mark = match (check.ok, check.warning) {
            (false, _) => "FAIL",
            (true, true) => "warn",
            (true, false) => "ok  ",
        };
        format!("{mark}  {}: {}\n{remedy}", check.check, one_line(&check.message))
    };
    checks.iter().map(line).collect()
}

pub(crate) fn ready(info: &LibraryInfo) -> String {
    format!("The library is at {}.", one_line(&info.library))
}
