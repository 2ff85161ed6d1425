//! Spreads parsing, OCR and local embeddings over other machines.
//!
//! The [`Coordinator`] is the process that has the library. It puts a task into the staging bucket and starts a
//! workflow with the task's random id, which is all that Temporal ever sees. Temporal has one [worker](work) do the
//! task, and another if that one dies. The answer comes back through the bucket. Whatever no worker does is done by
//! the coordinator, so the library is the same either way.

mod coordinator;
mod embedder;
mod executor;
mod message;
mod roster;
mod staging;
#[cfg_attr(not(feature = "temporal"), path = "no_temporal.rs")]
mod temporal;
mod worker;

pub use self::{coordinator::Coordinator, staging::leftovers, worker::work};
