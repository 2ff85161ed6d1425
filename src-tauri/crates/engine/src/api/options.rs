//! The options that every kind of connector has, and how a change to a connector is given.

use headwater_access::address::holds_secret;
pub use headwater_convert::ReadOptions;
use headwater_document::{
    Error, Result,
    options::{Options, Values, check_text},
};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use ts_rs::TS;
use url::Url;

use super::{KeySource, Schedule, milliseconds};

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema, TS)]
#[serde(default)]
pub struct ConnectorOptions {
    /// # Only these files
    /// Reads only the files that match, as in .gitignore.
    #[schemars(extend("value_name" = "GLOB", "hint" = "One pattern a line, like *.pdf"))]
    pub include: Vec<String>,
    /// # Leave these out
    /// Leaves out the files and folders that match. The flag adds to the list.
    #[schemars(extend("value_name" = "GLOB", "hint" = "One pattern a line, like drafts/ or *.bak"))]
    pub exclude: Vec<String>,
    /// # Read hidden files and folders
    /// Also reads hidden files and folders.
    #[schemars(extend("exposes" = true))]
    pub hidden: bool,
    /// # When a file is deleted
    /// What becomes of a deleted file’s text.
    #[schemars(extend("value_name" = "POLICY"))]
    pub on_delete: OnDelete,
    /// # When a file fails
    /// Whether a run goes on after a file has failed.
    #[schemars(extend("value_name" = "POLICY"))]
    pub on_error: OnError,
    /// # Keep a copy of every file
    /// Also stores each version’s file.
    #[schemars(extend("hint" = "Page pictures and old versions then outlive the original. It takes more space."))]
    pub keep_originals: bool,
    /// # Identical documents in the collection
    /// Records bytes that the collection took in within this time, such as 30d, as a copy.
    #[schemars(extend("value_name" = "TTL"))]
    pub dedup: Option<String>,
    /// # Web address for links
    /// Where colleagues open the root. Each document’s link is this and its path.
    #[schemars(extend(
        "value_name" = "URL", "placeholder" = "https://files.example.org/docs/",
        "hint" = "Where colleagues open these documents. Hits and destinations then carry a link to each."
    ))]
    pub link_base: Option<String>,
    #[serde(flatten)]
    pub schedule: Schedule,
    #[serde(flatten)]
    pub read: ReadOptions,
    /// # Variable’s name
    /// The environment variable that holds the connector’s password or secret.
    #[schemars(extend("value_name" = "VAR", "access" = true, "exposes" = true))]
    pub secret_env: Option<String>,
    #[schemars(skip)]
    pub secret_in_keyring: bool,
    /// A counter that rises with each new secret in the keyring, so that the stream's follower picks it up.
    #[schemars(skip)]
    pub secret_serial: u32,
    /// Where the secret headers and the secret parts of URLs are kept. Null if there are none.
    #[schemars(skip)]
    pub secrets: Option<SecretStorage>,
    #[schemars(skip)]
    pub secret_headers: Vec<String>,
    /// The other addresses of a list whose first is the root.
    #[schemars(skip)]
    pub more_urls: Vec<String>,
    /// The excludes that were added to follow a rename. A set-up file cannot know of them, so it does not undo them.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    #[ts(skip)]
    #[schemars(skip)]
    pub followed_excludes: Vec<String>,
    #[serde(flatten)]
    #[ts(skip)]
    #[schemars(skip)]
    pub own: Values,
}

impl Options for ConnectorOptions {
    fn check(&mut self, before: &Self) -> Result<()> {
        check_text(&mut self.dedup, &before.dedup, |text| {
            milliseconds(text).filter(|&length| length > 0).map(|_| text.to_owned()).ok_or_else(|| {
                let remedy = "Write a whole number and one of s, m, h or d, such as 30d, or off.";
                Error::invalid(format!("“{text}” is not a length of time."), remedy)
            })
        })?;
        check_text(&mut self.link_base, &before.link_base, |text| {
            let url = Url::parse(text).ok().filter(|url| !url.cannot_be_a_base() && !holds_secret(text));
            url.map(String::from).ok_or_else(|| {
                let message = "The address for links must be a whole URL with no password or token in it.";
                Error::invalid(message, "Write it like https://files.example.org/docs/, or off.")
            })
        })?;
        self.read.check(&before.read)?;
        self.schedule.check(&before.schedule)
    }
}

impl ConnectorOptions {
    pub(crate) fn secret_source(&self) -> KeySource {
        KeySource { key_env: self.secret_env.clone(), key_in_keyring: self.secret_in_keyring }
    }

    pub(crate) fn add_excludes(&mut self, patterns: impl IntoIterator<Item = String>) {
        for pattern in patterns {
            // A later `!` line may have overruled the pattern.
            let last = self.exclude.iter().rposition(|old| *old == pattern || old.starts_with('!'));
            if last.is_none_or(|last| self.exclude[last] != pattern) {
                self.exclude.retain(|old| *old != pattern);
                self.exclude.push(pattern);
            }
        }
    }

    pub(crate) fn selects_as(&self, other: &Self) -> bool {
        (&self.include, &self.exclude, self.hidden) == (&other.include, &other.exclude, other.hidden)
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(rename_all = "snake_case")]
pub enum SecretStorage {
    Keyring,
    /// There was no keyring, so the secrets last only as long as the process that was given them.
    NotKept,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema, TS)]
#[serde(rename_all = "snake_case")]
pub enum OnDelete {
    /// # Withdraw it from search
    /// Its history is kept. You are asked first when many vanish at once.
    #[default]
    Retract,
    /// # Keep it searchable
    /// Its text stays, marked as missing.
    Report,
    /// # Mirror the source
    /// Whatever the source lacks is withdrawn.
    Mirror,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema, TS)]
#[serde(rename_all = "snake_case")]
pub enum OnError {
    /// # Go on
    /// The file becomes a problem.
    #[default]
    Skip,
    /// # Stop
    /// The run ends there.
    Fail,
}

/// What to set when a connector is added or edited. An omitted field stays as it is.
#[derive(Clone, Default, Deserialize, TS)]
#[serde(default)]
#[ts(type = "Record<string, unknown>")]
pub struct ConnectorChange {
    pub name: Option<String>,
    pub root: Option<String>,
    pub collection: Option<String>,
    #[serde(skip)]
    pub add_excludes: Vec<String>,
    #[serde(skip)]
    pub remove_excludes: Vec<String>,
    /// Header names and values to store in the keyring. Each replaces the header of its name, or removes it if the
    /// value is empty. An empty list removes them all.
    pub secret_headers: Option<Vec<(String, String)>>,
    /// A password or secret to store in the keyring. An empty one removes the stored secret.
    pub secret: Option<String>,
    /// A patch of the common options and those of any kind. Any of `watch`, `every` and `cron` replaces the whole
    /// schedule.
    #[serde(flatten)]
    pub options: Values,
}
