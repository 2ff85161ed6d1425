use std::path::PathBuf;

use headwater_engine::{
    BucketOptions, Check, Code, Connector, ConnectorChange, Converted, Document, Edit, Edited, Engine, Error,
    ErrorCode, EventFilter, FolderMatch, ForgetSummary, Options, OwnFile, Page, ProblemFilter, Result, SearchMode,
    SearchRequest, SettingsChange, SourceFilter, SourceRef, Values, convert_files, wording::count,
};
use serde_json::json;

use crate::{
    acceptance,
    args::{Command, ConfigCommand, ConnectorArgs, HeaderCommand, PasswordCommand, SearchArgs},
    erasure, human,
    human::{documents, library, maintenance, record, runs},
    ocr,
    output::{Output, Status},
    outputs,
    prompt::ask_secret,
    service, sync,
};

pub(crate) fn run(command: Command, folder: Option<PathBuf>, out: &mut Output) -> Result<()> {
    let (open, existing) = (|| Engine::open(folder.clone()), || Engine::open_existing(folder.clone()));
    match command {
        Command::Convert { references, read } => {
            convert(&references, &ConnectorChange { options: read.0, ..Default::default() }, folder.clone(), out)
        }
        Command::Add { reference, options } => {
            let (engine, change) = (open()?, change(options)?);
            saved(engine.connectors.add(&reference, &change)?, &change, library::added, out)
        }
        Command::Ingest { references, options, sync, workers } => sync::ingest(
            &service::open(folder, workers.bucket(), out)?,
            &references,
            &change(options)?,
            sync.into(),
            out,
        ),
        Command::Sync { names, sync, workers } => {
            sync::sync(&service::open(folder, workers.bucket(), out)?, names, sync.into(), out)
        }
        Command::Watch { service, workers } => {
            service::watch(service::open(folder, workers.bucket(), out)?, service, out)
        }
        Command::Worker(arguments) => service::worker(arguments, out),
        Command::Pause { names } => pause(&open()?, &names, true, out),
        Command::Resume { names } => pause(&open()?, &names, false, out),
        Command::Connectors => {
            let overview = open()?.status.overview()?;
            out.rows(&overview.connectors, |_| library::connectors(&overview))
        }
        Command::Edit { connector, root, keep_missing, withdraw_missing, forget_left_out, options } => {
            let (engine, change) = (open()?, ConnectorChange { root, ..change(options)? });
            let edited = edit(&engine, &connector, &change, forget_left_out, out)?;
            if keep_missing {
                engine.connectors.keep_missing(&edited.name, None)?;
            }
            if withdraw_missing {
                let withdrawn = out.delivering(&engine, || engine.connectors.withdraw_missing(&edited.name, None))?;
                out.note(&format!("Withdrew {}.", count(withdrawn, "missing document")));
            }
            if forget_left_out {
                let summary = engine.connectors.forget_left_out(&edited.name, None)?;
                out.note(&library::forgotten(&ForgetSummary { not_reached: Vec::new(), ..summary.clone() }));
                let unreached = |place: &String| {
                    Error::new(ErrorCode::LeftBehind, format!("Not reached: {place}"), "See `headwater doctor`.")
                };
                out.failures(&summary.not_reached.iter().map(unreached).collect::<Vec<_>>());
            }
            saved(edited, &change, library::settings, out)
        }
        Command::Remove { name, purge } => {
            let engine = open()?;
            // A purge delivers by itself, and names what it did not reach.
            let gone = if purge {
                engine.connectors.remove(&name, true)?
            } else {
                out.delivering(&engine, || engine.connectors.remove(&name, false))?
            };
            if !gone.not_reached.is_empty() {
                out.worsen(Status::SomeFailed);
            }
            out.one(&gone, |gone| library::removed(gone, purge))
        }
        Command::Password(PasswordCommand::Add { connector }) => {
            out.one(&open()?.connectors.add_password(&connector, &ask_secret("Password")?)?, library::passwords)
        }
        Command::Password(PasswordCommand::Clear { connector }) => {
            out.one(&open()?.connectors.clear_passwords(&connector)?, library::passwords)
        }
        Command::Header(command) => {
            let (connector, headers) = match command {
                HeaderCommand::Add { connector, header } => (connector, vec![(header, ask_secret("Value")?)]),
                HeaderCommand::Clear { connector } => (connector, Vec::new()),
            };
            let change = ConnectorChange { secret_headers: Some(headers), ..ConnectorChange::default() };
            saved(open()?.connectors.edit(&connector, &change)?.connector, &change, library::settings, out)
        }
        Command::List { state, filter } => {
            let filter = SourceFilter { state, ..filter.into() };
            out.rows(&open()?.documents.sources(&filter, Page::ALL)?.rows, documents::sources)
        }
        Command::Show { source, at } => print_document(&open()?.documents.show(&source.into(), at)?, false, out),
        Command::Versions { source } => out.rows(&open()?.documents.versions(&source.into())?, documents::versions),
        Command::Diff { source, from, to } => {
            // JSON lines are printed as they come, and people are shown only the changes, so no whole text is held.
            let mut changes = Vec::new();
            open()?.documents.diff(&source.into(), from, to, |difference| {
                if out.is_json() {
                    return out.rows(&[difference], documents::differences);
                }
                changes.extend((difference.change != Edit::Same).then_some(difference));
                Ok(())
            })?;
            out.rows(&changes, documents::differences)
        }
        Command::Original { source, file, at } => {
            OwnFile::Unmarked.may_replace(&file)?;
            open()?.documents.save_original(&source.into(), at, &file)?;
            out.one(&json!({ "path": file.to_string_lossy() }), |_| format!("Saved {}.", file.display()))
        }
        Command::Problems { connector, csv } => {
            let filter = ProblemFilter { connector, ..ProblemFilter::default() };
            let Some(file) = csv else {
                let status = open()?.status;
                let failures = if filter.connector.is_none() { status.failures()? } else { Vec::new() };
                // A JSON line on standard output is always about one document.
                failures.iter().filter(|_| out.is_json()).for_each(|failure| out.warn(failure));
                return out
                    .rows(&status.problems(&filter, Page::ALL)?.rows, |rows| documents::problems(rows, &failures));
            };
            OwnFile::Problems.may_replace(&file)?;
            let rows = existing()?.status.export_problems(&filter, &file)?;
            let summary = json!({ "path": file.to_string_lossy(), "problems": rows });
            out.one(&summary, |_| format!("Wrote {} to {}.", count(rows, "problem"), file.display()))
        }
        Command::Why(source) => out.rows(&open()?.status.why(&source.into())?, record::explanations),
        Command::Events { run, source, connector, kind, phase } => {
            let source = source.map(|source| SourceRef { source, connector: connector.clone() });
            let filter = EventFilter { run, connector, source, phase, kind };
            out.rows(&open()?.status.events(&filter, Page::ALL)?.rows, record::events)
        }
        Command::Runs { connector, limit } => out.rows(
            &open()?.status.runs(connector.as_deref(), limit.map_or(Page::ALL, Page::first))?.rows,
            runs::history,
        ),
        Command::Search(args) => search(&open()?, args, out),
        Command::Cite { citation } => out.one(&open()?.documents.cite(&citation)?, documents::passage),
        Command::Retract { sources, undo } => erasure::retract(&open()?, sources.into(), undo, out),
        Command::Forget { sources, undo: true, .. } => erasure::readmit(&open()?, sources.into(), out),
        Command::Forget { sources, yes, .. } => erasure::forget(&open()?, sources.into(), yes, out),
        Command::Export { folder, format, collection } => {
            out.one(&existing()?.documents.export(&folder, format, collection.as_deref())?, library::exported)
        }
        Command::Operation(command) => crate::operations::run(&open()?, command, out),
        Command::Sql(command) => crate::databases::run(&open()?, command, out),
        Command::Destination(command) => outputs::destination(&open()?, command, out),
        Command::Ocr(command) => ocr::run(command, out),
        Command::Model(command) => outputs::model(&open()?, command, out),
        Command::Backfill { destination, start_again } => {
            outputs::backfill(&open()?, destination.as_deref(), start_again, out)
        }
        Command::Collections { rename, chunk_size, collection } => {
            let engine = open()?;
            chunk_size.into_iter().try_for_each(|bytes| engine.library.set_chunk_size(&collection, bytes))?;
            if let [old, new] = &rename[..] {
                engine.library.rename_collection(old, new)?;
            }
            out.rows(&engine.library.collections()?, library::collections)
        }
        Command::Settings(change) => out.one(&open()?.library.change_settings(&change.into())?, library::own_settings),
        Command::Backup { file } => out.one(&existing()?.backups.backup(&file)?, maintenance::backed_up),
        Command::Restore { reference, accept, bucket } => {
            acceptance::restore(&open()?, &reference, &BucketOptions::of(&bucket.0)?, accept, out)
        }
        Command::Accept { names, yes } => acceptance::accept(&existing()?, &names, yes, out),
        Command::Usage => out.rows(&open()?.library.usage()?, maintenance::usage),
        Command::Prune { older_than, dry_run, yes } => {
            crate::maintenance::prune(&open()?, &older_than, dry_run, yes, out)
        }
        Command::Config(ConfigCommand::Export { file: None }) => {
            let text = open()?.config.export()?;
            out.one(&json!({ "toml": text }), |_| text.clone())
        }
        Command::Config(ConfigCommand::Export { file: Some(file) }) => {
            let engine = existing()?;
            engine.config.may_replace(&file)?;
            engine.config.save(&file)?;
            out.one(&json!({ "path": file.to_string_lossy() }), |_| format!("Wrote {}.", file.display()))
        }
        Command::Config(ConfigCommand::Apply { file, dry_run, yes }) => {
            crate::maintenance::apply(&open()?, &file, dry_run, yes, out)
        }
        Command::Completions { shell } => crate::maintenance::completions(shell, out),
        Command::Doctor { verify } => {
            let checks = open()
                .and_then(|engine| engine.doctor.run(verify))
                .unwrap_or_else(|error| vec![Check::of("library", Err(error))]);
            if checks.iter().any(|check| !check.ok) {
                out.worsen(Status::CouldNotRun);
            }
            out.rows(&checks, library::checks)
        }
        Command::Mcp { collections } => crate::mcp::serve(open()?, collections),
        Command::Init => out.one(&open()?.library.info()?, library::ready),
    }
}

fn change(options: ConnectorArgs) -> Result<ConnectorChange> {
    let secret = options.ask_secret.then(|| ask_secret("Secret or password")).transpose()?;
    Ok(ConnectorChange { secret, ..options.into() })
}

fn search(engine: &Engine, args: SearchArgs, out: &mut Output) -> Result<()> {
    let query = [vec![args.query], args.more].concat().join(" ");
    let may_offer_meaning = args.mode.is_none() && !args.all;
    let request = SearchRequest {
        query,
        filter: args.filter.into(),
        limit: args.limit,
        any_word: (args.any || args.all).then_some(args.any),
        as_you_type: None,
        mode: args.mode.or(args.all.then_some(SearchMode::Keyword)),
        destination: args.destination,
        rerank: args.no_rerank.then_some(false),
    };
    if let Some(database) = args.database {
        return crate::databases::search(engine, &request, &database, out);
    }
    let results = engine.search.run(&request)?;
    results.warnings.iter().for_each(|warning| out.warn(warning));
    if results.unembedded > 0 {
        out.note(&format!(
            "{} can be found only by words, until a sync has embedded them.",
            count(results.unembedded, "passage")
        ));
    }
    out.rows(&results.hits, |hits| results.why_empty.as_ref().map_or_else(|| documents::hits(hits), human::explained))?;
    let has_no_model = results.mode == SearchMode::Keyword && results.warnings.is_empty();
    if may_offer_meaning && has_no_model && (results.lacks_words || results.hits.is_empty()) {
        out.flush()?;
        out.note("\nTo search by meaning too, run `headwater model set embeddings local`, and then `headwater sync`.");
    }
    Ok(())
}

fn pause(engine: &Engine, names: &[String], paused: bool, out: &mut Output) -> Result<()> {
    let verb = if paused { "Paused" } else { "Resumed" };
    if names.is_empty() {
        let settings =
            engine.library.change_settings(&SettingsChange { paused: Some(paused), ..SettingsChange::default() })?;
        out.one(&settings, |_| format!("{verb} watching and schedules."))?;
    }
    let change = ConnectorChange {
        options: Values::from_iter([("paused".into(), paused.into())]),
        ..ConnectorChange::default()
    };
    for name in names {
        out.one(&engine.connectors.edit(name, &change)?.connector, |connector| {
            format!("{verb} “{}”.", connector.name)
        })?;
    }
    if !paused && engine.library.settings()?.paused {
        out.note("Everything is still paused, until `headwater resume` with no name.");
    }
    for connector in
        engine.connectors.list()?.iter().filter(|one| !paused && names.is_empty() && one.options.schedule.paused)
    {
        out.note(&format!("“{}” was paused by name, and still is.", connector.name));
    }
    Ok(())
}

fn edit(
    engine: &Engine,
    name: &str,
    change: &ConnectorChange,
    will_forget: bool,
    out: &mut Output,
) -> Result<Connector> {
    let edit = || engine.connectors.edit(name, change);
    // What is left out must leave the destinations at once. Any other change is delivered by the next sync.
    let Edited { connector, left_behind, left_out } =
        if change.may_narrow() { out.delivering(engine, edit)? } else { edit()? };
    left_behind.iter().for_each(|warning| out.warn(warning));
    if left_out > 0 && !will_forget {
        out.note(&format!("Left out and withdrew {}. {}", count(left_out, "document"), library::LEFT_OUT_HINT));
    }
    if change.root.is_some()
        && connector.root.kind.can.local
        && let Ok(FolderMatch { documents, found }) = engine.connectors.fit(&connector.name, &connector.root.location)
        && found * 2 < documents
    {
        let message = format!("The new place has only {found} of the connector’s {}.", count(documents, "document"));
        out.warn(&Error::not_found(message, "Check the path before the next sync reads it."));
    }
    Ok(connector)
}

fn saved(
    connector: Connector,
    change: &ConnectorChange,
    for_people: fn(&Connector) -> String,
    out: &mut Output,
) -> Result<()> {
    out.one(&connector, for_people)?;
    let warnings =
        [connector.warning(), connector.root.kind.driver.caution(&connector.root), change.passed_over(&[connector])];
    warnings.iter().flatten().for_each(|warning| out.warn(warning));
    Ok(())
}

fn convert(references: &[String], change: &ConnectorChange, library: Option<PathBuf>, out: &mut Output) -> Result<()> {
    convert_files(references, change, library, |Converted { document, is_inner }| {
        // Nobody asked for a mail's logo.
        let is_failure = |code: Code| if is_inner { !code.skips() } else { code != Code::Empty };
        if document.text.is_empty() && document.diagnostics.iter().any(|why| is_failure(why.code)) {
            out.worsen(Status::SomeFailed);
        }
        print_document(&document, references.len() > 1 || is_inner, out)
    })
}

fn print_document(document: &Document, named: bool, out: &mut Output) -> Result<()> {
    if out.is_json() || !document.text.is_empty() {
        let heading = if named { format!("==> {} <==\n\n", human::one_line(&document.source)) } else { String::new() };
        out.one(document, |document| heading + &document.text)?;
    }
    document.diagnostics.iter().for_each(|diagnostic| out.note(&documents::diagnostic(diagnostic)));
    Ok(())
}
