//! Passes a worker's standard error on to the log. A parser's own complaints can quote the document, so only their
//! size is logged.

use std::io::{BufRead, BufReader, Read};

const LONGEST_LINE: u64 = 4096;
pub(crate) const PANIC: &str = "panicked at ";

/// Whether the worker's panic hook or Rust's runtime wrote the line.
fn is_safe(line: &str) -> bool {
    [PANIC, "memory allocation of ", "fatal runtime error: "].iter().any(|start| line.starts_with(start))
}

pub(crate) fn log(errors: impl Read) {
    let (mut errors, mut line) = (BufReader::new(errors), Vec::new());
    while errors.by_ref().take(LONGEST_LINE).read_until(b'\n', &mut line).is_ok_and(|bytes| bytes > 0) {
        match str::from_utf8(&line).map(str::trim_end) {
            Ok(line) if is_safe(line) => tracing::warn!(line, "a conversion worker wrote to standard error"),
            _ => tracing::debug!(bytes = line.len(), "a parser wrote to standard error"),
        }
        line.clear();
    }
}

#[cfg(test)]
mod tests {
    use super::is_safe;

    #[test]
    fn only_lines_that_cannot_quote_a_document_are_kept() {
        assert!(is_safe("panicked at src/pdf.rs:12:5") && is_safe("fatal runtime error: stack overflow, aborting"));
        assert!(!is_safe("unknown glyph in “Salary of the director”"));
    }
}
