//! How Headwater reaches what is not on this computer's disks, and the secrets that it needs for that.

pub mod address;
pub mod archive;
pub mod bucket;
pub mod cloud;
pub mod http;
mod keyring;
pub mod postgres;
pub mod retry;

pub use keyring::{Passwords, Secret};
