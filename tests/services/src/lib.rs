//! Real object stores on loopback, for tests. `scripts/services` installs them.
#![cfg(unix)]

mod bucket;
mod relay;
mod server;

pub use bucket::TestBucket;
pub use relay::{Asked, Relay, Reply};
pub use server::{AZURE_ACCOUNT, AZURE_KEY, KEY_ID, SECRET, Server};
