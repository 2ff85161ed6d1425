//! Runs a sync and all that follows it: vectors, deliveries and automatic operations. Every host and the scheduler go
//! through here, so none can leave a step out.

mod background;
mod passes;
mod schedule;

use std::{
    collections::HashMap,
    sync::{
        Arc,
        atomic::{AtomicBool, Ordering},
    },
};

use headwater_document::{CancellationToken, Error, ErrorCode, Result};
use parking_lot::Mutex;

use crate::{
    api::{Backlog, ConnectorChange, DryRun, Progress, RunReport, SyncRequest, Time},
    connectors::Connectors,
    delivery::{Delivery, DeliveryScope},
    operations::Operations,
    pipeline::{
        Pipeline, origin,
        run::{self, DryRunLog, Live, RunOptions},
    },
    secrets::web_secrets,
    store::{Store, connectors, connectors::Record, runs},
};

pub struct Syncer {
    pub(crate) store: Arc<Store>,
    pub(crate) pipeline: Arc<Pipeline>,
    pub(crate) connectors: Arc<Connectors>,
    pub(crate) delivery: Arc<Delivery>,
    pub(crate) operations: Arc<Operations>,
    /// True once this process runs the schedulers, whose threads then do what follows each pass.
    pub(crate) has_background: AtomicBool,
    /// When and why a connector last failed, by its id, where the library may not show that.
    pub(crate) unrecorded: Mutex<HashMap<i64, (Time, ErrorCode)>>,
}

pub enum SyncTarget<'a> {
    Connector(&'a str),
    /// An address with its options, for a dry run of a connector that is not saved.
    Unsaved(&'a str, &'a ConnectorChange),
}

pub enum SyncEvent<'a> {
    /// The connector's name, or the address that was typed.
    Started(&'a str),
    Progress(&'a Progress),
    Finished(&'a Result<RunReport>),
    Backlog(Backlog),
    OperationsLeft(u64),
}

#[derive(Default)]
pub struct Synced {
    /// One report for each target that was started.
    pub reports: Vec<Result<RunReport>>,
    /// The failures of models and destinations, whose work stays queued.
    pub failures: Vec<Error>,
    /// The number of documents that the chat model failed on.
    pub failed_operations: u64,
}

impl Syncer {
    /// Makes one pass of each target, after any other run of its connector, and then does what follows.
    pub fn run(
        &self,
        targets: &[SyncTarget<'_>],
        request: &SyncRequest,
        stop: &CancellationToken,
        on_event: &dyn Fn(SyncEvent<'_>),
    ) -> Result<Synced> {
        let delivers = !request.dry_run && !self.has_background.load(Ordering::Relaxed);
        let mut synced =
            Synced { reports: self.passes(targets, request, delivers, stop, on_event), ..Synced::default() };
        if delivers {
            let on_backlog = |backlog| on_event(SyncEvent::Backlog(backlog));
            let failures = self.delivery.catch_up(DeliveryScope::default(), stop, &on_backlog)?;
            synced.failures = failures.into_iter().map(Error::from).collect();
            // The labels that the operations give are delivered too.
            let operate = || Ok(self.operations.run_pending(stop, &|left| on_event(SyncEvent::OperationsLeft(left))));
            let (operated, failures) = self.delivery.delivering(operate)?;
            synced.failures.extend(failures);
            synced.failed_operations = operated.map_err(|error| synced.failures.push(error)).unwrap_or_default();
        }
        Ok(synced)
    }

    /// Runs one connector as [`Self::run`] does. Returns its report, and the failures of what followed.
    pub fn run_one(
        &self,
        name: &str,
        request: &SyncRequest,
        stop: &CancellationToken,
        on_event: &dyn Fn(SyncEvent<'_>),
    ) -> Result<(RunReport, Vec<Error>)> {
        let Synced { mut reports, failures, .. } = self.run(&[SyncTarget::Connector(name)], request, stop, on_event)?;
        Ok((reports.pop().ok_or_else(Error::stopped)??, failures))
    }

    /// Makes a dry run that names what it would touch. A site is asked for its first page only, to see that it answers.
    pub fn dry_run(&self, name: &str, stop: &CancellationToken) -> Result<DryRun> {
        let record = self.store.read(|db| connectors::named(db, name))?;
        let (request, log) = (SyncRequest { dry_run: true, ..SyncRequest::default() }, DryRunLog::default());
        let options = RunOptions { dry_run_log: Some(&log), ..RunOptions::default() };
        let mut report = self.pass(record.clone(), &request, options, stop, None, &|_| {});
        if record.connector.lists_from_memory() && report.error.is_none() {
            let (secrets, _) = web_secrets::get(&record.connector);
            let site = origin::open(&record.connector, secrets, self.store.folder(), stop);
            report.warnings.extend(site.and_then(|site| site.check()).err());
        }
        Ok(log.finish(report))
    }

    /// Asks the connector's run to stop, whichever process it is in.
    pub fn stop(&self, name: &str) -> Result<()> {
        self.store.write(|db| runs::request_stop(db, connectors::named(db, name)?.id))
    }

    fn pass(
        &self,
        record: Record,
        request: &SyncRequest,
        options: RunOptions<'_>,
        stop: &CancellationToken,
        live: Option<Result<Live<'_>>>,
        observer: &dyn Fn(&Progress),
    ) -> RunReport {
        run::sync(&run::Context { pipeline: &self.pipeline, request, stop, options }, record, live, observer)
    }
}
