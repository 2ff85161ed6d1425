//! Takes the place of `temporal.rs` in a build without that feature.

use headwater_document::{CancellationToken, Error, Result};

use crate::{
    message::Ending,
    roster::{Identity, Queues},
    worker::Performer,
};

/// There is never one.
pub(crate) enum Temporal {}

impl Temporal {
    pub(crate) fn connect() -> Result<Self> {
        let remedy = "Install one that has, with `cargo install --features temporal`, or leave out --staging and HEADWATER_STAGING.";
        Err(Error::invalid("This build of Headwater has no support for workers on other machines.", remedy))
    }

    pub(crate) fn workers(&self, _: &Queues) -> Result<Vec<Identity>> {
        match *self {}
    }

    pub(crate) fn run(&self, _: &Queues, _: &str, _: &dyn Fn() -> bool) -> Result<Ending> {
        match *self {}
    }

    pub(crate) fn terminate(&self, _: &str) {
        match *self {}
    }

    pub(crate) fn serve(&self, _: &Queues, _: &Identity, _: Performer, _: &CancellationToken) -> Result<()> {
        match *self {}
    }
}
