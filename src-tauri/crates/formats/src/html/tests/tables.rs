use super::*;

#[test]
fn roles_make_a_table_unless_text_stands_outside_its_cells() {
    let rows = "<div role=row><span role=cell>12</span><span role=cell>40</span></div>".repeat(2);
    assert_eq!(
        read(&format!("<div role=table><div>{rows}</div></div>")).text,
        "| 12 | 40 |\n| --- | --- |\n| 12 | 40 |"
    );
    assert_eq!(read(&format!("<div role=table>{rows}Sum</div>")).text, "12\n\n40\n\n12\n\n40\n\nSum");
}

#[test]
fn pictures_and_icons_in_cells_give_their_descriptions() {
    let content = read("<table><tr><th>A<th>B<tr><td><img alt=Yes><td><svg aria-label=No></svg>");
    assert!(content.text.ends_with("| Yes | No |"), "{}", content.text);
}

#[test]
fn signs_in_cells_of_their_own_join_their_figures() {
    let content =
        read("<table><tr><td><td colspan=3>2021<tr><td>Cash<td>$<td>900<td><tr><td>Loss<td colspan=2>(35<td>)");
    assert_eq!(content.text, "|  | 2021 |\n| --- | --- |\n| Cash | $900 |\n| Loss | (35) |");
}

#[test]
fn a_named_column_of_signs_stays() {
    let content = read("<table><tr><th>Fee<th>In<th>Sum<th>Unit<tr><td>Post<td>$<td>9<td>%");
    assert!(content.text.ends_with("| Post | $ | 9 | % |"), "{}", content.text);
}
