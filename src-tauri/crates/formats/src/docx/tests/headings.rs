use super::*;

const PROSE: &str = "{[The clerk checks each delivery.]}";

fn bold(size: u16, text: &str) -> String {
    format!("{{{}}}", run(&format!("<w:b/><w:sz w:val='{size}'/>"), text))
}

/// Returns the headings of a body in which prose follows each of `parts`.
fn headings(parts: &[String]) -> Vec<String> {
    let text = text(&(parts.join(PROSE) + PROSE), &[]);
    text.lines().filter(|line| line.starts_with('#')).map(str::to_owned).collect()
}

#[test]
fn bold_and_large_lines_are_headings_ranked_by_size() {
    let parts = [bold(36, "Handbook") + &bold(28, "Leave"), bold(20, "Holiday"), bold(20, "Illness"), bold(28, "Pay")];
    assert_eq!(headings(&parts), ["# Handbook", "## Leave", "### Holiday", "### Illness", "## Pay"]);
}

#[test]
fn numbers_rank_headings_that_look_alike() {
    let parts = ["1. Scope", "1.1 Goods", "2. Price", "Schedule 1", "1. Rates"].map(|line| bold(20, line));
    assert_eq!(headings(&parts), ["# 1. Scope", "## 1.1 Goods", "# 2. Price", "# Schedule 1", "## 1. Rates"]);
    assert_eq!(headings(&[bold(20, "Article I") + &bold(20, "Terms")]), ["# Article I Terms"]);
}

#[test]
fn bold_lines_go_under_the_styled_heading_above_them() {
    let parts = [styled("Heading2", "Leave"), bold(20, "Holiday"), bold(20, "Illness"), styled("Heading2", "Pay")];
    assert_eq!(headings(&parts), ["## Leave", "### Holiday", "### Illness", "## Pay"]);
}

#[test]
fn stress_labels_captions_and_signatures_are_not_headings() {
    for line in ["Never smoke here.", "Date: 3 May", "Table 2 Rates", "Dear Ada,"] {
        assert!(headings(&[bold(20, line), bold(20, line)]).is_empty(), "{line}");
    }
    let signature = bold(20, "Ada Byron") + "{[Director]}";
    assert!(!text(&[PROSE, &signature, &signature].concat(), &[]).contains('#'));
}

#[test]
fn run_in_titles_are_headings_only_if_every_clause_has_one() {
    let clause = |title: &str| format!("{{{}[ The buyer pays.]}}", run("<w:b/>", title));
    let titled = clause("3.1 Price.") + &clause("3.2 Tax.");
    assert_eq!(text(&titled, &[]), "# 3.1 Price\n\nThe buyer pays.\n\n# 3.2 Tax\n\nThe buyer pays.");
    assert!(!text(&(titled + "{[3.3 The seller ships.]}"), &[]).contains('#'));
}
