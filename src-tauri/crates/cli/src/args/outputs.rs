use clap::{Args, Subcommand};
use headwater_engine::{Catalog, DestinationChange, DestinationKind, ModelChange, ModelKind, Role};

use super::{
    flags::{Flags, ForDestination, ForModel},
    word,
};

#[derive(Subcommand)]
pub(crate) enum DestinationCommand {
    /// Add one; the next sync, watch or backfill fills it
    Add {
        #[arg(help = format!("A folder, or an address that starts with one of {}", DestinationKind::schemes()))]
        url: String,
        /// [default: default]
        #[arg(long, value_name = "NAME")]
        collection: Option<String>,
        #[command(flatten)]
        options: DestinationArgs,
    },
    /// List them, each with its backlog
    List,
    /// Change one
    Edit {
        #[arg(value_name = "NAME")]
        destination: String,
        /// Its new address, where everything is written again
        #[arg(long)]
        url: Option<String>,
        #[command(flatten)]
        options: DestinationArgs,
    },
    /// Check that one can be written to; nothing is created
    Test { name: String },
    /// Stop keeping one in step; what it holds stays
    Remove {
        name: String,
        /// First withdraw all that this library wrote there
        #[arg(long)]
        purge: bool,
    },
    /// List the places that were destinations, and that `forget` names since they still hold text
    Former {
        /// Name this one no more, since you have dealt with it
        #[arg(long, value_name = "URL")]
        dismiss: Option<String>,
    },
}

#[derive(Args)]
pub(crate) struct DestinationArgs {
    #[arg(long)]
    name: Option<String>,
    #[command(flatten)]
    pub(crate) key: KeyArgs,
    #[command(flatten)]
    flags: Flags<ForDestination>,
}

#[derive(Args)]
pub(crate) struct KeyArgs {
    /// The environment variable that holds the key or password
    #[arg(long, value_name = "VAR")]
    pub(crate) key_env: Option<String>,
    /// Keep the key or password in the system keyring; it is asked for, or read from standard input
    #[arg(long, conflicts_with = "key_env")]
    pub(crate) ask_key: bool,
}

#[derive(Subcommand)]
pub(crate) enum ModelCommand {
    /// Choose the model for a role; a local one is downloaded
    Set {
        /// embeddings, rerank, chat or vision
        #[arg(value_parser = word::<Role>)]
        role: Role,
        #[command(flatten)]
        options: Box<ModelArgs>,
    },
    /// List those that are set, and where each sends text
    List,
    /// Go without one
    Unset {
        #[arg(value_parser = word::<Role>)]
        role: Role,
    },
}

#[derive(Args)]
pub(crate) struct ModelArgs {
    #[arg(value_parser = word::<ModelKind>, help = model_providers())]
    provider: ModelKind,
    #[command(flatten)]
    pub(crate) key: KeyArgs,
    #[command(flatten)]
    flags: Flags<ForModel>,
}

fn model_providers() -> String {
    Catalog::get().models.iter().map(|one| one.about.name).collect::<Vec<_>>().join(", ")
}

impl From<DestinationArgs> for DestinationChange {
    fn from(DestinationArgs { name, key, flags }: DestinationArgs) -> Self {
        Self { name, key_env: key.key_env, options: flags.0, ..Self::default() }
    }
}

impl From<ModelArgs> for ModelChange {
    fn from(ModelArgs { provider, key, flags }: ModelArgs) -> Self {
        Self { provider, key_env: key.key_env, key: None, options: flags.0 }
    }
}
