//! Scanned pages, through real Tesseract.

#[cfg(unix)]
mod builtin;
#[cfg(unix)]
mod order;
#[cfg(unix)]
mod own_program;

use crate::support::{
    Ran, Scratch, assert_has, binary, hw,
    samples::{self, NOTE, NOTE_JPEG},
    text,
};

const NOTE_TEXT: &str = "The gearbox was inspected on Monday and no trace of corrosion was found.";
const TABLE_PNG: &[u8] = include_bytes!("../../fixtures/scanned-table.png");
const TABLE_TEXT: &str = "# Spare parts\n\n\
    The shelves were counted on Monday, and the table below shows what was found there. Nothing was missing from the \
    stores on that day.\n\n\
    | Part | Count | Price |\n| --- | --- | --- |\n| Impeller | 7 | 120.00 |\n| Gasket | 41 | 3.50 |\n| Bearing | 0 | 18.25 |\n\n\
    ## Next order\n\n\
    Two bearings will be ordered before the pump is opened again.\n\n\
    Keep this sheet with the logbook.";

fn with_scan() -> Scratch {
    let s = Scratch::with(&[]);
    s.write("report.pdf", samples::pdf(&["The signed note follows.", NOTE]));
    s
}

#[test]
fn turning_on_tesseract_redoes_just_the_scans_and_the_hit_names_its_page() {
    let s = with_scan();
    s.write("typed.pdf", samples::pdf(&["Nothing here is scanned."]));
    s.write("photo.jpg", NOTE_JPEG);
    assert_has!(s.ingest(&["--ocr", "off"]), imported: 2, skipped: 1);
    assert!(hw!(s, "problems").column("remedy").iter().all(|remedy| remedy.contains("--ocr")));

    assert_has!(s.ingest(&["--ocr", "tesseract"]), imported: 2, unchanged: 1);
    let hits = hw!(s, "search", "corrosion").rows;
    let hit = |name| hits.iter().find(|hit| hit["name"] == name).unwrap();
    assert_has!(hit("report.pdf"), text: NOTE_TEXT, locator: {"kind": "page", "value": "2"});
    assert_has!(hit("photo.jpg"), text: NOTE_TEXT, locator: {"kind": "page", "value": "1"});
    assert_has!(s.versions_of("report.pdf")[0], number: 2, reason: "converter_changed");
    assert!(hw!(s, "problems").rows.is_empty());
    assert_has!(s.sync(), unchanged: 3);
}

#[test]
fn a_missing_tesseract_says_how_to_get_it_and_is_used_once_it_is_there() {
    let s = with_scan();
    hw!(s, "add", s.docs, "--ocr", "tesseract").succeeded();
    let without =
        |command| Ran::from(s.command(&binary()).args([command, "--json"]).env("PATH", &s.base).output().unwrap());
    let imported: Vec<_> = (0..4).map(|_| without("sync").one()["imported"].take()).collect();
    assert_eq!(imported, [1, 1, 1, 0]);
    let problem = hw!(s, "problems").one();
    assert_has!(problem, code: "ocr_required", pages: [2]);
    assert!(text(&problem["message"]).contains("not installed") && text(&problem["remedy"]).contains("install"));
    without("doctor").exited(1);
    s.sync();
    assert_eq!(s.found("corrosion"), ["report.pdf"]);
}

#[test]
fn a_language_that_is_not_installed_is_named() {
    let s = with_scan();
    let document = hw!(s, "convert", s.path("report.pdf"), "--ocr", "tesseract", "--ocr-languages", "eng+zzz").one();
    assert_has!(document, text: "The signed note follows.");
    assert!(text(&document["diagnostics"][0]["message"]).contains("“zzz”"));
}

#[test]
fn an_unknown_adapter_or_program_is_refused_at_once() {
    let s = with_scan();
    hw!(s, "add", s.docs, "--ocr", "magic").refused(2, "invalid_argument");
    hw!(s, "add", s.docs, "--ocr", "command:/no/such/program").refused(1, "ocr_failed");
}

#[test]
fn a_new_connector_reads_scans_unless_the_settings_say_off_and_a_set_up_file_keeps_that() {
    let s = with_scan();
    assert_has!(s.ingest(&[]), imported: 1, new_problems: 0, ocr_pending: 0);
    assert_eq!(s.found("corrosion"), ["report.pdf"]);
    hw!(s, "settings", "--ocr", "off").succeeded();
    hw!(s, "edit", "docs", "--ocr", "off").succeeded();
    let (file, other) = (s.base.join("set-up.toml"), Scratch::with(&[]));
    hw!(s, "config", "export", file).succeeded();
    hw!(other, "config", "apply", file).succeeded();
    assert_has!(hw!(other, "connectors").one(), ocr: null);
    assert_has!(hw!(other, "add", other.docs).one(), ocr: null);
}

#[test]
fn a_crooked_scan_gets_its_headings_its_table_and_its_light_text() {
    let s = Scratch::with(&[]);
    s.write("stock.png", TABLE_PNG);
    let document = hw!(s, "convert", s.path("stock.png")).one();
    assert_has!(document, text: TABLE_TEXT, diagnostics: []);
    assert_eq!(document["row_boxes"][0]["rects"].as_array().unwrap().len(), 4);
}

#[test]
fn a_picture_on_a_typed_page_is_read_in_its_place_or_else_named() {
    let s = Scratch::with(&[]);
    s.write("report.pdf", samples::pdf(&[samples::NOTE_ON_TYPED_PAGE]));
    s.ingest(&["--ocr", "off"]);
    assert_has!(hw!(s, "problems").one(), code: "partial_extraction", cause: "unread_pictures", pages: [1]);
    s.ingest(&["--ocr", "auto"]);
    let expected = format!("The note is pasted below.\n\n{NOTE_TEXT}\n\nIt was filed on Friday.");
    assert_has!(hw!(s, "show", s.path("report.pdf")).one(), text: expected, diagnostics: []);
}

#[test]
fn a_scan_in_a_language_that_tesseract_lacks_is_right_or_says_so() {
    let s = Scratch::with(&[]);
    s.write("note.png", include_bytes!("../../fixtures/scanned-german.png"));
    let document = hw!(s, "convert", s.path("note.png")).one();
    if hw!(s, "ocr", "status").one()["tesseract_languages"].as_array().unwrap().contains(&"deu".into()) {
        assert!(text(&document["text"]).starts_with("Die Prüfung der großen Pumpe"), "{document}");
    } else {
        assert!(text(&document["text"]).contains("Montag"));
        assert!(text(&document["diagnostics"][0]["remedy"]).contains("tesseract-ocr-deu"), "{document}");
    }
}
