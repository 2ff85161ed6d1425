//! Sets, tests and removes the model for each role.

mod clients;

use std::sync::Arc;

use headwater_document::{
    CancellationToken, Result,
    options::{Options, check_names},
};
use headwater_models::{Api, chat::Chat, embed, ocr::Vision, rerank};
use serde_json::Value;

pub(crate) use self::clients::{Clients, not_set};
use crate::{
    api::{Download, KeySource, Model, ModelChange, ModelSetting, Role},
    store::{self, Connection, Store, backlog, models, models::Record, outbox, vectors},
    workers::Workers,
};

pub struct Models {
    pub(crate) store: Arc<Store>,
    pub(crate) workers: Arc<Workers>,
    pub(crate) clients: Clients,
}

impl ModelChange {
    /// Builds the record that would replace `old`, without any network request.
    pub(crate) fn record(&self, role: Role, old: Option<&Record>) -> Result<Record> {
        check_names(&self.options, ModelSetting::specs())?;
        let setting = ModelSetting { provider: self.provider, ..ModelSetting::default() }
            .patched(&self.options)?
            .checked(role)?;
        // A key for one server must not follow the setting to another.
        let is_same_server =
            |old: &Record| (old.setting.provider, &old.setting.url) == (setting.provider, &setting.url);
        let kept = KeySource {
            key_env: None,
            key_in_keyring: old.is_some_and(|old| old.key.key_in_keyring && is_same_server(old)),
        };
        Ok(Record {
            role,
            key: kept.changed("--key-env", self.key_env.as_deref(), self.key.as_deref())?,
            setting,
            error: None,
        })
    }

    fn new_key(&self) -> Option<&str> {
        self.key.as_deref().map(str::trim).filter(|key| !key.is_empty())
    }
}

impl Models {
    pub fn list(&self) -> Result<Vec<Model>> {
        self.store.read(|db| models::all(db)?.into_iter().map(|record| with_status(db, record)).collect())
    }

    /// Downloads a local model first. A new embedding model queues every chunk for a new vector.
    pub fn set(
        &self,
        role: Role,
        change: &ModelChange,
        stop: &CancellationToken,
        on_download: &dyn Fn(Download),
    ) -> Result<Model> {
        let old = self.store.read(|db| models::get(db, role))?;
        let mut record = change.record(role, old.as_ref())?;
        record.setting = if record.setting.provider.api == Api::Local {
            record.setting.installed(stop, on_download)?
        } else {
            // The key's variable need not be set in this process.
            let key = self.effective_key(change, &record).ok().flatten();
            record.setting.located(key, stop)
        };
        self.store.with_model_slot(role, |slot| {
            if let Some(old) = old.filter(|_| !record.key.key_in_keyring) {
                slot.discard(old.key.key_in_keyring);
            }
            change.new_key().map_or(Ok(()), |key| slot.put(key))
        })?;
        self.store.write(|db| {
            save(db, &record)?;
            with_status(db, record)
        })
    }

    /// The model's vectors stay cached until the next `prune`.
    pub fn unset(&self, role: Role) -> Result<Model> {
        let old = self.store.write(|db| {
            let old = models::get(db, role)?.ok_or_else(|| not_set(role))?;
            models::remove(db, role)?;
            switch_vector_space(db)?;
            with_status(db, old)
        })?;
        self.store.with_model_slot(role, |slot| {
            slot.discard(old.key.key_in_keyring);
            Ok(old)
        })
    }

    /// Returns what a change would set, with its defaults and where it would send text. The only request that it makes
    /// is to a server on this computer, about the model that would be set.
    pub fn preview(&self, role: Role, change: &ModelChange) -> Result<Model> {
        let is_named = change.options.get("model").and_then(Value::as_str).is_some_and(|name| !name.trim().is_empty());
        // The user is told where text would go even before naming a model.
        let needs_name = !is_named && matches!(role, Role::Chat | Role::Vision);
        let mut change = change.clone();
        change.options.extend(needs_name.then(|| ("model".into(), "unnamed".into())));
        let mut record = change.record(role, self.store.read(|db| models::get(db, role))?.as_ref())?;
        if !needs_name {
            record.setting = record.setting.located(None, &CancellationToken::default());
        }
        self.store.read(|db| with_status(db, record))
    }

    /// Sends the model a small request, and saves nothing.
    pub fn test(&self, role: Role, change: &ModelChange) -> Result<String> {
        let mut record = change.record(role, self.store.read(|db| models::get(db, role))?.as_ref())?;
        let key = self.effective_key(change, &record)?;
        record.setting = record.setting.located(key.clone(), &CancellationToken::default());
        self.try_model(&record, key)
    }

    fn effective_key(&self, change: &ModelChange, record: &Record) -> Result<Option<String>> {
        change.new_key().map_or_else(|| self.store.model_key(record), |key| Ok(Some(key.to_owned())))
    }

    pub(crate) fn try_model(&self, Record { role, setting, .. }: &Record, key: Option<String>) -> Result<String> {
        let (stop, name) = (&CancellationToken::default(), &setting.model);
        match role {
            Role::Embeddings => {
                let vector = embed::open(setting, key)?.query("check", stop)?;
                let space = self.store.read(vectors::active)?.filter(|space| space.model == setting.identity());
                space.iter().try_for_each(|space| space.check_fit(&vector))?;
                Ok(format!("{name} answers, with vectors of {} dimensions.", vector.len()))
            }
            Role::Rerank => rerank::scores(setting, key, "check", &["check"], stop).map(|_| format!("{name} answers.")),
            Role::Chat => {
                Chat::open(setting, key)?.check(stop).map(|()| format!("{name} answers, in the shape asked for."))
            }
            Role::Vision => Vision::open(setting, key)?.check(stop).map(|()| format!("{name} takes a picture.")),
        }
    }
}

pub(crate) fn save(db: &Connection, record: &Record) -> store::Result<()> {
    models::save(db, record)?;
    switch_vector_space(db)
}

/// Vectors of two models never mix, so another model starts every index afresh.
fn switch_vector_space(db: &Connection) -> store::Result<()> {
    let wanted = models::get(db, Role::Embeddings)?.map(|model| model.setting.identity());
    if wanted == vectors::active(db)?.map(|space| space.model) {
        return Ok(());
    }
    vectors::activate(db, wanted.as_deref())?;
    outbox::enqueue_indexes(db, None)
}

fn with_status(db: &Connection, Record { role, setting, key, error }: Record) -> store::Result<Model> {
    let pending = match role {
        Role::Embeddings => vectors::count_waiting(db, 0)?,
        Role::Chat => backlog::count(db, None)?,
        Role::Rerank | Role::Vision => 0,
    };
    let query_prefix = (role == Role::Embeddings).then(|| embed::query_prefix(&setting));
    let error = error.filter(|_| pending > 0);
    let (sends_to, files_missing) = (setting.sends_to(), setting.lacks_files());
    Ok(Model { role, sends_to, query_prefix, setting, key, pending, files_missing, error })
}
