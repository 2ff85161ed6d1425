//! What every destination promises. A store gets the groups of cases that can apply to it.

use std::fs;

use headwater_services::embeddings;
use serde_json::Value;

use super::{
    OUT, Outside, Probe, Setting, blob_stores, built_in::BuiltIn, file_name, kills::*, one_writer::*,
    postgres::Postgres, rest,
};
use crate::{
    records,
    support::{assert_has, samples, text},
};

macro_rules! cases {
    ($(#[$mark:meta])? $probe:ty: $case:ident $(, $more:ident)*) => {
        #[test]
        $(#[$mark])?
        fn $case() {
            super::$case(&<$probe>::start());
        }
        cases!($(#[$mark])? $probe: $($more),*);
    };
    ($(#[$mark:meta])? $probe:ty:) => {};
}

macro_rules! group {
    (any $($probe:tt)+) => {
        cases!($($probe)+: a_repeat_changes_nothing, an_edit_or_a_move_leaves_no_orphan,
            what_is_withdrawn_or_forgotten_goes, backfill_refills_a_wiped_store_with_the_sources_gone);
    };
    (outside $($probe:tt)+) => {
        cases!($($probe)+: reading_creates_nothing, new_before_old_so_a_write_that_was_not_stored_keeps_the_old,
            a_dead_store_shows_its_backlog_and_catches_up, a_kill_in_mid_delivery_is_caught_up_exactly,
            mirror_removes_what_the_library_never_heard_of,
            only_its_own_collection_arrives, withdrawal_spares_what_another_program_wrote,
            one_writer_a_restored_library_waits_and_then_the_original_gives_way,
            one_writer_a_takeover_clears_out_another_name_of_the_collection,
            one_writer_an_original_that_was_taken_over_does_not_say_that_it_has_erased,
            erasure_is_owed_to_a_removed_destination_until_it_is_added_again);
    };
    (searched $($probe:tt)+) => {
        cases!($($probe)+: a_search_keeps_to_its_collection, a_search_filters_in_the_store,
            a_new_chunk_size_replaces_every_record);
    };
    (index $($probe:tt)+) => {
        cases!($($probe)+: every_field_arrives, fields_follow_their_document,
            a_field_that_loses_its_value_is_removed, two_libraries_share_a_store, a_search_creates_nothing,
            one_writer_a_sync_refills_a_wiped_index,
            one_writer_an_index_waits_for_the_archive_that_knows_what_was_forgotten);
    };
    (vectors $($probe:tt)+) => {
        cases!($($probe)+: a_change_of_model_leaves_no_old_vector);
    };
    (shared_vectors $($probe:tt)+) => {
        cases!($($probe)+: another_model_is_refused_beside_another_librarys_vectors);
    };
    (text $($probe:tt)+) => {
        cases!($($probe)+: words_are_never_syntax, records_with_every_word_come_first);
    };
}

/// With the 800 of the folder's own test, the kills of all stores come to 10,000.
macro_rules! soak {
    ($name:ident, $probe:ty: $kills:literal kills) => {
        #[test]
        #[ignore = "slow: run scripts/soak"]
        fn $name() {
            crate::destinations::kills::many_kills_end_as_one_clean_sync(&<$probe>::start(), $kills);
        }
    };
}

macro_rules! suite {
    ($name:ident, $probe:ty: $($group:ident),+) => {
        mod $name {
            use super::*;
            $(group!($group $probe);)+
        }
    };
    (slow $name:ident, $probe:ty: $($group:ident),+) => {
        mod $name {
            use super::*;
            $(group!($group #[ignore = "needs scripts/services --slow"] $probe);)+
        }
    };
}

// These follow the macros, which they use.
mod chroma;
mod milvus;
mod mongo;
mod open_webui;
mod pinecone;
mod weaviate;

suite!(sqlite_vec, BuiltIn: any, searched, vectors, text);
suite!(folder_archive, blob_stores::Folder: any, outside);
suite!(minio_archive, blob_stores::Minio: any, outside);
suite!(pgvector, Postgres<true>: any, outside, searched, index, vectors, shared_vectors, text);
suite!(postgres_text, Postgres<false>: any, outside, searched, index, text);
suite!(slow opensearch_text, rest::OpenSearch<false>: any, outside, searched, index, text);
suite!(opensearch_knn, rest::OpenSearch<true>: any, outside, searched, index, vectors, shared_vectors, text);
suite!(qdrant, rest::Qdrant: any, outside, searched, index, vectors, shared_vectors);

soak!(many_kills_with_sqlite_vec, BuiltIn: 1000 kills);
soak!(many_kills_with_a_folder_archive, blob_stores::Folder: 1000 kills);
soak!(many_kills_with_a_minio_archive, blob_stores::Minio: 900 kills);
soak!(many_kills_with_pgvector, Postgres<true>: 1000 kills);
soak!(many_kills_with_real_opensearch, rest::OpenSearch<false>: 100 kills);
soak!(many_kills_with_opensearch_knn, rest::OpenSearch<true>: 1000 kills);
soak!(many_kills_with_qdrant, rest::Qdrant: 1000 kills);

const FILES: [(&str, &str); 4] = [
    ("pump.md", "# Pump\n\nPrime the impeller.\n\n# Seals\n\nGrease the gland."),
    ("valve.txt", "Close the bypass."),
    ("motor.txt", "Check the windings."),
    ("gauge.txt", "Tap the dial."),
];
const NONE: [&str; 0] = [];

fn a_repeat_changes_nothing(store: &impl Probe) {
    let at = Setting::synced(store, &FILES);
    let (records, stamp) = (at.records(), store.stamp(&at.scratch));
    assert_eq!(at.holding("the gland"), ["pump.md"]);
    at.run(&["sync", "--verify"]).succeeded();
    assert_eq!(store.stamp(&at.scratch), stamp);
    at.backfill().succeeded();
    assert_eq!(at.records(), records);
}

fn an_edit_or_a_move_leaves_no_orphan(store: &impl Probe) {
    let at = Setting::synced(store, &FILES);
    at.scratch.write("pump.md", "# Pump\n\nFlush the impeller.");
    at.scratch.rename("valve.txt", "tap.txt");
    at.sync().succeeded();
    assert_eq!(at.holding(""), ["gauge.txt", "motor.txt", "pump.md", "tap.txt"]);
    assert_eq!(at.holding("Flush"), ["pump.md"]);
    assert_eq!(at.holding("gland"), NONE);
}

fn what_is_withdrawn_or_forgotten_goes(store: &impl Probe) {
    let at = Setting::synced(store, &FILES);
    at.run(&["forget", &at.source("pump.md")]).succeeded();
    assert_eq!(at.holding(""), ["gauge.txt", "motor.txt", "valve.txt"]);
    at.run(&["retract", &at.source("valve.txt")]).succeeded();
    at.scratch.delete("motor.txt");
    at.sync().succeeded();
    assert_eq!(at.holding(""), ["gauge.txt"]);
    at.run(&["retract", "--undo", &at.source("valve.txt")]).succeeded();
    assert_eq!(at.holding(""), ["gauge.txt", "valve.txt"]);
    at.run(&["remove", "docs"]).succeeded();
    assert_eq!(at.holding(""), NONE);
}

fn backfill_refills_a_wiped_store_with_the_sources_gone(store: &impl Probe) {
    let at = Setting::synced(store, &FILES);
    let records = at.records();
    fs::remove_dir_all(&at.scratch.docs).unwrap();
    store.wipe(&at.scratch);
    assert_eq!(at.holding(""), NONE);
    assert_has!(at.backfill().succeeded().one(), documents: 4, pending: 0);
    assert_eq!(at.records(), records);
}

fn reading_creates_nothing(store: &impl Outside) {
    let at = Setting::new(store, &FILES);
    at.run(&["destination", "test", OUT]).succeeded();
    at.run(&["doctor"]).succeeded();
    at.ingest(&["--dry-run"]).succeeded();
    assert_has!(at.status(), pending: 0);
    assert!(!store.exists());
    at.ingest(&[]).succeeded();
    assert!(store.exists());
}

fn new_before_old_so_a_write_that_was_not_stored_keeps_the_old(store: &impl Outside) {
    let at = Setting::synced(store, &FILES);
    let records = at.records();
    store.lose_writes(true);
    at.scratch.write("motor.txt", "Rewind the stator.");
    at.scratch.rename("valve.txt", "tap.txt");
    at.sync().exited(3);
    assert_eq!(at.records(), records);
    let status = at.status();
    assert!(status["pending"].as_u64() >= Some(2) && status["error"]["remedy"].is_string(), "{status}");

    store.lose_writes(false);
    at.sync().succeeded();
    assert_eq!([at.holding("stator"), at.holding("bypass")], [["motor.txt"], ["tap.txt"]]);
    assert_eq!(at.holding("windings"), NONE);
}

fn a_dead_store_shows_its_backlog_and_catches_up(store: &impl Outside) {
    let at = Setting::synced(store, &FILES);
    store.set_down(true);
    at.scratch.write("belt.txt", "Tension the pulley.");
    assert_has!(at.sync().exited(3).one(), imported: 1);
    assert_eq!(at.scratch.found("pulley").first().map(String::as_str), Some("belt.txt"));
    let status = at.status();
    assert!(status["pending"] == 1 && status["error"]["remedy"].is_string(), "{status}");
    let forgotten = at.run(&["forget", &at.source("valve.txt")]).one();
    assert!(forgotten.to_string().contains(&format!("“{OUT}”")), "{forgotten}");

    store.set_down(false);
    at.sync().succeeded();
    assert_has!(at.status(), pending: 0, error: null);
    assert_eq!(at.holding("pulley"), ["belt.txt"]);
    assert_eq!(at.holding("bypass"), NONE);
}

fn mirror_removes_what_the_library_never_heard_of(store: &impl Outside) {
    let at = Setting::synced(store, &FILES);
    at.scratch.write("ghost.txt", "Haunt the cellar.");
    at.sync().succeeded();
    at.scratch.delete("ghost.txt");
    let unlearn = "PRAGMA foreign_keys = ON; DELETE FROM deliveries WHERE key = 'ghost.txt';
        DELETE FROM chunks WHERE source_id = (SELECT id FROM sources WHERE key = 'ghost.txt');
        DELETE FROM sources WHERE key = 'ghost.txt'";
    at.scratch.database().execute_batch(unlearn).unwrap();
    at.sync().succeeded();
    assert_eq!(at.holding("cellar"), ["ghost.txt"]);

    at.run(&["edit", "docs", "--on-delete", "mirror"]).succeeded();
    at.sync().succeeded();
    assert_eq!(at.holding("cellar"), NONE);
    assert_eq!(at.holding("bypass"), ["valve.txt"]);
}

/// Adds `other.txt`, in the collection `private`.
fn add_private(at: &Setting<'_, impl Probe>) {
    let file = at.scratch.base.join("other.txt");
    fs::write(&file, "Close the bypass quietly.").unwrap();
    at.run(&["ingest", file.to_str().unwrap(), "--collection", "private"]).succeeded();
}

fn only_its_own_collection_arrives(store: &impl Outside) {
    let at = Setting::synced(store, &FILES);
    add_private(&at);
    at.backfill().succeeded();
    assert_eq!(at.holding("bypass"), ["valve.txt"]);
    at.run(&["edit", "docs", "--collection", "private"]).succeeded();
    at.sync().succeeded();
    assert_eq!(at.holding(""), NONE);
}

fn withdrawal_spares_what_another_program_wrote(store: &impl Outside) {
    let at = Setting::synced(store, &FILES);
    store.plant();
    at.backfill().succeeded();
    at.run(&["destination", "remove", OUT, "--purge"]).succeeded();
    assert_eq!(at.holding(""), NONE);
    assert!(store.has_planted());
}

fn a_search_keeps_to_its_collection<P: Probe>(store: &P) {
    let at = Setting::synced(store, &FILES);
    if at.name().is_some() {
        at.add_destination(&["--name", "second", "--collection", "private"]);
    }
    add_private(&at);
    assert_eq!(at.holding("bypass"), ["other.txt", "valve.txt"]);
    let hits = at.search(&["close bypass"]).succeeded().rows;
    assert_eq!(file_name(&hits[0]), "valve.txt");
    assert!(hits.iter().all(|hit| file_name(hit) != "other.txt"), "{hits:?}");
    assert_eq!(at.run(&["cite", text(&hits[0]["citation"])]).one()["text"], hits[0]["text"]);
    at.run(&["remove", "docs", "--purge"]).succeeded();
    assert_eq!(at.holding(""), ["other.txt"]);
}

fn a_search_filters_in_the_store(store: &impl Probe) {
    let at = Setting::new(store, &records::DATED);
    at.ingest(&[]).succeeded();
    for (filter, left) in records::FILTERS {
        assert_eq!(records::initials(&at.search(&[&["fee"], filter].concat()).succeeded().rows), left, "{filter:?}");
    }
    // These would crowd out a hit, if the filter came after the best were taken.
    at.scratch.write("many.md", "# Fee\n\nFee, fee.\n\n".repeat(150));
    at.sync().succeeded();
    assert_eq!(records::initials(&at.search(&["fee", "--format", "email"]).succeeded().rows), "c");
}

fn fields_follow_their_document(store: &impl Probe) {
    let (name, note) = records::DATED[0];
    let at = Setting::synced(store, &[(name, note), ("prices.md", &records::price_list())]);
    assert_has!(at.records()[0], author: "Accounts", connector: "docs", state: "current", format: "markdown",
        date: "2024-03-01T00:00:00.000Z", folder: "Fee rules/2024", link: null, position: 0,
        links: [{"text": "the list", "url": "../list.md"}]);
    let piece = at.records().into_iter().find(|record| text(&record["text"]).contains("Widget150"));
    assert_has!(piece.unwrap(), context: "| Part | Net price |", position: 1);

    at.scratch.write(name, note.replace("2024-03", "2025-04"));
    at.sync().succeeded();
    assert_has!(at.records()[0], date: "2025-04-01T00:00:00.000Z");
    at.run(&["edit", "docs", "--link-base", "https://example.org/"]).succeeded();
    at.sync().succeeded();
    assert_has!(at.records()[0], link: "https://example.org/Fee%20rules/2024/a.md");
}

fn a_field_that_loses_its_value_is_removed(store: &impl Probe) {
    let at = Setting::synced(store, &FILES[1..2]);
    for base in ["https://example.org/", ""] {
        at.run(&["edit", "docs", "--link-base", base]).succeeded();
        at.sync().succeeded();
        assert_eq!(at.records()[0]["link"].is_string(), !base.is_empty());
    }
}

fn records_with_every_word_come_first(store: &impl Probe) {
    let at = Setting::synced(store, &[("a.txt", "Dial, dial, dial."), ("b.txt", "Tap a dial once more."), FILES[1]]);
    let hits = at.search(&["how do I tap the dial", "--mode", "keyword"]).succeeded().rows;
    assert_eq!(records::initials(&hits[..1]) + &records::initials(&hits[1..]), "ba");
}

fn a_new_chunk_size_replaces_every_record(store: &impl Probe) {
    let long: Vec<String> = (0..12).map(|n| format!("Step{n}: {}", "turn the crank. ".repeat(8).trim())).collect();
    let at = Setting::synced(store, &[("long.txt", &long.join("\n\n"))]);
    assert_eq!(at.records().len(), 1);
    at.run(&["collections", "--chunk-size", "400"]).succeeded();
    at.sync().succeeded();
    let records = at.records();
    assert!(records.len() > 3 && records.iter().all(|record| text(&record["text"]).len() <= 400), "{records:?}");
}

fn every_field_arrives<P: Probe>(store: &P) {
    let at = Setting::new(
        store,
        &[("it's.md", "---\ntitle: Pumps\ntags: [wet]\n---\n# Größe\n\nSay \"naïve\" \\ 水'); --")],
    );
    at.scratch.write("plan.pdf", samples::pdf(&["Drain the sump before any work."]));
    at.ingest(&[]).succeeded();
    let [note, plan] = <[Value; 2]>::try_from(at.records()).unwrap();
    let (shown, connector) = (at.run(&["show", &at.source("it's.md")]).one(), at.run(&["connectors"]).one());
    assert_has!(note, source: (at.source("it's.md")), text: (shown["text"]), title: "Pumps", section: "Größe",
        tags: (shown["metadata"]["tags"]), collection: "default", connector_uuid: (connector["uuid"]));
    assert_eq!(at.run(&["cite", text(&note["citation"])]).one()["text"], note["text"]);
    assert_has!(plan, locator: {"kind": "page", "value": "1"}, library_uuid: (note["library_uuid"]));
    assert!(plan["boxes"][0]["left"].as_f64() < plan["boxes"][0]["right"].as_f64(), "{plan}");
    assert!(text(&plan["library_uuid"]).len() == 36 && plan["document_id"] != note["document_id"]);
    assert_eq!(is_from(&plan, "first", embeddings::DIMENSIONS), P::VECTORS, "{plan}");

    let model = headwater_services::chat::start(|_| r#"{"label": "plan", "quote": "Drain"}"#.into());
    at.run(&["model", "set", "chat", "openai", "--url", &(model.url() + "/v1"), "--model", "any"]).succeeded();
    at.run(&["classify", &at.source("plan.pdf")]).succeeded();
    assert_has!(at.records()[1], label: "plan");
}

/// A store may scale a vector.
fn is_from(record: &Value, model: &str, dimensions: usize) -> bool {
    let held: Vec<f32> = serde_json::from_value(record["embedding"].clone()).unwrap_or_default();
    let made = embeddings::vector(model, text(&record["text"]), dimensions);
    let dot = |a: &[f32], b: &[f32]| a.iter().zip(b).map(|(a, b)| a * b).sum::<f32>();
    held.len() == dimensions && dot(&held, &made) / (dot(&held, &held) * dot(&made, &made)).sqrt() > 0.999
}

fn two_libraries_share_a_store(store: &impl Outside) {
    let (ours, theirs) = (Setting::synced(store, &FILES), Setting::new(store, &[]));
    theirs.run(&["ingest", &ours.source("valve.txt")]).succeeded();
    assert_eq!(ours.holding("bypass"), ["valve.txt", "valve.txt"]);
    assert_eq!(theirs.search(&["bypass"]).succeeded().rows.len(), 1);
    ours.backfill().succeeded();
    ours.run(&["remove", "docs", "--purge"]).succeeded();
    ours.run(&["destination", "remove", OUT, "--purge"]).succeeded();
    assert_eq!(ours.holding(""), ["valve.txt"]);
}

fn a_search_creates_nothing(store: &impl Outside) {
    let at = Setting::new(store, &FILES);
    assert_eq!(at.search(&["bypass"]).succeeded().column("source"), NONE);
    at.run(&["destination", "remove", OUT, "--purge"]).succeeded();
    assert!(!store.exists());
}

fn a_change_of_model_leaves_no_old_vector(store: &impl Probe) {
    let at = Setting::synced(store, &FILES[1..]);
    fs::remove_dir_all(&at.scratch.docs).unwrap();
    for (model, dimensions) in [("second", embeddings::DIMENSIONS), ("third", 96)] {
        at.set_model(model, dimensions);
        // The connector cannot run, and deliveries go on.
        at.sync().exited(1);
        let records = at.records();
        assert!(records.len() == 3 && records.iter().all(|record| is_from(record, model, dimensions)), "{records:?}");
        assert_eq!(file_name(&at.search(&["tap dial", "--mode", "semantic"]).succeeded().rows[0]), "gauge.txt");
    }
}

fn another_model_is_refused_beside_another_librarys_vectors(store: &impl Outside) {
    let (first, second) = (Setting::synced(store, &FILES), Setting::new(store, &[("belt.txt", "Tension the pulley.")]));
    let records = first.records();
    for dimensions in [embeddings::DIMENSIONS, 96] {
        second.set_model("second", dimensions);
        second.run(&["destination", "test", OUT]).refused(1, "wrong_dimension");
        second.ingest(&[]).exited(3);
        assert_eq!(second.status()["error"]["code"], "wrong_dimension");
        assert_eq!(first.records(), records);
    }
}

fn words_are_never_syntax(store: &impl Probe) {
    let at = Setting::synced(store, &FILES);
    let found = |query| at.search(&[query, "--all"]).succeeded().rows.iter().map(file_name).collect::<Vec<_>>();
    assert_eq!(found("CLOSE & !bypass: (the | '"), ["valve.txt"]);
    assert_eq!(found("bypass windings"), NONE);
}
