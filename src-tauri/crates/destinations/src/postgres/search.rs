//! Searches the table. Every value goes to the server as a parameter.

use headwater_access::postgres::{Connection, Row, Type};
use headwater_document::Result;
use serde_json::json;

use super::{
    json,
    table::{Layout, Table, WORDS},
    vector, without_nul,
};
use crate::{Condition, Found, Query, fields};

#[derive(Default)]
pub(super) struct Search {
    conditions: Vec<String>,
    values: Vec<String>,
}

impl Search {
    pub(super) fn new(library_uuid: &str, collection: &str, filter: &[Condition]) -> Self {
        let mut search = Self::default();
        let ours = format!("library_uuid = {} AND collection = {}", search.bind(library_uuid), search.bind(collection));
        search.conditions.push(ours);
        for condition in filter {
            // Dates have one width and one offset, so they compare as text.
            let mut dated = |sign: &str, date| {
                let date = search.bind(json!(date).as_str().unwrap_or_default());
                format!("langchain_metadata->>'date' {sign} {date} COLLATE \"C\"")
            };
            let sql = match condition {
                Condition::DatedFrom(date) => dated(">=", date),
                Condition::DatedBefore(date) => dated("<", date),
                Condition::OneOf(field, values) => {
                    let values: Vec<String> = values.iter().map(|value| search.bind(value)).collect();
                    format!("langchain_metadata->'{field}' ?| ARRAY[{}]::text[]", values.join(", "))
                }
            };
            search.conditions.push(sql);
        }
        search
    }

    fn bind(&mut self, value: &str) -> String {
        self.values.push(without_nul(value));
        format!("${}", self.values.len())
    }

    pub(super) fn run(
        mut self,
        db: &Connection,
        table: &Table,
        layout: Layout,
        query: Query<'_>,
        limit: usize,
    ) -> Result<Vec<Found>> {
        let (matches, score, order) = match (query, layout.vectors) {
            (Query::Words { terms, needs_all }, _) => {
                let terms = terms.iter().map(|term| format!("phraseto_tsquery('simple', {})", self.bind(term)));
                let asked = terms.collect::<Vec<_>>().join(if needs_all { " && " } else { " || " });
                (format!("{WORDS} @@ ({asked})"), format!("ts_rank({WORDS}, {asked})"), "2 DESC, langchain_id".into())
            }
            (Query::Near { model, vector: near }, Some(held)) if held.space.model == model => {
                if held.has_iterative_scan {
                    db.run("SET LOCAL hnsw.iterative_scan = strict_order")?;
                }
                let distance =
                    format!("embedding OPERATOR({0}.<=>) {1}::{0}.vector", held.schema, self.bind(&vector(near)));
                ("embedding IS NOT NULL".into(), format!("1 - ({distance})"), distance)
            }
            _ => return Ok(Vec::new()),
        };
        let sql = format!(
            "SELECT jsonb_build_array(langchain_id, content, langchain_metadata)::text, ({score})::float8 FROM {}
             WHERE {} AND {matches} ORDER BY {order} LIMIT {limit}",
            table.sql,
            self.conditions.join(" AND ")
        );
        let parameters: Vec<_> = self.values.iter().map(|value| (value as _, Type::TEXT)).collect();
        let found = |row: &Row| {
            let parts = json(row, 0);
            Some(Found { record: fields::record(&parts[0], &parts[1], &parts[2])?, score: row.get(1) })
        };
        Ok(db.query(&sql, &parameters)?.iter().filter_map(found).collect())
    }
}
