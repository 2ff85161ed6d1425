//! Turns PostgreSQL's failures into errors with remedies.

use std::{error::Error as StdError, fmt::Display, iter};

use headwater_document::{Error, ErrorCode};

use crate::http::inner;

const PASSWORD: &str = "Check the user’s name, and give its password again, or put that in PGPASSWORD or a .pgpass that only you can read.";

pub fn explain(error: &tokio_postgres::Error) -> Error {
    if let Some(refused) = error.as_db_error() {
        return refusal(refused.code().code(), refused.message());
    }
    let causes = iter::successors(Some(error as &(dyn StdError + 'static)), |cause| inner(*cause));
    let cause = causes.last().map(ToString::to_string).unwrap_or_default();
    // The client tells the kind of a failure only in words.
    match error.to_string().as_str() {
        "error performing TLS handshake" => tls_failed(cause),
        "invalid configuration" | "authentication error" => login_failed(cause),
        "error connecting to server" => connect_failed(cause),
        _ => disconnected(cause),
    }
}

pub(super) fn tls_failed(cause: impl Display) -> Error {
    if cause.to_string().contains("UnsupportedCertVersion") {
        return Error::new(
            ErrorCode::Unreachable,
            "PostgreSQL’s certificate is of X.509 version 1, whose issuer and host cannot be checked.",
            "Give the server a version 3 certificate, or use sslmode=verify-ca with this very one as sslrootcert.",
        );
    }
    Error::new(
        ErrorCode::Unreachable,
        format!("No secure connection to PostgreSQL could be made: {cause}."),
        "Check sslmode and sslrootcert in the address, and that the host is the one in the server’s certificate.",
    )
}

pub(super) fn login_failed(cause: impl Display) -> Error {
    Error::new(ErrorCode::Credentials, format!("Headwater could not log in to PostgreSQL: {cause}."), PASSWORD)
}

pub(super) fn connect_failed(cause: impl Display) -> Error {
    let remedy = "Check that the server is running, and the host and port in the address.";
    Error::new(ErrorCode::Unreachable, format!("PostgreSQL could not be reached: {cause}."), remedy)
}

pub(super) fn disconnected(cause: impl Display) -> Error {
    let remedy = "Check that the server is running, and that the port is PostgreSQL’s.";
    Error::new(ErrorCode::Unreachable, format!("The connection to PostgreSQL broke off: {cause}."), remedy)
}

/// Maps an error that the server sent, by its SQLSTATE.
pub fn refusal(state: &str, message: &str) -> Error {
    let (code, remedy) = match (state, state.get(..2).unwrap_or_default()) {
        ("28P01", _) => (ErrorCode::Credentials, PASSWORD),
        (_, "28") => (ErrorCode::Credentials, "Check the user’s name and sslmode, and that pg_hba.conf lets you in."),
        ("3D000", _) => (ErrorCode::NotFound, "Check the database’s name in the address, or create the database."),
        ("3F000" | "42P01", _) => (ErrorCode::NotFound, "Check the names of the schema and the table."),
        ("42501", _) => (ErrorCode::AccessDenied, "Have the database’s owner grant that privilege to this user."),
        ("25006", _) => (ErrorCode::AccessDenied, "Use the primary server, and a user who may write."),
        ("53100", _) => (ErrorCode::Unreachable, "Free some disk space on the server."),
        ("55P03", _) => (ErrorCode::Unreachable, "Try again when the transaction that holds the lock has ended."),
        (_, "08" | "40" | "53" | "57" | "58") => (ErrorCode::Unreachable, "Try again later, or see the server’s log."),
        (_, "22" | "23" | "54") => (ErrorCode::Rejected, "Change the value, or the rule or encoding that refuses it."),
        _ => (ErrorCode::BadAnswer, "See the server’s log for the statement that failed."),
    };
    Error::new(code, format!("PostgreSQL answered: {}.", message.trim_end_matches('.')), remedy)
}

pub(super) fn timed_out() -> Error {
    let remedy = "Check the host and port, your network or VPN, and the server’s load.";
    Error::new(ErrorCode::Unreachable, "PostgreSQL took too long to answer.", remedy)
}
