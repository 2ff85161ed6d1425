//! Answers with reviewed SQL. Similarity makes a shortlist, and the model picks from it and extracts the values.

use headwater_databases::Query;
use headwater_document::{Error, ErrorCode, Result};
use headwater_models::chat::{Prompt, Schema};
use serde_json::{Map, Value, json};

use super::{Asker, with_date};
use crate::{
    api::{Answer, Parameter, SqlSource, VerifiedQuery},
    store::databases,
};

const SHORTLIST: usize = 4;
const INSTRUCTIONS: &str = "Each saved query answers one kind of question. If the question asks just what one of them \
    answers, differing only in the values of its parameters, give its name as `query`, and each parameter's value from \
    the question in `values`: dates as YYYY-MM-DD, numbers in plain digits, booleans as true or false. If the question \
    asks for anything more, less or else, or lacks a value, leave `query` empty.";

impl Asker<'_> {
    /// Returns `None` if no verified query fits the question.
    pub(super) fn by_verified_query(&self, question: &str, warnings: &mut Vec<Error>) -> Result<Option<Answer>> {
        let shortlist = self.shortlist(question, warnings)?;
        if shortlist.is_empty() {
            return Ok(None);
        }
        let choice = match self.choose(question, &shortlist) {
            Err(error) if matches!(error.code, ErrorCode::Misshapen | ErrorCode::TooLong) => {
                warnings.push(error.context("No verified query was used."));
                return Ok(None);
            }
            choice => choice?,
        };
        let Some(chosen) = shortlist.iter().find(|one| choice["query"] == *one.name) else { return Ok(None) };
        let not_used = format!("The verified query “{}” was not used.", chosen.name);
        let values: Result<Vec<Value>> = chosen.parameters.iter().map(|one| value_of(one, &choice["values"])).collect();
        let Ok(values) = values.map_err(|error| warnings.push(error.context(not_used))) else { return Ok(None) };
        let rows = Query::check(self.database.kind, &chosen.sql, &chosen.parameters)
            .and_then(|query| self.reader.run(&query, &values, self.limits))
            .map_err(|error| error.context(format!("The verified query “{}” failed.", chosen.name)))?;
        Ok(Some(Answer {
            verified_query: Some(chosen.name.clone()),
            parameters: chosen.parameters.iter().map(|one| one.name.clone()).zip(values).collect::<Map<_, _>>(),
            ..Answer::of(&self.database, &chosen.sql, SqlSource::Verified, rows)
        }))
    }

    fn shortlist(&self, question: &str, warnings: &mut Vec<Error>) -> Result<Vec<VerifiedQuery>> {
        let all = self.databases.store.read(|db| databases::queries(db, &self.database.uuid))?;
        if all.is_empty() {
            return Ok(all);
        }
        let questions: Vec<String> = all.iter().map(|one| one.question.clone()).collect();
        let similarity = self.similarity("verified queries", question, &questions, warnings)?;
        let mut ranked: Vec<_> =
            similarity.scores.into_iter().zip(all).filter(|one| one.0 > similarity.unrelated).collect();
        ranked.sort_by(|a, b| b.0.total_cmp(&a.0));
        Ok(ranked.into_iter().take(SHORTLIST).map(|(_, query)| query).collect())
    }

    fn choose(&self, question: &str, shortlist: &[VerifiedQuery]) -> Result<Value> {
        let names: Vec<&str> = shortlist.iter().map(|one| &*one.name).chain([""]).collect();
        let value = json!({
            "type": "object", "properties": {"name": {"type": "string"}, "value": {"type": "string"}},
            "required": ["name", "value"], "additionalProperties": false,
        });
        let schema = &Schema::new(json!({
            "type": "object",
            "properties": {"query": {"type": "string", "enum": names}, "values": {"type": "array", "items": value}},
            "required": ["query", "values"], "additionalProperties": false,
        }))?;
        let line =
            |one: &VerifiedQuery| json!({"name": one.name, "answers": one.question, "parameters": one.parameters});
        let input =
            format!("Saved queries: {}\n\n{}", Value::from_iter(shortlist.iter().map(line)), with_date(question));
        self.chat.ask(&Prompt { instructions: INSTRUCTIONS, input: &input, schema }, self.stop)
    }
}

fn value_of(Parameter { name, kind }: &Parameter, values: &Value) -> Result<Value> {
    let given = values.as_array().into_iter().flatten().find(|one| one["name"] == **name);
    given.and_then(|one| kind.read(one["value"].as_str()?)).ok_or_else(|| {
        let message = format!("The model found no value of the type {} for :{name}.", json!(kind));
        Error::new(ErrorCode::Misshapen, message, "State that value plainly in the question.")
    })
}
