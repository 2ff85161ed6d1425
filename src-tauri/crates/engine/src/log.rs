//! The library's log, for what happened while nobody was looking. It holds counts and errors, and
//! no document's name or text, so there is nothing in it for `forget` to erase.

use std::{fs, io::Write, path::Path};

use serde_json::json;

use crate::{
    api::RunReport,
    store::{locks, private_file},
};

const NAME: &str = "headwater.log";
const FILE_BYTES: u64 = 1 << 20;
const OLD_FILES: u32 = 2;

/// A run that changed nothing leaves no line. A log that cannot be written must not stop a sync.
pub(crate) fn run(library: &Path, report: &RunReport) {
    let RunReport { phases, tallies, .. } = report;
    let changes = phases.imported + tallies.deleted_detected + tallies.new_problems;
    if !report.dry_run && (changes > 0 || report.error.is_some() || report.interrupted) {
        append(library, &json!(report).to_string(), FILE_BYTES);
    }
}

fn append(library: &Path, line: &str, file_bytes: u64) {
    let path = |age: u32| library.join(if age == 0 { NAME.to_owned() } else { format!("{NAME}.{age}") });
    // Two processes must not both rotate.
    let _turn = locks::wait_for(library, locks::LOG);
    if path(0).metadata().is_ok_and(|file| file.len() >= file_bytes) {
        (0..OLD_FILES).rev().for_each(|age| drop(fs::rename(path(age), path(age + 1))));
    }
    let _ = private_file(&path(0)).and_then(|mut file| file.write_all(format!("{line}\n").as_bytes()));
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn bounded_logs_rotate_and_the_oldest_goes() {
        let folder = tempfile::tempdir().unwrap();
        (1..=7).for_each(|n| append(folder.path(), &n.to_string(), 4));
        let read = |ending: &str| fs::read_to_string(folder.path().join(format!("{NAME}{ending}"))).unwrap_or_default();
        assert_eq!(["", ".1", ".2", ".3"].map(read), ["7\n", "5\n6\n", "3\n4\n", ""]);
    }
}
