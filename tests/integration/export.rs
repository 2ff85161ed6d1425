use std::fs;

use crate::support::{Scratch, assert_has, files_under, hw, json_lines, samples, text};

#[test]
fn markdown_is_a_tree_with_front_matter_and_page_markers() {
    let s = Scratch::with(&[("notes.md", "# Say: \"yes\"\n\nText.")]);
    s.write("pumps/manual.pdf", samples::pdf(&["Unpack the crate with care.", "Prime the impeller first."]));
    s.ingest(&[]);
    let out = s.base.join("out");
    assert_has!(hw!(s, "export", out).one(), documents: 2);
    let manual = fs::read_to_string(out.join("docs/pumps/manual.pdf.md")).unwrap();
    assert!(
        manual.starts_with("---\n")
            && manual.contains(&format!("\nsource: {}\n", serde_json::json!(s.path("pumps/manual.pdf"))))
    );
    assert!(manual.ends_with(
        "---\n\n<!-- page 1 -->\n\nUnpack the crate with care.\n\n<!-- page 2 -->\n\nPrime the impeller first.\n"
    ));
    assert!(fs::read_to_string(out.join("docs/notes.md.md")).unwrap().contains("\ntitle: \"Say: \\\"yes\\\"\"\n"));
}

#[test]
fn exporting_again_removes_what_is_outdated_and_nothing_of_the_user() {
    let s = Scratch::numbered(2);
    s.ingest(&[]);
    let out = s.base.join("out");
    hw!(s, "export", out).succeeded();
    fs::write(out.join("docs/mine.txt.md"), "My own note.").unwrap();
    hw!(s, "retract", s.path("0.txt")).succeeded();
    assert_has!(hw!(s, "export", out).one(), documents: 1, removed: 1);
    assert_eq!(files_under(&out), [out.join("docs/1.txt.md"), out.join("docs/mine.txt.md")]);

    s.write("mine.txt", "A clash.");
    s.sync();
    hw!(s, "export", out).refused(1, "already_exists");
    assert_eq!(fs::read_to_string(out.join("docs/mine.txt.md")).unwrap(), "My own note.");
}

#[test]
fn each_jsonl_line_is_a_chunk_whose_citation_resolves() {
    let s = Scratch::with(&[("a.md", "# One\n\nÜber.\n\n# Two\n\nMore.")]);
    s.ingest(&[]);
    let summary = hw!(s, "export", s.base.join("out"), "--format", "jsonl").one();
    let lines = json_lines(&fs::read_to_string(text(&summary["path"])).unwrap());
    assert_eq!(lines.len(), 2);
    for line in lines {
        assert_has!(hw!(s, "cite", text(&line["citation"])).one(), text: (line["text"]), section: (line["section"]));
    }
}

#[test]
fn an_export_that_would_be_synced_back_in_is_refused() {
    let s = Scratch::numbered(1);
    s.ingest(&[]);
    for target in [s.path("out"), s.base.clone()] {
        hw!(s, "export", target).refused(2, "invalid_argument");
    }
    assert_eq!(files_under(&s.docs).len(), 1);
}

#[test]
fn the_tree_of_a_renamed_connector_goes_and_a_copy_of_it_stays() {
    let s = Scratch::numbered(1);
    s.ingest(&[]);
    let out = s.base.join("out");
    hw!(s, "export", out).succeeded();
    fs::create_dir(out.join("kept")).unwrap();
    fs::copy(out.join("docs/0.txt.md"), out.join("kept/0.txt.md")).unwrap();
    hw!(s, "edit", "docs", "--name", "notes").succeeded();
    hw!(s, "export", out).succeeded();
    assert_eq!(files_under(&out), [out.join("kept/0.txt.md"), out.join("notes/0.txt.md")]);
}
