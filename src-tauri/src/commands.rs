//! The engine's facade, call for call. `ui/src/ipc/engine.ts` is the other end.

use std::{cell::Cell, path::PathBuf};

use headwater_engine::{
    Absentee, Absentees, Accepted, Answer, Applied, BackfillSummary, BucketOptions, CancellationToken, Check,
    ChunkSpan, Collection, CollectionRules, Connector, ConnectorChange, Database, DestinationChange, DestinationStatus,
    Difference, DocHash, Document, DryRun, Edited, Error, Evaluation, Fit, ForgetSummary, FormerDestination,
    IgnoreScope, Inventory, LabelCount, Model, ModelChange, NewDatabase, Operation, OperationRequest, OperationResult,
    Overview, Page, PagePicture, Paged, Passage, Phase, Problem, ProblemFilter, ProblemGroup, PruneSummary,
    QueryLimits, Removed, RestoreSummary, Result, Role, Rules, RunEvent, RunReport, SearchRequest, SearchResults,
    Settings, SettingsChange, Source, SourceFilter, SourceRef, Subject, SyncRequest, Table, Time, Usage, Verdict,
    VerifiedQuery, Version,
};
use tauri::{AppHandle, Emitter, Manager, ipc::Channel};

use crate::library::{self, Library, blocking, with_engine};

const DOWNLOAD_EVENT: &str = "download";

/// Each line becomes a command that calls the engine's method of the same name.
macro_rules! forward {
    ($($name:ident($($parameter:ident: $type:ty),*) -> $answer:ty = ($($argument:expr),*);)*) => {$(
        #[tauri::command]
        pub(crate) async fn $name(app: AppHandle, $($parameter: $type),*) -> Result<$answer> {
            with_engine(&app, move |engine| engine.$name($($argument),*)).await
        }
    )*};
}

forward! {
    overview() -> Overview = ();
    add(reference: String, change: ConnectorChange) -> Connector = (&reference, &change);
    edit(name: String, change: ConnectorChange) -> Edited = (&name, &change);
    remove(name: String, purge: bool) -> Removed = (&name, purge);
    webhook_secret(name: String) -> String = (&name);
    stop(name: String) -> () = (&name);
    absentees(name: String, which: Absentees) -> Vec<Absentee> = (&name, which);
    keep_missing(name: String, shown: Option<Vec<i64>>) -> () = (&name, shown.as_deref());
    forget_left_out(name: String, shown: Vec<i64>) -> ForgetSummary = (&name, Some(&shown));
    fit(name: String, reference: String) -> Fit = (&name, &reference);
    accept(subjects: Vec<Subject>) -> Accepted = (&subjects);
    dismiss_former_destination(url: String) -> Vec<FormerDestination> = (&url);
    apply_config(path: PathBuf, digest: String) -> Vec<Applied> = (&path, &digest);
    sources(filter: SourceFilter, page: Page) -> Paged<Source> = (&filter, page);
    source(source: SourceRef) -> Source = (&source);
    show(source: SourceRef, at: Option<DocHash>) -> Document = (&source, at);
    versions(source: SourceRef) -> Vec<Version> = (&source);
    problem_groups(connector: Option<String>) -> Vec<ProblemGroup> = (connector.as_deref());
    problems(filter: ProblemFilter, page: Page) -> Paged<Problem> = (&filter, page);
    runs(connector: Option<String>, page: Page) -> Paged<RunReport> = (connector.as_deref(), page);
    run_events(run: i64, phase: Option<Phase>, page: Page) -> Paged<RunEvent> = (run, phase, page);
    search(request: SearchRequest) -> SearchResults = (&request);
    cite(citation: String) -> Passage = (&citation);
    retract(sources: Vec<SourceRef>, undo: bool) -> Vec<Source> = (&sources, undo);
    forget(sources: Vec<SourceRef>) -> ForgetSummary = (&sources);
    start_backfill(destination: Option<String>, start_again: bool) -> BackfillSummary = (destination.as_deref(), start_again);
    doctor(verify: bool) -> Vec<Check> = (verify);
    usage() -> Vec<Usage> = ();
    prune(age: String, dry_run: bool) -> PruneSummary = (&age, dry_run);
    withdraw_missing(name: String, shown: Vec<i64>) -> u64 = (&name, Some(&shown));
    add_password(name: String, password: String) -> Connector = (&name, &password);
    clear_passwords(name: String) -> Connector = (&name);
    ignore(source: SourceRef, scope: IgnoreScope) -> Connector = (&source, scope);
    readmit(sources: Vec<SourceRef>) -> ForgetSummary = (&sources);
    formats() -> Vec<String> = ();
    chunks(source: SourceRef, at: Option<DocHash>) -> Vec<ChunkSpan> = (&source, at);
    diff(source: SourceRef, from: u64, to: u64) -> Vec<Difference> = (&source, Some(from), Some(to));
    page_picture(source: SourceRef, at: Option<DocHash>, page: u32, width: u32) -> PagePicture = (&source, at, page, width);
    change_settings(change: SettingsChange) -> Settings = (&change);
    collections() -> Vec<Collection> = ();
    rename_collection(old: String, new: String) -> () = (&old, &new);
    ocr_languages() -> Vec<String> = ();
    dry_run(name: String) -> DryRun = (&name, &CancellationToken::default());
    set_chunk_size(collection: String, bytes: usize) -> () = (&collection, bytes);
    add_destination(change: DestinationChange) -> DestinationStatus = (&change);
    edit_destination(name: String, change: DestinationChange) -> DestinationStatus = (&name, &change);
    test_destination(change: DestinationChange, of: Option<String>) -> String = (&change, of.as_deref());
    remove_destination(name: String, purge: bool) -> DestinationStatus = (&name, purge);
    preview_model(role: Role, change: ModelChange) -> Model = (role, &change);
    test_model(role: Role, change: ModelChange) -> String = (role, &change);
    unset_model(role: Role) -> Model = (role);
    restore(reference: String, bucket: BucketOptions) -> RestoreSummary = (&reference, &bucket);
    rules(collection: String) -> CollectionRules = (&collection);
    set_rules(collection: String, rules: Rules) -> CollectionRules = (&collection, &rules);
    queue_operation(collection: String, operation: Operation) -> CollectionRules = (&collection, operation);
    cancel_operations(collection: String) -> CollectionRules = (&collection);
    labels(collection: Option<String>) -> Vec<LabelCount> = (collection.as_deref());
    results(collection: String, operation: Operation, page: Page) -> Paged<OperationResult> = (&collection, operation, page);
    results_of(source: SourceRef) -> Vec<OperationResult> = (&source);
    databases() -> Vec<Database> = ();
    add_database(database: NewDatabase) -> Database = (&database);
    edit_database(database: NewDatabase) -> Database = (&database);
    test_database(database: NewDatabase) -> Check = (&database);
    check_database(name: String) -> Check = (&name);
    remove_database(name: String) -> Database = (&name);
    describe_schema(name: String) -> Vec<Table> = (&name, &CancellationToken::default());
    verified_queries(database: String) -> Vec<VerifiedQuery> = (&database);
    add_verified_query(database: String, query: VerifiedQuery) -> VerifiedQuery = (&database, &query);
    remove_verified_query(database: String, name: String) -> VerifiedQuery = (&database, &name);
}

#[tauri::command]
pub(crate) async fn sync(app: AppHandle, name: String, request: SyncRequest) -> Result<RunReport> {
    blocking(move || library::sync(&app, &name, &request)).await
}

#[tauri::command]
pub(crate) async fn inspect(
    app: AppHandle,
    reference: String,
    change: ConnectorChange,
    of: Option<String>,
) -> Result<Inventory> {
    let stop = app.state::<Library>().end_inspection();
    with_engine(&app, move |engine| engine.inspect(&reference, &change, of.as_deref(), &stop)).await
}

#[tauri::command]
pub(crate) async fn stop_inspecting(app: AppHandle) {
    app.state::<Library>().end_inspection();
}

#[tauri::command]
pub(crate) async fn set_model(app: AppHandle, role: Role, change: ModelChange) -> Result<Model> {
    let stop = app.state::<Library>().end_download();
    with_engine(&app.clone(), move |engine| {
        // The page hears of each mebibyte, not of each packet.
        let told = Cell::new(None);
        engine.set_model(role, &change, &stop, &|download| {
            let mebibytes = Some(download.bytes >> 20);
            if told.replace(mebibytes) != mebibytes {
                let _ = app.emit(DOWNLOAD_EVENT, download);
            }
        })
    })
    .await
}

#[tauri::command]
pub(crate) async fn stop_download(app: AppHandle) {
    app.state::<Library>().end_download();
}

#[tauri::command]
pub(crate) async fn operate(app: AppHandle, source: SourceRef, request: OperationRequest) -> Result<OperationResult> {
    let stop = app.state::<Library>().end_operation();
    with_engine(&app, move |engine| engine.operate(&source, &request, &stop)).await
}

#[tauri::command]
pub(crate) async fn stop_operating(app: AppHandle) {
    app.state::<Library>().end_operation();
}

#[tauri::command]
pub(crate) async fn ask(app: AppHandle, database: String, question: String, limits: QueryLimits) -> Result<Answer> {
    let stop = app.state::<Library>().end_question();
    with_engine(&app, move |engine| engine.ask(&database, &question, limits, &stop)).await
}

#[tauri::command]
pub(crate) async fn run_sql(app: AppHandle, database: String, sql: String, limits: QueryLimits) -> Result<Answer> {
    let stop = app.state::<Library>().end_question();
    with_engine(&app, move |engine| engine.run_sql(&database, &sql, limits, &stop)).await
}

#[tauri::command]
pub(crate) async fn stop_asking(app: AppHandle) {
    app.state::<Library>().end_question();
}

#[tauri::command]
pub(crate) async fn eval_sql(
    app: AppHandle,
    database: String,
    file: PathBuf,
    limits: QueryLimits,
    verdicts: Channel<Verdict>,
) -> Result<Evaluation> {
    let stop = app.state::<Library>().end_evaluation();
    let mut tell = move |verdict: &Verdict| verdicts.send(verdict.clone()).map_err(Error::internal);
    with_engine(&app, move |engine| engine.eval_sql(&database, &file, limits, &stop, &mut tell)).await
}

#[tauri::command]
pub(crate) async fn stop_evaluating(app: AppHandle) {
    app.state::<Library>().end_evaluation();
}

#[tauri::command]
pub(crate) async fn aws_profiles() -> Result<Vec<String>> {
    blocking(|| Ok(headwater_engine::aws_profiles())).await
}

#[tauri::command]
pub(crate) async fn upcoming_times(cron: String) -> Result<Vec<Time>> {
    blocking(move || headwater_engine::upcoming_times(&cron)).await
}
