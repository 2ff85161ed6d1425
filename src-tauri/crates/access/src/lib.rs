//! Access to the world outside: HTTP, cloud credentials, object stores, PostgreSQL and whole files on disk.

pub mod address;
pub mod archive;
pub mod bucket;
pub mod cloud;
pub mod disk;
pub mod http;
pub mod postgres;
pub mod retry;
pub mod xml;
