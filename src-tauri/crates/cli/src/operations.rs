//! The commands that classify, split and extract.

use std::{fs, path::Path};

use headwater_engine::{
    CancellationToken, Engine, Error, ErrorCode, Operation, OperationRequest, OwnFile, Page, Result, ResultsFormat,
    Rules, SourceRef, Term, wording::count,
};
use serde_json::json;

use crate::{
    args::{OperationCommand, RulesArgs},
    human::operations as human,
    output::{Output, Status},
    signals::stop_on_signal,
};

pub(crate) fn run(engine: &Engine, command: OperationCommand, out: &mut Output) -> Result<()> {
    let (sources, operation, terms, schema) = match command {
        OperationCommand::Classify { sources, labels } => (sources, Operation::Classify, given(labels), None),
        OperationCommand::Split { sources, sections } => (sources, Operation::Split, given(sections), None),
        OperationCommand::Extract { sources, schema } => {
            (sources, Operation::Extract, None, schema.as_deref().map(read).transpose()?)
        }
        OperationCommand::Rules(args) => return rules(engine, args, out),
        OperationCommand::Results { operation, collection, export: Some(file) } => {
            return export(engine, &collection.name, operation, &file, out);
        }
        OperationCommand::Results { operation, collection, export: None } => {
            return out.rows(&engine.operations.results(&collection.name, operation, Page::ALL)?.rows, human::results);
        }
        OperationCommand::Labels { collection } => {
            return out.rows(&engine.operations.labels(collection.as_deref())?, human::labels);
        }
    };
    let (request, stop) = (OperationRequest { operation, terms, schema }, stop_on_signal()?);
    // Labels that were given before a failure are delivered too.
    let (outcome, failures) =
        engine.delivery.delivering(|| Ok(run_on_each(engine, &Vec::from(sources), &request, &stop, out)))?;
    out.failures(&failures);
    outcome
}

/// Returns `None` if the flag was not used. An empty name stands for an empty list.
fn given(terms: Vec<Term>) -> Option<Vec<Term>> {
    let is_blank = |term: &Term| term.name.is_empty() && term.description.is_empty();
    (!terms.is_empty()).then(|| terms.into_iter().filter(|term| !is_blank(term)).collect())
}

fn read(file: &Path) -> Result<String> {
    fs::read_to_string(file).map_err(|cause| Error::io(format_args!("read {}", file.display()), &cause))
}

/// Goes on after a failure that concerns only one source, and stops at any other.
fn run_on_each(
    engine: &Engine,
    sources: &[SourceRef],
    request: &OperationRequest,
    stop: &CancellationToken,
    out: &mut Output,
) -> Result<()> {
    for source in sources {
        match engine.operations.run(source, request, stop) {
            Ok(result) => {
                if result.misfit.is_some() {
                    out.worsen(Status::SomeFailed);
                }
                out.one(&result, human::result)?;
            }
            Err(error) => match error.code {
                code if code.is_about_input() => out.failures(&[error]),
                ErrorCode::NotFound | ErrorCode::AmbiguousSource => out.error(&error),
                _ => return Err(error),
            },
        }
    }
    Ok(())
}

fn rules(engine: &Engine, args: RulesArgs, out: &mut Output) -> Result<()> {
    let RulesArgs { collection, labels, sections, schema, automatic, queue, cancel } = args;
    let (collection, old) = (&collection.name, engine.operations.rules(&collection.name)?.rules);
    let schema = schema.map(|file| if file.is_empty() { Ok(file) } else { read(file.as_ref()) }).transpose()?;
    let new = Rules {
        labels: given(labels).unwrap_or_else(|| old.labels.clone()),
        sections: given(sections).unwrap_or_else(|| old.sections.clone()),
        schema: schema.or_else(|| old.schema.clone()),
        automatic: automatic.unwrap_or_else(|| old.automatic.clone()),
    };
    if new != old {
        engine.operations.set_rules(collection, &new)?;
    }
    if cancel {
        engine.operations.cancel(collection)?;
    }
    for operation in queue {
        engine.operations.queue(collection, operation)?;
    }
    out.one(&engine.operations.rules(collection)?, human::rules)
}

fn export(engine: &Engine, collection: &str, operation: Operation, file: &Path, out: &mut Output) -> Result<()> {
    let (format, kind) = match file.extension() {
        Some(ending) if ending.eq_ignore_ascii_case("csv") => (ResultsFormat::Csv, OwnFile::ResultsCsv),
        _ => (ResultsFormat::Json, OwnFile::ResultsJson),
    };
    kind.may_replace(file)?;
    let documents = engine.operations.export_results(collection, operation, format, file)?;
    let summary = json!({ "path": file.to_string_lossy(), "documents": documents });
    out.one(&summary, |_| format!("Wrote the results of {} to {}.", count(documents, "document"), file.display()))
}
