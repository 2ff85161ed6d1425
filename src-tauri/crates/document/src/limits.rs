//! The limits that hold for every format and connector.

pub const MIB: u64 = 1024 * 1024;
/// The largest file that is read, unless its format or connector says otherwise.
pub const RAW_BYTES: u64 = 64 * MIB;
/// The most text that one document may give.
pub const TEXT_BYTES: usize = 8 * MIB as usize;
pub const SOURCE_ID_BYTES: usize = 1024;
pub const TAGS: usize = 50;
/// The longest tag, as `key=value`.
pub const TAG_BYTES: usize = 512;
