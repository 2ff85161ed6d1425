//! Lists and exports what operations have found.

use std::path::Path;

use headwater_document::{Error, Locator, Result};
use serde_json::Value;

use super::Operations;
use crate::{
    api::{Finding, LabelCount, Operation, OperationResult, Page, Paged, ResultsFormat, SourceRef},
    documents::find,
    files::inert,
    store::{collections::existing, results},
};

impl Operations {
    /// Counts the labels of the searchable documents, in one collection or in all, sorted by name.
    pub fn labels(&self, collection: Option<&str>) -> Result<Vec<LabelCount>> {
        self.store.read(|db| results::labels(db, collection.map(|name| existing(db, name)).transpose()?))
    }

    /// Lists the latest result of each searchable document's current version.
    pub fn results(&self, collection: &str, operation: Operation, page: Page) -> Result<Paged<OperationResult>> {
        self.store.read(|db| results::list(db, existing(db, collection)?, operation, page))
    }

    /// Returns at most one stored result for each operation, and asks no model.
    pub fn results_of(&self, source: &SourceRef) -> Result<Vec<OperationResult>> {
        self.store.read(|db| {
            let id = find(db, source)?.status.id;
            Operation::ALL.into_iter().filter_map(|one| results::of_source(db, id, one).transpose()).collect()
        })
    }

    /// Writes a JSON list of results, or CSV with a row for each finding. Returns the number of documents.
    pub fn export_results(
        &self,
        collection: &str,
        operation: Operation,
        format: ResultsFormat,
        path: &Path,
    ) -> Result<u64> {
        let all = self.results(collection, operation, Page::ALL)?.rows;
        match format {
            ResultsFormat::Json => {
                self.store.save_file(path, &serde_json::to_vec_pretty(&all).map_err(Error::internal)?)?
            }
            ResultsFormat::Csv => {
                let columns =
                    ["source", "field", "value", "supported", "quote", "section", "locator", "citation", "misfit"];
                let rows = all.iter().flat_map(|result| result.findings.iter().map(move |one| cells(result, one)));
                self.store.save_csv(path, columns, rows)?;
            }
        }
        Ok(all.len() as u64)
    }
}

fn cells(result: &OperationResult, finding: &Finding) -> [String; 9] {
    let text = |text: &Option<String>| inert(text.as_deref().unwrap_or_default());
    let value = match &finding.value {
        Value::Null => String::new(),
        Value::String(text) => inert(text),
        // A negative number is no formula, and must stay a number.
        other => other.to_string(),
    };
    [
        inert(&result.source),
        inert(&finding.field),
        value,
        finding.supported.map(|is| is.to_string()).unwrap_or_default(),
        text(&finding.quote),
        text(&finding.section),
        text(&finding.locator.as_ref().map(Locator::to_string)),
        finding.citation.map(|citation| citation.to_string()).unwrap_or_default(),
        text(&result.misfit),
    ]
}
