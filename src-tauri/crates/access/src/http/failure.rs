//! The ways in which a request can fail to get a complete response.

use std::{error::Error as StdError, io, iter, net::IpAddr};

use headwater_document::{Cause, Code, Diagnostic, Error, ErrorCode, Remedy};

#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum Failure {
    #[error("The address {0} is on this computer or a private network, which the connector may not reach.")]
    Private(IpAddr),
    #[error("The server’s name could not be found.")]
    UnknownName,
    #[error("The server could not be reached: {0}.")]
    NoConnection(String),
    #[error("No secure connection could be made: {0}.")]
    Tls(String),
    #[error("The server took too long to answer.")]
    TimedOut,
    #[error("The server’s answer broke off or was damaged: {0}.")]
    Broken(String),
    #[error("The server packed its answer with {0}, which was not asked for.")]
    Packed(&'static str),
    #[error("The answer is larger than the limit.")]
    TooLarge { bytes: Option<u64>, limit: u64 },
}

impl Failure {
    pub fn is_transient(&self) -> bool {
        matches!(self, Self::UnknownName | Self::NoConnection(_) | Self::TimedOut | Self::Broken(_))
    }

    fn remedy(&self) -> Remedy {
        Remedy::from(match self {
            Self::Private(_) => {
                return Remedy::by(
                    "If you trust it, allow private networks for the connector",
                    "--allow-private-networks",
                );
            }
            Self::UnknownName => "Check the spelling of the address, and that this computer is online.",
            Self::NoConnection(_) => {
                "Check the address and its port, and your network, VPN or proxy (HTTPS_PROXY and NO_PROXY)."
            }
            Self::Tls(_) => "Check the address, or add the issuer of its certificate to those that your system trusts.",
            Self::TimedOut | Self::Broken(_) => "Sync again later.",
            Self::Packed(_) => "Have it served plain or with gzip.",
            Self::TooLarge { .. } => "Check that the address is the right one.",
        })
    }
}

impl From<reqwest::Error> for Failure {
    fn from(error: reqwest::Error) -> Self {
        let error = error.without_url();
        let causes = || iter::successors(Some(&error as &(dyn StdError + 'static)), |cause| inner(*cause));
        let deepest = causes().last().map(ToString::to_string).unwrap_or_default();
        if let Some(ours) = causes().find_map(|cause| cause.downcast_ref::<Self>()) {
            ours.clone()
        } else if let Some(tls) = causes().find_map(|cause| cause.downcast_ref::<rustls::Error>()) {
            Self::Tls(tls.to_string())
        } else if error.is_timeout() {
            Self::TimedOut
        } else if error.is_dns() {
            Self::UnknownName
        } else if error.is_connect() || error.is_builder() {
            Self::NoConnection(deepest)
        } else {
            Self::Broken(deepest)
        }
    }
}

/// An I/O error's `source` skips the error that it wraps.
pub(crate) fn inner<'a>(error: &'a (dyn StdError + 'static)) -> Option<&'a (dyn StdError + 'static)> {
    match error.downcast_ref::<io::Error>().and_then(io::Error::get_ref) {
        Some(wrapped) => Some(wrapped),
        None => error.source(),
    }
}

impl From<Failure> for Diagnostic {
    fn from(failure: Failure) -> Self {
        let unreadable = Self::new(Code::Unreadable, failure.to_string(), failure.remedy());
        match failure {
            Failure::TooLarge { bytes: Some(bytes), limit } => Self::file_too_large(bytes, limit),
            Failure::TooLarge { bytes: None, limit } => Self::download_too_large(limit),
            Failure::Private(_) => unreadable.because(Cause::PrivateAddress),
            _ => unreadable,
        }
    }
}

impl From<Failure> for Error {
    fn from(failure: Failure) -> Self {
        Self::new(ErrorCode::Unreachable, failure.to_string(), failure.remedy())
    }
}
