//! Sources that announce their changes.

#[cfg(unix)]
mod postgres;
mod webhook;
