use proptest::prelude::*;

use crate::pdf::{
    geometry::Bounds,
    sketch::{LEADING, PROSE, Sketch, document},
};

const SECOND: [&str; 6] = [
    "A ferry crossed below the weir until the",
    "county built a road along the far bank,",
    "and the ferryman then kept an inn that",
    "is still known by the name of his boat,",
    "although the sign has long since shown",
    "only a heron.",
];

fn one_then_the_other() -> String {
    format!("{}\n\n{}", PROSE.join(" "), SECOND.join(" "))
}

#[test]
fn columns_are_read_from_the_left_whichever_was_painted_first() {
    assert_eq!(Sketch::new().lines(50.0, 300.0, &PROSE).lines(240.0, 300.0, &SECOND).read(), one_then_the_other());
    assert_eq!(Sketch::new().lines(240.0, 305.0, &SECOND).lines(50.0, 300.0, &PROSE).read(), one_then_the_other());
}

#[test]
fn columns_painted_line_by_line_across_the_page_are_read_down() {
    let row = |page: Sketch, at: u8| {
        page.row(&[50.0, 240.0], 300.0 + LEADING * f32::from(at), &[PROSE[usize::from(at)], SECOND[usize::from(at)]])
    };
    assert_eq!((0..6).fold(Sketch::new(), row).read(), one_then_the_other());
}

#[test]
fn text_across_the_page_stays_above_and_below_the_columns() {
    let wide = "These notes were gathered from the parish books and from people who live by the water.";
    let sketch = Sketch::new()
        .text(50.0, 400.0, wide)
        .lines(50.0, 300.0, &PROSE)
        .lines(240.0, 300.0, &SECOND)
        .text(50.0, 270.0, wide);
    assert_eq!(sketch.read(), format!("{wide}\n\n{}\n\n{wide}", one_then_the_other()));
}

#[test]
fn a_paragraph_that_runs_into_the_next_column_is_whole_and_has_two_boxes() {
    let sketch = Sketch::new().lines(50.0, 300.0, &PROSE[..3]).lines(240.0, 300.0, &PROSE[3..]);
    let content = document([sketch], &[]);
    assert_eq!(content.text, PROSE.join(" "));
    let boxes: Vec<(usize, f32)> =
        content.layout.boxes.iter().map(|own| (own.paragraph, (own.rect.left * 600.0).round())).collect();
    assert_eq!(boxes, [(0, 50.0), (0, 240.0)]);
}

#[test]
fn right_to_left_columns_are_read_from_the_right() {
    let column = |word: &str| vec![[word; 8].join(" ").chars().rev().collect::<String>(); 5];
    let paint = |page: Sketch, x: f32, word: &str| {
        page.lines(x, 300.0, &column(word).iter().map(String::as_str).collect::<Vec<_>>())
    };
    let text = paint(paint(Sketch::new(), 50.0, "שמאל"), 260.0, "ימין").read();
    assert!(text.rfind("ימין").unwrap() < text.find("שמאל").unwrap(), "{text}");
}

#[test]
fn a_sentence_that_flows_on_under_a_box_is_whole() {
    let text = Sketch::new()
        .lines(240.0, 300.0, &SECOND[..4])
        .lines(50.0, 300.0, &PROSE[..4])
        .text(50.0, 348.0, "bridge, the tannery and all the lower part of the town.")
        .read();
    assert!(text.starts_with(&PROSE.join(" ")), "{text}");
}

#[test]
fn a_caption_close_beside_a_paragraph_follows_it() {
    let text = Sketch::new().lines(50.0, 300.0, &PROSE).text(214.0, 341.0, "Figure 2. The wheel.").read();
    assert_eq!(text, format!("{}\n\nFigure 2. The wheel.", PROSE.join(" ")));
}

#[test]
fn panels_are_read_one_by_one_although_their_titles_were_painted_first() {
    let xs = [50.0, 240.0, 430.0];
    let page = Sketch::new().bold(true).row(&xs, 270.0, &["Weir", "Ferry", "Mill"]).bold(false);
    let text =
        page.lines(xs[0], 300.0, &PROSE[..4]).lines(xs[1], 306.0, &SECOND[..4]).lines(xs[2], 300.0, &PROSE[2..]).read();
    assert!(text.find("gorge") < text.find("Ferry") && text.find("county") < text.find("Mill"), "{text}");
}

proptest! {
    #[test]
    fn no_word_is_lost_among_rules_that_only_run_across(
        places in prop::collection::vec((0u8..4, 0u8..10, 0.0f32..1.5), 1..40),
        rules in prop::collection::vec(0u8..11, 2..6),
    ) {
        let mut sketch = Sketch::new();
        let rule = |&row: &u8| 289.0 + 16.0 * f32::from(row);
        sketch.page.rules.extend(rules.iter().map(rule).map(|y| Bounds::new(45.0, y, 260.0, y)));
        for (index, &(column, row, shift)) in places.iter().enumerate() {
            let (x, y) = (50.0 + 60.0 * f32::from(column), 300.0 + 16.0 * f32::from(row) + shift);
            sketch = sketch.text(x, y, &format!("Qa{index}z"));
        }
        let text = sketch.read();
        for index in 0..places.len() {
            prop_assert!(text.contains(&format!("Qa{index}z")), "word {} in {}", index, text);
        }
    }

    #[test]
    fn no_word_is_lost_or_repeated_wherever_it_stands(
        places in prop::collection::vec((0u8..12, 0u8..30, 0.0f32..6.0, 6.0f32..16.0), 1..80),
        ruled: bool,
    ) {
        let mut sketch = Sketch::new();
        if ruled {
            sketch = sketch.grid(&[40.0, 175.0, 310.0, 445.0], &[190.0, 250.0, 310.0, 430.0]);
        }
        for (index, &(column, row, shift, size)) in places.iter().enumerate() {
            let (x, y) = (45.0 * f32::from(column) + shift, 200.0 + LEADING * f32::from(row) + shift);
            sketch = sketch.size(size).text(x, y, &format!("Qa{index}z"));
        }
        let text = sketch.read();
        for index in 0..places.len() {
            prop_assert_eq!(text.matches(&format!("Qa{index}z")).count(), 1, "word {} in {}", index, text);
        }
    }
}
