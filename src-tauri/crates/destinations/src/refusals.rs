//! What can go wrong in any store. `place` reads like `The table docs`.

use headwater_document::{Error, ErrorCode};

pub(crate) fn not_ours(place: &str) -> Error {
    let message = format!("{place} is there already, and Headwater did not make it.");
    Error::new(ErrorCode::AlreadyExists, message, "Put a name that is not in use in the destination’s address.")
}

pub(crate) fn other_model(place: &str) -> Error {
    Error::new(
        ErrorCode::WrongDimension,
        format!("{place} holds records of another library or program, which do not fit this embedding model."),
        "Put another name in the destination’s address, or first withdraw the other library’s records.",
    )
}

pub(crate) fn changed(place: &str) -> Error {
    let message = format!("{place} was removed or changed while Headwater wrote to it.");
    Error::not_found(message, "Sync again to have it filled anew.")
}

pub(crate) fn unconfirmed(place: &str) -> Error {
    Error::new(
        ErrorCode::BadAnswer,
        format!("{place} does not show a change that the server accepted."),
        "Check the server’s health, and that no trigger, rule or pipeline drops writes.",
    )
}

pub(crate) fn invalid(fault: &str, remedy: &str) -> Error {
    Error::invalid(format!("The destination’s address {fault}."), remedy)
}
