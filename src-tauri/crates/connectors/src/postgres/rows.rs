//! Reads rows, and writes each as the bytes that the `row` format reads.

use std::{borrow::Cow, ops::ControlFlow};

use headwater_access::postgres::{Connection, SimpleQueryRow, Type, identifier, literal};
use headwater_document::{Code, Diagnostic, RawHash, Remedy, Result, wording};

use super::{
    key, session,
    table::{Column, Table},
};
use crate::{Admit, Fetched, Fingerprint, Item, Label};

/// A copy goes page by page, so that it holds no lock or snapshot for long.
const PAGE_ROWS: usize = 5000;
/// Longer binary values are described and not spelt out.
const SPELT_BYTES: usize = 64;
/// A row's title is the first of these columns that has a value.
const TITLES: [&str; 4] = ["title", "name", "subject", "headline"];
const TITLE_CHARS: usize = 200;

pub(super) struct Rows<'a> {
    db: &'a Connection,
    table: &'a Table,
    limit: u64,
}

pub(super) fn label() -> Label {
    Label { content_type: Some("application/vnd.headwater.row".into()), ..Label::named("row") }
}

pub(super) fn limit(admit: &Admit) -> u64 {
    admit(&label()).unwrap_or(0)
}

impl<'a> Rows<'a> {
    pub(super) fn new(db: &'a Connection, table: &'a Table, admit: &Admit) -> Self {
        Self { db, table, limit: limit(admit) }
    }

    /// A row that changes meanwhile may be missed, and then comes by the stream or with the next sync.
    pub(super) fn all(&self, mut take: impl FnMut(Item) -> ControlFlow<()>) -> Result<ControlFlow<()>> {
        let (key, mut condition) = (self.key_columns(), "true".to_owned());
        loop {
            let (mut count, mut last) = (0, String::new());
            let flow =
                self.db.each_row(&self.select(&format!("{condition} ORDER BY {key} LIMIT {PAGE_ROWS}")), |row| {
                    let item = self.item(row);
                    count += 1;
                    last.clone_from(&item.key);
                    take(item)
                })?;
            if flow.is_break() || count < PAGE_ROWS {
                return Ok(flow);
            }
            condition = format!("({key}) > {}", self.key_values(&last));
        }
    }

    /// Reads the rows that exist. Each comes under its own key, which may be an equal one that is spelt otherwise.
    pub(super) fn with_keys<'k>(
        &self,
        keys: impl IntoIterator<Item = &'k String>,
        mut take: impl FnMut(Item),
    ) -> Result<()> {
        let values: Vec<String> = keys.into_iter().map(|key| self.key_values(key)).collect();
        if values.is_empty() {
            return Ok(());
        }
        let sql = self.select(&format!("({}) IN (VALUES {})", self.key_columns(), values.join(",")));
        let flow = self.db.each_row(&sql, |row| {
            take(self.item(row));
            ControlFlow::Continue(())
        });
        flow.map(drop)
    }

    fn key_columns(&self) -> String {
        self.table.key.iter().map(reference).collect::<Vec<_>>().join(",")
    }

    fn key_values(&self, key: &str) -> String {
        let typed = |(value, column): (Vec<u8>, &Column)| format!("{}::{}", sql_literal(&value), column.type_sql);
        format!("({})", key::split(key).zip(&self.table.key).map(typed).collect::<Vec<_>>().join(","))
    }

    /// Selects the key, the size and the values. The values of a row that is too large stay on the server.
    fn select(&self, condition: &str) -> String {
        let values: Vec<String> = self.table.columns.iter().map(value).collect();
        let sizes: Vec<String> = values.iter().map(|value| format!("octet_length(({value})::text)")).collect();
        let guard =
            |value: &String| format!(",CASE WHEN s.bytes <= {} THEN {} END", self.limit, self.encode_sql(value));
        let guarded: String = values.iter().map(guard).collect();
        let key: Vec<String> = self.table.key.iter().map(|column| self.encode_sql(&reference(column))).collect();
        format!(
            "{} SELECT {}, s.bytes {guarded} FROM {} t, LATERAL (SELECT sum(n) AS bytes FROM unnest(ARRAY[{}]) n) s
             WHERE {condition}",
            session::for_transaction(),
            key.join(","),
            self.table.from,
            sizes.join(","),
        )
    }

    /// The server fails a whole query for one value that is not UTF-8, so where there can be one, all come in hex.
    fn encode_sql(&self, value: &str) -> String {
        if !self.table.is_unchecked {
            return value.to_owned();
        }
        format!("CASE WHEN num_nulls({value}) = 0 THEN encode(convert_to(concat({value}), 'SQL_ASCII'), 'hex') END")
    }

    fn decode<'r>(&self, row: &'r SimpleQueryRow, at: usize) -> Option<Cow<'r, [u8]>> {
        let text = row.get(at)?;
        if !self.table.is_unchecked {
            return Some(text.as_bytes().into());
        }
        (0..text.len()).step_by(2).map(|at| u8::from_str_radix(text.get(at..at + 2)?, 16).ok()).collect()
    }

    fn item(&self, row: &SimpleQueryRow) -> Item {
        let width = self.table.key.len();
        let key = key::join((0..width).map(|at| self.decode(row, at).unwrap_or_default()));
        let size = row.get(width).and_then(|size| size.parse().ok()).unwrap_or(0);
        if size > self.limit {
            return Item { bytes: size, ..Item::refused(key, too_large(size, self.limit)) };
        }
        let values: Vec<_> = (0..self.table.columns.len()).map(|at| self.decode(row, width + 1 + at)).collect();
        let mut fields = Vec::new();
        for (column, value) in self.table.columns.iter().zip(&values) {
            let is_boolean = column.base_type == Type::BOOL.oid();
            let value = match value.as_deref().map(str::from_utf8) {
                None => continue,
                Some(Err(_)) => return Item { bytes: size, ..Item::refused(key, not_text(column)) },
                Some(Ok("t")) if is_boolean => "true",
                Some(Ok("f")) if is_boolean => "false",
                Some(Ok(value)) => value,
            };
            fields.push((column.name.as_str(), value));
        }
        let bytes = self.write(&key, &fields);
        let fingerprint = Fingerprint(RawHash::of(&bytes).0.to_vec());
        Item {
            key,
            bytes: bytes.len() as u64,
            fingerprint: fingerprint.clone(),
            label: Some(Box::new(label())),
            prefetched: Some(Box::new(Fetched::settled(bytes, fingerprint, label()))),
            ..Item::default()
        }
    }

    fn write(&self, key: &str, fields: &[(&str, &str)]) -> Vec<u8> {
        let filled =
            |title| fields.iter().find(|(name, value)| name.eq_ignore_ascii_case(title) && !value.trim().is_empty());
        let mut text: String = match TITLES.into_iter().find_map(filled) {
            Some((_, title)) => title.chars().take(TITLE_CHARS).collect(),
            None => format!("{} {key}", self.table.name.name),
        };
        text.extend(fields.iter().flat_map(|(name, value)| ["\0", name, "\0", value]));
        text.into_bytes()
    }
}

fn too_large(bytes: u64, limit: u64) -> Diagnostic {
    Diagnostic {
        message: format!("The row is {}, and the limit is {}.", wording::size(bytes), wording::size(limit)),
        remedy: Remedy::by("Shorten its values, or raise the connector’s size limit", "--max-file-bytes"),
        ..Diagnostic::file_too_large(bytes, limit)
    }
}

fn not_text(column: &Column) -> Diagnostic {
    let message = format!("The column {} holds bytes that are not valid UTF-8.", identifier(&column.name));
    Diagnostic::new(Code::Corrupt, message, "Write that value again as UTF-8; the database does not check its text.")
}

fn sql_literal(value: &[u8]) -> String {
    let escaped = || value.iter().map(|byte| format!("\\x{byte:02x}")).collect::<Vec<_>>().concat();
    str::from_utf8(value).map_or_else(|_| format!("E'{}'", escaped()), literal)
}

fn reference(column: &Column) -> String {
    format!("t.{}", identifier(&column.name))
}

fn value(column: &Column) -> String {
    let value = reference(column);
    if column.base_type != Type::BYTEA.oid() {
        return value;
    }
    format!(
        "CASE WHEN length({value}) <= {SPELT_BYTES} THEN {value}::text
         ELSE length({value}) || ' bytes, SHA-256 ' || encode(sha256({value}), 'hex') END"
    )
}
