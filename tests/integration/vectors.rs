//! The vector cache and hybrid search, on a stand-in model that counts what it is asked.

use std::{fs, thread, time::Duration};

use headwater_services::{Relay, Reply, embeddings};
use serde_json::{Value, json};

use crate::support::{Scratch, assert_has, binary, hw, json_lines, text, until};

const PUMP: &str = "# Priming\n\nFill the pump with water.\n\n# Seals\n\nGrease the seal every spring.";

fn use_model(s: &Scratch, server: &Relay, model: &str) -> Value {
    hw!(s, "model", "set", "embeddings", "openai", "--url", server.url() + "/v1", "--model", model).succeeded().one()
}

fn embedded(files: &[(&str, &str)]) -> (Scratch, Relay) {
    let (s, server) = (Scratch::with(files), embeddings::start());
    use_model(&s, &server, "first");
    hw!(s, "ingest", s.docs).succeeded();
    (s, server)
}

/// The passages that were sent since the last call, without the client's own probes.
fn sent(server: &Relay) -> Vec<String> {
    let mut texts: Vec<String> = server.take().iter().flat_map(embeddings::inputs).collect();
    texts.retain(|text| text.ends_with('.'));
    texts.sort();
    texts
}

fn best(s: &Scratch, query: &str, mode: &str) -> Value {
    hw!(s, "search", query, "--mode", mode, "--limit", "1").succeeded().one()
}

fn pending(s: &Scratch) -> Value {
    hw!(s, "model", "list").one()["pending"].take()
}

#[test]
fn an_edit_embeds_only_the_chunks_that_changed_and_a_move_or_a_copy_none() {
    let (s, server) = embedded(&[("pump.md", PUMP)]);
    assert_eq!(sent(&server).len(), 2);
    s.write("pump.md", PUMP.replace("spring", "autumn"));
    s.sync();
    assert_eq!(sent(&server), ["# Seals\n\nGrease the seal every autumn."]);

    s.rename("pump.md", "moved.md");
    s.write("copy.md", PUMP);
    s.sync();
    hw!(s, "backfill").succeeded();
    assert_eq!(sent(&server), [""; 0]);
    assert_has!(best(&s, "grease autumn", "semantic"), name: "moved.md", section: "Seals");
    s.assert_healthy();
}

#[test]
fn another_model_starts_afresh_from_the_snapshots() {
    let (s, server) = embedded(&[("pump.md", PUMP)]);
    fs::remove_dir_all(&s.docs).unwrap();
    server.take();
    assert_has!(use_model(&s, &server, "second"), pending: 2);
    assert_eq!(hw!(s, "search", "seal", "--mode", "semantic").succeeded().rows, [Value::Null; 0]);
    assert_eq!(s.found("seal"), ["pump.md"]);

    assert_has!(hw!(s, "backfill").succeeded().one(), chunks: 2, pending: 0);
    assert_eq!(sent(&server).len(), 2);
    let hit = best(&s, "# Priming Fill the pump with water", "semantic");
    assert!(hit["section"] == "Priming" && hit["score"].as_f64().unwrap() > 0.999, "{hit}");
}

#[test]
fn a_large_index_tells_apart_vectors_that_all_point_much_the_same_way() {
    let parts: String = (0..1500).map(|number| format!("# Part{number}\n\nItem{number}.\n\n")).collect();
    let (s, server) = (Scratch::with(&[("parts.md", &parts)]), embeddings::start());
    server.answer(|asked| {
        let row = |(index, text): (usize, &String)| {
            let vector: Vec<f32> = embeddings::vector("cone", text, 64).iter().map(|value| value + 9.0).collect();
            json!({"index": index, "embedding": vector})
        };
        let data: Vec<Value> = embeddings::inputs(asked).iter().enumerate().map(row).collect();
        Some(Reply::json(200, &json!({"data": data})))
    });
    use_model(&s, &server, "cone");
    s.ingest(&[]);
    s.write("late.md", "# Part1500\n\nItem1500.");
    for command in ["sync", "backfill"] {
        hw!(s, command).succeeded();
        for number in [0, 1499, 1500] {
            assert_eq!(best(&s, &format!("Part{number} Item{number}"), "semantic")["section"], format!("Part{number}"));
        }
    }
}

#[test]
fn a_model_that_is_down_costs_only_the_search_by_meaning() {
    let (s, server) = embedded(&[("pump.md", PUMP)]);
    server.answer(|_| Some(Reply::json(401, &json!({"error": {"message": "Incorrect API key"}}))));
    s.write("valve.md", "Close the valve.");
    let ran = hw!(s, "sync").exited(3);
    assert_has!(json_lines(&ran.stderr)[0]["warning"], code: "credentials");
    assert_has!(ran.one(), imported: 1, error: null);
    assert_has!(hw!(s, "model", "list").one()["error"], code: "credentials");

    let ran = hw!(s, "search", "valve").succeeded();
    assert!(ran.stderr.contains("Only words were searched for") && ran.column("name") == ["valve.md"]);
    hw!(s, "search", "valve", "--mode", "semantic").refused(1, "credentials");

    server.answer(embeddings::answer);
    let mut watch = s.command(&binary()).arg("watch").spawn().unwrap();
    until("the vectors are made", || (pending(&s) == 0).then_some(()));
    watch.kill().and_then(|()| watch.wait()).unwrap();
    assert_has!(best(&s, "valve", "semantic"), name: "valve.md");
}

#[test]
fn a_passage_that_the_model_rejects_holds_up_no_other() {
    let (s, server) = embedded(&[]);
    server.answer(|asked| match asked.body.contains("poison") {
        true => Some(Reply::json(400, &json!({"error": {"message": "Filtered: Rat poison."}}))),
        false => embeddings::answer(asked),
    });
    [("a.md", "Open the tap."), ("b.md", "Rat poison."), ("c.md", "Close the valve.")]
        .iter()
        .for_each(|(name, text)| s.write(name, text));
    assert!(hw!(s, "sync").exited(3).stderr.contains("b.md"));
    assert_eq!(pending(&s), 1);
    assert_has!(best(&s, "valve", "semantic"), name: "c.md");
    hw!(s, "doctor").exited(1);
    hw!(s, "forget", s.path("b.md")).succeeded();
    assert!(!s.library_holds(b"Rat poison"));
}

#[test]
fn a_model_that_changes_its_dimensions_is_noticed_and_backfill_mends_it() {
    let (s, server) = embedded(&[("pump.md", PUMP)]);
    server.answer(|asked| {
        let row = |(index, text): (usize, &String)| json!({"index": index, "embedding": embeddings::vector("new", text, 100)});
        Some(Reply::json(200, &json!({"data": embeddings::inputs(asked).iter().enumerate().map(row).collect::<Vec<_>>()})))
    });
    s.write("valve.md", "Close the valve.");
    assert!(hw!(s, "sync").exited(3).stderr.contains("wrong_dimension"));
    hw!(s, "search", "valve", "--mode", "semantic").refused(1, "wrong_dimension");
    hw!(s, "doctor").exited(1);
    hw!(s, "backfill").succeeded();
    assert_has!(best(&s, "valve", "semantic"), name: "valve.md");
    s.assert_healthy();
}

#[test]
fn hybrid_search_finds_a_part_number_that_the_model_does_not_know() {
    let (s, server) = embedded(&[]);
    server.answer(|asked| {
        let blind = |text: &String| embeddings::vector("", &text.replace("KX-4471", ""), embeddings::DIMENSIONS);
        let row = |(index, text)| json!({"index": index, "embedding": blind(text)});
        Some(Reply::json(
            200,
            &json!({"data": embeddings::inputs(asked).iter().enumerate().map(row).collect::<Vec<_>>()}),
        ))
    });
    s.write("general.md", "How to order a spare part.");
    s.write("stock.md", "KX-4471 lies on shelf nine.");
    s.sync();
    let question = "how to order KX-4471";
    assert_eq!(hw!(s, "search", question, "--all").succeeded().rows.len(), 0);
    assert_has!(best(&s, question, "semantic"), name: "general.md");
    assert_eq!(hw!(s, "search", question).column("name"), ["stock.md", "general.md"]);
}

#[test]
fn a_table_piece_is_embedded_with_its_header() {
    let (_s, server) = embedded(&[("prices.md", &crate::records::price_list())]);
    let inputs: Vec<String> = server.take().iter().flat_map(embeddings::inputs).collect();
    let piece = inputs.iter().find(|text| text.contains("Widget150")).unwrap();
    assert!(piece.starts_with("| Part | Net price |\n"), "{piece}");
}

#[test]
fn long_embedding_shows_progress_when_output_is_redirected() {
    let (s, server) = embedded(&[]);
    server.answer(|asked| {
        thread::sleep(Duration::from_secs(4));
        embeddings::answer(asked)
    });
    s.write("pump.md", PUMP);
    let said = json_lines(&hw!(s, "sync").succeeded().stderr);
    assert_has!(said[0]["progress"], total: 2);
}

#[test]
fn search_by_meaning_keeps_to_its_collection_and_to_what_is_searchable() {
    let (s, _server) =
        embedded(&[("a.md", "Close the valve."), ("b.txt", "Open the valve."), ("c.md", "Oil the valve.")]);
    s.write("../other/d.md", "Paint the valve.");
    hw!(s, "ingest", s.base.join("other"), "--collection", "other").succeeded();
    hw!(s, "retract", s.path("c.md")).succeeded();
    assert_eq!(s.found("tap"), ["a.md", "b.txt"]);
    assert_eq!(hw!(s, "search", "tap", "--format", "markdown").column("name"), ["a.md"]);
    assert_eq!(hw!(s, "search", "tap", "--collection", "other").column("name"), ["d.md"]);
    hw!(s, "retract", s.path("c.md"), "--undo").succeeded();
    assert_eq!(s.found("tap").len(), 3);
    hw!(s, "model", "unset", "embeddings").succeeded();
    hw!(s, "search", "tap", "--mode", "hybrid").refused(1, "no_model");
}

#[test]
fn forgetting_erases_the_vectors_of_every_version_and_model() {
    let (s, server) = embedded(&[("secret.md", "The first secret."), ("kept.md", "Close the valve.")]);
    s.write("secret.md", "The second secret.");
    use_model(&s, &server, "second");
    s.sync();
    let sql = "SELECT vector FROM vectors WHERE end_byte != length('Close the valve.')";
    let vectors: Vec<Vec<u8>> =
        s.database().prepare(sql).unwrap().query_map([], |row| row.get(0)).unwrap().flatten().collect();
    assert!(vectors.len() == 2 && vectors.iter().all(|vector| s.library_holds(vector)));
    hw!(s, "forget", s.path("secret.md")).succeeded();
    assert!(!vectors.iter().any(|vector| s.library_holds(vector)));
    assert_eq!(s.found("secret"), ["kept.md"]);
}

#[test]
fn each_collection_has_its_own_chunk_size() {
    let s = Scratch::with(&[("long.md", &"The gasket is checked once a week. ".repeat(20))]);
    s.ingest(&[]);
    let whole = hw!(s, "search", "gasket").one();
    assert_has!(hw!(s, "collections", "--chunk-size", "200").one(), name: "default", chunk_size: 200);
    let parts = hw!(s, "search", "gasket").column("text");
    assert!(parts.len() == 4 && parts.iter().all(|part| part.len() <= 200), "{parts:?}");
    assert_eq!(hw!(s, "cite", text(&whole["citation"])).one()["text"], whole["text"]);

    hw!(s, "edit", "docs", "--collection", "other").succeeded();
    assert_eq!(hw!(s, "search", "gasket", "--collection", "other").rows.len(), 1);
    hw!(s, "collections", "--chunk-size", "5").refused(2, "invalid_argument");
}

#[test]
fn the_set_up_file_carries_models_destinations_and_chunk_sizes_but_no_secret() {
    let (s, copy) = (Scratch::with(&[]), Scratch::with(&[]));
    hw!(s, "model", "set", "embeddings", "openai", "--model", "small", "--key-env", "MODEL_KEY").succeeded();
    hw!(s, "destination", "add", "postgresql://rag@127.0.0.1/rag", "--key-env", "RAG_PASSWORD").succeeded();
    hw!(s, "collections", "--chunk-size", "900").succeeded();
    let file = s.base.join("set-up.toml");
    hw!(s, "config", "export", file).succeeded();
    assert_eq!(hw!(copy, "config", "apply", file).succeeded().column("outcome"), ["changed", "added", "added"]);
    assert_eq!(hw!(copy, "config", "apply", file).column("outcome"), ["unchanged"; 3]);
    assert_eq!(hw!(copy, "config", "export").one(), hw!(s, "config", "export").one());

    fs::write(&file, "[[destinations]]\nname = 'a'\nurl = 'postgresql://rag:hunter2@127.0.0.1/other'").unwrap();
    let refusal = hw!(copy, "config", "apply", file).refused(2, "invalid_argument");
    let typed = hw!(copy, "destination", "add", "postgresql://rag:hunter2@127.0.0.1/other").refused(1, "no_keyring");
    assert!(!format!("{refusal}{typed}").contains("hunter2") && !copy.library_holds(b"hunter2"));
}
