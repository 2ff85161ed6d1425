use headwater_document::{
    Result,
    options::{OptionSet, Options, Values},
    provider::{About, AddressField, Icon, Scheme, SecretField},
};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::address::{self, table_of};
use crate::{Capabilities, Connector, Driver, Place, Provider, Root, Setup};

pub(crate) static POSTGRES: Provider = Provider {
    about: About {
        name: "postgresql",
        label: "PostgreSQL",
        icon: Icon::Database,
        summary: "Headwater changes no row. While it follows the table, it has a replication slot and a publication.",
        schemes: &[Scheme::named("postgresql"), Scheme::named("postgres")],
        address: AddressField { label: "Database address", example: "postgresql://user@host:5432/database", hint: "" },
        secret: Some(SecretField { label: "Password", absent: "In .pgpass, or not needed" }),
        options: OptionSet::of::<TableOptions>(),
    },
    item: "row",
    gone: "no longer in the table",
    id_prefix: Some("pg:"),
    can: Capabilities {
        tree: false,
        files: false,
        selects: false,
        lists_by_reading: true,
        only_stream: true,
        ..Capabilities::FILE_SERVER
    },
    driver: &Tables,
};

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
pub(super) struct TableOptions {
    /// # Table
    /// The table, such as sales.orders. It becomes a part of the address.
    #[schemars(extend(
        "hint" = "Each row becomes a document. It needs a primary key.",
        "value_name" = "NAME", "placeholder" = "schema.table", "format" = "in_address"
    ))]
    #[serde(skip_serializing)]
    pub table: Option<String>,
    /// # Existing slot
    /// A replication slot that is there already. Without it, a temporary one is made while the table is followed.
    #[schemars(extend(
        "hint" = "Yours is never dropped, and keeps the server’s log between syncs.",
        "value_name" = "NAME", "placeholder" = "Its own, while it is watched", "advanced" = true
    ))]
    pub slot: Option<String>,
    /// # Existing publication
    /// A publication that is there already. Without it, one is made while the table is followed.
    #[schemars(extend(
        "hint" = "Yours is never dropped. Columns that it leaves out are not read.",
        "value_name" = "NAME", "placeholder" = "Its own, while it is watched", "advanced" = true, "restricts" = true
    ))]
    pub publication: Option<String>,
}

impl Options for TableOptions {}

struct Tables;

impl Driver for Tables {
    fn resolve(&self, address: &str, given: &Values) -> Result<Place> {
        address::resolve(address, given.get("table").and_then(Value::as_str))
    }

    fn open(&self, root: &Root, setup: &Setup) -> Result<Box<dyn Connector>> {
        super::open(&root.location, setup)
    }

    fn source_id(&self, root: &Root, key: &str) -> String {
        format!("pg:{}:{key}", table_of(&root.location))
    }

    fn key_of(&self, root: &Root, source: &str) -> Option<String> {
        source.strip_prefix(&self.source_id(root, "")).map(str::to_owned)
    }

    fn name_of<'a>(&self, _: &'a Root, key: &'a str) -> &'a str {
        if key.is_empty() { "table" } else { key }
    }

    fn default_name(&self, root: &Root) -> String {
        table_of(&root.location).trim_start_matches("public.").to_owned()
    }

    fn options_in_address(&self, root: &Root) -> Values {
        Values::from_iter([("table".into(), table_of(&root.location).into())])
    }

    /// Whoever names a slot wants no whole comparisons.
    fn falls_back_to_listing(&self, options: &Values) -> bool {
        options.get("slot").is_none_or(Value::is_null)
    }
}
