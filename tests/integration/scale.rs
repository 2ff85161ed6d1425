//! What only a large library goes through: pages of the inventory, packed tasks, and shards of the keyword index.

use std::fs;

use serde_json::Value;

use crate::support::{Scratch, assert_has, hw, samples};

#[test]
fn a_listing_that_is_longer_than_a_page_and_a_batch_loses_nothing() {
    // Files that are not read make it quick. The walk takes `a` first, and the order of keys has it last.
    let s = Scratch::with(&[("a/kept.txt", "Prime the impeller."), ("a/moved.txt", "Grease the bearing.")]);
    s.write("a b/pack.zip", samples::zip(&[("inner.txt", b"Close the bypass.")]));
    s.write("z/Private/pay.txt", "The bonus.");
    (0..4200).for_each(|n| s.write(&format!("a b/{n}.xps"), "?"));
    assert_has!(s.ingest(&["--exclude", "path:z/Private/"]), imported: 4, skipped: 4200);
    assert_has!(s.sync(), unchanged: 4, skipped: 4200, deleted_detected: 0);

    (0..16_400).for_each(|n| s.write(&format!("b/{n}.xps"), "?"));
    s.rename("a/moved.txt", "a/renamed.txt");
    s.write("a/renamed.txt", "Oil the bearing.");
    s.write("z/new.txt", "Tap the dial.");
    s.delete("a/kept.txt");
    assert_has!(s.sync(), imported: 2, moved: 1, unchanged: 2, skipped: 20_600, deleted_detected: 1);
    assert_eq!(
        (s.versions_of("a/renamed.txt").len(), s.found("dial"), s.found("bonus")),
        (2, vec!["z/new.txt".into()], vec![])
    );
}

/// Syncs so that new chunks get ids in this shard.
fn sync_into_shard(s: &Scratch, shard: i64) {
    let sql =
        "INSERT INTO chunks (id, source_id, position, start_byte, end_byte) SELECT ?, min(id), 99, 0, 0 FROM sources";
    s.database().execute(sql, [shard << 16]).unwrap();
    s.sync();
    s.database().execute("DELETE FROM chunks WHERE id = ?", [shard << 16]).unwrap();
}

/// The notes differ in their length and in how often they have their words.
fn write_notes(s: &Scratch, numbers: std::ops::Range<usize>) {
    for n in numbers {
        let (pumps, rare) = ("pump ".repeat(1 + n % 4), if n % 7 == 0 { "rotor" } else { "" });
        s.write(
            &format!("{n}.txt"),
            format!("{} {pumps} {rare} {}", ["valve", "seal", "belt"][n % 3], "word ".repeat(n)),
        );
    }
}

fn sharded() -> Scratch {
    let s = Scratch::with(&[]);
    write_notes(&s, 0..25);
    s.ingest(&[]);
    write_notes(&s, 25..30);
    sync_into_shard(&s, 1);
    s
}

#[test]
fn shards_rank_as_one_index_does_and_come_back_from_a_backup() {
    let (s, whole, restored) = (sharded(), Scratch::with(&[]), Scratch::with(&[]));
    assert_eq!((s.count("keywords_0"), s.count("keywords_1")), (25, 5));
    hw!(whole, "ingest", s.docs).succeeded();
    hw!(s, "backup", s.base.join("backup.db")).succeeded();
    hw!(restored, "restore", s.base.join("backup.db")).succeeded();
    let ranking = |s: &Scratch| -> Vec<(Value, f32)> {
        let hits = hw!(s, "search", "rotor valve pump", "--limit", "30").rows;
        hits.iter().map(|hit| (hit["name"].clone(), hit["score"].as_f64().unwrap() as f32)).collect()
    };
    assert_eq!(ranking(&whole).len(), 30);
    assert_eq!([ranking(&s), ranking(&restored)], [ranking(&whole), ranking(&whole)]);
    s.assert_healthy();
}

#[test]
fn erasing_merges_only_the_shards_that_held_a_version_and_rewrites_nothing_else() {
    let s = sharded();
    s.write("pay.txt", "The bonus is zqfirstx.");
    s.sync();
    s.write("pay.txt", "The bonus is zqsecondx.");
    s.write("other.txt", "Another note.");
    sync_into_shard(&s, 2);
    s.delete("3.txt");
    s.sync();
    let untouched = || {
        let sql = "SELECT group_concat(id || hex(block)), (SELECT schema_version FROM pragma_schema_version) FROM keywords_0_data";
        s.database().query_row(sql, [], |row| <(String, i64)>::try_from(row)).unwrap()
    };
    let before = untouched();
    assert!(s.library_holds(b"firstx") && s.library_holds(b"secondx"));
    hw!(s, "forget", s.path("pay.txt")).succeeded();
    assert!(!s.library_holds(b"firstx") && !s.library_holds(b"secondx"));
    assert_eq!(untouched(), before);
    s.assert_healthy();
}

#[test]
fn erasing_leaves_no_copy_in_pages_whose_rows_have_moved_about() {
    let s = Scratch::with(&[]);
    let write = |n: usize, round: usize| {
        let (folder, word) = if n.is_multiple_of(5) { ("out", "zqerasedx") } else { ("in", "keptheading") };
        let heading = format!("{word}{n}").repeat(1 + (n + round) % 9);
        s.write(&format!("{folder}/{n}.md"), format!("# {heading}\n\nNote {round}."));
    };
    (0..600).for_each(|n| write(n, 0));
    s.ingest(&[]);
    for round in 1..4 {
        (0..600).filter(|n| n * 7919 % 5003 % (round + 1) == 0).for_each(|n| write(n, round));
        s.sync();
    }
    let out = fs::read_dir(s.path("out")).unwrap().map(|entry| entry.unwrap().path().into_os_string());
    let arguments: Vec<_> = ["forget".into()].into_iter().chain(out).collect();
    assert_has!(s.run(&arguments.iter().map(AsRef::as_ref).collect::<Vec<_>>()).one(), sources: 120, not_reached: []);
    assert!(!s.library_holds(b"erasedx") && s.library_holds(b"keptheading"));
    hw!(s, "doctor", "--verify").succeeded();
}

#[test]
fn erasing_leaves_no_word_in_a_merge_that_was_half_done() {
    let (s, mut seed) = (Scratch::with(&[]), 1u64);
    for n in 0..2000 {
        let mut word = || {
            seed = seed.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1);
            format!("w{:x} ", seed >> 36)
        };
        s.write(
            &format!("{n}.txt"),
            (0..90).map(|_| word()).collect::<String>() + if n == 1500 { "aaqsecretx" } else { "" },
        );
    }
    s.ingest(&[]);
    hw!(s, "forget", s.path("1999.txt")).succeeded();
    // FTS5 begins to merge once a tenth of the rows are deleted.
    for deleted in [0..190, 190..260] {
        deleted.for_each(|n| s.delete(&format!("{n}.txt")));
        s.sync();
    }
    assert!(s.library_holds(b"secretx"));
    hw!(s, "forget", s.path("1500.txt")).succeeded();
    assert!(!s.library_holds(b"secretx"));
}
