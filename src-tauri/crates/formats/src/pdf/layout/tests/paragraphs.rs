use crate::pdf::sketch::{PROSE, Sketch};

#[test]
fn a_gap_starts_a_paragraph() {
    let text = Sketch::new().lines(50.0, 300.0, &PROSE[..5]).lines(50.0, 368.0, &PROSE).read();
    assert_eq!(text, format!("{}\n\n{}", PROSE[..5].join(" "), PROSE.join(" ")));
}

#[test]
fn an_indent_starts_a_paragraph() {
    let sketch = Sketch::new()
        .lines(50.0, 300.0, &[PROSE[0], "the gorge and runs out on to the plain."])
        .text(62.0, 324.0, "Its wheel has turned, so they say, on")
        .lines(50.0, 336.0, &["every working day."]);
    let expected = "The mill stands where the river leaves the gorge and runs out on to the plain.\n\n\
                    Its wheel has turned, so they say, on every working day.";
    assert_eq!(sketch.read(), expected);
}

#[test]
fn double_spaced_lines_are_one_paragraph() {
    let lines = [
        "The mill stands where the river leaves",
        "Eskdale, and its wheel has turned for",
        "Messrs Hart and Sons since the great",
        "November flood.",
    ];
    let sketch = lines
        .iter()
        .zip(0u8..)
        .fold(Sketch::new(), |page, (line, at)| page.text(50.0, 300.0 + 24.0 * f32::from(at), line));
    assert_eq!(sketch.read(), lines.join(" "));
}

#[test]
fn the_lines_of_an_address_stay_lines() {
    let text = Sketch::new()
        .lines(50.0, 200.0, &["Hart and Sons", "4 Weir Lane", "Eskdale"])
        .lines(50.0, 300.0, &PROSE)
        .read();
    assert!(text.starts_with("Hart and Sons\n4 Weir Lane\nEskdale\n\nThe mill"), "{text}");
}

#[test]
fn items_make_one_list_and_nest_by_their_indent() {
    let sketch = Sketch::new()
        .row(&[50.0, 70.0], 300.0, &["1.", "Close the upper sluice and wait for the"])
        .text(70.0, 312.0, "race to drain.")
        .row(&[70.0, 85.0], 324.0, &["•", "Use the long key."])
        .row(&[50.0, 70.0], 336.0, &["2.", "Chock the wheel."])
        .row(&[50.0, 70.0], 348.0, &["3.", "Lift the cover."]);
    let expected = "1. Close the upper sluice and wait for the race to drain.\n  - Use the long key.\n2. Chock the wheel.\n3. Lift the cover.";
    assert_eq!(sketch.read(), expected);
}

#[test]
fn a_number_that_a_sentence_runs_into_starts_no_item() {
    let text = Sketch::new()
        .lines(
            50.0,
            300.0,
            &["The wheel is shown at its full size in plate", "12. It is made of oak and iron throughout."],
        )
        .read();
    assert_eq!(text, "The wheel is shown at its full size in plate 12. It is made of oak and iron throughout.");
}

#[test]
fn a_listing_is_one_fenced_block_with_its_indentation() {
    let sketch = Sketch::new().lines(50.0, 200.0, &PROSE).fixed_width(true).lines(
        50.0,
        300.0,
        &["if full:", "    stop()", "", "wait(1)"],
    );
    let text = sketch.read();
    assert!(text.ends_with("\n\n```\nif full:\n    stop()\n \nwait(1)\n```"), "{text}");
}

#[test]
fn a_typewritten_page_is_not_code() {
    assert_eq!(Sketch::new().fixed_width(true).lines(50.0, 300.0, &PROSE).read(), PROSE.join(" "));
}

#[test]
fn a_large_bullet_does_not_part_an_item_from_its_second_line() {
    let sketch = Sketch::new().size(18.0).text(50.0, 300.0, "•").size(10.0).lines(
        60.0,
        300.0,
        &["水門を閉じて水路が空になるのを", "待つ。"],
    );
    assert_eq!(sketch.read(), "- 水門を閉じて水路が空になるのを待つ。");
}

#[test]
fn a_caption_close_beside_a_paragraph_follows_it() {
    let wide = "The miller kept a book of all the grain that came in by cart, and of all that went out.";
    let page = Sketch::new().lines(50.0, 300.0, &PROSE).text(50.0, 400.0, wide);
    let text = page.size(8.0).text(222.0, 348.0, "Figure 2. The old wheel").read();
    assert_eq!(text, format!("{}\n\nFigure 2. The old wheel\n\n{wide}", PROSE.join(" ")));
}
