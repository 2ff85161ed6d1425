//! Parses the address that a webhook listens on.

use std::net::SocketAddr;

use headwater_document::{Error, ErrorCode, Result};

const SCHEME: &str = "webhook://";

pub(super) fn resolve(reference: &str) -> Result<String> {
    parse(reference).map(|address| format!("{SCHEME}{address}"))
}

/// No name is looked up, since what it stands for could change from this computer to a whole network.
pub(super) fn parse(location: &str) -> Result<SocketAddr> {
    let rest = location.get(SCHEME.len()..).unwrap_or_default().trim_end_matches('/').to_ascii_lowercase();
    let address = match rest.rsplit_once(':').unwrap_or(("", &rest)) {
        ("" | "localhost", port) => format!("127.0.0.1:{port}").parse(),
        _ => rest.parse(),
    };
    // The reference is not repeated, since someone may have put the secret in it.
    address.ok().filter(|address: &SocketAddr| address.port() != 0).ok_or_else(|| {
        let message = "A webhook’s address is an IP address of this computer and a port, and nothing else.";
        Error::invalid(message, "Write it like webhook://127.0.0.1:8750.")
    })
}

pub(crate) fn caution(location: &str) -> Option<Error> {
    parse(location).ok().filter(|address| !address.ip().to_canonical().is_loopback()).map(|_| {
        Error::new(
            ErrorCode::Credentials,
            "Other computers can reach this webhook, and it is plain HTTP: its secret and documents are not encrypted.",
            "Unless you trust the whole network, listen on 127.0.0.1 behind a proxy with TLS or an SSH tunnel.",
        )
    })
}
