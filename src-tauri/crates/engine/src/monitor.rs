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
};

pub struct Monitor {
    pub(crate) store: Arc<Store>,
    pub(crate) models: Arc<Models>,
    pub(crate) destinations: Arc<Destinations>,
}

impl Monitor {
    /// A document that cannot be read, or that a model or a store refuses, is no outage.
    pub fn outages(&self) -> Result<Vec<Outage>> {
        let code_of = |error: Option<Error>| error.map(|error| error.code).filter(|code| !code.is_about_input());
        let mut all: Vec<(PartKind, String, Option<ErrorCode>)> = self.store.read(|db| {
            let judge =
                |record: Record| Ok((PartKind::Connector, public_name(&record.connector), failure(db, &record)?));
            connectors::automatic(db)?.into_iter().map(judge).collect()
        })?;
        all.extend(self.destinations.list()?.into_iter().map(|one| {
            let code = one.destination.unaccepted.then_some(ErrorCode::NotAccepted).or(code_of(one.error));
            (PartKind::Destination, one.destination.name, code)
        }));
        all.extend(self.models.list()?.into_iter().map(|one| {
            let code = one.files_missing.then_some(ErrorCode::ModelMissing).or(code_of(one.error));
            (PartKind::Model, one.role.name().to_owned(), code)
        }));
        Ok(all.into_iter().filter_map(|(kind, name, code)| Some(Outage { kind, name, code: code? })).collect())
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
    Record { id, connector, pass_history, stream, .. }: &Record,
) -> store::Result<Option<ErrorCode>> {
    if connector.unaccepted {
        return Ok(Some(ErrorCode::NotAccepted));
    }
    let of_stream = stream.as_ref().filter(|_| connector.is_live()).and_then(|stream| stream.error.as_ref());
    if of_stream.is_some() || pass_history.failures == 0 {
        return Ok(of_stream.map(|error| error.code));
    }
    Ok(Some(runs::last_error(db, *id)?.map_or(ErrorCode::Internal, |error| error.code)))
}

/// A connector of one file or page is usually named after it, so its UUID stands in.
fn public_name(Connector { name, uuid, root, options, .. }: &Connector) -> String {
    if root.kind.driver.is_one_item(&options.own) { uuid } else { name }.clone()
}
