//! Network access: HTTP, cloud credentials, object stores and PostgreSQL.

pub mod address;
pub mod archive;
pub mod bucket;
pub mod cloud;
pub mod http;
pub mod postgres;
pub mod retry;
pub mod xml;
