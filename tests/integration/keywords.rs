//! Keyword search with its defaults: word forms, questions, names and codes.

use crate::support::{Scratch, assert_has, hw};

fn ranked(s: &Scratch, query: &str) -> Vec<String> {
    hw!(s, "search", query).succeeded().column("name")
}

fn library(files: &[(&str, &str)]) -> Scratch {
    let s = Scratch::with(files);
    s.ingest(&[]);
    s
}

#[test]
fn every_word_as_typed_comes_first_then_other_forms_then_some_words() {
    let s = library(&[
        ("1.txt", "Invoice, invoice, invoice."),
        ("2.txt", "Unpaid invoices, unpaid invoices."),
        ("3.txt", "One unpaid invoice lay among many other letters on a desk."),
        ("4.txt", "Nothing of the kind."),
    ]);
    let hits = hw!(s, "search", "Where is the unpaid invoice?");
    assert_eq!(hits.column("name"), ["3.txt", "2.txt", "1.txt"]);
    assert!(hits.rows.is_sorted_by(|a, b| a["score"].as_f64() >= b["score"].as_f64()));
    assert_eq!(hw!(s, "search", "unpaid invoice", "--all").column("name"), ["3.txt", "2.txt"]);
    assert_eq!(ranked(&s, "\"invoices\""), ["2.txt"]);
}

#[test]
fn words_that_stand_together_rank_higher() {
    let s = library(&[("a.txt", "Notice the long period."), ("b.txt", "The long notice period."), ("c.txt", "Other.")]);
    assert_eq!(ranked(&s, "notice period"), ["b.txt", "a.txt"]);
}

#[test]
fn words_are_stemmed_in_the_language_of_their_passage() {
    let s = library(&[
        ("1.txt", "Die Rechnungen werden von der Buchhaltung geprüft."),
        ("2.txt", "Les chevaux sont dans les écuries avec leurs selles."),
        ("3.txt", "Все договоры хранятся в архиве, но только для нас."),
        ("4.txt", "東京都の水道局は漏水を調査した。"),
    ]);
    for (query, name) in
        [("Rechnung", "1.txt"), ("cheval", "2.txt"), ("договора", "3.txt"), ("誰が漏水を見た？", "4.txt")]
    {
        assert_eq!(ranked(&s, query), [name], "{query}");
    }
}

#[test]
fn a_document_is_found_once_by_its_name_which_follows_a_rename() {
    let s = library(&[("Larkfield lease.md", "# Parties\n\nTwo.\n\n# Rent\n\nMonthly."), ("b.md", "Rent, rent.")]);
    assert_has!(hw!(s, "search", "larkfield").one(), section: "Parties");
    assert_has!(hw!(s, "search", "larkfield rent").rows[0], section: "Rent");
    std::fs::rename(s.path("Larkfield lease.md"), s.path("Oakhill lease.md")).unwrap();
    s.sync();
    assert_eq!((ranked(&s, "larkfield").len(), ranked(&s, "oakhill").len()), (0, 1));
}

#[test]
fn a_code_is_found_however_it_is_spaced() {
    let s = library(&[
        ("a.txt", "Order the KX-400 and item18, and pay into XK07 3000 1111 2222 3333 12 days later."),
        ("b.txt", "The PZ90 was refunded to XK229000000000007654."),
    ]);
    for (query, name) in [
        ("KX400", "a.txt"),
        ("XK073000111122223333", "a.txt"),
        ("PZ-90", "b.txt"),
        ("XK22 9000 0000 0000 7654", "b.txt"),
    ] {
        assert_eq!(hw!(s, "search", query, "--all").column("name"), [name], "{query}");
    }
    assert!(ranked(&s, "item17").is_empty());
}

#[test]
fn a_hit_names_the_paragraph_with_the_rarest_words() {
    let s = Scratch::with(&[
        ("a.txt", "A report on the report of a report.\n\nKeys.\n\nWombat feed."),
        ("b.txt", "A report."),
    ]);
    s.ingest(&[]);
    assert_has!(hw!(s, "search", "the wombat report").rows[0], name: "a.txt", paragraph: 2);
}

#[test]
fn words_that_name_the_document_do_not_choose_its_paragraph() {
    let s =
        library(&[("Repair estimate.txt", "Repair estimate number 7.\n\nThe grand total is 90."), ("b.txt", "Total.")]);
    assert_has!(hw!(s, "search", "grand total of the repair estimate").rows[0], paragraph: 1);
}

#[test]
fn a_note_is_found_by_its_tags_also_after_a_restore_from_an_archive() {
    let s = library(&[("a.md", "---\ntags: [purchasing]\n---\n\nGet three quotes."), ("b.md", "Other.")]);
    hw!(s, "destination", "add", s.base.join("archive")).succeeded();
    s.sync();
    let restored = Scratch::with(&[]);
    hw!(restored, "restore", s.base.join("archive")).succeeded();
    for library in [&s, &restored] {
        assert_has!(hw!(library, "search", "purchase").one(), text: "Get three quotes.");
    }
}

#[test]
fn in_a_large_library_common_words_still_count_towards_every_word() {
    let mut sections: Vec<String> =
        (0..6000).map(|n| format!("# Part {n}\n\nGasket {}.", ["red", "blue"][n % 2])).collect();
    sections[10] = "# Wanted\n\nA gasket that a wombat once chewed at length.".into();
    let s = library(&[("a.md", &sections.join("\n\n")), ("b.md", "Wombat, wombat.")]);
    assert_eq!(ranked(&s, "gasket wombat")[..2], ["a.md", "b.md"]);
    assert_has!(hw!(s, "search", "gasket wombat", "--all").one(), section: "Wanted");
    assert_has!(hw!(s, "search", "gasket wombat unicorn").rows[0], name: "b.md");
}
