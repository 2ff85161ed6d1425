//! The model providers. A server that speaks one of the APIs here needs only its entry, and its line in the registry.

use headwater_document::{
    options::OptionSet,
    provider::{About, AddressField, Icon, Kind, Registry, SecretField},
};
use serde::Serialize;
use ts_rs::TS;

use crate::{ModelSetting, Role};

/// The registry, in the order that the window offers it.
pub static PROVIDERS: &[&Provider] = &[&LOCAL, &OLLAMA, &OPENAI, &JINA, &BEDROCK];

pub type ModelKind = Kind<Provider>;

#[derive(Serialize, TS)]
#[ts(rename = "ModelProvider")]
pub struct Provider {
    #[serde(flatten)]
    pub about: About,
    pub api: Api,
    pub default_url: Option<&'static str>,
    /// The jobs that it can do, each with the model that is taken when none is named.
    pub roles: &'static [(Role, Option<&'static str>)],
    /// The options of a setting that it has no use for.
    pub lacks: &'static [&'static str],
}

/// How a model is spoken to.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, TS)]
#[serde(rename_all = "snake_case")]
pub enum Api {
    /// It runs inside Headwater, from files that are downloaded once.
    Local,
    Openai,
    Ollama,
    Bedrock,
    Jina,
}

const SERVER: About = About {
    name: "",
    label: "",
    icon: Icon::Server,
    summary: "",
    schemes: &[],
    address: AddressField { label: "", example: "", hint: "" },
    secret: SecretField::named("API key"),
    options: OptionSet::of::<ModelSetting>(),
};

static LOCAL: Provider = Provider {
    about: About {
        name: "local",
        label: "Built in",
        summary: "It runs inside Headwater, with no server. A model that is not here yet is downloaded from Hugging Face.",
        secret: None,
        ..SERVER
    },
    api: Api::Local,
    default_url: None,
    roles: &[(Role::Embeddings, Some("sentence-transformers/all-MiniLM-L6-v2"))],
    lacks: &["url", "profile", "region", "requests_per_minute", "dimensions"],
};

static OLLAMA: Provider = Provider {
    about: About { name: "ollama", label: "Ollama", summary: "Pull the model in Ollama first.", ..SERVER },
    api: Api::Ollama,
    default_url: Some("http://127.0.0.1:11434"),
    roles: &[(Role::Embeddings, Some("nomic-embed-text")), (Role::Chat, None), (Role::Vision, None)],
    lacks: &["profile", "region"],
};

static OPENAI: Provider = Provider {
    about: About {
        name: "openai",
        label: "OpenAI-compatible",
        summary: "OpenAI, or any server with its API, such as LM Studio or vLLM.",
        ..SERVER
    },
    api: Api::Openai,
    default_url: Some("https://api.openai.com/v1"),
    roles: &[(Role::Embeddings, Some("text-embedding-3-small")), (Role::Chat, None), (Role::Vision, None)],
    lacks: &["profile", "region"],
};

static JINA: Provider = Provider {
    about: About {
        name: "jina",
        label: "Jina-compatible",
        summary: "Jina AI, or any server with its API for reranking.",
        ..SERVER
    },
    api: Api::Jina,
    default_url: Some("https://api.jina.ai/v1"),
    roles: &[(Role::Rerank, Some("jina-reranker-v2-base-multilingual"))],
    lacks: &["profile", "region"],
};

static BEDROCK: Provider = Provider {
    about: About {
        name: "bedrock",
        label: "Bedrock",
        summary: "Amazon Bedrock, with the sign-in that the AWS tools have on this computer.",
        secret: None,
        ..SERVER
    },
    api: Api::Bedrock,
    default_url: None,
    roles: &[
        (Role::Embeddings, Some("amazon.titan-embed-text-v2:0")),
        (Role::Rerank, Some("cohere.rerank-v3-5:0")),
        (Role::Chat, None),
    ],
    lacks: &[],
};

impl Registry for Provider {
    fn all() -> &'static [&'static Self] {
        PROVIDERS
    }

    fn about(&self) -> &About {
        &self.about
    }
}
