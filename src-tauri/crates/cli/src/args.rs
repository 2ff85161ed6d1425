mod databases;
mod examples;
mod flags;
mod operations;
mod options;
mod outputs;
#[cfg(test)]
mod reference;
mod requests;
mod service;

use std::path::PathBuf;

use clap::{
    Parser, Subcommand,
    builder::{OsStringValueParser, TypedValueParser},
};
use headwater_engine::{ConnectorKind, DEFAULT_COLLECTION, DocHash, EventKind, ExportFormat, Phase, SourceState};
use serde::de::{DeserializeOwned, value::StrDeserializer};

pub(crate) use self::{
    databases::{DatabaseCommand, SqlCommand, VerifiedCommand},
    examples::command,
    operations::{OperationCommand, RulesArgs},
    options::ConnectorArgs,
    outputs::{DestinationCommand, ModelCommand},
    requests::SearchArgs,
    service::{WatchArgs, WorkerArgs},
};
use self::{
    flags::{Flags, ForConvert, ForRestore},
    options::SettingsArgs,
    requests::{FilterArgs, SourceArg, SourcesArg, SyncArgs},
    service::StagingArg,
};

/// Turns folders, sites, buckets and change streams into cited, searchable text, and keeps it in step.
#[derive(Parser)]
#[command(name = "headwater", version, after_help = AFTER_HELP)]
pub(crate) struct Cli {
    /// The library's folder [default: HEADWATER_LIBRARY, else your data folder]
    #[arg(long, global = true, value_name = "DIR", help_heading = "Global options")]
    pub(crate) library: Option<PathBuf>,
    /// Print one JSON object a line, and nothing else
    #[arg(long, global = true, help_heading = "Global options")]
    pub(crate) json: bool,
    /// Log to standard error: once for runs and failures, twice for each file and request [default: RUST_LOG]
    #[arg(long, short, global = true, action = clap::ArgAction::Count, help_heading = "Global options")]
    pub(crate) verbose: u8,
    /// Write that log as one JSON object a line
    #[arg(long, global = true, help_heading = "Global options")]
    pub(crate) log_json: bool,
    #[command(subcommand)]
    pub(crate) command: Command,
}

const AFTER_HELP: &str = "\
Examples:
  headwater ingest ~/Documents/Manuals
  headwater ingest https://example.org/docs/ --crawl 3
  headwater ingest s3://manuals/pumps --profile work
  headwater search \"prime the pump\"
  headwater problems

Exit status: 0 all well, 1 could not run, 2 usage, 3 some documents failed, 130 or 143 cut short.";

#[derive(Subcommand)]
pub(crate) enum Command {
    /// Convert files or URLs and print their text; touches no library
    Convert {
        // Lossy, so that a name that is not Unicode fails only its own file, not the whole command.
        #[arg(required = true, value_name = "REF", value_parser = OsStringValueParser::new().map(|name| name.to_string_lossy().into_owned()))]
        references: Vec<String>,
        #[command(flatten)]
        read: Flags<ForConvert>,
    },
    /// Add a folder, a file or an address as a connector
    Add {
        #[arg(value_name = "REF", help = format!("A path, a list of URLs in one argument, or an address that starts with one of {}", ConnectorKind::schemes()))]
        reference: String,
        #[command(flatten)]
        options: ConnectorArgs,
    },
    /// Add each folder, file or address that is new, then sync them
    Ingest {
        #[arg(required = true, value_name = "REF")]
        references: Vec<String>,
        #[command(flatten)]
        options: ConnectorArgs,
        #[command(flatten)]
        sync: SyncArgs,
        #[command(flatten)]
        workers: StagingArg,
    },
    /// Bring connectors up to date; all of them when none is named
    Sync {
        #[arg(value_name = "NAME")]
        names: Vec<String>,
        #[command(flatten)]
        sync: SyncArgs,
        #[command(flatten)]
        workers: StagingArg,
    },
    /// Run the watchers, schedules, streams and deliveries, until Ctrl-C or SIGTERM
    Watch {
        #[command(flatten)]
        service: WatchArgs,
        #[command(flatten)]
        workers: StagingArg,
    },
    /// Convert, read scans and embed for libraries on other machines, through Temporal; touches no library
    Worker(WorkerArgs),
    /// Pause the watchers and schedules of connectors; all of them when none is named
    Pause {
        #[arg(value_name = "NAME")]
        names: Vec<String>,
    },
    /// Undo `pause`
    Resume {
        #[arg(value_name = "NAME")]
        names: Vec<String>,
    },
    /// List the connectors and how each stands
    Connectors,
    /// Change a connector
    Edit {
        #[arg(value_name = "NAME")]
        connector: String,
        /// Its new place, or its new list of URLs; nothing is converted again
        #[arg(long, value_name = "REF")]
        root: Option<String>,
        /// Keep the documents whose deletion is held, as missing
        #[arg(long)]
        keep_missing: bool,
        /// Withdraw the documents that are missing
        #[arg(long, conflicts_with = "keep_missing")]
        withdraw_missing: bool,
        /// Erase the documents that are left out, as `forget` does
        #[arg(long)]
        forget_left_out: bool,
        #[command(flatten)]
        options: ConnectorArgs,
    },
    /// Remove a connector and withdraw its documents; their history stays
    Remove {
        name: String,
        /// Also erase every version of its documents, which ends their citations
        #[arg(long)]
        purge: bool,
    },
    /// Keep the passwords of a connector's locked files in the system keyring
    #[command(subcommand)]
    Password(PasswordCommand),
    /// Keep a site's login, as a header, in the system keyring
    #[command(subcommand)]
    Header(HeaderCommand),
    /// List every known source
    List {
        /// current, stale, missing, retracted, failed, skipped or forgotten
        #[arg(long, value_parser = word::<SourceState>)]
        state: Option<SourceState>,
        #[command(flatten)]
        filter: FilterArgs,
    },
    /// Print a stored document
    Show {
        #[command(flatten)]
        source: SourceArg,
        /// An earlier version, by its hash
        #[arg(long, value_name = "DOC_SHA256")]
        at: Option<DocHash>,
    },
    /// List a source's versions, newest first
    Versions {
        #[command(flatten)]
        source: SourceArg,
    },
    /// Compare two versions of a source, by the numbers that `versions` lists
    Diff {
        #[command(flatten)]
        source: SourceArg,
        /// [default: the one before --to]
        #[arg(long, value_name = "N")]
        from: Option<u64>,
        /// [default: the newest]
        #[arg(long, value_name = "N")]
        to: Option<u64>,
    },
    /// Save the file that a version was made from
    Original {
        #[command(flatten)]
        source: SourceArg,
        /// A new file
        file: PathBuf,
        /// An earlier version, by its hash
        #[arg(long, value_name = "DOC_SHA256")]
        at: Option<DocHash>,
    },
    /// List what could not be read, and what to do about it
    Problems {
        #[arg(long, value_name = "NAME")]
        connector: Option<String>,
        /// Write them to a file that is safe to open in a spreadsheet
        #[arg(long, value_name = "FILE")]
        csv: Option<PathBuf>,
    },
    /// List runs, newest first
    Runs {
        #[arg(long, value_name = "NAME")]
        connector: Option<String>,
        #[arg(long, value_name = "N")]
        limit: Option<u32>,
    },
    /// Say why a file or an address is in the index, or why it is not
    Why(SourceArg),
    /// List what happened to documents: in one run, or else everywhere and newest first
    Events {
        run: Option<i64>,
        /// Only this document's, under all the names that it has had
        #[arg(long)]
        source: Option<String>,
        #[arg(long, value_name = "NAME")]
        connector: Option<String>,
        /// Such as added, moved, deleted, left_out or delivered
        #[arg(long, value_parser = word::<EventKind>)]
        kind: Option<EventKind>,
        /// imported, skipped or failed
        #[arg(long, value_parser = word::<Phase>)]
        phase: Option<Phase>,
    },
    /// Find passages by their words, and by their meaning once embeddings are on
    Search(SearchArgs),
    /// Print the passage that a citation names
    Cite { citation: String },
    /// Take sources out of search, whatever later syncs find
    Retract {
        #[command(flatten)]
        sources: SourcesArg,
        /// Put them back
        #[arg(long)]
        undo: bool,
    },
    /// Erase every version of sources, and keep them from coming back
    Forget {
        #[command(flatten)]
        sources: SourcesArg,
        /// Let the next sync read them again; what was erased stays erased
        #[arg(long)]
        undo: bool,
        /// Do not ask at a terminal before erasing a folder's documents
        #[arg(long)]
        yes: bool,
    },
    /// Write the current documents to a folder
    Export {
        #[arg(value_name = "DIR")]
        folder: PathBuf,
        /// markdown or jsonl
        #[arg(long, value_parser = word::<ExportFormat>, default_value = "markdown")]
        format: ExportFormat,
        /// Only this collection [default: all]
        #[arg(long, value_name = "NAME")]
        collection: Option<String>,
    },
    #[command(flatten)]
    Operation(OperationCommand),
    #[command(flatten)]
    Sql(SqlCommand),
    /// Keep an index or an archive in step with a collection
    #[command(subcommand)]
    Destination(DestinationCommand),
    /// Choose the models that embed, rerank, chat and read pictures
    #[command(subcommand)]
    Model(ModelCommand),
    /// Show what reads scans on this computer, or get the built-in OCR
    #[command(subcommand)]
    Ocr(OcrCommand),
    /// Rebuild a destination, or the built-in indexes, from the stored snapshots
    Backfill {
        destination: Option<String>,
        /// Start a new archive where its drive is gone for good
        #[arg(long, requires = "destination")]
        start_again: bool,
    },
    /// List the collections, rename one, or set the size of its chunks
    Collections {
        #[arg(long, num_args = 2, value_names = ["OLD", "NEW"])]
        rename: Vec<String>,
        /// The most that a passage holds; its documents are cut again [default: 2000; 0 restores it]
        #[arg(long, value_name = "BYTES")]
        chunk_size: Option<usize>,
        /// The one that --chunk-size is for
        #[arg(long, value_name = "NAME", default_value = DEFAULT_COLLECTION, requires = "chunk_size")]
        collection: String,
    },
    /// Show or change the settings of the library
    Settings(SettingsArgs),
    /// Check the library, the converter, and each connector, model, destination and database
    Doctor {
        /// Also read every snapshot and original back, and check its hash
        #[arg(long)]
        verify: bool,
    },
    /// Copy the library into one file, even while syncs run
    Backup { file: PathBuf },
    /// Fill an empty library from a backup or an archive
    Restore {
        /// A backup file, or an archive's folder or bucket
        #[arg(value_name = "URL")]
        reference: String,
        /// Let all that it names act at once: its programs, variables, hosts, schedules and destinations
        #[arg(long)]
        accept: bool,
        #[command(flatten)]
        bucket: Flags<ForRestore>,
    },
    /// Show what waits in a restored or copied library, and let it act
    Accept {
        /// Connectors, destinations, databases, models' roles or `settings` [default: all that wait]
        #[arg(value_name = "NAME")]
        names: Vec<String>,
        /// Accept them; without this they are only shown, and a terminal asks
        #[arg(long, short)]
        yes: bool,
    },
    /// Show how much room each connector takes
    Usage,
    /// Drop old versions, which ends their citations
    Prune {
        /// Those that a newer version replaced longer ago than this, such as 90d
        #[arg(long, value_name = "AGE")]
        older_than: String,
        /// Only say what would go
        #[arg(long)]
        dry_run: bool,
        /// Do not ask on a terminal
        #[arg(long, short)]
        yes: bool,
    },
    /// Write or apply the set-up as one TOML file, without secrets
    #[command(subcommand)]
    Config(ConfigCommand),
    /// Print the completions for a shell
    Completions { shell: clap_complete::Shell },
    /// Serve the library to an AI agent, over MCP on standard input and output
    Mcp {
        /// A collection to serve; repeat for more [default: `default`, or the library's only one]
        #[arg(long = "collection", value_name = "NAME")]
        collections: Vec<String>,
    },
    /// Make the library if it is not there, and say where it is
    Init,
}

#[derive(Subcommand)]
pub(crate) enum PasswordCommand {
    /// Add one; it is asked for, or read from standard input
    Add { connector: String },
    /// Remove them all
    Clear { connector: String },
}

#[derive(Subcommand)]
pub(crate) enum OcrCommand {
    /// Say which engines are at hand
    Status,
    /// Get the models of the built-in OCR, 30 MiB
    Install {
        /// A folder that holds them [default: download them from ModelScope]
        #[arg(value_name = "DIR")]
        folder: Option<PathBuf>,
    },
}

#[derive(Subcommand)]
pub(crate) enum ConfigCommand {
    /// Print it, or write it to a file
    Export { file: Option<PathBuf> },
    /// Add and change what a file names; all else is left alone
    Apply {
        file: PathBuf,
        /// Only say what would change
        #[arg(long)]
        dry_run: bool,
        /// Also make the changes that show more text, or show it to more places
        #[arg(long, short)]
        yes: bool,
    },
}

#[derive(Subcommand)]
pub(crate) enum HeaderCommand {
    /// Set one, such as Cookie; its value is asked for, or read from standard input
    Add { connector: String, header: String },
    /// Remove them all
    Clear { connector: String },
}

/// Parses an engine enum by its JSON spelling.
fn word<T: DeserializeOwned>(text: &str) -> Result<T, String> {
    T::deserialize(StrDeserializer::<serde::de::value::Error>::new(text)).map_err(|error| {
        error.to_string().rsplit_once("`, expected").map_or(error.to_string(), |(_, all)| format!("expected{all}"))
    })
}
