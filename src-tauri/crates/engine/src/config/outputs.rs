//! Exports and applies the collections, models and destinations of a set-up file.

use std::{collections::BTreeMap, path::Path};

use headwater_document::{Error, Result};
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value, json};

use super::{Config, File, from_folder, non_default_fields};
use crate::{
    api::{
        Applied, ApplyOutcome, Collection, DEFAULT_COLLECTION, DestinationChange, Role, Rules, Subject, checked_name,
    },
    destinations::Draft,
    library::collections::resize,
    models::save,
    operations,
    store::{self, Connection, collections, destinations, models, rules},
    text::chunk::DEFAULT_BYTES,
};

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct CollectionEntry {
    name: String,
    /// An omitted `chunk_size` or `rules` stays as it is.
    chunk_size: Option<usize>,
    rules: Option<Rules>,
}

pub(super) fn holds_secret(what: &str) -> Error {
    Error::invalid(format!("{what} of the file holds a secret."), "Take the secret out of the file, and use key_env.")
}

pub(super) fn outcome<T: PartialEq>(old: Option<T>, new: T) -> ApplyOutcome {
    old.map_or(ApplyOutcome::Added, |old| if old == new { ApplyOutcome::Unchanged } else { ApplyOutcome::Changed })
}

pub(super) fn collection_entries(db: &Connection) -> store::Result<Vec<CollectionEntry>> {
    let mut entries = Vec::new();
    for Collection { name, chunk_size, .. } in collections::all(db)? {
        let rules = Some(rules::get(db, &name)?).filter(|rules| *rules != Rules::default());
        if chunk_size != DEFAULT_BYTES || rules.is_some() {
            entries.push(CollectionEntry { name, chunk_size: Some(chunk_size), rules });
        }
    }
    Ok(entries)
}

pub(super) fn destination_entries(db: &Connection) -> store::Result<Vec<Map<String, Value>>> {
    let entry = |record: destinations::Record| {
        let mut fields = non_default_fields(json!(record.destination), &json!({ "collection": DEFAULT_COLLECTION }));
        fields.retain(|name, _| !["uuid", "kind", "unaccepted"].contains(&name.as_str()));
        fields
    };
    Ok(destinations::all(db)?.into_iter().map(entry).collect())
}

pub(super) fn model_entries(db: &Connection) -> store::Result<BTreeMap<Role, Map<String, Value>>> {
    let entry = |model: models::Record| {
        let fields = [json!(model.setting), json!(model.key)].map(|part| non_default_fields(part, &Value::Null));
        (model.role, fields.into_iter().flatten().collect())
    };
    Ok(models::all(db)?.into_iter().map(entry).collect())
}

impl Config {
    /// Builds the file's model records without downloading anything. A local model that is already set is assumed to
    /// have the same files.
    pub(super) fn models_of(&self, file: &File) -> Result<Vec<models::Record>> {
        let mut records = Vec::new();
        for (&role, change) in &file.models {
            if change.key.is_some() {
                return Err(holds_secret("A model"));
            }
            let old = self.store.read(|db| models::get(db, role))?;
            let mut record = change.record(role, old.as_ref())?;
            let same = old.filter(|old| {
                (old.setting.provider, &old.setting.model) == (record.setting.provider, &record.setting.model)
            });
            record.setting.files_sha256 = same.and_then(|old| old.setting.files_sha256);
            records.push(record);
        }
        Ok(records)
    }

    pub(super) fn apply_outputs(
        &self,
        db: &Connection,
        file: &File,
        models: &[models::Record],
        folder: &Path,
    ) -> store::Result<Vec<Applied>> {
        let mut applied = Vec::new();
        for entry in &file.collections {
            let name = checked_name("A collection’s name", &entry.name)?;
            let is_resized = entry.chunk_size.map_or(Ok(false), |bytes| resize(db, &name, bytes))?;
            let has_new_rules = entry.rules.as_ref().map_or(Ok(false), |rules| operations::save(db, &name, rules))?;
            let outcome = if is_resized || has_new_rules { ApplyOutcome::Changed } else { ApplyOutcome::Unchanged };
            applied.push(Applied::new(Subject::Collection(name), outcome));
        }
        for model in models {
            let old = models::get(db, model.role)?;
            let outcome = outcome(old.as_ref().map(|old| (&old.setting, &old.key)), (&model.setting, &model.key));
            // Saving clears the error, which would pass for a recovery.
            if outcome != ApplyOutcome::Unchanged {
                save(db, model)?;
            }
            applied.push(Applied::new(Subject::Model(model.role.name().into()), outcome));
        }
        for entry in &file.destinations {
            let one = self.apply_destination(db, entry, folder)?;
            if applied.iter().any(|other| other.subject == one.subject) {
                return Err(Error::invalid("Two destinations of the file have one name.", "Give each its own.").into());
            }
            applied.push(one);
        }
        Ok(applied)
    }

    fn apply_destination(&self, db: &Connection, entry: &DestinationChange, folder: &Path) -> store::Result<Applied> {
        let (Some(name), Some(url)) = (&entry.name, &entry.url) else {
            return Err(Error::invalid("A destination of the file lacks a name or a url.", "Give it both.").into());
        };
        let old = destinations::all(db)?.into_iter().find(|one| one.destination.name == name.trim());
        // What the file leaves out goes back to its default.
        let whole = DestinationChange {
            url: Some(from_folder(folder, url)),
            collection: entry.collection.clone().or(Some(DEFAULT_COLLECTION.into())),
            key_env: Some(entry.key_env.clone().unwrap_or_default()),
            ..entry.clone()
        };
        let mut blank = old.clone();
        blank.iter_mut().for_each(|one| one.destination.options.own.clear());
        let Draft { record, new_key } = Draft::of(db, blank, &whole)?;
        if new_key.is_some() {
            return Err(holds_secret("A destination").into());
        }
        let outcome = outcome(old.as_ref().map(|old| &old.destination), &record.destination);
        let is_new = outcome != ApplyOutcome::Unchanged;
        let left_behind = if is_new { self.destinations.save_destination(db, &record)?.1 } else { None };
        Ok(Applied { left_behind, ..Applied::new(Subject::Destination(record.destination.name), outcome) })
    }
}
