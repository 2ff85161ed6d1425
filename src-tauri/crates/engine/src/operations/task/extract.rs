//! Fills a user's schema. Each plain value comes with a quote, which is looked for in the text.

use std::{
    collections::{BTreeMap, BTreeSet, HashSet},
    ops::ControlFlow,
};

use headwater_document::{Error, Remedy, Result};
use headwater_models::chat::Schema;
use indexmap::IndexMap;
use serde_json::{Map, Value};

use super::{
    evidence::Quotable,
    object,
    order::Order,
    parts::Reader,
    records::field_starts,
    shape::{Constraints, Field, Shape},
};
use crate::store::results::{Found, Outcome, Place};

/// An answer must be an object, so a list is asked for under this name.
const ITEMS: &str = "items";
const EXACT_UP_TO: f64 = (1u64 << f64::MANTISSA_DIGITS) as f64;

pub(super) struct Extraction {
    schema: Schema,
    shape: Shape,
}

/// The values found so far, in the shape of the schema. Missing values are absent.
enum Filled {
    Plain { value: Value, quote: Option<String>, place: Option<Place> },
    List(Vec<Filled>),
    Object(BTreeMap<String, Filled>),
}

impl Extraction {
    pub(super) fn new(schema: Option<&str>) -> Result<Self> {
        let text = schema.ok_or_else(|| {
            let remedy = Remedy::by("Give one", "--schema").then(", or put one in the collection’s rules.");
            Error::invalid("There is no schema to fill.", remedy)
        })?;
        let text = text.trim_start_matches('\u{feff}');
        let not_json = |cause| Error::invalid(format!("The schema is not JSON: {cause}."), "Correct it at that place.");
        let schema = Schema::new(serde_json::from_str(text).map_err(not_json)?)?;
        let order = Order::of(text, schema.json()).map_err(not_json)?;
        Ok(Self { shape: Shape::of(schema.json(), &order)?, schema })
    }

    pub(super) fn prompt(&self) -> (String, Value) {
        let (root, answer) = match self.shape {
            Shape::List { .. } => {
                (format!(" Put the list under \"{ITEMS}\"."), object([(ITEMS, self.shape.answer_schema())]))
            }
            _ => (String::new(), self.shape.answer_schema()),
        };
        let instructions = format!(
            "Fill in the fields of this JSON Schema from the document:\n{}\n\nWrite each string, number or boolean as \
             {{\"quote\": …, \"value\": …}}, where the quote is the few words of the document that state the value, copied \
             exactly. If the document does not state it, make both null; never guess. A list may be empty.{root}",
            self.schema.json()
        );
        (instructions, answer)
    }

    pub(super) fn fill(&self, reader: &Reader<'_>, text: &str) -> Result<Outcome> {
        let (quotable, mut filled) = (Quotable::new(text), None);
        reader.read(text, |part, answer| {
            let answer = if matches!(self.shape, Shape::List { .. }) { &answer[ITEMS] } else { &answer };
            filled = merged(filled.take(), Filled::of(&self.shape, answer, &quotable, part.start));
            ControlFlow::Continue(())
        })?;
        let mut findings = Vec::new();
        let value = to_value(&self.shape, filled.or_else(|| Filled::blank(&self.shape)), String::new(), &mut findings);
        let rounded =
            findings.iter().find(|one| one.value.is_f64() && one.value.as_f64().is_some_and(|n| n.abs() > EXACT_UP_TO));
        let rounded = rounded
            .map(|one| format!("“{}” has more digits than a number can hold, so ask for it as a string", one.field));
        Ok(Outcome { misfit: self.schema.check(&value).err().or(rounded), value, findings })
    }
}

impl Filled {
    /// Returns `None` if the answer has no value for this shape. Quotes are first looked for from the offset `from` on.
    fn of(shape: &Shape, answer: &Value, text: &Quotable, from: usize) -> Option<Self> {
        match shape {
            Shape::Plain(_) => {
                let (value, quote) = (answer["value"].clone(), answer["quote"].as_str().map(str::to_owned));
                let place = quote.as_ref().and_then(|quote| text.find(quote, from));
                (!value.is_null() && value != "").then_some(Self::Plain { value, quote, place })
            }
            Shape::List { item, .. } => {
                // Where nothing else shows a record's place, it is looked for after the one before.
                let (answers, mut items, mut from) = (answer.as_array()?, Vec::new(), from);
                for (one, starts) in answers.iter().zip(field_starts(answers, text)) {
                    let found = match &**item {
                        Shape::Object(fields) => {
                            Self::of_fields(fields, one, text, |name| starts.get(name).copied().unwrap_or(from))
                        }
                        _ => Self::of(item, one, text, from),
                    };
                    from = found.as_ref().and_then(Self::end).map_or(from, |end| end.max(from));
                    items.extend(found);
                }
                (!items.is_empty()).then_some(Self::List(items))
            }
            Shape::Object(fields) => Self::of_fields(fields, answer, text, |_| from),
        }
    }

    fn of_fields(
        fields: &IndexMap<String, Field>,
        answer: &Value,
        text: &Quotable,
        from: impl Fn(&str) -> usize,
    ) -> Option<Self> {
        let found = fields
            .iter()
            .filter_map(|(name, field)| Some((name.clone(), Self::of(&field.shape, &answer[name], text, from(name))?)));
        Some(found.collect::<BTreeMap<_, _>>()).filter(|found| !found.is_empty()).map(Self::Object)
    }

    fn blank(shape: &Shape) -> Option<Self> {
        matches!(shape, Shape::Object(_)).then(|| Self::Object(BTreeMap::new()))
    }

    fn end(&self) -> Option<usize> {
        match self {
            Self::Plain { place, .. } => place.as_ref().map(|place| place.span.end),
            Self::List(items) => items.iter().filter_map(Self::end).max(),
            Self::Object(fields) => fields.values().filter_map(Self::end).max(),
        }
    }

    fn plain_value(&self) -> Option<&Value> {
        if let Self::Plain { value, .. } = self { Some(value) } else { None }
    }

    fn without_quotes(&self) -> Value {
        match self {
            Self::Plain { value, .. } => value.clone(),
            Self::List(items) => items.iter().map(Self::without_quotes).collect(),
            Self::Object(fields) => fields.iter().map(|(name, field)| (name.clone(), field.without_quotes())).collect(),
        }
    }

    fn has_number(&self) -> bool {
        match self {
            Self::Plain { value, .. } => value.is_number(),
            Self::List(items) => items.iter().any(Self::has_number),
            Self::Object(fields) => fields.values().any(Self::has_number),
        }
    }
}

/// Merges two parts' answers. The first supported value wins. Lists are joined, without the items that only repeat an
/// earlier part's. An item with a number, such as a charge, counts each time that the text states it.
fn merged(earlier: Option<Filled>, later: Option<Filled>) -> Option<Filled> {
    match (earlier, later) {
        (Some(Filled::List(mut items)), Some(Filled::List(mut more))) => {
            let given: HashSet<Value> = items.iter().map(Filled::without_quotes).collect();
            let end = items.iter().filter_map(Filled::end).max();
            more.retain(|new| !given.contains(&new.without_quotes()) || new.has_number() && new.end() > end);
            items.append(&mut more);
            Some(Filled::List(items))
        }
        (Some(Filled::Object(mut fields)), Some(Filled::Object(more))) => {
            for (name, later) in more {
                let field = merged(fields.remove(&name), Some(later));
                fields.extend(field.map(|field| (name, field)));
            }
            Some(Filled::Object(fields))
        }
        (Some(Filled::Plain { place: None, .. }), later @ Some(Filled::Plain { place: Some(_), .. })) => later,
        (earlier, later) => earlier.or(later),
    }
}

/// Returns the value without quotes, and adds each plain value and each missing field to `findings`.
fn to_value(shape: &Shape, filled: Option<Filled>, field: String, findings: &mut Vec<Found>) -> Value {
    match (shape, filled) {
        (_, Some(Filled::Plain { value, quote, place })) => {
            findings.push(Found { field, value: value.clone(), quote, supported: Some(place.is_some()), place });
            value
        }
        (Shape::List { item, is_unique }, Some(Filled::List(items))) => {
            let mut seen = HashSet::new();
            let items = items.into_iter().filter(|one| !is_unique || seen.insert(one.without_quotes())).enumerate();
            items.map(|(index, one)| to_value(item, Some(one), format!("{field}[{index}]"), findings)).collect()
        }
        (Shape::List { .. }, _) => Value::Array(Vec::new()),
        (Shape::Object(fields), Some(Filled::Object(mut found))) => {
            let mut values = Map::new();
            let branch = taken_branch(fields, &found);
            for (name, inner) in fields {
                let Some(constraints) = inner.constraints_in(branch) else { continue };
                let path = if field.is_empty() { name.clone() } else { format!("{field}.{name}") };
                let must_be_there =
                    || Filled::blank(&inner.shape).filter(|_| constraints.is_required && !constraints.may_be_null);
                let value = match found.remove(name).or_else(must_be_there) {
                    None if constraints.needs_items => lacking(path, findings),
                    filled => to_value(&inner.shape, filled, path, findings),
                };
                if !value.is_null() || constraints.is_required || constraints.may_be_null {
                    values.insert(name.clone(), value);
                }
            }
            values.into()
        }
        _ => lacking(field, findings),
    }
}

/// Picks a union's branch: of those that allow all the values found, the first that lacks the fewest fields.
fn taken_branch(fields: &IndexMap<String, Field>, found: &BTreeMap<String, Filled>) -> Option<usize> {
    let has_all = |&branch: &usize| {
        found.iter().all(|(name, one)| {
            fields[name].constraints_in(Some(branch)).is_some_and(|constraints| constraints.allow(one.plain_value()))
        })
    };
    let lacks = |&branch: &usize| {
        // A list can be written empty, and an object blank.
        let is_missed = |field: &Field| {
            let needs_value =
                |constraints: &Constraints| constraints.needs_items || matches!(field.shape, Shape::Plain(_));
            field.constraints_in(Some(branch)).is_some_and(|constraints| {
                constraints.is_required && !constraints.may_be_null && needs_value(constraints)
            })
        };
        fields.iter().filter(|(name, field)| !found.contains_key(*name) && is_missed(field)).count()
    };
    let branches: BTreeSet<usize> = fields.values().flat_map(|field| field.branches.keys().copied()).collect();
    branches.into_iter().filter(has_all).min_by_key(lacks)
}

fn lacking(field: String, findings: &mut Vec<Found>) -> Value {
    findings.push(Found { field, value: Value::Null, quote: None, supported: None, place: None });
    Value::Null
}
