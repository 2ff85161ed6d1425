use crate::pdf::{geometry::Bounds, layout::frames, sketch::Sketch};

fn words(sketch: Sketch) -> Vec<String> {
    frames(&sketch.page).into_iter().flat_map(|frame| frame.words).map(|word| word.text).collect()
}

#[test]
fn a_gap_is_a_space_and_a_ligature_is_its_letters() {
    assert_eq!(words(Sketch::new().text(50.0, 300.0, "ﬁrst oﬃce")), ["first", "office"]);
}

#[test]
fn spaced_out_capitals_are_one_word() {
    let sketch = "NOTICE"
        .chars()
        .zip(0u8..)
        .fold(Sketch::new(), |page, (c, at)| page.text(50.0 + 9.5 * f32::from(at), 300.0, &c.to_string()));
    assert_eq!(words(sketch), ["NOTICE"]);
}

#[test]
fn text_painted_twice_for_a_false_bold_is_read_once() {
    assert_eq!(
        Sketch::new().text(50.0, 300.0, "Fill all cells").text(50.3, 300.2, "Fill all cells").read(),
        "Fill all cells"
    );
    let by_glyph =
        Sketch::new().text(50.0, 300.0, "o").text(50.3, 300.0, "o").text(55.0, 300.0, "n").text(55.3, 300.0, "n");
    assert_eq!(by_glyph.read(), "on");
}

#[test]
fn an_accent_painted_over_a_letter_joins_it() {
    assert_eq!(words(Sketch::new().text(50.0, 300.0, "caf").text(65.0, 300.0, "´").text(65.0, 300.0, "e")), ["café"]);
}

#[test]
fn a_raised_number_does_not_change_the_figure_before_it() {
    assert_eq!(Sketch::new().text(50.0, 300.0, "10").size(7.0).text(60.0, 296.5, "3").read(), "10^3");
}

#[test]
fn a_drop_cap_starts_its_word() {
    let sketch = Sketch::new().size(30.0).text(50.0, 312.0, "W").size(10.0).lines(
        72.0,
        300.0,
        &["ater runs down from the high", "moor in spring."],
    );
    assert_eq!(sketch.read(), "Water runs down from the high moor in spring.");
}

#[test]
fn a_short_rule_between_two_letters_is_an_underscore() {
    let mut sketch = Sketch::new().text(50.0, 300.0, "run").text(69.0, 300.0, "once");
    sketch.page.rules.push(Bounds::new(65.5, 299.8, 68.5, 300.2));
    assert_eq!(words(sketch), ["run_once"]);
}

#[test]
fn chinese_gets_no_space_where_it_is_spread_or_meets_digits() {
    assert_eq!(
        Sketch::new()
            .text(50.0, 300.0, "水")
            .text(63.0, 300.0, "温")
            .text(75.5, 300.0, "40")
            .text(88.0, 300.0, "度")
            .read(),
        "水温40度"
    );
}

#[test]
fn vertical_columns_are_read_from_the_right() {
    let sketch =
        Sketch::new().direction(0.0, 1.0).text(285.0, 300.0, "海へ出る。").text(300.0, 300.0, "川は山を下り町を抜けて");
    assert_eq!(sketch.read(), "川は山を下り町を抜けて海へ出る。");
}

#[test]
fn level_glyphs_stacked_in_columns_are_vertical_text() {
    let stack = |page: Sketch, x: f32, text: &str| {
        text.chars().zip(0u8..).fold(page, |page, (c, at)| page.text(x, 300.0 + 10.0 * f32::from(at), &c.to_string()))
    };
    assert_eq!(
        stack(stack(Sketch::new(), 300.0, "川は山を下り町を抜けて"), 285.0, "海へ出る。").read(),
        "川は山を下り町を抜けて海へ出る。"
    );
}

#[test]
fn turned_text_follows_the_page_and_does_not_cut_into_it() {
    let sketch = Sketch::new().direction(0.0, -1.0).text(30.0, 320.0, "Copy one").direction(1.0, 0.0).text(
        50.0,
        300.0,
        "The sluice is open.",
    );
    assert_eq!(sketch.read(), "The sluice is open.\n\nCopy one");
}

#[test]
fn hebrew_is_read_in_logical_order_with_its_digits_intact() {
    let backwards = |text: &str| text.chars().rev().collect::<String>();
    let seen = format!("{} 125 {}", backwards("שקלים"), backwards("המחיר הוא"));
    assert_eq!(Sketch::new().text(300.0, 300.0, &seen).read(), "המחיר הוא 125 שקלים");
}

#[test]
fn a_stacked_fraction_is_not_read_as_one_number() {
    let sketch = Sketch::new()
        .text(50.0, 300.0, "add")
        .size(7.0)
        .text(69.0, 296.0, "1")
        .text(69.0, 303.4, "2")
        .size(10.0)
        .text(77.0, 300.0, "cup");
    assert_eq!(sketch.read(), "add 1/2 cup");
}

#[test]
fn a_struck_through_sign_keeps_its_meaning() {
    let sketch = Sketch::new().text(50.0, 300.0, "\u{338}").text(50.0, 300.0, "=");
    assert_eq!(words(sketch), ["≠"]);
}

#[test]
fn a_bracket_painted_later_into_a_gap_stays_with_its_word() {
    let page = Sketch::new().text(50.0, 300.0, "(nine sacks").text(109.0, 300.0, "of rye").text(101.0, 300.0, ")");
    assert_eq!(page.read(), "(nine sacks) of rye");
}

#[test]
fn an_indic_vowel_that_is_painted_first_is_read_after_its_consonants() {
    let read = |painted: &str| Sketch::new().text(50.0, 300.0, painted).read();
    assert_eq!(read("यह \u{93f}कताब \u{93f}स्थत है"), "यह किताब स्थित है");
    assert_eq!(read("यह किताब स्थित है"), "यह किताब स्थित है");
}
