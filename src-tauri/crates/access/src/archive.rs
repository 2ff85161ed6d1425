//! The top-level names of an archive. Destinations write them, and connectors skip them.

/// The manifest sorts before the two folders, so a bucket's listing shows it first.
pub const MANIFEST: &str = "archive.headwater.json";
pub const CURRENT: &str = "current";
pub const HISTORY: &str = "history";
pub const PARTS: [&str; 3] = [MANIFEST, CURRENT, HISTORY];
