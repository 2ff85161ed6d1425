//! Locates the fields of a list's records in the text, when records repeat each other's words.
//!
//! A quote that occurs only once anchors its record. Each other field then lies between that and a neighbour's anchor:
//! in the anchor's line, or else on the side where most of the records have that field.

use std::collections::BTreeMap;

use serde_json::Value;

use super::evidence::Quotable;

/// The nearest places of a field's first quote, before its record's anchor and from it on.
struct Sides {
    anchor: usize,
    before: Option<usize>,
    after: Option<usize>,
}

/// Returns, for each record, where each of its fields starts, as far as an anchor shows it.
pub(super) fn field_starts<'a>(records: &'a [Value], text: &Quotable) -> Vec<BTreeMap<&'a str, usize>> {
    let anchors: Vec<Option<usize>> = records.iter().map(|record| anchor(record, text)).collect();
    let mut in_order: Vec<usize> = anchors.iter().flatten().copied().collect();
    in_order.sort_unstable();
    let sides_of = |quote: &str, anchor: usize| {
        let first = in_order[..in_order.partition_point(|&other| other < anchor)].last().copied().unwrap_or(0);
        let end = in_order.get(in_order.partition_point(|&other| other <= anchor)).copied().unwrap_or(usize::MAX);
        Sides {
            anchor,
            before: text.starts(quote, first..anchor).last(),
            after: text.starts(quote, anchor..end).next(),
        }
    };
    let sides_in = |(record, anchor): (&'a Value, Option<usize>)| -> Vec<(&'a str, Sides)> {
        let fields = record.as_object().into_iter().flatten();
        fields.filter_map(|(name, field)| Some((name.as_str(), sides_of(first_quote(field)?, anchor?)))).collect()
    };
    let all: Vec<_> = records.iter().zip(anchors).map(sides_in).collect();
    let mut leads: BTreeMap<&str, i64> = BTreeMap::new();
    for (name, sides) in all.iter().flatten() {
        *leads.entry(name).or_default() += i64::from(sides.before.is_some()) - i64::from(sides.after.is_some());
    }
    let start = |(name, Sides { anchor, before, after }): (&'a str, Sides)| {
        let likeliest_first = if leads[name] > 0 { [before, after] } else { [after, before] };
        let is_elsewhere = |&place: &usize| text.line_of(place) != text.line_of(anchor);
        Some((name, likeliest_first.into_iter().flatten().min_by_key(is_elsewhere)?))
    };
    all.into_iter().map(|fields| fields.into_iter().filter_map(start).collect()).collect()
}

fn anchor(record: &Value, text: &Quotable) -> Option<usize> {
    record.as_object()?.values().filter_map(|field| field["quote"].as_str()).find_map(|quote| {
        let mut starts = text.starts(quote, 0..usize::MAX);
        starts.next().filter(|_| starts.next().is_none())
    })
}

fn first_quote(answer: &Value) -> Option<&str> {
    match answer {
        Value::Array(items) => items.iter().find_map(first_quote),
        Value::Object(fields) => answer["quote"].as_str().or_else(|| fields.values().find_map(first_quote)),
        _ => None,
    }
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    #[test]
    fn a_repeated_quote_goes_to_its_own_record() {
        for (marked, names) in [
            ("Shop open\nAnn\n[open\nBob\n[open", &["Ann", "Bob"][..]),
            ("[open\nAnn\n[open\nBob", &["Ann", "Bob"]),
            ("Ann\n[open\nBob\nopen\nCy\n[open", &["Ann", "Cy"]),
            ("Ann\n[open\nBob\n[open", &["Bob", "Ann"]),
            ("Ann is [open, Bob is [open, Cy is [open.", &["Ann", "Bob", "Cy"]),
            ("| [open | Ann |\n| open | Bob |", &["Ann"]),
        ] {
            let records: Vec<Value> =
                names.iter().map(|name| json!({"name": {"quote": name}, "status": {"quote": "open"}})).collect();
            let starts = field_starts(&records, &Quotable::new(&marked.replace('[', " ")));
            let mut found: Vec<usize> = starts.iter().map(|fields| fields["status"] - 1).collect();
            found.sort_unstable();
            assert_eq!(found, marked.match_indices('[').map(|(at, _)| at).collect::<Vec<_>>(), "{marked}");
        }
    }
}
