use headwater_engine::{
    Applied, ApplyOutcome, BackupSummary, FieldChange, PruneSummary, RestoreSummary, Unaccepted, Usage,
    wording::{count, size},
};
use serde_json::Value;

use super::{one_line, table, words};

pub(crate) fn backed_up(summary: &BackupSummary) -> String {
    let queued = match summary.queued_requests {
        0 => String::new(),
        number => format!(", with {} from webhooks’ queues", count(number, "request")),
    };
    format!("Wrote {} to {}{queued}.", size(summary.bytes), one_line(&summary.path))
}

pub(crate) fn restored(summary: &RestoreSummary) -> String {
    let text =
        format!("Restored {} with {}.\n", count(summary.connectors, "connector"), count(summary.documents, "document"));
    let hint = |name: &String| {
        format!("“{name}” is not where it was. Give its new place with `headwater edit NAME --root PATH`.\n")
    };
    let text = text + &summary.to_locate.iter().map(hint).collect::<String>();
    match &summary.unaccepted[..] {
        [] => text,
        waiting => format!("{text}\nThese wait until you run `headwater accept`:\n{}", acts(waiting)),
    }
}

pub(crate) fn usage(rows: &[Usage]) -> String {
    let row = |one: &Usage| {
        let name = format!("{}{}", one.connector, if one.removed { " (removed)" } else { "" });
        [name, one.versions.to_string(), size(one.text_bytes), size(one.original_bytes)]
    };
    table(["CONNECTOR", "VERSIONS", "TEXT", "ORIGINALS"], rows.iter().map(row))
}

pub(crate) fn pruned(summary: &PruneSummary) -> String {
    let (versions, texts) = (count(summary.versions, "old version"), count(summary.snapshots, "text"));
    match summary {
        PruneSummary { versions: 0, .. } => "No version was replaced that long ago.".into(),
        PruneSummary { dry_run: true, .. } => {
            format!(
                "This drops {versions} and frees {}. The citations of {texts} will end for good.",
                size(summary.bytes)
            )
        }
        _ => format!("Dropped {versions}. The citations of {texts} have ended."),
    }
}

pub(crate) fn applied(rows: &[Applied]) -> String {
    let shown = |value: &Value| if value.is_null() { "(default)".into() } else { value.to_string() };
    let mut text = String::new();
    for one in rows {
        let (kind, name) = one.subject.kind_and_name();
        text += &format!("{kind} {}: {}\n", one_line(name), words(one.outcome));
        for FieldChange { field, from, to, exposes } in &one.changes {
            let was = if one.outcome == ApplyOutcome::Added { String::new() } else { format!("{} -> ", shown(from)) };
            let mark = if *exposes { "  (shows more)" } else { "" };
            text += &format!("  {field}: {was}{}{mark}\n", shown(to));
        }
    }
    text
}

pub(crate) fn acts(waiting: &[Unaccepted]) -> String {
    let block = |one: &Unaccepted| {
        let (kind, name) = one.subject.kind_and_name();
        let acts: String = one.acts.iter().map(|act| format!("  {}\n", one_line(act))).collect();
        format!("{kind} {}\n{acts}", one_line(name))
    };
    waiting.iter().map(block).collect()
}

pub(crate) fn waiting_hint(waiting: &[Unaccepted]) -> String {
    let names: Vec<String> =
        waiting.iter().map(|one| format!("“{}”", one_line(one.subject.kind_and_name().1))).collect();
    if names.is_empty() { String::new() } else { format!("Waiting for `headwater accept`: {}.\n", names.join(", ")) }
}
