//! Writes the searchable documents out, as they are at one moment.

mod jsonl;
pub(crate) mod markdown;
pub(crate) mod names;

use std::{
    collections::HashSet,
    fs,
    path::{Path, PathBuf},
};

use headwater_connectors::local_path;
use headwater_document::Error;

use crate::{
    api::{Connector, ExportFormat, ExportSummary, Source},
    store::{self, Connection, collections::existing, connectors, copies, sources, versions, versions::Stored},
};

type DocumentStream<'a> = &'a mut dyn Iterator<Item = store::Result<(Source, Stored)>>;

pub(super) fn export(
    db: &Connection,
    folder: &Path,
    format: ExportFormat,
    collection: Option<&str>,
) -> store::Result<ExportSummary> {
    let folder = local_path(&folder.to_string_lossy())?;
    let collection = collection.map(|name| existing(db, name)).transpose()?;
    let all: Vec<Connector> = connectors::active(db)?.into_iter().map(|record| record.connector).collect();
    let targets: Vec<PathBuf> = all.iter().map(|one| folder.join(names::safe(&one.name))).collect();
    if let Some(reader) = all.iter().find(|one| targets.iter().any(|target| target.starts_with(&one.root.location))) {
        let message =
            format!("An export to {} would land in “{}”, and be synced in again.", folder.display(), reader.name);
        return Err(Error::invalid(message, "Export to a new folder that no connector reads.").into());
    }
    fs::create_dir_all(&folder)
        .map_err(|cause| Error::io(format_args!("make the folder {}", folder.display()), &cause))?;

    let load =
        |(source_id, version_id): (i64, i64)| Ok((sources::get(db, source_id)?, versions::load(db, version_id)?));
    let copies: HashSet<i64> = copies::all(db)?.into_iter().collect();
    let documents =
        &mut sources::searchable(db, collection)?.into_iter().filter(|(id, _)| !copies.contains(id)).map(load);
    let mut summary =
        ExportSummary { path: folder.to_string_lossy().into_owned(), format, documents: 0, chunks: 0, removed: 0 };
    match format {
        ExportFormat::Jsonl => jsonl::write(db, &folder, documents, &mut summary)?,
        ExportFormat::Markdown => {
            markdown::write(&folder, &store::library_uuid(db)?, collection, documents, &mut summary)?
        }
    }
    Ok(summary)
}
