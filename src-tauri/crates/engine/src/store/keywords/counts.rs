//! Adds two functions to FTS5, which give the counts that BM25 is made of. FTS5's own `bm25` sees only one table, so it
//! would weigh a word differently in each shard. Both return a blob of numbers, which [`numbers`] reads.
//!
//! - `row_counts(table)`: the row's length, and then how often it holds each phrase, weighted by column.
//! - `table_counts(table)`: the table's rows, their total length, and then how many hold each phrase.

#![expect(unsafe_code, reason = "rusqlite has no binding for FTS5's functions")]

use std::{
    ffi::{c_int, c_void},
    ptr::null_mut,
};

use rusqlite::{
    Connection,
    ffi::{self, Fts5Context, Fts5ExtensionApi, SQLITE_MISUSE, SQLITE_OK, sqlite3_context, sqlite3_value},
};

/// In the order of the columns.
const WEIGHTS: [f64; 7] = [1.0, 1.0, 2.0, 2.0, 0.5, 0.5, 0.0];
const ALL_COLUMNS: c_int = -1;

/// The error is SQLite's result code.
type Outcome<T> = Result<T, c_int>;

/// Calls a function of an FTS5 interface, and returns early if it fails.
macro_rules! call {
    ($function:expr, $($argument:expr),+) => {
        check($function.ok_or(SQLITE_MISUSE)?($($argument),+))?
    };
}

fn check(code: c_int) -> Outcome<()> {
    if code == SQLITE_OK { Ok(()) } else { Err(code) }
}

pub(super) fn numbers(blob: &[u8]) -> Vec<f64> {
    blob.as_chunks().0.iter().map(|bytes| f64::from_ne_bytes(*bytes)).collect()
}

pub(crate) fn register_functions(db: &Connection) -> rusqlite::Result<()> {
    let register = || {
        let (mut statement, mut api) = (null_mut(), null_mut::<ffi::fts5_api>());
        // SAFETY: this is how FTS5 hands out its interface. `api` outlives the statement that writes to it, and what it
        // points to lives as long as the connection.
        unsafe {
            check(ffi::sqlite3_prepare_v2(db.handle(), c"SELECT fts5(?)".as_ptr(), -1, &mut statement, null_mut()))?;
            ffi::sqlite3_bind_pointer(statement, 1, (&raw mut api).cast(), c"fts5_api_ptr".as_ptr(), None);
            ffi::sqlite3_step(statement);
            check(ffi::sqlite3_finalize(statement))?;
            let create = api.as_ref().and_then(|api| api.xCreateFunction);
            call!(create, api, c"row_counts".as_ptr(), null_mut(), Some(answer::<true>), None);
            call!(create, api, c"table_counts".as_ptr(), null_mut(), Some(answer::<false>), None);
        }
        Ok(())
    };
    register().map_err(|code| rusqlite::Error::SqliteFailure(ffi::Error::new(code), None))
}

unsafe extern "C" fn answer<const OF_ROW: bool>(
    api: *const Fts5ExtensionApi,
    cursor: *mut Fts5Context,
    result: *mut sqlite3_context,
    _: c_int,
    _: *mut *mut sqlite3_value,
) {
    // SAFETY: FTS5 keeps its pointers valid during the call, and SQLite copies a transient blob.
    unsafe {
        match if OF_ROW { of_row(&*api, cursor) } else { of_table(&*api, cursor) } {
            Ok(counts) => {
                let bytes = size_of_val(&*counts) as c_int;
                ffi::sqlite3_result_blob(result, counts.as_ptr().cast(), bytes, ffi::SQLITE_TRANSIENT());
            }
            Err(code) => ffi::sqlite3_result_error_code(result, code),
        }
    }
}

unsafe fn of_row(api: &Fts5ExtensionApi, cursor: *mut Fts5Context) -> Outcome<Vec<f64>> {
    let (mut length, mut hits) = (0, 0);
    // SAFETY: the caller gives a live cursor, and each call writes only to the integers that it is given.
    unsafe {
        call!(api.xColumnSize, cursor, ALL_COLUMNS, &mut length);
        call!(api.xInstCount, cursor, &mut hits);
        let mut counts = vec![0.0; 1 + api.xPhraseCount.ok_or(SQLITE_MISUSE)?(cursor) as usize];
        counts[0] = length.into();
        for hit in 0..hits {
            let (mut phrase, mut column, mut offset) = (0, 0, 0);
            call!(api.xInst, cursor, hit, &mut phrase, &mut column, &mut offset);
            counts[1 + phrase as usize] += WEIGHTS.get(column as usize).ok_or(ffi::SQLITE_CORRUPT)?;
        }
        Ok(counts)
    }
}

unsafe fn of_table(api: &Fts5ExtensionApi, cursor: *mut Fts5Context) -> Outcome<Vec<f64>> {
    unsafe extern "C" fn count(_: *const Fts5ExtensionApi, _: *mut Fts5Context, holders: *mut c_void) -> c_int {
        // SAFETY: it is the counter below, which outlives the query.
        unsafe { *holders.cast::<f64>() += 1.0 };
        SQLITE_OK
    }
    let (mut rows, mut length) = (0, 0);
    // SAFETY: as in `of_row`.
    unsafe {
        call!(api.xRowCount, cursor, &mut rows);
        call!(api.xColumnTotalSize, cursor, ALL_COLUMNS, &mut length);
        let mut counts = vec![rows as f64, length as f64];
        for phrase in 0..api.xPhraseCount.ok_or(SQLITE_MISUSE)?(cursor) {
            let mut holders = 0f64;
            call!(api.xQueryPhrase, cursor, phrase, (&raw mut holders).cast(), Some(count));
            counts.push(holders);
        }
        Ok(counts)
    }
}
