//! Retract, forget and remove.

use crate::support::{Scratch, assert_has, hw, text, until};

#[test]
fn a_retracted_source_stays_out_whatever_syncs_find() {
    let s = Scratch::with(&[("a.txt", "Prime the impeller.")]);
    s.ingest(&[]);
    assert_has!(hw!(s, "retract", s.path("a.txt"), s.path("a.txt")).one(), state: "retracted");
    s.write("a.txt", "Prime the rotor.");
    s.sync();
    assert!(s.found("prime").is_empty());
    assert_has!(hw!(s, "retract", s.path("a.txt"), "--undo").one(), state: "current");
    assert_eq!(s.found("rotor"), ["a.txt"]);
    s.assert_healthy();
}

#[test]
fn forgetting_leaves_no_trace_of_any_version_even_with_the_library_open_elsewhere() {
    let s = Scratch::numbered(50);
    s.write("pay.md", "# zqtitlex\n\nThe bonus is zqfirstx.");
    s.ingest(&[]);
    let window = s.database();
    window.query_row("SELECT count(*) FROM sources", [], |row| row.get::<_, u64>(0)).unwrap();
    let citation = hw!(s, "search", "zqfirstx").one()["citation"].take();
    s.write("pay.md", "# zqtitlex\n\nThe bonus is zqsecondx.");
    s.sync();
    // Without their first letters, which the index shares between neighbouring words.
    let traces = [&b"titlex"[..], b"firstx", b"secondx"];
    assert!(traces.iter().all(|trace| s.library_holds(trace)));

    assert_has!(hw!(s, "forget", s.path("pay.md")).one(), sources: 1, versions: 2, snapshots: 2, not_reached: []);
    assert!(!traces.iter().any(|trace| s.library_holds(trace)));
    hw!(s, "cite", text(&citation)).refused(1, "not_found");
    assert_eq!(s.found("gasket").len(), 50);
    s.assert_healthy();
}

#[test]
fn a_forgotten_file_stays_out_even_renamed_until_that_is_undone() {
    let s = Scratch::with(&[("pay.txt", "The bonus.")]);
    s.ingest(&[]);
    hw!(s, "forget", s.path("pay.txt")).succeeded();
    assert_has!(s.sync(), imported: 0);
    s.rename("pay.txt", "renamed.txt");
    assert_has!(s.sync(), imported: 0, moved: 0);
    assert!(s.found("bonus").is_empty() && hw!(s, "list").rows.is_empty() && !s.library_holds(b"bonus"));
    // On Windows a rename keeps the fingerprint, so the old name counts as a link to the same file.
    assert_has!(hw!(s, "forget", s.path("renamed.txt"), "--undo").one(), sources: (1 + cfg!(windows) as u8));
    assert_has!(s.sync(), imported: 1);
}

#[test]
fn text_that_another_source_shares_stays_and_is_named() {
    let s = Scratch::with(&[("a.txt", "Shared words."), ("b.txt", "Shared words.")]);
    s.ingest(&[]);
    assert_has!(hw!(s, "forget", s.path("a.txt")).one(), snapshots: 0, shared_with: [s.path("b.txt")]);
    assert_eq!(s.found("shared"), ["b.txt"]);
}

#[test]
fn a_purge_names_the_sources_that_keep_its_text() {
    let s = Scratch::with(&[("a.txt", "Shared words.")]);
    s.ingest(&[]);
    let copy = s.base.join("copy.txt");
    std::fs::write(&copy, "Shared words.").unwrap();
    hw!(s, "ingest", copy, "--name", "copy").succeeded();
    assert_has!(hw!(s, "remove", "copy", "--purge").one(), name: "copy", shared_with: [s.path("a.txt")]);
}

#[test]
fn an_unknown_row_is_named_as_it_was_typed() {
    let s = Scratch::with(&[]);
    assert_has!(hw!(s, "forget", "pg:public.t:1").refused(1, "not_found"), message: "The library does not know pg:public.t:1.");
}

#[test]
fn nothing_is_forgotten_if_one_of_the_sources_is_unknown() {
    let s = Scratch::numbered(1);
    s.ingest(&[]);
    hw!(s, "forget", s.path("0.txt"), s.path("typo.txt")).refused(1, "not_found");
    assert_eq!(s.found("item0"), ["0.txt"]);
}

#[test]
fn a_scrub_that_was_cut_short_is_finished_by_the_next_sync() {
    let s = Scratch::numbered(1);
    s.ingest(&[]);
    std::fs::write(s.library.join("before-upgrade-1.db"), "zqerasedx").unwrap();
    s.database().execute("UPDATE library SET scrub_pending = 1", []).unwrap();
    hw!(s, "doctor").exited(1);
    s.sync();
    assert!(!s.library_holds(b"zqerasedx"));
    s.assert_healthy();
}

#[test]
fn a_removed_connector_keeps_its_history_for_when_it_is_added_again() {
    let s = Scratch::numbered(2);
    s.ingest(&[]);
    let (uuid, citation) = (hw!(s, "connectors").column("uuid"), hw!(s, "search", "item0").one()["citation"].take());
    hw!(s, "remove", "docs").succeeded();
    assert!(s.found("gasket").is_empty() && hw!(s, "connectors").rows.is_empty());
    assert_has!(hw!(s, "cite", text(&citation)).one()["sources"][0], state: "retracted");
    assert_has!(s.ingest(&[]), imported: 2);
    assert_eq!((hw!(s, "connectors").column("uuid"), s.versions_of("0.txt").len()), (uuid, 1));
}

#[test]
fn purging_erases_a_connector_even_after_it_was_removed() {
    let s = Scratch::with(&[("a.txt", "The bonus is zqxjkvw.")]);
    s.ingest(&[]);
    hw!(s, "remove", "docs").succeeded();
    hw!(s, "remove", "docs", "--purge").succeeded();
    assert!(!s.library_holds(b"zqxjkvw") && !s.library_holds(b"a.txt"));
    assert_has!(s.ingest(&[]), imported: 1);
}

#[test]
fn a_forgotten_file_stays_out_when_it_is_edited_and_then_set_aside() {
    let s = Scratch::with(&[("pay.txt", "The bonus.")]);
    s.ingest(&[]);
    hw!(s, "forget", s.path("pay.txt")).succeeded();
    s.write("pay.txt", "The bonus, revised.");
    s.sync();
    s.rename("pay.txt", "old pay.txt");
    s.write("pay.txt", "Next year’s bonus.");
    s.sync();
    assert!(s.found("bonus").is_empty());
    assert_eq!(hw!(s, "list", "--state", "forgotten").column("name"), ["old pay.txt", "pay.txt"]);
}

#[test]
fn a_forgotten_file_stays_out_of_a_wider_connector() {
    let s = Scratch::with(&[("hr/pay.txt", "The bonus."), ("b.txt", "Other.")]);
    hw!(s, "ingest", s.path("hr")).succeeded();
    hw!(s, "forget", s.path("hr/pay.txt")).succeeded();
    hw!(s, "remove", "hr").succeeded();
    assert_has!(s.ingest(&[]), imported: 1);
    assert!(s.found("bonus").is_empty());
}

#[test]
fn a_forgotten_file_keeps_no_other_file_out() {
    let s = Scratch::with(&[("a.txt", "Same."), ("b.txt", "Same."), ("blank.txt", "")]);
    s.ingest(&[]);
    hw!(s, "forget", s.path("a.txt"), s.path("blank.txt")).succeeded();
    s.delete("a.txt");
    s.rename("b.txt", "c.txt");
    assert_has!(s.sync(), moved: 1, deleted_detected: 0);
    s.write("notes.txt", "");
    s.sync();
    s.write("notes.txt", "Same.");
    s.write("later.txt", "Same.");
    s.sync();
    assert_eq!(s.found("same"), ["c.txt", "later.txt", "notes.txt"]);
}

#[test]
fn a_copy_of_a_forgotten_file_is_kept_out_until_that_is_undone() {
    let s = Scratch::with(&[("pay.txt", "The bonus."), ("a.txt", "Impeller.")]);
    s.ingest(&[]);
    hw!(s, "forget", s.path("pay.txt")).succeeded();
    s.write("copy.txt", "The bonus.");
    assert_has!(s.sync()["warnings"][0], code: "still_left_out");
    assert!(!s.library_holds(b"bonus"));
    hw!(s, "forget", "--undo", s.path("copy.txt")).succeeded();
    s.sync();
    assert_eq!(s.found("bonus"), ["copy.txt"]);
}

#[test]
fn a_file_is_forgotten_in_every_connector_of_its_collection() {
    let s = Scratch::with(&[("hr/pay.txt", "The bonus."), ("a.txt", "Impeller.")]);
    s.ingest(&[]);
    hw!(s, "ingest", s.path("hr")).succeeded();
    assert_has!(hw!(s, "forget", s.docs.join("hr/pay.txt"), "--connector", "docs").succeeded().one(), sources: 2);
    s.write("hr/pay.txt", "A larger bonus.");
    hw!(s, "sync").succeeded();
    assert!(!s.library_holds(b"bonus"));
}

#[test]
fn erasure_is_owed_to_a_former_destination_after_a_prune_and_at_each_repeat() {
    let s = Scratch::with(&[("pay.txt", "The bonus."), ("a.txt", "Impeller.")]);
    hw!(s, "destination", "add", s.base.join("vault"), "--name", "vault").succeeded();
    s.ingest(&[]);
    hw!(s, "backup", s.base.join("backup.db")).succeeded();
    hw!(s, "destination", "remove", "vault").succeeded();
    s.write("pay.txt", "Nothing is paid.");
    s.sync();
    until("the first version is pruned", || {
        hw!(s, "prune", "--older-than", "1s", "--yes").succeeded();
        (s.count("versions") == 2).then_some(())
    });
    let forget = || hw!(s, "forget", s.path("pay.txt")).exited(3).one();
    assert!(text(&forget()["saved_copies"][0]).ends_with("backup.db"));
    assert!(text(&forget()["not_reached"][0]).contains("vault"));
    assert_has!(hw!(s, "destination", "former").one(), erasures: 1);
}

#[cfg(unix)]
#[test]
fn a_link_is_forgotten_with_its_target() {
    let s = Scratch::with(&[("pay.txt", "The bonus."), ("a.txt", "Impeller.")]);
    std::os::unix::fs::symlink("pay.txt", s.path("latest.txt")).unwrap();
    s.ingest(&[]);
    assert_has!(hw!(s, "forget", s.path("pay.txt")).succeeded().one(), sources: 2, shared_with: []);
    s.write("pay.txt", "A larger bonus.");
    s.sync();
    assert!(!s.library_holds(b"bonus"));
    hw!(s, "forget", "--undo", s.path("pay.txt")).succeeded();
    s.sync();
    assert_eq!(s.found("bonus"), ["latest.txt", "pay.txt"]);
}

fn with_tax_folder() -> Scratch {
    let s = Scratch::with(&[
        ("tax/a.txt", "The first refund."),
        ("tax/old/b.txt", "The second refund."),
        ("taxi.txt", "The fare refund."),
    ]);
    s.ingest(&[]);
    s
}

#[test]
fn retracting_a_folder_takes_the_documents_under_it_until_that_is_undone() {
    let s = with_tax_folder();
    assert_eq!(hw!(s, "retract", s.path("tax/")).column("state"), ["retracted", "retracted"]);
    assert_eq!(s.found("refund"), ["taxi.txt"]);
    assert_eq!(hw!(s, "retract", s.path("tax/old"), "--undo").column("name"), ["tax/old/b.txt"]);
    assert_eq!(hw!(s, "retract", s.path(""), "--undo").column("name"), ["tax/a.txt"]);
    hw!(s, "retract", s.path("tax"), "--undo").refused(1, "not_found");
    s.assert_healthy();
}

#[test]
fn forgetting_a_folder_takes_the_documents_under_it_until_that_is_undone() {
    let s = with_tax_folder();
    assert_has!(hw!(s, "forget", s.path("tax"), "--yes").one(), sources: 2, versions: 2);
    assert_has!(s.sync(), imported: 0);
    assert_eq!(s.found("refund"), ["taxi.txt"]);
    assert_has!(hw!(s, "forget", s.path("tax"), "--undo").one(), sources: 2);
    assert_has!(s.sync(), imported: 2);
    s.assert_healthy();
}

#[test]
fn a_folder_that_holds_a_whole_connector_is_neither_forgotten_nor_retracted() {
    let s = with_tax_folder();
    for command in ["forget", "retract"] {
        for folder in [s.path(""), s.path("tax/.."), s.base.clone()] {
            assert!(hw!(s, command, folder).refused(2, "invalid_argument").to_string().contains("whole connector"));
        }
        hw!(s, command, s.path("ta")).refused(1, "not_found");
    }
    assert_eq!(s.found("refund").len(), 3);
}

#[test]
fn a_folder_of_two_connectors_is_forgotten_only_in_the_one_that_is_named() {
    let s = with_tax_folder();
    hw!(s, "ingest", s.path(""), "--collection", "other", "--name", "twin").succeeded();
    hw!(s, "forget", s.path("tax"), "--yes").refused(2, "ambiguous_source");
    assert_has!(hw!(s, "forget", s.path("tax"), "--yes", "--connector", "twin").one(), sources: 2);
    assert_eq!(hw!(s, "list", "--collection", "default").rows.len(), 3);
}
