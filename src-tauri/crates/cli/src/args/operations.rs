use std::{convert::Infallible, path::PathBuf};

use clap::{Args, Subcommand};
use headwater_engine::{DEFAULT_COLLECTION, Operation, Term};

use super::{SourcesArg, word};

const TERM: &str = "NAME[=DESCRIPTION]";

#[derive(Subcommand)]
pub(crate) enum OperationCommand {
    /// Have the chat model say what type of document each source is
    Classify {
        #[command(flatten)]
        sources: SourcesArg,
        /// One to choose from; repeat it [default: the collection's, else the model's own]
        #[arg(long = "label", value_name = TERM, value_parser = term)]
        labels: Vec<Term>,
    },
    /// Have the chat model group each source's paragraphs into named sections
    Split {
        #[command(flatten)]
        sources: SourcesArg,
        /// A name to choose from; repeat it [default: the collection's, else the model's own]
        #[arg(long = "section", value_name = TERM, value_parser = term)]
        sections: Vec<Term>,
    },
    /// Have the chat model fill a JSON Schema from each source, with a citation for every value
    Extract {
        #[command(flatten)]
        sources: SourcesArg,
        /// [default: the collection's]
        #[arg(long, value_name = "FILE")]
        schema: Option<PathBuf>,
    },
    /// Show or change a collection's rules for classify, split and extract
    Rules(RulesArgs),
    /// List or export a collection's stored results
    Results {
        /// classify, split or extract
        #[arg(value_parser = word::<Operation>)]
        operation: Operation,
        #[command(flatten)]
        collection: CollectionArg,
        /// Write them to a file: CSV that is safe in a spreadsheet if it ends in .csv, else JSON
        #[arg(long, value_name = "FILE")]
        export: Option<PathBuf>,
    },
    /// List the labels that documents have
    Labels {
        /// Only this collection's [default: all]
        #[arg(long, value_name = "NAME")]
        collection: Option<String>,
    },
}

#[derive(Args)]
pub(crate) struct CollectionArg {
    #[arg(long = "collection", value_name = "NAME", default_value = DEFAULT_COLLECTION)]
    pub(crate) name: String,
}

#[derive(Args)]
pub(crate) struct RulesArgs {
    #[command(flatten)]
    pub(crate) collection: CollectionArg,
    /// Replaces the labels; repeat it, or give '' for none
    #[arg(long = "label", value_name = TERM, value_parser = term)]
    pub(crate) labels: Vec<Term>,
    /// Replaces the names of sections; repeat it, or give '' for none
    #[arg(long = "section", value_name = TERM, value_parser = term)]
    pub(crate) sections: Vec<Term>,
    /// The JSON Schema to fill, which is copied; '' for none
    #[arg(long, value_name = "FILE")]
    pub(crate) schema: Option<String>,
    /// The operations to run on each new version, such as classify,extract; none if it has no value
    #[arg(long, value_name = "OPERATIONS", value_parser = word::<Operation>, value_delimiter = ',', num_args = 0..)]
    pub(crate) automatic: Option<Vec<Operation>>,
    /// Have the next sync run these on every document that is there already
    #[arg(long, value_name = "OPERATIONS", value_parser = word::<Operation>, value_delimiter = ',')]
    pub(crate) queue: Vec<Operation>,
    /// Drop the operations that wait
    #[arg(long, conflicts_with = "queue")]
    pub(crate) cancel: bool,
}

fn term(text: &str) -> Result<Term, Infallible> {
    let (name, description) = text.split_once('=').unwrap_or((text, ""));
    Ok(Term { name: name.into(), description: description.into() })
}
