use std::iter;

use headwater_engine::{
    Answer, Cut, Database, Evaluation, Rows, SqlSource, Table, Verdict, VerifiedQuery, wording::count,
};
use serde_json::Value;

use super::{grid, one_line, table, words};

/// One long cell would otherwise pad every row to its width.
const WIDEST_CELL: usize = 200;

pub(crate) fn list(all: &[Database]) -> String {
    if all.is_empty() {
        return "There are no databases yet. Add one with `headwater database add URL --name NAME`.".into();
    }
    table(["NAME", "URL"], all.iter().map(|one| [one.name.clone(), one.url.clone()]))
}

pub(crate) fn cards(tables: &[Table]) -> String {
    if tables.is_empty() {
        return "It has no table that its role may read.".into();
    }
    tables.iter().map(Table::card).collect::<Vec<_>>().join("\n")
}

pub(crate) fn verified(all: &[VerifiedQuery]) -> String {
    if all.is_empty() {
        return "It has no verified queries yet. Add one with `headwater verified add`.".into();
    }
    let entry = |one: &VerifiedQuery| {
        let parameters: String =
            one.parameters.iter().map(|it| format!("  :{} {}\n", it.name, words(it.kind))).collect();
        format!("{}: {}\n{parameters}  {}\n\n", one.name, one_line(&one.question), one.sql.replace('\n', "\n  "))
    };
    all.iter().map(entry).collect()
}

pub(crate) fn answer(answer: &Answer) -> String {
    let Rows { columns, rows, cut } = &answer.result;
    let source = match (&answer.verified_query, answer.sql_source) {
        (Some(name), _) => format!("-- The verified query “{name}”\n"),
        (None, SqlSource::Generated) => "-- Written by the chat model\n".into(),
        _ => String::new(),
    };
    let values: String = answer.parameters.iter().map(|(name, value)| format!("-- :{name} = {value}\n")).collect();
    let cells = grid(iter::once(columns.clone()).chain(rows.iter().map(|row| row.iter().map(cell).collect())));
    let more = match cut {
        Some(Cut::Rows) => " More were left out; raise --max-rows.",
        Some(Cut::Bytes) => " More were left out; raise --max-bytes.",
        None => "",
    };
    format!("{source}{values}{}\n\n{cells}\n{}.{more}", answer.sql, count(rows.len() as u64, "row"))
}

fn cell(value: &Value) -> String {
    match value {
        Value::Null => "NULL".into(),
        Value::String(text) => {
            text.char_indices().nth(WIDEST_CELL).map_or_else(|| text.clone(), |(end, _)| format!("{}…", &text[..end]))
        }
        _ => value.to_string(),
    }
}

pub(crate) fn verdict(verdict: &Verdict) -> String {
    let details: String =
        verdict.sql.iter().chain(&verdict.reason).map(|it| format!("\n      {}", one_line(it))).collect();
    format!("{}  {}{details}", if verdict.passed { "ok  " } else { "FAIL" }, one_line(&verdict.question))
}

pub(crate) fn score(all: &Evaluation) -> String {
    format!("{} of {} correct ({:.1}%).", all.correct, all.verdicts.len(), all.score * 100.0)
}
