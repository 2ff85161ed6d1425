//! The cases of the conformance suite in which the command is killed while it writes.

use std::process::Stdio;

use super::{Outside, Probe, Setting};
use crate::support::{assert_has, chaos::Chaos, text};

const FILES: usize = 8;

pub(super) fn a_kill_in_mid_delivery_is_caught_up_exactly(store: &impl Outside) {
    let at = Setting::new(store, &[]);
    let write = |word: &str| {
        (0..FILES).for_each(|n| at.scratch.write(&format!("{n}.md"), format!("# {word} {n}\n\nA {word} note {n}.")));
    };
    write("first");
    at.ingest(&["--on-delete", "retract"]).succeeded();
    for word in ["second", "third"] {
        write(word);
        let mut sync = at.command(&["sync"]).stdout(Stdio::null()).stderr(Stdio::null()).spawn().unwrap();
        while sync.try_wait().unwrap().is_none() && at.holding(word).is_empty() {}
        sync.kill().unwrap();
        sync.wait().unwrap();
        let mut names = at.holding("");
        names.dedup();
        assert_eq!(names.len(), FILES, "a document is in the store in neither its old form nor its new one");
    }
    // One file goes back to a text that the store has had, and one goes.
    at.scratch.write("0.md", "# first 0\n\nA first note 0.");
    at.scratch.delete("1.md");
    at.sync().succeeded();
    let notes: Vec<String> = at
        .records()
        .iter()
        .filter_map(|record| Some(text(&record["text"]).split_once("A ")?.1.trim().into()))
        .collect();
    let wanted = ["first note 0.".to_owned()].into_iter().chain((2..FILES).map(|n| format!("third note {n}.")));
    assert_eq!(notes, wanted.collect::<Vec<_>>());
    assert_has!(at.status(), pending: 0, error: null);
}

/// The store must end as a new one does after one sync of a new library.
pub(super) fn many_kills_end_as_one_clean_sync<P: Probe>(store: &P, kills: usize) {
    let at = Setting::synced(store, &[]);
    let mut chaos = Chaos::new(&at.scratch, kills as u64, 1);
    (0..kills).for_each(|_| chaos.kill_one(2, || at.command(&["sync", "--approve-deletions"])));
    at.run(&["sync", "--approve-deletions"]).succeeded();
    at.run(&["doctor", "--verify"]).succeeded();

    let clean_store = P::start();
    let clean = Setting::new(&clean_store, &[]);
    clean.run(&["ingest", at.scratch.docs.to_str().unwrap()]).succeeded();
    let held = |setting: &Setting<'_, P>| -> Vec<String> {
        let fields = ["source", "text", "citation", "locator", "embedding"];
        setting.records().iter().map(|record| fields.map(|field| record[field].to_string()).join(" ")).collect()
    };
    let (held, wanted) = (held(&at), held(&clean));
    let lacking = |all: &[String], from: &[String]| all.iter().find(|one| !from.contains(one)).cloned();
    assert_eq!((lacking(&held, &wanted), lacking(&wanted, &held), held.len()), (None, None, wanted.len()));
    assert!(held.len() > 10);
}
