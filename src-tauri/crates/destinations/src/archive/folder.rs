//! Stores an archive in a folder.
//!
//! - No link below the root is followed, so none can lead a write or a removal outside.
//! - A drive that is pulled out can leave its mount point behind, so only the manifest is ever written
//!   where there is no manifest, and the root's parent is never made.
//! - Files are written in a folder of their own and then renamed, so readers of the tree meet no half of one.

use std::{
    collections::BTreeSet,
    fs,
    io::{self, ErrorKind, Write},
    path::{Path, PathBuf},
    thread,
};

use headwater_access::{
    archive::{CURRENT, HISTORY, MANIFEST},
    disk,
};
use headwater_document::{Error, ErrorCode, Result};

use super::{BlobStore, is_inside};

/// Writers run in parallel, since each spends its time waiting for the disk.
const WRITERS: usize = 8;

pub(super) struct Folder {
    pub(super) root: PathBuf,
}

fn failed(action: &str, path: &Path) -> impl Fn(io::Error) -> Error {
    move |cause| Error::io(format_args!("{action} {}", path.display()), &cause)
}

fn if_exists<T>(outcome: io::Result<T>) -> io::Result<Option<T>> {
    match outcome {
        Err(cause) if cause.kind() == ErrorKind::NotFound => Ok(None),
        outcome => outcome.map(Some),
    }
}

fn incoming() -> String {
    format!("{HISTORY}/incoming")
}

impl Folder {
    /// Returns `None` if the path leads outside the archive, or through anything but a folder.
    fn place(&self, path: &str) -> Option<PathBuf> {
        let place = self.root.join(path);
        let is_open = |above: &Path| above.symlink_metadata().ok().is_none_or(|found| found.is_dir());
        (is_inside(path) && place.ancestors().skip(1).take_while(|above| *above != self.root).all(is_open))
            .then_some(place)
    }

    fn place_to_write(&self, path: &str) -> Result<PathBuf> {
        self.place(path).ok_or_else(|| {
            let message = format!("A link or a file stands in the way of {}.", self.root.join(path).display());
            Error::new(ErrorCode::Rejected, message, "Move it out of the archive.")
        })
    }

    fn away(&self, folder: &Path) -> Error {
        Error::new(
            ErrorCode::RootUnavailable,
            format!("The archive {} is out of reach: {} is not there.", self.root.display(), folder.display()),
            "Plug in its drive, or make that folder.",
        )
    }

    fn must_be_there(&self) -> Result<()> {
        let manifest = self.root.join(MANIFEST);
        if manifest.is_file() { Ok(()) } else { Err(self.away(&manifest)) }
    }

    fn write_one(&self, path: &str, bytes: &[u8], scratch: &Path) -> Result<()> {
        if path != MANIFEST {
            self.must_be_there()?;
        }
        let place = self.place_to_write(path)?;
        let write = || {
            place.parent().map(fs::create_dir_all).transpose()?;
            let mut file = disk::temp_file(disk::ordinary_file().suffix(".tmp"), scratch)?;
            file.write_all(bytes)?;
            disk::sync(file.as_file())?;
            disk::persist(file, &place).map(drop)
        };
        write().map_err(failed("write", &place))
    }

    /// Removes what a killed process left half written.
    fn remove_temp_files(&self) -> Result<()> {
        let left = self.list(&incoming())?.into_iter().filter(|(path, _)| path.ends_with(".tmp"));
        left.map(|(path, _)| self.root.join(path))
            .try_for_each(|file| fs::remove_file(&file).map_err(failed("remove", &file)))
    }

    /// Makes the names in every folder on the way to these files durable. Windows has no call for that.
    fn sync_folders<'a>(&self, paths: impl Iterator<Item = &'a String>) -> Result<()> {
        let folders: BTreeSet<&Path> = paths.flat_map(|path| Path::new(path).ancestors().skip(1)).collect();
        for folder in folders.into_iter().filter(|_| cfg!(unix)).map(|folder| self.root.join(folder)) {
            if_exists(fs::File::open(&folder).and_then(|open| disk::sync(&open))).map_err(failed("write", &folder))?;
        }
        Ok(())
    }
}

impl BlobStore for Folder {
    fn is_removable(&self) -> bool {
        true
    }

    fn check(&self) -> Result<()> {
        let nearest = self.root.parent().filter(|_| !self.root.exists()).unwrap_or(&self.root);
        if_exists(fs::read_dir(nearest)).map_err(failed("open", nearest))?.ok_or_else(|| self.away(nearest))?;
        if nearest.metadata().is_ok_and(|folder| cfg!(unix) && folder.permissions().readonly()) {
            return Err(failed("write in", nearest)(ErrorKind::PermissionDenied.into()));
        }
        Ok(())
    }

    fn read(&self, paths: &[String]) -> Result<Vec<Option<Vec<u8>>>> {
        let read = |path: &String| {
            let Some(place) = self.place(path) else { return Ok(Some(Vec::new())) };
            let bytes = place
                .symlink_metadata()
                .and_then(|found| if found.is_file() { fs::read(&place) } else { Ok(Vec::new()) });
            if_exists(bytes).map_err(failed("read", &place))
        };
        paths.iter().map(read).collect()
    }

    fn list(&self, folder: &str) -> Result<Vec<(String, u64)>> {
        let (mut files, mut folders) = (Vec::new(), vec![folder.to_owned()]);
        while let Some(folder) = folders.pop() {
            if self.place(&format!("{folder}/any")).is_none() {
                continue;
            }
            let place = self.root.join(&folder);
            for entry in if_exists(fs::read_dir(&place)).map_err(failed("list", &place))?.into_iter().flatten() {
                let entry = entry.map_err(failed("list", &place))?;
                let path = format!("{folder}/{}", entry.file_name().to_string_lossy());
                match if_exists(entry.metadata()).map_err(failed("list", &place))? {
                    Some(found) if found.is_dir() => folders.push(path),
                    Some(found) if found.is_file() => files.push((path, found.len())),
                    _ => {}
                }
            }
        }
        Ok(files)
    }

    fn write(&self, files: &[(String, Vec<u8>)]) -> Result<()> {
        let Some((first, _)) = files.first() else { return Ok(()) };
        if first == MANIFEST { self.check() } else { self.must_be_there() }?;
        self.remove_temp_files()?;
        let scratch = &self.place_to_write(&format!("{}/any", incoming()))?.with_file_name("");
        fs::create_dir_all(scratch).map_err(failed("write in", &self.root))?;
        thread::scope(|scope| {
            let write = |some: &[(String, Vec<u8>)]| {
                some.iter().try_for_each(|(path, bytes)| self.write_one(path, bytes, scratch))
            };
            let writers: Vec<_> =
                files.chunks(files.len().div_ceil(WRITERS)).map(|some| scope.spawn(move || write(some))).collect();
            writers
                .into_iter()
                .try_for_each(|writer| writer.join().unwrap_or_else(|_| Err(Error::internal("a thread panicked"))))
        })?;
        self.sync_folders(files.iter().map(|(path, _)| path))
    }

    fn remove(&self, paths: &[String]) -> Result<()> {
        self.must_be_there()?;
        let ends_archive = paths.iter().any(|path| path == MANIFEST);
        self.remove_temp_files()?;
        // Other programs are pointed at this folder, so it stays for as long as the archive does.
        let current = self.root.join(CURRENT);
        // These fail, as they should, on a folder that is not empty.
        let prune = |place: &Path| {
            place
                .ancestors()
                .skip(1)
                .take_while(|above| *above != self.root && *above != current)
                .for_each(|above| drop(fs::remove_dir(above)));
        };
        if ends_archive {
            self.place(&format!("{}/any", incoming())).iter().for_each(|place| prune(place));
            // It fails while the folder holds files of the user's, which must stay.
            let _ = fs::remove_dir(&current);
        }
        for place in paths.iter().filter_map(|path| self.place(path)) {
            // With the drive away, a file only looks removed.
            if if_exists(fs::remove_file(&place)).map_err(failed("remove", &place))?.is_none() && !ends_archive {
                self.must_be_there()?;
            }
            prune(&place);
        }
        self.sync_folders(paths.iter())
    }
}
