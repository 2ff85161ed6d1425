use serde::{Deserialize, Serialize};
use ts_rs::TS;

use crate::{Diagnostic, Remedy};

pub type Result<T, E = Error> = std::result::Result<T, E>;

/// Why a command or a connector could not run. What goes wrong with one document is a
/// [`Diagnostic`].
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, TS, thiserror::Error)]
#[error("{message} {remedy}")]
#[ts(rename = "EngineError")]
pub struct Error {
    pub code: ErrorCode,
    pub message: String,
    #[serde(flatten)]
    pub remedy: Remedy,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(rename_all = "snake_case")]
pub enum ErrorCode {
    InvalidArgument,
    /// Two connectors show the source that was named.
    AmbiguousSource,
    NotFound,
    AlreadyExists,
    /// A connector's folder or file is not there, or cannot be listed.
    RootUnavailable,
    /// A server did not answer, or answered that it is in trouble.
    Unreachable,
    /// Credentials are missing, wrong or expired.
    Credentials,
    AccessDenied,
    NoSuchBucket,
    /// A crawl reached its page limit.
    PageCap,
    /// A sitemap lists pages of other sites.
    PagesLeftOut,
    /// A watched folder is polled instead, temporarily or permanently.
    Polling,
    /// Another process is following the stream, so this one skipped it.
    LiveElsewhere,
    /// Work that was meant for other machines was done on this one.
    NoWorker,
    /// A server must be configured differently before it can be followed.
    NotSetUp,
    /// A replication slot makes its server keep much of its log.
    WalHeldBack,
    /// An exclude glob misses files that it seems to be meant for.
    NotLeftOut,
    /// Something that was left out or forgotten has turned up again, as under a new name, and stays out.
    StillLeftOut,
    /// An action waits until the user has seen what it would do, and agreed.
    NotAccepted,
    /// Another copy of the library has taken the destination over.
    TakenOver,
    /// A destination has a new address, and the old one keeps what it was given.
    LeftBehind,
    /// A stream skipped something that it was sent.
    Dropped,
    /// The file that a version was made from is gone or has changed, and was not kept.
    OriginalUnavailable,
    OcrFailed,
    /// No model is set for the job.
    NoModel,
    /// The server does not have the model, or its files are not there.
    ModelMissing,
    /// The account has no credit left.
    NoQuota,
    /// Vectors differ in dimension from those that are already stored.
    WrongDimension,
    /// A model or a store refused this input, and may take others.
    Rejected,
    /// The input, or the answer to it, does not fit the model's context. Less input may.
    TooLong,
    /// A server answered, but not as its protocol says.
    BadAnswer,
    /// A chat model's answer did not fit the schema that it was asked to fill.
    Misshapen,
    /// The SQL guard did not let a statement through.
    QueryRefused,
    Stopped,
    NoKeyring,
    LibraryTooNew,
    LibraryDamaged,
    LibraryBusy,
    LibraryReadOnly,
    DiskFull,
    /// A file could not be read or written, for any other reason.
    Io,
    Internal,
}

impl ErrorCode {
    /// Whether trying again is pointless until the user has done something.
    pub fn is_permanent(self) -> bool {
        matches!(
            self,
            Self::Credentials
                | Self::NotAccepted
                | Self::AccessDenied
                | Self::NoSuchBucket
                | Self::InvalidArgument
                | Self::NotSetUp
        )
    }

    /// Whether a model or a store is working, and may succeed with another input.
    pub fn is_about_input(self) -> bool {
        matches!(self, Self::Rejected | Self::TooLong | Self::Misshapen | Self::QueryRefused)
    }
}

impl Error {
    pub fn new(code: ErrorCode, message: impl Into<String>, remedy: impl Into<Remedy>) -> Self {
        Self { code, message: message.into(), remedy: remedy.into() }
    }

    /// Raises one document's diagnostic to an error of the whole run.
    pub fn of(code: ErrorCode, why: Diagnostic) -> Self {
        Self::new(code, why.message, why.remedy)
    }

    pub fn invalid(message: impl Into<String>, remedy: impl Into<Remedy>) -> Self {
        Self::new(ErrorCode::InvalidArgument, message, remedy)
    }

    pub fn not_found(message: impl Into<String>, remedy: impl Into<Remedy>) -> Self {
        Self::new(ErrorCode::NotFound, message, remedy)
    }

    /// The message and the remedy, without the flags of the command line.
    pub fn plain(&self) -> String {
        format!("{} {}", self.message, self.remedy.sentence())
    }

    /// The part of the message that a log may hold. A message quotes a server only after a colon, and a server may
    /// repeat a document's text or a key.
    pub fn summary(&self) -> &str {
        if self.code.is_about_input() {
            "It refused its input."
        } else {
            self.message.split(": ").next().unwrap_or_default()
        }
    }

    pub fn context(self, sentence: impl std::fmt::Display) -> Self {
        Self { message: format!("{sentence} {}", self.message), ..self }
    }

    /// Wraps an I/O error. `action` completes “Could not …”, as in `write /tmp/out.md`.
    pub fn io(action: impl std::fmt::Display, cause: &std::io::Error) -> Self {
        use std::io::ErrorKind::{
            InvalidData, NotFound, PermissionDenied, QuotaExceeded, ReadOnlyFilesystem, StorageFull,
        };
        let (code, remedy) = match cause.kind() {
            StorageFull | QuotaExceeded => (ErrorCode::DiskFull, "Free some disk space and try again."),
            PermissionDenied | ReadOnlyFilesystem => {
                (ErrorCode::Io, "Choose a place that your user account may use, or change its permissions.")
            }
            InvalidData => (ErrorCode::Io, "Check that it is the right file, and save a text file as UTF-8."),
            NotFound => (ErrorCode::Io, "Check that the path is spelled right and that its folder exists."),
            _ => (ErrorCode::Io, "Check the path and the drive that it is on, then try again."),
        };
        Self::new(code, format!("Could not {action}: {cause}."), remedy)
    }

    /// The error of cancelled work. It need not be shown to the user.
    pub fn stopped() -> Self {
        Self::new(ErrorCode::Stopped, "It was stopped before its end.", "Start it again to go on from here.")
    }

    /// The error for a state that only a bug in Headwater can reach.
    pub fn internal(cause: impl std::fmt::Display) -> Self {
        Self::new(
            ErrorCode::Internal,
            format!("Headwater met a fault of its own: {cause}."),
            "Try again, and report this message if it comes back.",
        )
    }
}

pub trait OrLog<T> {
    /// Logs a failure as a warning and goes on. `what` completes “could not …”. The error must not quote a document.
    fn or_log(self, what: &str) -> Option<T>;
}

impl<T, E: std::fmt::Display> OrLog<T> for Result<T, E> {
    fn or_log(self, what: &str) -> Option<T> {
        self.inspect_err(|error| tracing::warn!(%error, "could not {what}")).ok()
    }
}
