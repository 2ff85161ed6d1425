use std::sync::Arc;

use headwater_document::ErrorCode;
use headwater_services::{SECRET, TestDatabase};

use crate::{
    Connector, Owner, Setup,
    conformance::{Backend, conformance},
};

struct NotesTable(TestDatabase);

impl Default for NotesTable {
    fn default() -> Self {
        let database = TestDatabase::create();
        database.sql("CREATE TABLE notes (shelf text, id int, body text, PRIMARY KEY (shelf, id))");
        Self(database)
    }
}

impl Backend for NotesTable {
    const KEY: &str = "a%2Cb,7";
    const AWAY: ErrorCode = ErrorCode::NotFound;

    fn connector(&self) -> Box<dyn Connector> {
        let owner = Owner { secret: Arc::new(|| Ok(Some(SECRET.into()))), ..Owner::default() };
        super::address::resolve(&self.0.url(), Some("notes"))
            .unwrap()
            .root
            .open(&Setup { owner, ..Setup::default() })
            .unwrap()
    }

    fn put(&self, bytes: &[u8]) {
        self.delete();
        self.0.sql(&format!("INSERT INTO notes VALUES ('a,b', 7, '{}')", str::from_utf8(bytes).unwrap()));
    }

    fn delete(&self) {
        self.0.sql("DELETE FROM notes");
    }

    fn take_root_away(&self) {
        self.0.sql("DROP TABLE notes");
    }
}

// The case that is left out expects back the very bytes that were put, and a row has its columns' names too.
conformance!(table, NotesTable:
    the_fingerprint_changes_only_with_the_item
    an_item_past_the_limit_is_refused
    an_item_that_is_not_admitted_is_refused_with_its_label
    a_deleted_item_is_gone_from_a_complete_listing
    a_missing_root_is_an_error_and_never_a_complete_listing
    a_listing_that_was_stopped_is_not_complete
);
