//! Zeroes the gap in each B-tree page, between its cell pointers and its cells.
//!
//! When SQLite moves rows between pages it can leave copies there, which `secure_delete` never sees. It reads nothing
//! from a gap, so readers can go on meanwhile. The layout is that of <https://sqlite.org/fileformat2.html>.

use std::{
    fs::File,
    io::{self, Read, Seek, SeekFrom, Write},
    ops::Range,
};

const PAGES_AT_ONCE: u64 = 128;
/// Other pages start with a page number, whose first byte is no page type in a file of fewer pages than this.
pub(super) const MOST_PAGES: u64 = 2 << 24;
const FILE_HEADER_BYTES: usize = 100;

/// Nothing else may write to the database meanwhile. It is all read, and only the gaps that hold something are written.
/// It must have fewer than [`MOST_PAGES`].
pub(super) fn zero_gaps(mut file: &File, page_bytes: u64) -> io::Result<()> {
    let length = file.metadata()?.len();
    let mut buffer = vec![0; (PAGES_AT_ONCE * page_bytes) as usize];
    for start in (0..length).step_by(buffer.len()) {
        let pages = &mut buffer[..(length - start).min(PAGES_AT_ONCE * page_bytes) as usize];
        file.seek(SeekFrom::Start(start))?;
        file.read_exact(pages)?;
        for (at, page) in (start..).step_by(page_bytes as usize).zip(pages.chunks_exact_mut(page_bytes as usize)) {
            let Some(gap) = gap_in(page, if at == 0 { FILE_HEADER_BYTES } else { 0 }) else { continue };
            if page[gap.clone()].iter().fold(0, |any, byte| any | byte) != 0 {
                page[gap.clone()].fill(0);
                file.seek(SeekFrom::Start(at + gap.start as u64))?;
                file.write_all(&page[gap])?;
            }
        }
    }
    file.sync_data()
}

fn gap_in(page: &[u8], header: usize) -> Option<Range<usize>> {
    let header_bytes = match page[header] {
        2 | 5 => 12,
        10 | 13 => 8,
        _ => return None,
    };
    let number_at = |at: usize| usize::from(u16::from_be_bytes([page[header + at], page[header + at + 1]]));
    let (cells, first_cell) = (number_at(3), number_at(5));
    Some(header + header_bytes + 2 * cells..first_cell).filter(|gap| gap.start < gap.end && gap.end <= page.len())
}

#[cfg(test)]
mod tests {
    use rusqlite::Connection;

    use super::*;

    #[test]
    fn copies_that_secure_delete_misses_are_cleared_and_the_rest_is_whole() {
        let file = tempfile::NamedTempFile::new().unwrap();
        let db = Connection::open(file.path()).unwrap();
        db.execute_batch("PRAGMA secure_delete = ON; BEGIN; CREATE TABLE t (id INTEGER PRIMARY KEY, word); CREATE INDEX i ON t (word)")
            .unwrap();
        for n in 0..6000 {
            let (id, word) = (n * 7919 % 6007, if n % 3 == 0 { "erased" } else { "kept" });
            db.execute("INSERT INTO t VALUES (?, ?)", (id, format!("{n}{}", word.repeat(1 + n as usize % 40))))
                .unwrap();
        }
        db.execute_batch(
            "INSERT INTO t (word) VALUES (zeroblob(90000) || 'x'); DELETE FROM t WHERE word LIKE '%erased'; COMMIT",
        )
        .unwrap();
        let has_trace = || std::fs::read(file.path()).unwrap().windows(6).any(|bytes| bytes == b"erased");
        let content = || {
            let sql = "SELECT integrity_check, (SELECT group_concat(hex(word)) FROM t) FROM pragma_integrity_check";
            Connection::open(file.path()).unwrap().query_row(sql, [], |row| <(String, String)>::try_from(row)).unwrap()
        };
        let before = content();
        assert!(has_trace() && before.0 == "ok");

        zero_gaps(file.as_file(), 4096).unwrap();
        assert!(!has_trace() && content() == before);
    }
}
