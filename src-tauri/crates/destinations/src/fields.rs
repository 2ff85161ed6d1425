//! Every store keeps a record as LangChain does: an id, a text, a vector, and the rest as metadata.

use headwater_document::{Error, Result};
use serde_json::Value;

use crate::{Document, DocumentRef, Held, Record};

pub(crate) fn records(documents: &[Document]) -> impl Iterator<Item = &Record> {
    documents.iter().flat_map(|document| &document.records)
}

pub(crate) fn metadata(record: &Record) -> Result<Value> {
    // Through text, so that a box at 0.1 is not stored at 0.10000000149.
    let fields = serde_json::to_string(record).and_then(|text| serde_json::from_str(&text));
    let mut fields: serde_json::Map<String, Value> = fields.map_err(Error::internal)?;
    fields.retain(|name, _| name != "id" && name != "text");
    Ok(fields.into())
}

/// Returns `None` if another program has changed the record past recognition.
pub(crate) fn record(id: &Value, text: &Value, metadata: &Value) -> Option<Record> {
    let mut fields = metadata.as_object()?.clone();
    fields.extend([("id".into(), id.clone()), ("text".into(), text.clone())]);
    serde_json::from_value(fields.into()).ok()
}

/// The fields that [`held`] reads.
pub(crate) const HELD: [&str; 4] = ["collection", "document_id", "connector_uuid", "revision"];

pub(crate) fn held(metadata: &Value, records: u64) -> Held {
    let [collection, document_id, connector_uuid, revision] =
        HELD.map(|name| metadata[name].as_str().unwrap_or_default().to_owned());
    Held { document: DocumentRef { collection, document_id }, connector_uuid, revision, records }
}
