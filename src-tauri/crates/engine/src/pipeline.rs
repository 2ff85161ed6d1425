//! Turns a connector's items into stored documents: opens it, converts its files, and runs one pass over them.

pub(crate) mod admit;
pub(crate) mod document;
pub(crate) mod load;
pub(crate) mod origin;
pub(crate) mod run;

use std::sync::Arc;

use headwater_convert::{Converter, Executor, Interrupted, ReadOptions, Resources};
use headwater_document::{CancellationToken, Result};
use headwater_models::ocr::{self, Adapter, Vision};

use crate::{
    api::Role,
    models::not_set,
    secrets::Slot,
    store::{Store, models},
};

pub(crate) struct Pipeline {
    pub(crate) store: Arc<Store>,
    pub(crate) executor: Arc<dyn Executor>,
    interrupted_ocr: Interrupted,
}

/// Finds a conversion's passwords by its connector, and its vision model in the library.
pub(crate) struct Lookup<'a> {
    pub(crate) store: Option<&'a Store>,
    pub(crate) connector_uuid: &'a str,
}

impl Pipeline {
    pub(crate) fn new(store: Arc<Store>, executor: Arc<dyn Executor>) -> Self {
        Self { store, executor, interrupted_ocr: Interrupted::default() }
    }

    pub(crate) fn converter<'a>(
        &'a self,
        connector_uuid: &'a str,
        options: &'a ReadOptions,
        stop: &'a CancellationToken,
    ) -> Converter<'a> {
        let resources = Box::new(Lookup { store: Some(&self.store), connector_uuid });
        Converter::new(&*self.executor, options, resources, stop, &self.interrupted_ocr)
    }
}

impl Resources for Lookup<'_> {
    fn saved_passwords(&self) -> Result<Vec<String>> {
        Slot::passwords(self.connector_uuid).list()
    }

    fn vision_model(&self) -> Result<Box<dyn Adapter>> {
        let store = self.store.ok_or_else(|| not_set(Role::Vision))?;
        let model = store.model(Role::Vision)?;
        Ok(Box::new(Vision::open(&model.setting, store.model_key(&model)?)?))
    }
}

/// Notes which engine or vision model would read the scans, since a conversion's key depends on that.
pub(crate) fn resolve_ocr(options: &mut ReadOptions, store: &Store) -> Result<()> {
    options.find_ocr_engine();
    if options.ocr.as_deref() == Some(ocr::VISION) {
        options.vision_model = store.read(|db| models::get(db, Role::Vision))?.map(|model| model.setting.model);
    }
    Ok(())
}
