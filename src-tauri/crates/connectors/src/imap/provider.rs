use headwater_document::{
    Error, Result, Time,
    options::{OptionSet, Options, Values, check_text},
    provider::{About, AddressField, Icon, Scheme, SecretField},
};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::{Account, address::Address};
use crate::{Capabilities, Connector, Driver, Place, Provider, Root, Setup};

pub(crate) static IMAP: Provider = Provider {
    about: About {
        name: "imap",
        label: "Mail",
        icon: Icon::Mail,
        summary: "Mail and its attachments, from an IMAP server. Nothing there is changed or marked as read.",
        schemes: &[Scheme::named("imaps"), Scheme::named("imap")],
        address: AddressField {
            label: "Account’s address",
            example: "imaps://USER@HOST",
            hint: "Such as imaps://ann@example.org@imap.example.org. Gmail and iCloud need an app password. \
                Microsoft 365 is not supported.",
        },
        secret: Some(SecretField { label: "Password", absent: "Not yet" }),
        options: OptionSet::of::<ImapOptions>(),
    },
    item: "mail",
    gone: "no longer in the mailboxes",
    id_prefix: None,
    can: Capabilities { tree: false, notifies: true, ..Capabilities::FILE_SERVER },
    driver: &Accounts,
};

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
pub(super) struct ImapOptions {
    /// # Mailboxes (optional)
    /// A mailbox to read, beside the one in the address. With none, all but Trash, Junk and Drafts are read.
    #[schemars(extend(
        "value_name" = "NAME", "restricts" = true, "placeholder" = "INBOX",
        "hint" = "One on each line. With none, all but Trash, Junk and Drafts are read."
    ))]
    pub mailbox: Vec<String>,
    /// # Mailboxes to skip
    /// A mailbox that is not read, nor are those inside it.
    #[schemars(extend(
        "value_name" = "NAME", "restricts" = true, "advanced" = true,
        "hint" = "One on each line. In Gmail, their mail is in “[Gmail]/All Mail” too."
    ))]
    pub skip_mailbox: Vec<String>,
    /// # From this day on (optional)
    /// Read only the mail of this day and later, such as 2024-01-31.
    #[schemars(extend("value_name" = "DATE", "restricts" = true, "placeholder" = "2024-01-31", "fact" = "since {}"))]
    pub since: Option<String>,
    /// # Seconds between looks for new mail
    /// How often a watched account’s mailboxes are polled. The first, usually INBOX, announces its mail at once.
    /// The default is 5.
    #[schemars(extend("value_name" = "N", "maximum" = 600, "format" = "stream", "advanced" = true))]
    pub poll_seconds: u64,
}

impl Default for ImapOptions {
    fn default() -> Self {
        Self { mailbox: Vec::new(), skip_mailbox: Vec::new(), since: None, poll_seconds: 5 }
    }
}

impl Options for ImapOptions {
    fn check(&mut self, before: &Self) -> Result<()> {
        check_text(&mut self.since, &before.since, |text| {
            let time = Time::parse(text).filter(|time| time.0 >= 0);
            let time = time.ok_or_else(|| Error::invalid("The first day is no date.", "Write it like 2024-01-31."))?;
            Ok(time.timestamp().strftime("%Y-%m-%d").to_string())
        })
    }
}

struct Accounts;

impl Driver for Accounts {
    fn resolve(&self, address: &str, _: &Values) -> Result<Place> {
        let (address, password) = Address::parse(address)?;
        Ok(Place { password, ..Root::new(&IMAP, address.location()).into() })
    }

    fn open(&self, root: &Root, setup: &Setup) -> Result<Box<dyn Connector>> {
        Ok(Box::new(Account::new(&root.location, setup)?))
    }

    fn acts(&self, root: &Root, _: &Values) -> Vec<String> {
        vec![format!("Logs in to {} and reads its mail.", root.location)]
    }

    fn default_name(&self, root: &Root) -> String {
        let Ok((address, _)) = Address::parse(&root.location) else { return String::new() };
        let last_part = address.mailbox.as_deref().and_then(|path| path.rsplit('/').next());
        last_part.map_or_else(|| address.user(), str::to_owned)
    }
}
