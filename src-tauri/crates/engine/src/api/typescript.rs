//! Keeps the window's types equal to these. `UPDATE_TYPES=1` rewrites the file.

use std::{env, fs, path::Path};

use headwater_document as document;
use ts_rs::{Config, TS};

use super::*;

macro_rules! declarations {
    ($($type:ty),* $(,)?) => {{
        let config = Config::new().with_large_int("number");
        [$(format!("{}export {}\n", <$type>::docs().unwrap_or_default(), <$type>::decl(&config))),*].join("\n")
    }};
}

#[test]
fn the_window_types_match_the_engine() {
    #[rustfmt::skip]
    let declarations = declarations![
        document::Action, document::Cause, document::Citation, document::Code, document::Diagnostic, document::DocHash, document::Document,
        document::Error, document::ErrorCode, document::FingerprintInputs, document::Located, document::Locator,
        document::LocatorKind, document::Metadata, document::OptionsDigest, document::PageBox, document::RawHash,
        document::Rect, document::Section,
        Answer, Column, Cut, Database, DatabaseKind, Evaluation, Findings, ForeignKey, NewDatabase, Parameter,
        ParameterType, QueryLimits, Rows, SqlSource, Table, Verdict, VerifiedQuery,
        BackfillSummary, Check, Connector, ConnectorChange, ConnectorKind, ConnectorState, ConnectorStatus,
        ExportFormat, ExportSummary, FileInHand, ForgetSummary, Hit, Inventory, Keeping, LibraryInfo, OnDelete, OnError, Overview, Page,
        Paged<()>, Passage, PassageSource, Phase, PhaseCounts, Problem, ProblemFilter, ProblemGroup, Progress, Reason,
        RunEvent, RunReport, SearchRequest, Share, SnippetPart, Source, SourceFilter, SourceRef, SourceState, Stage,
        SyncRequest, Time, Version,
        ChunkSpan, Collection, Difference, DifferencePart, Edit, Edited, Fate, PlannedChange, DryRun, IgnoreScope, PagePicture,
        ReadOptions, Removed, Settings, SettingsChange, Trigger, Applied, Applying, PruneSummary, RestoreSummary, Usage,
        Destination, DestinationChange, DestinationKind, DestinationStatus, Download, Model, ModelChange, Provider, Role,
        SearchMode, SearchResults, Subject, Backpressure, Lag, StreamState, StreamStatus,
        Accepted, ConfigPlan, FieldChange, Fit, FormerDestination, Absentee, Absentees, Unaccepted,
        CollectionRules, Finding, LabelCount, Operation, OperationRequest, OperationResult, ResultsFormat, Rules, Term,
    ];
    let expected = format!("// Generated from the engine's `api` module. Do not edit.\n\n{declarations}");
    let path = Path::new(env!("CARGO_MANIFEST_DIR")).join("../../../ui/src/ipc/types.ts");
    if env::var_os("UPDATE_TYPES").is_some() {
        fs::write(&path, &expected).unwrap();
    }
    let found = fs::read_to_string(&path).unwrap().replace("\r\n", "\n");
    assert!(found == expected, "ui/src/ipc/types.ts is out of date: run this test with UPDATE_TYPES=1");
}
