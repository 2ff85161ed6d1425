//! The `headwater` command: arguments in, engine calls, printing out.

mod acceptance;
mod args;
mod commands;
mod databases;
mod erasure;
mod human;
mod maintenance;
mod mcp;
mod ocr;
mod operations;
mod output;
mod outputs;
mod progress;
mod prompt;
mod service;
mod signals;
mod sync;

use std::process::ExitCode;

use clap::FromArgMatches;

use crate::{args::Cli, output::Output};

#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

fn main() -> ExitCode {
    headwater_engine::serve_if_worker();
    let Cli { library, json, verbose, log_json, command } =
        Cli::from_arg_matches(&args::command().get_matches()).unwrap_or_else(|error| error.exit());
    headwater_engine::start_logging(verbose, log_json);
    let mut output = Output::new(json);
    if let Err(error) = commands::run(command, library, &mut output).and_then(|()| output.flush()) {
        output.error(&error);
    }
    ExitCode::from(output.status() as u8)
}
