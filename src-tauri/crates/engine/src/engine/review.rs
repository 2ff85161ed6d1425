//! For going through problems and history: setting a file aside, and taking the lists elsewhere.

use std::path::Path;

use headwater_connectors::{exclude_for, local_path};
use headwater_document::{Error, Result};
use serde_json::{Value, json};

use super::{
    Engine,
    documents::{Found, find},
};
use crate::{
    api::{Connector, ConnectorChange, ConnectorKind, IgnoreScope, Page, Phase, ProblemFilter, SourceRef},
    export::write_file,
};

impl Engine {
    /// Has the source's connector leave it out.
    pub fn ignore(&self, source: &SourceRef, scope: IgnoreScope) -> Result<Connector> {
        let Found { record, key, .. } = self.store.read(|db| find(db, source))?;
        let Connector { name, root, options, .. } = record.connector;
        let refused = |message: &str, remedy: &str| Error::invalid(message, remedy);
        let is_start = root.kind == ConnectorKind::Web
            && options.web.more_urls.is_empty()
            && root.source_id(&key) == root.location;
        if key.is_empty() || is_start {
            return Err(refused(
                "This is what the connector itself points at.",
                "Edit or remove the connector instead.",
            ));
        }
        let glob = match scope {
            IgnoreScope::File => exclude_for(&root, &key),
            IgnoreScope::Type => {
                let extension = root.file_name(&key).rsplit_once('.').map_or("", |(_, extension)| extension);
                if extension.is_empty() || !extension.chars().all(char::is_alphanumeric) {
                    return Err(refused(
                        "The file has no extension to tell its type by.",
                        "Ignore just this file instead.",
                    ));
                }
                format!("*.{}", extension.to_lowercase())
            }
        };
        Ok(self.edit(&name, &ConnectorChange { add_excludes: vec![glob], ..ConnectorChange::default() })?.connector)
    }

    /// Writes CSV that a spreadsheet opens as text, and says how many rows.
    pub fn export_problems(&self, filter: &ProblemFilter, path: &Path) -> Result<u64> {
        let problems = self.problems(filter, Page::ALL)?.rows;
        let columns = ["connector", "name", "source", "code", "message", "remedy", "state", "since"];
        let cells = |fields: Value| columns.map(|name| inert(fields[name].as_str().unwrap_or_default()));
        self.write_csv(path, columns, problems.iter().map(|problem| cells(json!(problem))))?;
        Ok(problems.len() as u64)
    }

    /// Writes the lines that `--events` would have, for the sources that history keeps, and says how many.
    pub fn export_events(&self, run_id: i64, phase: Option<Phase>, path: &Path) -> Result<u64> {
        let mut lines = Vec::new();
        for event in self.run_events(run_id, phase, Page::ALL)?.rows {
            for (step, elapsed_ms) in [(Phase::Discovered, 0.0)].into_iter().chain(event.timeline) {
                let parser = event.parser.as_ref().filter(|_| step != Phase::Discovered);
                let diagnostic = event.diagnostic.as_ref().filter(|_| step == event.phase);
                let line = json!({
                    "source": event.source, "phase": step, "elapsed_ms": elapsed_ms, "bytes": event.bytes,
                    "parser": parser, "diagnostic": diagnostic,
                });
                lines.push(format!("{line}\n"));
            }
        }
        self.write(path, lines.concat().as_bytes())?;
        Ok(lines.len() as u64)
    }

    /// Cells that hold text must have been made [`inert`].
    pub(super) fn write_csv<const N: usize>(
        &self,
        path: &Path,
        columns: [&str; N],
        rows: impl Iterator<Item = [String; N]>,
    ) -> Result<()> {
        // Without the mark, Excel guesses at the encoding.
        let mut table = csv::WriterBuilder::new()
            .quote_style(csv::QuoteStyle::Always)
            .terminator(csv::Terminator::CRLF)
            .from_writer("\u{feff}".as_bytes().to_vec());
        table.write_record(columns).map_err(Error::internal)?;
        for row in rows {
            table.write_record(row).map_err(Error::internal)?;
        }
        self.write(path, &table.into_inner().map_err(Error::internal)?)
    }

    pub(super) fn write(&self, path: &Path, bytes: &[u8]) -> Result<()> {
        if local_path(&path.to_string_lossy())?.parent() == Some(self.store.folder()) {
            let message = format!("{} is in the library’s own folder.", path.display());
            return Err(Error::invalid(message, "Name a file somewhere else."));
        }
        write_file(path, |write| Ok(write(bytes)?)).map_err(|failure| failure.explain(self.store.folder()))
    }
}

/// A spreadsheet takes a cell for a formula by its first character. One that expects semicolons
/// between cells may also start a new one after each of those.
pub(super) fn inert(text: &str) -> String {
    let starts_formula = |part: &str| {
        part.trim_start_matches(|c: char| c.is_whitespace() || c == '"')
            .starts_with(['=', '+', '-', '@', '＝', '＋', '－', '＠'])
    };
    text.split_inclusive([';', '\t', '\r', '\n'])
        .flat_map(|part| [if starts_formula(part) { "'" } else { "" }, part])
        .collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn no_cell_can_start_a_formula() {
        assert_eq!(["=1+1", " -2.pdf", "a;@b", "a-b=c"].map(inert), ["'=1+1", "' -2.pdf", "a;'@b", "a-b=c"]);
    }
}
