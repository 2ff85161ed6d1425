use serde::{Deserialize, Serialize};

/// The name and content type that a file's format is picked by.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Label {
    pub name: String,
    pub content_type: Option<String>,
    /// A file's extension says more than its content type, but the end of a URL says less.
    pub is_url: bool,
}

impl Label {
    pub fn named(name: &str) -> Self {
        Self { name: name.to_owned(), ..Self::default() }
    }
}
