use proptest::{prelude::*, test_runner::RngSeed};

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
    assert_eq!(content.text, "3. Drain\n  - ☒ slowly\n4. Run\n\n```sh\na\n \nb\n```\n\nand wait.\n\n5. Fill");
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
fn tags_aliases_and_a_description_are_keywords() {
    let fields = "---\nTags: [pumps]\ndraft: true\naliases:\n- Oil: a guide\ndescription: >\n  Yearly\nid: 7\n---";
    assert_eq!(read(&format!("{fields}\nText")).properties.keywords.unwrap(), "[pumps]\n- Oil: a guide\nYearly");
    assert_eq!(read("---\ntags:\nid: 7\n---\nText").properties.keywords, None);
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

#[test]
fn placeholders_named_like_tags_stay_and_powers_are_marked() {
    assert_eq!(read("Run cp <source> <time> 10<sup>3</sup> times").text, "Run cp <source> <time> 10^3 times");
}

#[test]
fn cells_past_the_header_are_kept() {
    let text = read("> a|b\n> -|-\n> 1|2|**3**|4 \\| 5|\n> | 6 |\n> | 7 | 8 || - 9").text;
    let rows: Vec<&str> = text.lines().skip(2).collect();
    assert_eq!(rows, ["| 1 | 2 | 3 | 4 \\| 5 |", "| 6 |  |  |  |", "| 7 | 8 |  | - 9 |"]);
}

#[test]
fn admonitions_and_tabs_read_as_text() {
    let content =
        read("!!! warning \"Hot\"\n\n    Wait **an** hour.\n\n    === \"Linux\"\n\t\t```sh\n\t\tstop\n\t\t```\nDone.");
    assert_eq!(content.text, "Warning: Hot\n\nWait an hour.\n\nLinux\n\n```sh\nstop\n```\n\nDone.");
    assert_eq!(read(":::tip[Oil]\nWarm it.\n:::\nDone.").text, "Tip: Oil\n\nWarm it.\n\nDone.");
    assert_eq!(read("> [!NOTE]\n> Hot.\n\n> [!tip]- Oil").text, "> Note: Hot.\n\n> Tip: Oil");
}

#[test]
fn examples_in_code_are_left_alone() {
    let example = "!!! note\n    [[a|b]]\n<Tab label=\"a\">\n:::";
    let fenced = format!("```\n{example}\n```");
    assert_eq!(read(&fenced).text, fenced);
    assert_eq!(read(&format!("    {}", example.replace('\n', "\n    "))).text, fenced);
}

#[test]
fn mdx_components_give_their_text() {
    let content = read(
        "import Tabs from '@theme/Tabs';\n\n{/* draft */}\n<Tabs>\n  <Tab label=\"Linux\">\n    Run *it*.\n\n    \
         ## Then { #then }\n  </Tab>\n</Tabs>\n\nimport fs from 'fs'",
    );
    assert_eq!(content.text, "Linux\n\nRun it.\n\n## Then\n\nimport fs from 'fs'");
}

#[test]
fn wiki_links_give_their_labels() {
    let content = read("See [[Pumps]], [[Seals#Oil|the oil]], ![[plan.png|300]], rows[[1]] and `[[a]]`.");
    assert_eq!(content.text, "See Pumps, the oil, plan.png, rows[[1]] and [[a]].");
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), ..ProptestConfig::default() })]

    #[test]
    fn any_marks_give_text_or_a_diagnostic(
        markdown in r#"([-*#>|`~$!\[\]{}:\\ \t\né]|\n\n|\n-\|-\n|```|!!! a|:::|\[\[|\]\]|\[\^1\]|</?(Tab|div|td)>|---\n|1\. ){0,50}"#
    ) {
        let content = read(&markdown);
        prop_assert!(!content.text.is_empty() || !content.diagnostics.is_empty());
        let paragraphs = Content::paragraph_spans(&content.text).count();
        prop_assert!(content.layout.sections.iter().all(|section| section.paragraph < paragraphs));
    }

    #[test]
    fn every_word_survives_in_order(
        markdown in r"((# |> |- |1\. |    |\|)?([水火木]{1,2}[ |*_]){1,4}\n(\n|-\|-\n|```\n|!!! note\n|:::\n)?){0,12}"
    ) {
        let words = |text: &str| text.replace(|c: char| c.is_ascii(), "");
        prop_assert_eq!(words(&read(&markdown).text), words(&markdown));
    }
}

#[test]
fn inline_tags_strike_hide_and_tick_as_they_do_in_a_page() {
    let text =
        "A <span style='text-decoration:line-through'>9</span> <s>7</s> 8<span hidden> no</span> <input type=checkbox>";
    assert_eq!(read(text).text, "A ~~9 7~~ 8 ☐");
    assert!(read("| A |\n| - |\n| <img alt=Yes> |").text.ends_with("| Yes |"));
}
