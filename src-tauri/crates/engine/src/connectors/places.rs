//! Which connector a reference means, and what follows when one is pointed at a new place.

use headwater_access::address::server_of;
use headwater_connectors::{Place, Root};
use headwater_document::{Error, Result};
use uuid::Uuid;

use crate::{
    api::{Connector, ConnectorChange, ConnectorKind, ConnectorOptions, DEFAULT_COLLECTION, Time, free_name},
    store::{
        self, Connection,
        connectors::{self, Cadence, Record},
        settings, sources,
    },
};

/// A table's connector can follow its server to a new address, but its sources are that table's rows.
pub(crate) fn moved_table(old: &Root, change: &ConnectorChange) -> Result<Place> {
    let root = change.root.as_deref().unwrap_or(&old.location);
    let place = match &change.table {
        Some(table) => Place::with_table(root, Some(table))?,
        None => Place::resolve(root).or_else(|_| Place::with_table(root, old.table().as_deref()))?,
    };
    if place.root.kind == old.kind && place.root.table() != old.table() {
        let message = "A connector cannot be pointed at another table.";
        return Err(Error::invalid(message, "Add that table as a new connector instead."));
    }
    Ok(place)
}

impl Connector {
    pub(crate) fn point_at(&mut self, place: Place) {
        // A login for one site must not follow the connector to another, unless a change gives it again.
        if place.root.kind == ConnectorKind::Web && place.root.origin() != self.root.origin() {
            self.options.web.header_env.clear();
        }
        if place.root.kind == ConnectorKind::Postgresql {
            self.options.stream.secret_in_keyring &= server_of(&place.root.location) == server_of(&self.root.location);
        }
        for pattern in self.options.exclude.iter_mut().chain(&mut self.options.include) {
            if self.root.location != place.root.location {
                *pattern = headwater_connectors::without_root(&self.root.location, pattern);
            }
        }
        (self.root, self.options.web.more_urls) = (place.root, place.more_urls);
    }
}

pub(crate) fn existing_or_draft(db: &Connection, reference: &str, change: &ConnectorChange) -> store::Result<Record> {
    // Not resolved, so that a folder which is away for now gets a run report like any other.
    let remote = Place::remote(reference, change.table.as_deref()).transpose()?;
    let location = remote.as_ref().map_or_else(|| Place::id_of(reference), |place| Ok(place.root.location.clone()))?;
    let more_urls = remote.as_ref().map(|place| place.more_urls.clone()).unwrap_or_default();
    let collection = change.collection.as_deref().map_or(DEFAULT_COLLECTION, str::trim);
    let fits = |given: &Option<String>, old: &Option<String>| given.is_none() || given == old;
    let same = |Connector { root, options, collection: old_collection, .. }: &Connector| {
        let is_same_service =
            fits(&change.endpoint, &options.bucket.endpoint) && fits(&change.account, &options.bucket.account);
        Place::id_of(&root.location).is_ok_and(|id| id == location)
            && (old_collection.as_str(), &options.web.more_urls) == (collection, &more_urls)
            && (root.kind != ConnectorKind::Bucket || is_same_service)
    };
    let existing = connectors::active(db)?.into_iter().find(|record| same(&record.connector));
    existing.map_or_else(|| draft(db, remote.map_or_else(|| Place::resolve(reference), Ok)?, change), Ok)
}

/// A connector that is not saved yet. Its id is 0 unless it takes the place of a removed one.
pub(crate) fn draft(db: &Connection, place: Place, change: &ConnectorChange) -> store::Result<Record> {
    let (Place { root, more_urls, .. }, all) = (place, connectors::all(db)?);
    let is_taken = |name: &str| all.iter().any(|record| !record.removed && record.connector.name == name);
    let mut connector = Connector {
        name: free_name(&root.default_name(), is_taken),
        uuid: Uuid::new_v4().to_string(),
        root,
        collection: DEFAULT_COLLECTION.into(),
        options: ConnectorOptions { read: settings::get(db)?.defaults, ..ConnectorOptions::default() },
        created_at: Time::now(),
        unaccepted: false,
    };
    connector.options.web.more_urls = more_urls;
    connector.options.schedule.watch = connector.root.kind.is_only_stream();
    change.apply(&mut connector)?;
    let former = all.iter().rfind(|record| record.removed && same_place(&record.connector, &connector));
    if let Some(Record { connector: old, .. }) = former {
        (connector.uuid, connector.created_at) = (old.uuid.clone(), old.created_at);
        // What it left out stays out, unless the change says otherwise.
        let ConnectorOptions { include, exclude, followed_excludes, .. } = old.options.clone();
        connector.options = ConnectorOptions { include, exclude, followed_excludes, ..connector.options };
        change.apply(&mut connector)?;
    }
    Ok(Record {
        id: former.map_or(0, |record| record.id),
        connector,
        removed: false,
        held_of: None,
        cadence: Cadence::default(),
        polling: None,
        stream: None,
    })
}

/// A bucket's objects are known only by their keys, which a wider or narrower root would all change. What is kept
/// out by its key would then be read.
pub(crate) fn must_not_shift_keys(db: &Connection, record: &Record, new: &Root) -> store::Result<()> {
    let Connector { name, root: old, options, .. } = &record.connector;
    let holds = |outer: &Root, inner: &Root| outer.key_of(&inner.location).is_some_and(|key| !key.is_empty());
    if old.kind != ConnectorKind::Bucket || !(holds(old, new) || holds(new, old)) {
        return Ok(());
    }
    if options.exclude.is_empty() && !sources::any_kept_out(db, record.id)? {
        return Ok(());
    }
    let message = format!("“{name}” keeps objects out by their keys, and under {} those would be read.", new.location);
    let remedy = "Add that place as a new connector, with excludes written for it, and remove this one.";
    Err(Error::invalid(message, remedy).into())
}

pub(crate) fn shares_stream(one: &Connector, other: &Connector) -> bool {
    let queue = &one.options.stream.queue;
    (queue.is_some() && *queue == other.options.stream.queue)
        || (one.root.kind == ConnectorKind::Webhook && one.root.location == other.root.location)
}

/// A table's address without its options.
pub(crate) fn database_of(root: &Root) -> Option<&str> {
    root.location.split('?').next().filter(|_| root.kind == ConnectorKind::Postgresql)
}

pub(crate) fn same_place(one: &Connector, other: &Connector) -> bool {
    let rest = |ConnectorOptions { web, bucket, .. }: &ConnectorOptions| {
        (web.more_urls.clone(), bucket.endpoint.clone(), bucket.account.clone())
    };
    one.root.location == other.root.location
        && one.collection == other.collection
        && rest(&one.options) == rest(&other.options)
}
