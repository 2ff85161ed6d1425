//! Tells a monitoring system what cannot work, and gives it figures.

mod alerts;

use std::sync::Arc;

use headwater_document::{Error, ErrorCode, Result};

pub use self::alerts::Webhook;
use crate::{
    api::{Connector, ConnectorFigures, Outage, PartKind},
    destinations::Destinations,
    models::Models,
    store::{self, Connection, Store, connectors, connectors::Record, runs, sources},
    sync::Syncer,
};

pub struct Monitor {
    pub(crate) store: Arc<Store>,
    pub(crate) models: Arc<Models>,
    pub(crate) destinations: Arc<Destinations>,
    pub(crate) sync: Arc<Syncer>,
}

impl Monitor {
    /// A document that cannot be read, or that a model or a store refuses, is no outage.
    pub fn outages(&self) -> Result<Vec<Outage>> {
        let code_of = |error: Option<Error>| error.map(|error| error.code).filter(|code| !code.is_about_input());
        let outage = |kind, id, name, code: Option<ErrorCode>| Some(Outage { kind, id, name, code: code? });
        let mut all: Vec<Option<Outage>> = self.store.read(|db| {
            let judge = |record: Record| {
                let code = self.sync.unrecorded_failure(&record).or(failure(db, &record)?);
                Ok(outage(PartKind::Connector, record.connector.uuid.clone(), public_name(&record.connector), code))
            };
            connectors::automatic(db)?.into_iter().map(judge).collect()
        })?;
        all.extend(self.destinations.list()?.into_iter().map(|one| {
            let code = one.destination.unaccepted.then_some(ErrorCode::NotAccepted).or(code_of(one.error));
            outage(PartKind::Destination, one.destination.uuid, one.destination.name, code)
        }));
        all.extend(self.models.list()?.into_iter().map(|one| {
            let code = one.files_missing.then_some(ErrorCode::ModelMissing).or(code_of(one.error));
            outage(PartKind::Model, one.role.name().into(), one.role.name().into(), code)
        }));
        Ok(all.into_iter().flatten().collect())
    }

    pub fn connectors(&self) -> Result<Vec<ConnectorFigures>> {
        self.store.read(|db| {
            let figures = |Record { id, connector, stream, .. }: Record| {
                let lag = stream.filter(|_| connector.is_live()).map(|stream| stream.lag).unwrap_or_default();
                Ok(ConnectorFigures {
                    name: public_name(&connector),
                    documents: sources::count_by_state(db, id)?,
                    deletions_held: sources::counts(db, id)?.held,
                    succeeded_at: runs::last_success(db, id)?,
                    last_run_ms: runs::last_duration_ms(db, id)?,
                    stream_lag_seconds: lag.seconds,
                    stream_waiting: lag.waiting,
                })
            };
            connectors::active(db)?.into_iter().map(figures).collect()
        })
    }
}

fn failure(
    db: &Connection,
    Record { id, connector, pass_history, stream, held_of, .. }: &Record,
) -> store::Result<Option<ErrorCode>> {
    if connector.unaccepted {
        return Ok(Some(ErrorCode::NotAccepted));
    }
    let of_stream = stream.as_ref().filter(|_| connector.is_live()).and_then(|stream| stream.error.as_ref());
    if let Some(error) = of_stream {
        return Ok(Some(error.code));
    }
    if pass_history.failures > 0 {
        return Ok(Some(runs::last_error(db, *id)?.map_or(ErrorCode::Internal, |error| error.code)));
    }
    // A drive that is not mounted leaves an empty folder, which can be listed.
    let counts = held_of.map(|_| sources::counts(db, *id)).transpose()?;
    let is_empty = counts.is_some_and(|counts| counts.held > 0 && counts.missing == counts.searchable);
    Ok(is_empty.then_some(ErrorCode::RootUnavailable))
}

/// A connector of one file or page is usually named after it, so its UUID stands in.
fn public_name(Connector { name, uuid, root, options, .. }: &Connector) -> String {
    if root.kind.driver.is_one_item(&options.own) { uuid } else { name }.clone()
}
