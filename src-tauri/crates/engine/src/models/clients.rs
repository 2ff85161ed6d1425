//! Opens and caches model clients. The setting and its key are read at each call, and no client is built until one is
//! needed.

use std::sync::Arc;

use headwater_document::{Error, ErrorCode, Result};
use headwater_models::{
    chat::Chat,
    embed::{self, Embedder},
};
use parking_lot::Mutex;

use super::Models;
use crate::{
    api::{ModelSetting, Role},
    consent::not_accepted,
    secrets::Slot,
    store::{self, Store, models, models::Record},
};

type CachedClient<T> = Mutex<Option<(ModelSetting, Option<String>, Arc<T>)>>;

/// The last client of each kind, kept because a local model is slow to load and a server's client holds its rate limit.
#[derive(Default)]
pub(crate) struct Clients {
    embedder: CachedClient<dyn Embedder>,
    chat: CachedClient<Chat>,
}

pub(crate) fn not_set(role: Role) -> Error {
    let role = role.name();
    let remedy = format!("Choose one in Settings, or with `headwater model set {role} PROVIDER`.");
    Error::new(ErrorCode::NoModel, format!("No {role} model is set."), remedy)
}

impl Store {
    pub(crate) fn model(&self, role: Role) -> Result<Record> {
        self.read(|db| models::get(db, role))?.ok_or_else(|| not_set(role))
    }

    pub(crate) fn with_model_slot<T>(&self, role: Role, work: impl FnOnce(Slot<'_>) -> Result<T>) -> Result<T> {
        work(Slot { owner_uuid: &self.read(store::library_uuid)?, purpose: role.name(), option: "--key-env" })
    }

    /// Every call to a model needs its key first, so this is where an unaccepted model is refused.
    pub(crate) fn model_key(&self, model: &Record) -> Result<Option<String>> {
        if self.read(|db| store::unaccepted::has(db, model.role.name()))? {
            return Err(not_accepted(&format!("The {} model", model.role.name())));
        }
        self.with_model_slot(model.role, |slot| slot.get(&model.key))
    }
}

impl Models {
    pub(crate) fn chat(&self, model: &Record) -> Result<Arc<Chat>> {
        self.client(&self.clients.chat, model, |key| Chat::open(&model.setting, key).map(Arc::new))
    }

    pub(crate) fn embedder(&self, model: &Record) -> Result<Arc<dyn Embedder>> {
        self.client(&self.clients.embedder, model, |key| {
            Ok(self.workers.embedder(&model.setting, embed::open(&model.setting, key)?.into()))
        })
    }

    fn client<T: ?Sized>(
        &self,
        last: &CachedClient<T>,
        model: &Record,
        open: impl FnOnce(Option<String>) -> Result<Arc<T>>,
    ) -> Result<Arc<T>> {
        let key = self.store.model_key(model)?;
        let mut last = last.lock();
        if let Some((_, _, client)) = last.as_ref().filter(|last| (&last.0, &last.1) == (&model.setting, &key)) {
            return Ok(Arc::clone(client));
        }
        let client = open(key.clone())?;
        *last = Some((model.setting.clone(), key, Arc::clone(&client)));
        Ok(client)
    }
}
