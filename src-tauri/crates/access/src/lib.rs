//! How Headwater reaches what is not on this computer's disks.

pub mod address;
pub mod archive;
pub mod bucket;
pub mod cloud;
pub mod http;
pub mod postgres;
pub mod retry;
pub mod xml;
