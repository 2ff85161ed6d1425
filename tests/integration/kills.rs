//! Kills at random moments while the folder changes.

use std::{collections::BTreeMap, fs};

use crate::support::{Scratch, binary, chaos::Chaos, hw, text, until};

/// Each searchable source's text, and every passage that a search finds.
pub(crate) fn contents(s: &Scratch) -> (Vec<String>, Vec<String>) {
    let listed = hw!(s, "list").rows.into_iter().filter(|row| row["state"] != "retracted");
    let hits = hw!(s, "search", "gasket", "--limit", "1000000").rows;
    let mut hits: Vec<String> =
        hits.iter().map(|hit| format!("{} {} {}", hit["name"], hit["citation"], hit["locator"])).collect();
    hits.sort();
    (listed.map(|row| format!("{} {} {}", row["name"], row["state"], row["doc_sha256"])).collect(), hits)
}

fn processes_marked(mark: &str) -> usize {
    let environments =
        fs::read_dir("/proc").unwrap().filter_map(|entry| fs::read(entry.ok()?.path().join("environ")).ok());
    environments.filter(|variables| String::from_utf8_lossy(variables).contains(mark)).count()
}

fn assert_kills_lose_nothing(seed: u64, kills: usize) {
    let s = Scratch::with(&[]);
    hw!(s, "add", s.docs, "--on-delete", "retract", "--keep-originals").succeeded();
    let (mark, mut cited, mut chaos) = (s.base.to_str().unwrap(), BTreeMap::new(), Chaos::new(&s, seed, 80));
    for _ in 0..kills {
        chaos.kill_one(25, || {
            let mut sync = s.command(&binary());
            sync.args(["sync", "--approve-deletions"]).env("KILL_TEST", mark);
            sync
        });
        for hit in hw!(s, "search", format!("item{}", chaos.dice.below(300)), "--limit", "3").succeeded().rows {
            cited.insert(text(&hit["citation"]).to_owned(), hit["text"].clone());
        }
        until("the workers to end", || (processes_marked(mark) == 0).then_some(()));
    }
    hw!(s, "sync", "--approve-deletions").succeeded();

    let clean = Scratch::with(&[]);
    hw!(clean, "ingest", s.docs).succeeded();
    assert_eq!(contents(&s), contents(&clean));
    assert_eq!(s.database().query_row("PRAGMA integrity_check", [], |row| row.get::<_, String>(0)).unwrap(), "ok");
    hw!(s, "doctor", "--verify").succeeded();
    assert!(!cited.is_empty());
    for (citation, passage) in cited {
        assert_eq!(hw!(s, "cite", citation).one()["text"], passage);
    }
}

#[test]
fn one_commit_survives_kills_while_files_change() {
    assert_kills_lose_nothing(1, 25);
}

#[test]
#[ignore = "slow; scripts/soak runs it"]
fn one_commit_survives_many_kills() {
    assert_kills_lose_nothing(2, 800);
}
