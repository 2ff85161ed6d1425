//! Writes the files that the user asks for. A slip in a file name must not cost the user a file, so one that is there
//! already must be an earlier output of the same kind.

use std::{
    fs::{self, File},
    io::{self, BufRead, BufReader, BufWriter, Read, Write},
    path::Path,
};

use headwater_access::disk;
use headwater_connectors::local_path;
use headwater_document::{Error, ErrorCode, Result, limits::MIB};
use serde_json::Value;

use crate::store::{self, Store};

#[derive(Clone, Copy)]
pub enum OwnFile {
    Events,
    Chunks,
    Problems,
    ResultsCsv,
    ResultsJson,
    /// A file that bears no mark of Headwater's, such as a document's own file.
    Unmarked,
}

impl OwnFile {
    /// Fails if writing would replace a file of another kind. A pipe or a terminal loses nothing by being written to.
    pub fn may_replace(self, path: &Path) -> Result<()> {
        let is_free = match path.metadata() {
            Ok(found) if found.is_file() => found.len() == 0 || self.wrote(path).unwrap_or(false),
            Ok(found) => matches!(self, Self::Events) && !found.is_dir(),
            Err(_) => true,
        };
        if is_free {
            return Ok(());
        }
        let message = format!("{} is there already, and is not an earlier output of this command.", path.display());
        let code = if matches!(self, Self::Events) { ErrorCode::InvalidArgument } else { ErrorCode::AlreadyExists };
        Err(Error::new(code, message, "Name a new file, or move that one away."))
    }

    fn wrote(self, path: &Path) -> Option<bool> {
        let mut line = String::new();
        BufReader::new(File::open(path).ok()?.take(MIB)).read_line(&mut line).ok()?;
        let has = |object: &Value, fields: &[&str]| fields.iter().all(|field| object.get(field).is_some());
        let starts_with_object = |fields: &[&str]| serde_json::from_str(&line).is_ok_and(|first| has(&first, fields));
        Some(match self {
            Self::Events => starts_with_object(&["source", "phase", "elapsed_ms", "bytes", "parser", "diagnostic"]),
            Self::Chunks => {
                starts_with_object(&["source", "connector", "collection", "doc_sha256", "citation", "text"])
            }
            Self::Problems => line.starts_with("\u{feff}\"connector\",\"name\",\"source\",\"code\","),
            Self::ResultsCsv => line.starts_with("\u{feff}\"source\",\"field\",\"value\",\"supported\","),
            Self::ResultsJson => {
                let results: Vec<Value> = serde_json::from_reader(BufReader::new(File::open(path).ok()?)).ok()?;
                results.iter().all(|result| has(result, &["source", "operation", "findings"]))
            }
            Self::Unmarked => false,
        })
    }
}

/// Writes a file so that it appears whole or not at all.
pub(crate) fn write_file(
    path: &Path,
    fill: impl FnOnce(&mut dyn FnMut(&[u8]) -> Result<()>) -> store::Result<()>,
) -> store::Result<()> {
    let unwritable = |cause: io::Error| Error::io(format_args!("write {}", path.display()), &cause);
    let folder = path.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."));
    fs::create_dir_all(folder).map_err(unwritable)?;
    let mut file = BufWriter::new(disk::temp_file(&disk::ordinary_file(), folder).map_err(unwritable)?);
    fill(&mut |bytes| file.write_all(bytes).map_err(unwritable))?;
    let file = file.into_inner().map_err(|failure| unwritable(failure.into_error()))?;
    disk::persist(file, path).map_err(unwritable)?;
    Ok(())
}

impl Store {
    /// Cells that hold text must have been made [`inert`].
    pub(crate) fn save_csv<const N: usize>(
        &self,
        path: &Path,
        columns: [&str; N],
        rows: impl Iterator<Item = [String; N]>,
    ) -> Result<()> {
        // Without the byte order mark, Excel guesses at the encoding.
        let mut table = csv::WriterBuilder::new()
            .quote_style(csv::QuoteStyle::Always)
            .terminator(csv::Terminator::CRLF)
            .from_writer("\u{feff}".as_bytes().to_vec());
        table.write_record(columns).map_err(Error::internal)?;
        for row in rows {
            table.write_record(row).map_err(Error::internal)?;
        }
        self.save_file(path, &table.into_inner().map_err(Error::internal)?)
    }

    pub(crate) fn save_file(&self, path: &Path, bytes: &[u8]) -> Result<()> {
        if local_path(&path.to_string_lossy())?.parent() == Some(self.folder()) {
            let message = format!("{} is in the library’s own folder.", path.display());
            return Err(Error::invalid(message, "Name a file somewhere else."));
        }
        write_file(path, |write| Ok(write(bytes)?)).map_err(|failure| failure.explain(self.folder()))
    }
}

/// Escapes a cell that a spreadsheet would take for a formula, going by its first character. A spreadsheet that
/// expects semicolons between cells may also start a new cell after each of those.
pub(crate) fn inert(text: &str) -> String {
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
