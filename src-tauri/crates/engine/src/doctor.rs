//! Checks that all is in order, and says what to do where it is not.

use std::sync::Arc;

use headwater_document::{CancellationToken, Error, ErrorCode, Label, Remedy, Result, wording::count};

use crate::{
    api::{Check, Connector, ReadOptions},
    connectors::Connectors,
    databases::Databases,
    delivery::Delivery,
    destinations::Destinations,
    models::Models,
    pipeline::{Pipeline, origin},
    secrets::web_secrets,
    store::{
        self, Failure, Store, destinations, index, locks, models, outbox, outbox::Mark, scrub, sources, space, versions,
    },
};

pub struct Doctor {
    pub(crate) store: Arc<Store>,
    pub(crate) pipeline: Arc<Pipeline>,
    pub(crate) models: Arc<Models>,
    pub(crate) delivery: Arc<Delivery>,
    pub(crate) destinations: Arc<Destinations>,
    pub(crate) databases: Arc<Databases>,
    pub(crate) connectors: Arc<Connectors>,
}

impl Doctor {
    /// With `verify` it also reads every snapshot and original back, and checks its hash.
    pub fn run(&self, verify: bool) -> Result<Vec<Check>> {
        let mut checks = vec![
            Check::of("library", self.check_library(verify)),
            Check::of("disk space", space::check_room(&self.store, 0).map(|()| "The library’s disk has room.".into())),
            Check::of("search index", self.check_index()),
            Check::of("erased text", self.check_erasure()),
            Check::of("converter", self.check_converter()),
        ];
        if verify {
            checks.extend(self.check_snapshots().unwrap_or_else(|error| vec![Check::of("snapshots", Err(error))]));
        }
        match self.connectors.list() {
            Ok(all) => {
                checks.extend(all.iter().map(|one| Check::of(format!("connector {}", one.name), self.check_root(one))))
            }
            Err(error) => checks.push(Check::of("connectors", Err(error))),
        }
        for model in self.store.read(models::all).unwrap_or_default() {
            let outcome = self.store.model_key(&model).and_then(|key| self.models.try_model(&model, key));
            // A model that answers can still be rejecting one passage.
            let refusal = self.models.list()?.into_iter().find(|one| one.role == model.role).and_then(|one| one.error);
            let outcome = outcome
                .and_then(|fine| refusal.filter(|error| error.code == ErrorCode::Rejected).map_or(Ok(fine), Err));
            checks.push(Check::of(format!("model {}", model.role.name()), outcome));
        }
        for record in self.store.read(destinations::all).unwrap_or_default() {
            checks.push(Check::of(format!("destination {}", record.destination.name), self.check_destination(&record)));
        }
        for former in self.destinations.former().unwrap_or_default().into_iter().filter(|one| one.erasures > 0) {
            let message = format!("{} may still hold {}.", former.url, count(former.erasures, "erased document"));
            let remedy = "Add it as a destination again and sync, or delete the text there and dismiss it.";
            let check = Check::of(format!("former destination {}", former.name), Ok(message));
            checks.push(Check { warning: true, remedy: Some(remedy.into()), ..check });
        }
        checks.extend(
            self.databases.list().unwrap_or_default().iter().flat_map(|one| self.databases.check_with_queries(one)),
        );
        Ok(checks)
    }

    fn check_destination(&self, record: &destinations::Record) -> Result<String> {
        let target = self.delivery.open(record, record.destination.key()?, &CancellationToken::default())?;
        let fine = target.check()?;
        // While anything is queued, the destination is bound to differ.
        let if_settled = |db: &store::Connection| {
            let delivered_at = destinations::get(db, record.id)?.and_then(|now| now.delivered_at);
            Ok(delivered_at.filter(|_| outbox::has_work(db, record.id, Mark::default()).is_ok_and(|has| !has)))
        };
        let Some(settled_at) = self.store.read(if_settled)? else { return Ok(fine) };
        let lost = target.count_lost()?;
        if lost == 0 || self.store.read(if_settled)? != Some(settled_at) {
            return Ok(fine);
        }
        let name = &record.destination.name;
        let message = format!("In “{name}”, something else has removed or changed {}.", count(lost as u64, "document"));
        Err(Error::not_found(message, Remedy::by("Write them again", "`headwater backfill` and its name")))
    }

    fn check_library(&self, thorough: bool) -> Result<String> {
        self.store.read(|db| store::damage(db, thorough)?.map_or(Ok(()), |damage| Err(Failure::Damaged(damage))))?;
        self.store.write(|_| Ok(()))?;
        Ok(format!("The library at {} is sound and can be written to.", self.store.folder().display()))
    }

    /// Returns one failed check for each damaged version.
    fn check_snapshots(&self) -> Result<Vec<Check>> {
        self.store.read(|db| {
            let (snapshots, damaged) = versions::verify(db)?;
            if damaged.is_empty() {
                let fine = format!("Rehashed {}, and found no damage.", count(snapshots, "snapshot"));
                return Ok(vec![Check::of("snapshots", Ok(fine))]);
            }
            let named = |(source_id, hash)| {
                let message = format!("The version {hash} of {} is damaged.", sources::get(db, source_id)?.source);
                let remedy = "Restore a backup, or forget the document, let it be read again and sync.";
                Ok(Check::of("snapshots", Err(Error::new(ErrorCode::LibraryDamaged, message, remedy))))
            };
            damaged.into_iter().map(named).collect()
        })
    }

    fn check_index(&self) -> Result<String> {
        let message = match self.store.read(|db| Ok((index::discrepancies(db)?, index::count(db)?))) {
            Ok((0, chunks)) => {
                return Ok(format!("It holds {}, in step with the documents.", count(chunks, "passage")));
            }
            Ok(_) => "The search index is out of step with the documents.".into(),
            Err(error) => error.message,
        };
        Err(Error::new(ErrorCode::LibraryDamaged, message, "Rebuild the index with `headwater backfill`."))
    }

    fn check_erasure(&self) -> Result<String> {
        if self.store.read(scrub::pending)? == 0 {
            return Ok("No trace of erased text is waiting to be cleared.".into());
        }
        let message = "Text was erased, and traces of it may still be in the library’s files.";
        let remedy = "Close other programs that read the library, then sync any connector.";
        Err(Error::new(ErrorCode::LibraryBusy, message, remedy))
    }

    fn check_converter(&self) -> Result<String> {
        let (options, stop) = (&ReadOptions::default(), &CancellationToken::default());
        let converter = self.pipeline.converter("", options, stop);
        let format = headwater_formats::pick("check.html", None).map_err(|why| Error::internal(why.message))?;
        let conversion =
            converter
                .convert(format, &Label::named("check.html"), &b"<p>In good order.</p>".to_vec().into(), |_| Ok(None));
        self.pipeline.executor.release_idle();
        match conversion?.and_then(|conversion| conversion.content.diagnostics.into_iter().next()) {
            None => Ok("A conversion process starts and answers.".into()),
            Some(why) => Err(Error::new(ErrorCode::Internal, why.message, "Install Headwater again.")),
        }
    }

    fn check_root(&self, connector: &Connector) -> Result<String> {
        connector.may_sync()?;
        let (secrets, warning) = web_secrets::get(connector);
        let is_webhook = connector.root.kind.can.receives;
        // A running follower holds the port, and may have a secret that this process lacks.
        let is_listening = is_webhook && locks::is_held(self.store.folder(), &locks::stream(&connector.uuid))?;
        if !is_listening {
            origin::open(connector, secrets, self.store.folder(), &CancellationToken::default())?.check()?;
        }
        warning.map_or(Ok(()), Err)?;
        let (read, stop) = (&mut connector.options.read.clone(), &CancellationToken::default());
        read.find_ocr_engine();
        if read.ocr.is_some() {
            self.pipeline.converter(&connector.uuid, read, stop).ocr_adapter()?;
        }
        let root = &connector.root;
        Ok(format!(
            "{} {}{}.{}",
            root.location,
            if is_webhook && !is_listening { "will listen while `watch` or the window runs" } else { "can be reached" },
            if read.ocr.is_some() { ", and its OCR is ready" } else { "" },
            root.kind.driver.caution(root).map(|caution| format!(" {caution}")).unwrap_or_default()
        ))
    }
}
