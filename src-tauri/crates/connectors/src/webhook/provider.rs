use headwater_document::{
    Error, Result,
    limits::MIB,
    options::{OptionSet, Options, Values},
    provider::{About, AddressField, Icon, Scheme, SecretField},
};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::{Webhook, address};
use crate::{Capabilities, Connector, Driver, Place, Provider, Root, Setup};

pub(super) const DEFAULT_QUEUE_BYTES: u64 = 256 * MIB;

pub(crate) static WEBHOOK: Provider = Provider {
    about: About {
        name: "webhook",
        label: "Webhook",
        icon: Icon::Webhook,
        summary: "Your own programs send documents over HTTP, while Headwater runs.",
        schemes: &[Scheme::named("webhook")],
        address: AddressField { label: "Address", example: "webhook://127.0.0.1:8750", hint: "" },
        secret: SecretField::named("Secret"),
        options: OptionSet::of::<WebhookOptions>(),
    },
    item: "document",
    gone: "deleted by their sender",
    id_prefix: Some("webhook:"),
    can: Capabilities { tree: false, only_stream: true, receives: true, ..Capabilities::FILE_SERVER },
    driver: &Webhooks,
};

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
pub(super) struct WebhookOptions {
    /// # When documents come faster than they are read, and the queue fills
    /// What a webhook does when its queue is full.
    #[schemars(extend("value_name" = "POLICY"))]
    pub backpressure: Backpressure,
    /// # Size of the queue (MiB)
    /// How much a webhook’s queue may hold.
    #[schemars(extend("format" = "bytes", "usual" = DEFAULT_QUEUE_BYTES, "advanced" = true))]
    pub max_queue_bytes: Option<u64>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub(super) enum Backpressure {
    /// # Make the sender wait
    /// It gets its answer once there is room.
    #[default]
    Wait,
    /// # Turn the request away
    /// It is answered 503, and can be sent again.
    Reject,
    /// # Drop the request
    /// The request’s document is lost. The card counts the drops.
    Drop,
}

impl Options for WebhookOptions {}

struct Webhooks;

impl Driver for Webhooks {
    fn resolve(&self, address: &str, _: &Values) -> Result<Place> {
        Ok(Root::new(&WEBHOOK, address::resolve(address)?).into())
    }

    fn open(&self, root: &Root, setup: &Setup) -> Result<Box<dyn Connector>> {
        Ok(Box::new(Webhook::new(root, setup)?))
    }

    /// A sync only takes what is in its queue.
    fn acts(&self, _: &Root, _: &Values) -> Vec<String> {
        Vec::new()
    }

    fn source_id(&self, root: &Root, key: &str) -> String {
        format!("webhook:{}/{key}", root.owner)
    }

    fn key_of(&self, root: &Root, source: &str) -> Option<String> {
        source.strip_prefix(&self.source_id(root, "")).map(str::to_owned)
    }

    fn name_of<'a>(&self, _: &'a Root, key: &'a str) -> &'a str {
        if key.is_empty() { "webhook" } else { key }
    }

    fn stream_address(&self, root: &Root, _: &Values) -> Option<String> {
        Some(root.location.clone())
    }

    fn caution(&self, root: &Root) -> Option<Error> {
        address::caution(&root.location)
    }
}
