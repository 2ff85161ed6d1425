use super::*;

fn read(markdown: &str) -> Content {
    Markdown.convert(&Input { bytes: markdown.as_bytes(), ..Input::default() }).unwrap()
}

#[test]
fn headings_give_the_title_and_breadcrumbs() {
    let content = read("# Guide\n\nPumps {#pumps}\n---\n\nDrain\nit.\n\n### Sets {a, b}");
    assert_eq!(content.text, "# Guide\n\n## Pumps\n\nDrain it.\n\n### Sets {a, b}");
    assert_eq!(content.layout.section_at(2), Some("Guide > Pumps"));
    assert_eq!(content.title.as_deref(), Some("Guide"));
}

#[test]
fn emphasis_marks_and_link_targets_are_dropped() {
    let content = read("**Stop** the _pump_, see [`run`](https://example.com) &amp; ![a valve](v.png).");
    assert_eq!(content.text, "Stop the pump, see run & a valve.");
}

#[test]
fn struck_text_and_formulas_keep_their_marks() {
    let text = "Now ~~$10~~ $8, where $a*b*c$ holds.";
    assert_eq!(read(text).text, text);
}

#[test]
fn lists_keep_their_numbers_around_code() {
    let content = read("3. Drain\n   * [x] slowly\n4. Run\n   ```sh\n   a\n\n   b\n   ```\n   and wait.\n5. Fill");
    assert_eq!(content.text, "3. Drain\n  - [x] slowly\n4. Run\n\n```sh\na\n \nb\n```\n\nand wait.\n\n5. Fill");
}

#[test]
fn a_table_is_one_paragraph() {
    assert_eq!(read("Part|Nm\n-|-:\n*M6*<br>M8|9").text, "| Part | Nm |\n| --- | --- |\n| M6 M8 | 9 |");
}

#[test]
fn quotes_and_footnotes_are_kept() {
    assert_eq!(read("> Hot[^1]\n> oil\n\n[^1]: Over 90 °C.").text, "> Hot[1] oil\n\n[1] Over 90 °C.");
}

#[test]
fn front_matter_gives_the_title_and_no_text() {
    for fields in [
        "---\ntitle: \"Pump: care\"\ntags:\n- a\n---",
        "+++\ntitle = 'Pump: care'\n+++",
        "---\ntitle: >-\n  Pump:\n  care\n---",
    ] {
        let content = read(&format!("{fields}\n# Oil"));
        assert_eq!((content.title.as_deref(), content.text.as_str()), (Some("Pump: care"), "# Oil"));
    }
}

#[test]
fn text_between_two_rules_is_not_front_matter() {
    assert_eq!(read("---\nDrain it.\n\n---\n\nThen\n\n---\nnote: hot\n\n---").text, "Drain it.\n\nThen\n\nnote: hot");
}

#[test]
fn every_kind_of_line_end_reads_the_same() {
    for end in ["\r\n", "\r"] {
        let content = read(&"\u{feff}---\ntitle: T\n---\n# A\n\n```\nb\nc\n```\n".replace('\n', end));
        assert_eq!(content.text, "# A\n\n```\nb\nc\n```");
    }
}

#[test]
fn embedded_html_gives_its_text() {
    let content = read("<h1 align=center>Pump</h1>\n<!-- draft -->\n\nPress <kbd>F1</kbd> for Vec<T> at <your host>.");
    assert_eq!(content.text, "# Pump\n\nPress F1 for Vec<T> at <your host>.");
    assert!(content.layout.locators.is_empty());
}
