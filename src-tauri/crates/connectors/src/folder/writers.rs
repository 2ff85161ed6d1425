//! Detects a file that is still being written, though it has been left alone for a moment.

use std::{
    collections::HashSet,
    fs::File,
    io::{self, Read, Seek, SeekFrom},
    path::{Path, PathBuf},
};

use super::stat::is_in_cloud_only;

/// A zip's last record may be followed by a comment of 64 KiB.
const TAIL_BYTES: u64 = 66 * 1024;
const WINDOWS_SHARING_VIOLATION: i32 = 32;

/// Returns a test for the files of one moment. Make it once for all of them, since that looks at every process.
pub fn is_half_written() -> impl Fn(&Path) -> bool {
    let open = open_for_writing();
    move |path| {
        let is_locked = |cause: io::Error| cfg!(windows) && cause.raw_os_error() == Some(WINDOWS_SHARING_VIOLATION);
        let may_open = path.metadata().is_ok_and(|metadata| metadata.is_file() && !is_in_cloud_only(&metadata));
        may_open && (open.contains(path) || lacks_its_end(path).unwrap_or_else(is_locked))
    }
}

fn lacks_its_end(path: &Path) -> io::Result<bool> {
    let (mut file, mut start, mut tail) = (File::open(path)?, Vec::new(), Vec::new());
    (&file).take(4).read_to_end(&mut start)?;
    let end: &[u8] = match &start[..] {
        b"" => return Ok(true),
        b"%PDF" => b"%%EOF",
        b"PK\x03\x04" => b"PK\x05\x06",
        _ => return Ok(false),
    };
    file.seek(SeekFrom::Start(file.metadata()?.len().saturating_sub(TAIL_BYTES)))?;
    file.take(TAIL_BYTES).read_to_end(&mut tail)?;
    Ok(!tail.windows(end.len()).any(|window| window == end))
}

/// Sees only the processes that this user may inspect, and only on Linux, where each link shows its open mode.
fn open_for_writing() -> HashSet<PathBuf> {
    let entries = |folder: PathBuf| folder.read_dir().into_iter().flatten().flatten();
    let processes = entries("/proc".into()).filter(|_| cfg!(target_os = "linux"));
    let links = processes.flat_map(|process| entries(process.path().join("fd")));
    let writing = links.filter(|link| link.metadata().is_ok_and(|link| !link.permissions().readonly()));
    writing.filter_map(|link| link.path().read_link().ok()).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_pdf_or_a_zip_is_half_written_until_it_has_its_end() {
        let folder = tempfile::tempdir().unwrap();
        let half = |bytes: &[u8]| {
            std::fs::write(folder.path().join("a"), bytes).unwrap();
            lacks_its_end(&folder.path().join("a")).unwrap()
        };
        assert!(half(b"") && half(b"%PDF-1.7 obj") && half(b"PK\x03\x04 word"));
        assert!(!half(b"a") && !half(b"%PDF-1.7 obj %%EOF\n") && !half(b"PK\x03\x04 word PK\x05\x06.."));
    }
}
