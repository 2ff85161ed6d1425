//! Reads the rows of one PostgreSQL table. The log only says which keys have changed, and the rows are then read from
//! the table, so a copy, a change and a replay all give the same bytes. A sync by hand only lists the table.

mod address;
mod comparison;
mod cursor;
mod fault;
mod follow;
mod key;
mod leftovers;
mod log;
mod pgoutput;
mod provider;
mod publication;
mod readiness;
mod rows;
mod session;
mod slot;
mod start;
mod table;
#[cfg(all(test, unix))]
mod tests;

use std::{
    thread,
    time::{Duration, Instant},
};

use headwater_access::postgres::{Connection, Settings};
use headwater_document::{CancellationToken, Error, ErrorCode, Remedy, Result, options::Options};
use parking_lot::Mutex;

pub(crate) use self::provider::POSTGRES;
use self::{
    address::TableName, comparison::Comparison, follow::Follower, publication::Publication, readiness::Need,
    rows::Rows, slot::Slot, table::Table,
};
use crate::{Admit, Change, Connector, FetchError, Fetched, Following, Item, Listing, Owner, Setup, Sink, Stream};

const POLL: Duration = Duration::from_millis(10);

#[derive(Clone)]
struct Database {
    settings: Settings,
    table: TableName,
    slot: Slot,
    publication: Publication,
    owner: Owner,
    is_followed: bool,
    stop: CancellationToken,
}

struct Postgres {
    database: Database,
    /// The connection for fetches, which come one row at a time.
    fetcher: Mutex<Option<Connection>>,
}

fn open(location: &str, setup: &Setup) -> Result<Box<dyn Connector>> {
    let (settings, table) = address::parse(location)?;
    let options = provider::TableOptions::of(&setup.options)?;
    if options.slot.is_some() && options.publication.is_none() {
        let message = "A slot that is there already cannot be read with a publication that is made after it.";
        return Err(Error::invalid(message, Remedy::by("Name its publication too", "--publication")));
    }
    let own = format!("headwater_{}", setup.owner.uuid.replace('-', ""));
    let slot = Slot::new(options.slot, own.clone())?;
    let publication = Publication { given: options.publication, own };
    let database = Database {
        settings,
        table,
        slot,
        publication,
        owner: setup.owner.clone(),
        is_followed: setup.is_followed,
        stop: setup.stop.clone(),
    };
    Ok(Box::new(Postgres { database, fetcher: Mutex::default() }))
}

impl Database {
    fn connect(&self) -> Result<Connection> {
        Connection::open(&self.settings, (self.owner.secret)()?.as_deref(), &self.stop)
    }

    /// The user's slot keeps the log until it is read, so every sync reads it.
    fn need(&self, is_live: bool) -> Need {
        if is_live || self.slot.is_given() { Need::Stream } else { Need::Listing }
    }
}

impl Connector for Postgres {
    fn check(&self) -> Result<()> {
        let (database, db) = (&self.database, self.database.connect()?);
        let left_behind = leftovers::drop_unused(&db, database)?;
        readiness::check(&db, database, database.need(database.is_followed))?;
        left_behind.or(database.slot.state(&db)?.and_then(|state| state.warning)).map_or(Ok(()), Err)
    }

    fn changes(&self, listing: &Listing<'_>, sink: &mut Sink<'_>) -> Result<()> {
        let db = self.database.connect()?;
        let table = Table::usable(&db, &self.database, Need::Listing)?;
        let see =
            |item: Item| sink(Change::Seen(Item { prefetched: item.prefetched.filter(|_| listing.may_read), ..item }));
        if Rows::new(&db, &table, &listing.admit).all(see)?.is_continue() {
            // The listing ends here, whatever the sink answers.
            let _ = sink(Change::Complete);
        }
        Ok(())
    }

    fn fetch(&self, item: &Item, admit: &Admit) -> Result<Fetched, FetchError> {
        admit(&rows::label()).map_err(|why| FetchError::Refused(Box::new(rows::label()), why))?;
        let read = || {
            let mut fetcher = self.fetcher.lock();
            let db = fetcher.take().filter(|db| !db.client.is_closed()).map_or_else(|| self.database.connect(), Ok)?;
            let table = Table::usable(&db, &self.database, Need::Listing)?;
            let mut found = None;
            Rows::new(&db, &table, admit).with_keys([&item.key], |row| found = Some(row))?;
            *fetcher = Some(db);
            Result::<_>::Ok(found)
        };
        match read() {
            Ok(Some(Item { refusal: Some(why), .. })) => Err(FetchError::Failed(*why)),
            Ok(Some(Item { key, prefetched: Some(fetched), .. })) if key == item.key => Ok(*fetched),
            Ok(_) => Err(FetchError::Gone),
            Err(error) if error.code == ErrorCode::Stopped => Err(FetchError::Stopped),
            Err(error) => Err(FetchError::Root(error)),
        }
    }

    fn follow(&self, following: Following) -> Result<Box<dyn Stream>> {
        Ok(match self.database.need(following.live) {
            Need::Stream => Box::new(Follower::open(self.database.clone(), following)?),
            Need::Listing => Box::new(Comparison::open(&self.database)?),
        })
    }

    fn release(&self) -> Result<()> {
        leftovers::release(&self.database)
    }
}

/// Returns false on a timeout. A query fails once the work is cancelled, which ends the wait.
fn wait_until(limit: Duration, mut has_happened: impl FnMut() -> Result<bool>) -> Result<bool> {
    let began = Instant::now();
    while !has_happened()? {
        if began.elapsed() > limit {
            return Ok(false);
        }
        thread::sleep(POLL.max(began.elapsed() / 10));
    }
    Ok(true)
}
