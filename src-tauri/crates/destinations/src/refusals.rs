//! Words the errors that all stores share. `label` reads like `The table docs`.

use headwater_document::{Error, ErrorCode};

pub(crate) fn not_ours(label: &str) -> Error {
    let message = format!("{label} is there already, and Headwater did not make it.");
    Error::new(ErrorCode::AlreadyExists, message, "Put a name that is not in use in the destination’s address.")
}

pub(crate) fn other_model(label: &str) -> Error {
    Error::new(
        ErrorCode::WrongDimension,
        format!("{label} holds records of another library or program, which do not fit this embedding model."),
        "Put another name in the destination’s address, or first withdraw the other library’s records.",
    )
}

/// `part` reads like `the field “tags”`.
pub(crate) fn would_delete(label: &str, part: &str) -> Error {
    let message = format!("{label} has {part}, which a change of the embedding model would delete.");
    let remedy = "Put another name in the destination’s address, or go back to the earlier model.";
    Error::new(ErrorCode::WrongDimension, message, remedy)
}

pub(crate) fn changed(label: &str) -> Error {
    let message = format!("{label} was removed or changed while Headwater wrote to it.");
    Error::not_found(message, "Sync again to have it filled anew.")
}

pub(crate) fn unconfirmed(label: &str) -> Error {
    Error::new(
        ErrorCode::BadAnswer,
        format!("{label} does not show a change that the server accepted."),
        "Check the server’s health, and that no trigger, rule or pipeline drops writes.",
    )
}

pub(crate) fn invalid(fault: &str, remedy: &str) -> Error {
    Error::invalid(format!("The destination’s address {fault}."), remedy)
}
