//! Turns a failed request into an error or a diagnostic. Only the status and the code of a server's response are
//! repeated, since its message can quote a key id or a signature.

use std::time::Duration;

use headwater_document::{Code, Diagnostic, Error, ErrorCode, Remedy};

use super::api::{Account, Api};
use crate::{
    http::{Failure, StatusCode, header::HeaderMap},
    retry::{is_transient, retry_after},
};

pub struct Answer {
    pub status: StatusCode,
    pub headers: HeaderMap,
    pub body: Vec<u8>,
}

impl Answer {
    pub fn header(&self, name: &str) -> Option<&str> {
        self.headers.get(name)?.to_str().ok()
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    Credentials,
    Clock,
    Denied,
    NoBucket,
    NoObject,
    NoBucketOrObject,
    Archived,
    /// The bucket is in another region, which the response does not name.
    Elsewhere,
    NoPayer,
    Busy,
    Other,
}

impl Kind {
    /// Classifies a response that has no known code.
    pub fn of(status: StatusCode) -> Self {
        match status.as_u16() {
            401 => Self::Credentials,
            403 => Self::Denied,
            _ if is_transient(status) => Self::Busy,
            _ => Self::Other,
        }
    }
}

#[derive(Debug)]
pub enum Fault {
    /// The server refused. `said` is the cloud's code, or else the status.
    Refused {
        kind: Kind,
        said: String,
        pause: Option<Duration>,
    },
    Network(Failure),
    SignIn(Error),
    /// A successful response did not parse.
    Garbled,
    /// A successful response parsed, but was not what was asked for.
    Foreign,
}

impl From<Failure> for Fault {
    fn from(failure: Failure) -> Self {
        Self::Network(failure)
    }
}

impl Fault {
    pub fn of(answer: &Answer, api: &dyn Api) -> Self {
        let (kind, code) = api.judge(answer);
        let kind = match kind {
            Kind::Credentials if api.account().anonymous => Kind::Denied,
            // Azure has no code of its own for this.
            Kind::Credentials if String::from_utf8_lossy(&answer.body).contains("date header too") => Kind::Clock,
            kind => kind,
        };
        let is_code = (1..=64).contains(&code.len()) && code.chars().all(|c| c.is_ascii_alphanumeric() || c == '.');
        let said = if is_code { code } else { format!("status {}", answer.status.as_u16()) };
        Self::Refused { kind, said, pause: retry_after(&answer.headers) }
    }

    pub fn kind(&self) -> Option<Kind> {
        if let Self::Refused { kind, .. } = self { Some(*kind) } else { None }
    }

    pub fn is_transient(&self) -> bool {
        match self {
            Self::Refused { kind, .. } => *kind == Kind::Busy,
            Self::Network(failure) => failure.is_transient(),
            Self::SignIn(error) => error.code == ErrorCode::Unreachable,
            Self::Garbled => true,
            Self::Foreign => false,
        }
    }

    /// Returns the pause before another attempt, or `None` if that would fail the same way.
    pub(super) fn pause(&self) -> Option<Duration> {
        let asked = if let Self::Refused { pause, .. } = self { *pause } else { None };
        self.is_transient().then(|| asked.unwrap_or_default())
    }

    /// Describes a fault that ends the run.
    pub fn into_error(self, bucket: &str, account: &Account) -> Error {
        use ErrorCode::{AccessDenied, Credentials, NoSuchBucket, Unreachable};
        const ENDPOINT: &str = "Check that the endpoint is the address of the storage API, and not of its web console.";
        let Account { cloud, sign_in, grant, .. } = account;
        let (kind, said) = match self {
            Self::Refused { kind, said, .. } => (kind, said),
            Self::Network(failure) => return failure.into(),
            Self::SignIn(error) => return error,
            Self::Garbled | Self::Foreign => {
                return Error::new(Unreachable, "The server’s answer is not a listing of a bucket.", ENDPOINT);
            }
        };
        let (code, what, remedy): (_, _, Remedy) = match kind {
            Kind::Denied if account.anonymous => {
                (Credentials, format!("No {cloud} credentials were found, and {bucket} is not public"), sign_in.clone())
            }
            Kind::Denied => (AccessDenied, format!("Access to the bucket {bucket} is denied"), (*grant).into()),
            Kind::Credentials => {
                (Credentials, format!("The {cloud} credentials are wrong or have expired"), sign_in.clone())
            }
            Kind::Clock => (
                Credentials,
                "This computer’s clock is too far off for requests to be signed".to_owned(),
                "Set the date and time, or have them set automatically.".into(),
            ),
            Kind::NoBucket | Kind::NoBucketOrObject => (
                NoSuchBucket,
                format!("There is no bucket named {bucket}"),
                "Check its spelling, and that the endpoint or the account is the right one.".into(),
            ),
            Kind::NoPayer => (
                AccessDenied,
                format!("Whoever reads the bucket {bucket} must pay for it"),
                Remedy::by("Name a project of yours that has billing", "--project"),
            ),
            Kind::Elsewhere => (
                Unreachable,
                format!("The bucket {bucket} is in another region"),
                Remedy::by("Give its region", "--region"),
            ),
            Kind::Busy => {
                (Unreachable, "The storage service is busy or in trouble".to_owned(), "Sync again later.".into())
            }
            Kind::NoObject | Kind::Archived | Kind::Other => {
                (Unreachable, format!("The server would not list the bucket {bucket}"), ENDPOINT.into())
            }
        };
        Error::new(code, format!("{what} ({said})."), remedy)
    }

    /// Describes a fault that affects one object.
    pub fn into_diagnostic(self, account: &Account) -> Diagnostic {
        const LATER: &str = "Sync again later.";
        let (kind, said) = match self {
            Self::Refused { kind, said, .. } => (kind, said),
            Self::Network(failure) => return failure.into(),
            Self::SignIn(error) => return Diagnostic::new(Code::Unreadable, error.message, error.remedy),
            Self::Garbled | Self::Foreign => {
                return Diagnostic::new(Code::Unreadable, "The object’s tags came damaged.", LATER);
            }
        };
        let (what, remedy) = match kind {
            Kind::Denied if account.anonymous => ("The object is not public", &*account.sign_in),
            Kind::Denied => ("Access to the object is denied", account.grant),
            Kind::Archived => ("The object is in archive storage", "Restore it and sync again, or exclude it."),
            Kind::Busy => ("The storage service kept failing on this object", LATER),
            _ => {
                ("The server would not send the object", "Check that the cloud’s own tools can read it, or exclude it.")
            }
        };
        Diagnostic::new(Code::Unreadable, format!("{what} ({said})."), remedy)
    }
}
