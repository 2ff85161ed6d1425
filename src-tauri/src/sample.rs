//! The folder that a first start offers to try the product on.

use std::{
    fs,
    io::{self, ErrorKind},
    path::{Path, PathBuf},
};

use headwater_engine::{Error, Result};

const NAME: &str = "Headwater sample";
const FILES: [(&str, &[u8]); 5] = [
    ("Start here.md", include_bytes!("../samples/note.md")),
    ("Pump manual.pdf", include_bytes!("../samples/manual.pdf")),
    ("Maintenance plan.docx", include_bytes!("../samples/plan.docx")),
    ("Spare parts.csv", include_bytes!("../samples/parts.csv")),
    ("Inspection sheet.pdf", include_bytes!("../samples/scan.pdf")),
];

/// An earlier sample is used again as it is. Nothing is ever written into a folder that was there.
pub(crate) fn write(parent: &Path) -> Result<PathBuf> {
    let (mut folder, mut number) = (parent.join(NAME), 1);
    while !FILES.iter().all(|(name, _)| folder.join(name).is_file()) {
        match create(&folder) {
            Ok(()) => break,
            Err(cause) if cause.kind() == ErrorKind::AlreadyExists => number += 1,
            Err(cause) => return Err(Error::io(format!("write the sample to {}", folder.display()), &cause)),
        }
        folder = parent.join(format!("{NAME} {number}"));
    }
    Ok(folder)
}

fn create(folder: &Path) -> io::Result<()> {
    fs::create_dir(folder)?;
    FILES.iter().try_for_each(|(name, bytes)| fs::write(folder.join(name), bytes))
}
