//! Real servers and stand-ins on loopback, for tests. `scripts/services` installs them.
#![cfg(unix)]

mod bucket;
mod call;
pub mod chat;
pub mod chroma;
pub mod dovecot;
pub mod embeddings;
pub mod milvus;
mod models;
pub mod mongo;
pub mod open_webui;
pub mod opensearch;
pub mod pinecone;
mod postgres;
pub mod qdrant;
mod queue;
mod rclone;
mod relay;
mod server;
mod strict;
mod temporal;
pub mod weaviate;

pub use bucket::TestBucket;
pub use call::call;
pub use models::{TestModel, ocr_models, ollama};
pub use postgres::TestDatabase;
pub use queue::TestQueue;
pub use rclone::Rclone;
pub use relay::{Asked, Relay, Reply};
pub use server::{AZURE_ACCOUNT, AZURE_KEY, KEY_ID, SECRET, Server, free_port, langchain_python};
pub use temporal::Temporal;
