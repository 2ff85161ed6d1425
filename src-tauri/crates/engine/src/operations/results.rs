//! What operations have found: labels, and results as a table or a file.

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
    /// Of the searchable documents of one collection or of all, by name.
    pub fn labels(&self, collection: Option<&str>) -> Result<Vec<LabelCount>> {
        self.store.read(|db| results::labels(db, collection.map(|name| existing(db, name)).transpose()?))
    }

    /// For each searchable document that has one, the result that its current version was last given.
    pub fn results(&self, collection: &str, operation: Operation, page: Page) -> Result<Paged<OperationResult>> {
        self.store.read(|db| results::list(db, existing(db, collection)?, operation, page))
    }

    /// At most one for each operation. It asks no model.
    pub fn results_of(&self, source: &SourceRef) -> Result<Vec<OperationResult>> {
        self.store.read(|db| {
            let id = find(db, source)?.standing.id;
            Operation::ALL.into_iter().filter_map(|one| results::of_source(db, id, one).transpose()).collect()
        })
    }

    /// JSON is a list of results, and CSV has a row for each finding. Says how many documents.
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
