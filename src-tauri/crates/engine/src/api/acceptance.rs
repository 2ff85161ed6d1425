use headwater_document::Error;
use serde::Serialize;
use ts_rs::TS;

use super::Subject;

/// Something that came with a restore or a copy, and waits until the user has agreed to what it does.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, TS)]
pub struct Unaccepted {
    #[serde(flatten)]
    pub subject: Subject,
    /// What accepting would let it do, one sentence for each act.
    pub acts: Vec<String>,
}

#[derive(Clone, Debug, Default, Serialize, TS)]
pub struct Accepted {
    /// Sources that an archive knew to be forgotten, and that are now erased here too.
    pub forgotten: Vec<String>,
    /// Why a destination could not be taken over yet. Its next delivery tries again.
    pub warnings: Vec<Error>,
}
