//! Keeps each destination to one writer. A restored or copied library has its original's UUID, so writes also carry a
//! generation. The library that takes a destination over picks a higher one, and the other then stops.

use headwater_document::{CancellationToken, Error, ErrorCode, Result};

use super::Delivery;
use crate::{
    api::{Destination, Time},
    store::{
        self, Connection, Store,
        destinations::{self, Record},
        former_destinations, lineage, outbox, unaccepted,
    },
};

/// Chooses the generation of a destination that has none. Returns the sources that the destination knew to be
/// forgotten. The caller must hold the destination's lock.
pub(crate) fn claim(delivery: &Delivery, record: &Record, stop: &CancellationToken) -> Result<Vec<String>> {
    let mut target = delivery.open(record, record.destination.key()?, stop)?;
    let found = target.last_writer()?;
    let (own, is_copy) =
        delivery.store.read(|db| Ok((own_generations(db, record)?, lineage::was_ever_restored(db)?)))?;
    // The clock keeps two copies from choosing the same generation.
    let higher = |than: u64| (than + 1).max(Time::now().0 as u64);
    let (generation, forgotten) = match found {
        Some(last) if own.contains(&last) => (last, Vec::new()),
        Some(last) => {
            let generation = higher(last);
            (generation, target.take_over(generation)?)
        }
        None if is_copy => (higher(0), Vec::new()),
        None => (0, Vec::new()),
    };
    delivery.store.write(|db| {
        if destinations::get(db, record.id)?.is_none_or(|now| now.destination != record.destination) {
            return Err(Error::stopped().into());
        }
        destinations::set_generation(db, record.id, Some(generation))?;
        // The delivery records cannot be trusted, and the destination may hold what has been erased since.
        if found.is_some() || record.delivered_at.is_some() {
            outbox::reset_and_audit(db, record.id)?;
        }
        Ok(())
    })?;
    Ok(forgotten)
}

/// Lists the generations that this library may have used there, under a former address or another spelling.
fn own_generations(db: &Connection, Record { destination, .. }: &Record) -> store::Result<Vec<u64>> {
    let is_alike = |kind, collection: &str| kind == destination.kind && collection == destination.collection;
    let former_destinations =
        former_destinations::all(db)?.into_iter().filter(|one| is_alike(one.former.kind, &one.former.collection));
    let indexes = destinations::all(db)?
        .into_iter()
        .filter(|one| !destination.kind.can.archive && is_alike(one.destination.kind, &one.destination.collection));
    Ok(former_destinations.filter_map(|one| one.generation).chain(indexes.filter_map(|one| one.generation)).collect())
}

/// Fails if another library has written there under a higher generation than this one's.
pub(super) fn check_writer(store: &Store, destination_id: i64, found: Option<u64>) -> Result<()> {
    // The record is read after `found` was, since a running delivery raises the generation.
    let Some(record) = store.read(|db| destinations::get(db, destination_id))? else { return Ok(()) };
    if record.generation.is_none_or(|own| Some(own) >= found) {
        return Ok(());
    }
    Err(Error::new(
        ErrorCode::TakenOver,
        format!("Another copy of this library has written to {}, so this one has stopped.", record.destination.url),
        "If this is the library to go on with, take the destination back with `headwater accept`.",
    ))
}

/// An archive knows what another copy of the library has forgotten, so an index waits until its collection's archives
/// have been claimed. With `recheck`, a claimed archive is also checked for a takeover.
pub(super) fn wait_for_archives(
    delivery: &Delivery,
    index: &Record,
    recheck: bool,
    stop: &CancellationToken,
) -> Result<()> {
    for archive in delivery.store.read(destinations::all)? {
        let Destination { kind, collection, name, uuid, .. } = &archive.destination;
        if !kind.can.archive || *collection != index.destination.collection || archive.delivered_at.is_none() {
            continue;
        }
        let waits = |error: Error| Error {
            message: format!("It waits for the archive “{name}”, which knows what was forgotten. {}", error.message),
            remedy: error.remedy.then(". If that archive is no longer wanted, remove it."),
            code: ErrorCode::NotAccepted,
        };
        let is_unclaimed =
            |db: &Connection| Ok(destinations::get(db, archive.id)?.is_some_and(|now| now.generation.is_none()));
        if let Some(_lock) = delivery.store.turn(uuid, stop, is_unclaimed)? {
            claim(delivery, &archive, stop).map_err(|error| if stop.is_cancelled() { error } else { waits(error) })?;
        } else if recheck
            && let Err(error) = delivery.open(&archive, None, stop).and_then(|target| target.last_writer())
            && error.code == ErrorCode::TakenOver
        {
            delivery.store.write(|db| {
                let now = destinations::get(db, archive.id)?.filter(|now| now.generation.is_some());
                now.map_or(Ok(()), |now| {
                    step_down(db, &now).and_then(|()| destinations::set_error(db, now.id, Some(&error)))
                })
            })?;
            return Err(waits(error));
        }
    }
    Ok(())
}

/// Holds a destination that another copy of the library has taken over.
pub(super) fn step_down(db: &Connection, record: &Record) -> store::Result<()> {
    unaccepted::add(db, &record.destination.uuid)?;
    destinations::set_generation(db, record.id, None)?;
    // The other copy may be this library's own later self, from before its files were put back.
    lineage::after_backup(db)
}
