//! The members of archives, mailboxes and mails are documents of their own, and follow their containers.

mod limits;
mod rules;
#[cfg(unix)]
mod scans;

use std::fs;

use crate::support::{
    Scratch, assert_has, binary, hw,
    samples::{self, mail, mailbox, zip},
    site::{Site, file},
    text,
};

const ONE: (&str, &[u8]) = ("x/one.txt", b"Prime the impeller.");
const TWO: (&str, &[u8]) = ("two.md", b"Grease the bearing.");

fn with_zip(members: &[(&str, &[u8])]) -> Scratch {
    let s = Scratch::with(&[("other.txt", "Other notes.")]);
    s.write("a.zip", zip(members));
    s
}

fn with_mail() -> Scratch {
    let s = Scratch::with(&[("other.txt", "Other notes.")]);
    s.write("a.eml", mail("Order enclosed.", &[("pay.zip", &zip(&[("pay.txt", b"The bonus is zqxjkvw.")])), TWO]));
    s
}

#[test]
fn a_member_has_its_own_id_versions_and_problems() {
    let s = with_zip(&[ONE, TWO, ("bad.pdf", b"%PDF-1.7")]);
    assert_has!(s.ingest(&[]), imported: 4, failed: 1);
    assert_has!(hw!(s, "search", "impeller").one(), source: (s.path("a.zip!/x/one.txt")));
    assert_has!(hw!(s, "problems").one(), source: (s.path("a.zip!/bad.pdf")), code: "corrupt");
    assert_has!(s.sync(), unchanged: 4, failed: 1, imported: 0);

    s.write("a.zip", zip(&[("three.md", b"Drain the tank."), ONE, ("two.md", b"Oil the bearing.")]));
    assert_has!(s.sync(), unchanged: 2, imported: 3, failed: 0);
    assert_eq!([s.versions_of("a.zip!/x/one.txt").len(), s.versions_of("a.zip!/two.md").len()], [1, 2]);
    assert!(hw!(s, "problems").rows.is_empty());
    assert_eq!(hw!(s, "list", "--under", s.path("a.zip")).rows.len(), 4);
    s.assert_healthy();
}

#[test]
fn members_go_and_come_back_with_their_container_or_by_themselves() {
    let s = with_zip(&[ONE, TWO]);
    s.ingest(&[]);
    s.write("a.zip", zip(&[ONE]));
    assert_has!(s.sync(), retracted: 1);
    s.delete("a.zip");
    assert_has!(s.sync(), retracted: 2);
    assert!(s.found("impeller").is_empty());
    s.write("a.zip", zip(&[ONE]));
    s.sync();
    assert!(s.found("impeller") == ["a.zip!/x/one.txt"] && s.found("bearing").is_empty());
    assert_has!(s.sync(), unchanged: 3, imported: 0, retracted: 0);
}

#[test]
fn a_damaged_container_keeps_its_members_and_one_that_is_emptied_does_not() {
    let s = with_mail();
    s.write("a.zip", zip(&[ONE]));
    s.ingest(&[]);
    s.write("a.zip", &zip(&[ONE])[..40]);
    s.write("a.eml", mail("Order withdrawn.", &[]));
    s.sync();
    assert_has!(hw!(s, "problems").one(), name: "a.zip", code: "corrupt");
    assert!(s.found("impeller").len() == 1 && s.found("zqxjkvw").is_empty());
    s.write("a.zip", zip(&[ONE]));
    s.sync();
    assert!(hw!(s, "problems").rows.is_empty() && s.versions_of("a.zip!/x/one.txt").len() == 1);
}

#[test]
fn a_mailbox_that_loses_most_of_its_mails_asks_first() {
    let (s, mails) = (Scratch::with(&[]), Vec::from_iter((0..30).map(|n| mail(&format!("Gasket{n} sent."), &[]))));
    s.write("Inbox", mailbox(&mails));
    assert_has!(s.ingest(&[]), imported: 31);
    s.write("Inbox", mailbox(&mails[..2]));
    assert_has!(s.sync(), unchanged: 2, deletions_held: 28);
    assert_has!(s.sync(), deletions_held: 28);
    assert_has!(hw!(s, "sync", "--approve-deletions").one(), retracted: 28);
    assert_eq!(s.found("sent").len(), 2);
}

#[test]
fn members_follow_a_move_with_their_history_and_what_was_ruled_on_them() {
    let s = with_zip(&[ONE, TWO, ("secret.txt", b"The bonus is zqxjkvw.")]);
    s.ingest(&[]);
    hw!(s, "retract", s.path("a.zip!/two.md")).succeeded();
    hw!(s, "forget", s.path("a.zip!/secret.txt")).succeeded();
    s.write("a.zip", zip(&[("x/one.txt", b"Turn the impeller."), TWO, ("secret.txt", b"It is still zqxjkvw.")]));
    s.rename("a.zip", "b.zip");
    assert_has!(s.sync(), moved: 3, retracted: 0);
    assert_eq!(s.versions_of("b.zip!/x/one.txt").len(), 2);
    assert!(s.found("bearing").is_empty() && !s.library_holds(b"zqxjkvw"));
}

#[test]
fn retracting_a_container_takes_out_its_members_and_later_ones() {
    let s = with_zip(&[ONE]);
    s.ingest(&[]);
    hw!(s, "retract", s.path("a.zip")).succeeded();
    s.write("a.zip", zip(&[ONE, TWO]));
    s.sync();
    assert_eq!(s.found("the"), [""; 0]);
    hw!(s, "retract", "--undo", s.path("a.zip")).succeeded();
    assert_eq!(s.found("the").len(), 2);
}

#[test]
fn forgetting_a_mail_erases_its_attachments_under_any_name_and_in_an_archive() {
    let (s, archive) = (with_mail(), tempfile::tempdir().unwrap());
    hw!(s, "destination", "add", archive.path()).succeeded();
    s.ingest(&["--keep-originals"]);
    assert_eq!(s.found("zqxjkvw"), ["a.eml!/pay.zip!/pay.txt"]);
    assert_has!(hw!(s, "forget", s.path("a.eml")).succeeded().one(), sources: 4);
    s.rename("a.eml", "b.eml");
    s.sync();
    assert!(s.found("zqxjkvw").is_empty() && !s.library_holds(b"zqxjkvw") && s.count("sources") == 3);
    let holds = |path| String::from_utf8_lossy(&fs::read(path).unwrap()).contains("zqxjkvw");
    assert!(!crate::support::files_under(archive.path()).into_iter().any(holds));
    hw!(s, "forget", "--undo", s.path("b.eml")).succeeded();
    s.sync();
    assert_eq!(s.found("zqxjkvw"), ["b.eml!/pay.zip!/pay.txt"]);
}

#[test]
fn the_kept_file_of_a_mail_goes_when_an_attachment_is_forgotten() {
    let s = with_mail();
    s.ingest(&["--keep-originals"]);
    assert_eq!(s.count("originals"), 4);
    hw!(s, "forget", s.path("a.eml!/pay.zip")).succeeded();
    hw!(s, "sync", "--verify").succeeded();
    assert!(s.count("originals") == 2 && s.found("zqxjkvw").is_empty() && s.found("bearing").len() == 1);
}

#[test]
fn a_library_restored_from_an_archive_knows_its_members() {
    let (s, restored, archive) = (with_mail(), Scratch::with(&[]), tempfile::tempdir().unwrap());
    hw!(s, "destination", "add", archive.path()).succeeded();
    s.ingest(&[]);
    hw!(restored, "restore", archive.path()).succeeded();
    assert_has!(restored.sync(), unchanged: 5, imported: 0, retracted: 0);
    assert_has!(hw!(restored, "forget", s.path("a.eml")).one(), sources: 4);
}

#[test]
fn a_container_that_was_not_finished_is_opened_again() {
    let s = with_zip(&[ONE, TWO]);
    s.ingest(&[]);
    let cut_short = "PRAGMA foreign_keys = ON; UPDATE checkpoints SET passed_over = NULL;
                     UPDATE sources SET key = 'a.zip!/gone.md', member = '!/gone.md' WHERE key = 'a.zip!/two.md'";
    s.database().execute_batch(cut_short).unwrap();
    assert_has!(s.sync(), imported: 1, retracted: 1);
    assert_eq!(s.found("bearing"), ["a.zip!/two.md"]);
}

#[test]
fn a_folder_whose_name_ends_in_an_exclamation_mark_is_no_container() {
    let s = Scratch::with(&[("Done", "A list."), ("Done!/a.txt", "Prime the impeller.")]);
    s.ingest(&[]);
    hw!(s, "forget", s.path("Done")).succeeded();
    assert_has!(s.sync(), unchanged: 1);
    assert_has!(hw!(s, "list").one(), name: "Done!/a.txt", container: null);
}

#[test]
fn a_single_file_and_a_download_have_members_too_and_give_them_back() {
    let s = with_zip(&[ONE, ("inner.zip", &zip(&[TWO]))]);
    let site = Site::with([("/b.zip", file("application/zip", zip(&[("c.txt", b"Drain the tank.")])))]);
    hw!(s, "ingest", s.path("a.zip")).succeeded();
    hw!(s, "ingest", site.url("/b.zip"), "--allow-private-networks").succeeded();
    let sources = [s.path("a.zip!/inner.zip!/two.md").to_str().unwrap().to_owned(), site.url("/b.zip!/c.txt")];
    for (source, words) in sources.iter().zip(["Grease the bearing.", "Drain the tank."]) {
        assert_has!(hw!(s, "search", words, "--all").one(), source: source);
        let copy = s.base.join(words.to_owned() + "txt");
        hw!(s, "original", source, copy).succeeded();
        assert_eq!(fs::read_to_string(copy).unwrap(), words);
    }
    assert_has!(hw!(s, "search", "tank").one(), link: (site.url("/b.zip")));
}

#[test]
fn convert_prints_the_outer_document_first_and_passes_over_a_logo() {
    let s = Scratch::with(&[]);
    s.write("a.eml", mail("Order enclosed.", &[("b.zip", &zip(&[ONE])), ("logo.gif", b"GIF89a")]));
    let sources = hw!(s, "convert", s.path("a.eml")).succeeded().column("source");
    let ends = sources.iter().map(|source| source.rsplit_once("a.eml").unwrap().1);
    assert_eq!(Vec::from_iter(ends), ["", "!/b.zip", "!/b.zip!/x/one.txt", "!/logo.gif"]);
}

#[test]
fn a_locked_archive_opens_with_the_connectors_password() {
    let s = Scratch::with(&[]);
    let locked = ::zip::write::SimpleFileOptions::default().with_aes_encryption(::zip::AesMode::Aes256, "hush4711");
    s.write("a.zip", samples::zip_with(&[ONE], locked));
    s.ingest(&[]);
    assert_has!(hw!(s, "problems").one(), name: "a.zip!/x/one.txt", cause: "password_needed");
    hw!(s, "edit", "docs", "--password-env", "ZIP_PASSWORD").succeeded();
    assert!(s.command(&binary()).arg("sync").env("ZIP_PASSWORD", "hush4711").output().unwrap().status.success());
    assert!(s.found("impeller").len() == 1 && !s.library_holds(b"hush4711"));
}

#[test]
fn attachments_of_one_name_are_all_read() {
    let s = Scratch::with(&[]);
    s.write(
        "a.eml",
        mail("Order enclosed.", &[("list.txt", ONE.1), ("list.txt", TWO.1), ("../../up.txt", b"The tank.")]),
    );
    s.ingest(&[]);
    assert_eq!([s.found("impeller"), s.found("tank")], [["a.eml!/list.txt"], ["a.eml!/_.._up.txt"]]);
    assert!(text(&hw!(s, "search", "bearing").one()["name"]).starts_with("a.eml!/list~"));
}

#[test]
fn what_a_container_once_held_moves_with_it_and_is_forgotten_with_it() {
    let s = with_zip(&[ONE, ("secret.txt", b"The bonus is zqxjkvw.")]);
    s.ingest(&["--on-delete", "report"]);
    s.write("a.zip", zip(&[ONE]));
    s.sync();
    s.write("a.zip", &zip(&[ONE])[..40]);
    s.sync();
    s.rename("a.zip", "b.zip");
    s.sync();
    assert_eq!([s.state_of("b.zip!/x/one.txt"), s.state_of("b.zip!/secret.txt")], ["current", "missing"]);
    hw!(s, "forget", s.path("b.zip")).succeeded();
    assert!(!s.library_holds(b"zqxjkvw"));
}

#[test]
fn a_member_that_is_dropped_during_a_move_is_withdrawn() {
    let s = with_zip(&[ONE, TWO]);
    s.ingest(&[]);
    s.write("a.zip", zip(&[ONE]));
    s.rename("a.zip", "b.zip");
    assert_has!(s.sync(), moved: 2, retracted: 1);
}

#[test]
fn a_forgotten_attachment_is_kept_in_no_copy_of_its_mail_until_that_is_undone() {
    let s = with_mail();
    s.ingest(&["--keep-originals"]);
    hw!(s, "forget", s.path("a.eml!/two.md")).succeeded();
    fs::copy(s.path("a.eml"), s.path("copy.eml")).unwrap();
    s.sync();
    assert!(s.count("originals") == 2 && s.found("bearing").is_empty());
    hw!(s, "forget", "--undo", s.path("a.eml!/two.md")).succeeded();
    s.sync();
    assert_eq!(s.found("bearing"), ["a.eml!/two.md"]);
}

#[test]
fn a_members_own_retraction_outlasts_its_containers_and_a_new_name() {
    let s = with_zip(&[ONE, TWO]);
    s.ingest(&[]);
    hw!(s, "retract", s.path("a.zip!/two.md")).succeeded();
    hw!(s, "retract", s.path("a.zip")).succeeded();
    hw!(s, "retract", "--undo", s.path("a.zip")).succeeded();
    assert_eq!(s.found("the"), ["a.zip!/x/one.txt"]);
    s.write("a.zip", zip(&[ONE, ("moved/two.md", TWO.1)]));
    s.sync();
    assert_eq!(s.found("the"), ["a.zip!/x/one.txt"]);
}

#[test]
fn namesakes_keep_their_ids_when_they_change_places_or_one_goes() {
    let (s, first, second) = (Scratch::with(&[]), ("list.txt", ONE.1), ("list.txt", TWO.1));
    s.write("a.eml", mail("Order enclosed.", &[first, second]));
    s.ingest(&[]);
    let id = text(&hw!(s, "search", "bearing").one()["source"]).to_owned();
    s.write("a.eml", mail("Order enclosed.", &[second, first]));
    assert_has!(s.sync(), unchanged: 2, retracted: 0);
    s.write("a.eml", mail("Order enclosed.", &[second]));
    assert_has!(s.sync(), unchanged: 1, retracted: 1);
    hw!(s, "original", id, s.base.join("saved")).succeeded();
    assert_eq!(fs::read(s.base.join("saved")).unwrap(), TWO.1);
}

#[test]
fn a_mailbox_that_is_emptied_loses_its_mails() {
    let s = Scratch::with(&[("Trash", &mailbox(&[mail("Gasket sent.", &[])])), ("other.txt", "Other notes.")]);
    s.ingest(&[]);
    s.write("Trash", "");
    assert_has!(s.sync(), retracted: 1);
}

#[test]
fn a_member_that_is_lost_in_a_move_is_withdrawn_even_if_that_run_breaks_off() {
    for (old, new, before, after) in [
        ("a.zip", "b.zip", zip(&[ONE, TWO]), zip(&[ONE])),
        ("a.eml", "b.eml", mail("Order.", &[TWO]).into(), mail("Order.", &[]).into()),
    ] {
        let s = Scratch::numbered(1);
        s.write(old, before);
        s.ingest(&[]);
        s.rename(old, new);
        s.write(new, after);
        let fault = "CREATE TRIGGER fault BEFORE UPDATE ON sources WHEN new.absence = 'withdrawn' BEGIN SELECT raise(FAIL, 'fault'); END";
        s.database().execute_batch(fault).unwrap();
        hw!(s, "sync").exited(1);
        s.database().execute_batch("DROP TRIGGER fault").unwrap();
        assert_has!(s.sync(), retracted: 1);
        assert_eq!(s.state_of(&format!("{new}!/{}", TWO.0)), "retracted");
    }
}

#[test]
fn a_member_that_is_edited_in_a_move_leaves_no_old_words_in_the_index() {
    let s = with_zip(&[("pay.txt", b"The bonus is zqfirstx."), ONE]);
    s.ingest(&[]);
    s.rename("a.zip", "b.zip");
    s.write("b.zip", zip(&[("pay.txt", b"The bonus is zqsecondx."), ONE]));
    s.sync();
    s.assert_healthy();
    hw!(s, "forget", s.path("b.zip")).succeeded();
    assert!(!s.library_holds(b"firstx"));
}
