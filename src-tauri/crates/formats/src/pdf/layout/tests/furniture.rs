use crate::pdf::sketch::{PROSE, Sketch, document};

/// Eight pages of the same paragraph, each with something added for its number.
fn book(add: impl Fn(Sketch, usize) -> Sketch) -> String {
    document((1..=8).map(|number| add(Sketch::new().lines(150.0, 300.0, &PROSE), number)), &[]).text
}

fn bare() -> String {
    book(|page, _| page)
}

#[test]
fn a_running_header_is_kept_on_the_first_page_only() {
    assert_eq!(
        book(|page, _| page.text(150.0, 40.0, "Mills of the valley")),
        format!("Mills of the valley\n\n{}", bare())
    );
}

#[test]
fn page_numbers_are_dropped_however_they_are_written() {
    assert_eq!(book(|page, number| page.text(290.0, 770.0, &format!("- {} -", number + 1200))), bare());
    assert_eq!(book(|page, number| page.text(290.0, 720.0, &format!("Page {number} of 8"))), bare());
}

#[test]
fn a_header_that_changes_with_the_chapter_is_known_by_its_page_number() {
    let chapters = ["", "", "Weirs", "Races", "Wheels", "Stones", "Sacks", "Carts", "Inns"];
    assert_eq!(book(|page, number| page.row(&[150.0, 500.0], 40.0, &[chapters[number], &number.to_string()])), bare());
}

#[test]
fn a_number_that_identifies_each_page_is_no_page_number() {
    let text = book(|page, number| page.text(150.0, 100.0, &format!("Invoice {}", 7000 + number)));
    assert_eq!(text.matches("Invoice 700").count(), 8);
}

#[test]
fn a_title_that_several_slides_share_stays_on_each() {
    assert_eq!(book(|page, _| page.size(16.0).text(150.0, 50.0, "Results")).matches("Results").count(), 8);
}

#[test]
fn a_slanting_watermark_is_dropped_after_the_first_page() {
    assert_eq!(
        book(|page, _| page.size(40.0).direction(0.8, -0.6).text(150.0, 450.0, "DRAFT")).matches("DRAFT").count(),
        1
    );
}

#[test]
fn a_head_in_the_side_margin_is_dropped() {
    let wide = "These notes were gathered from the parish books and from people nearby.";
    let with_wide = |page: Sketch| page.text(150.0, 400.0, wide);
    assert_eq!(book(|page, _| with_wide(page).text(30.0, 300.0, "Mills")), book(|page, _| with_wide(page)));
}

#[test]
fn line_numbers_do_not_break_up_the_sentences() {
    let line = |page: Sketch, at: u8| {
        page.row(&[40.0, 80.0], 150.0 + 24.0 * f32::from(at), &[&(at + 1).to_string(), PROSE[usize::from(at) % 6]])
    };
    assert_eq!((0..24).fold(Sketch::new(), line).read(), vec![PROSE.join(" "); 4].join("\n\n"));
}

#[test]
fn a_line_that_only_a_few_pages_start_with_is_text() {
    let text = book(|page, number| if number % 3 == 2 { page.text(150.0, 100.0, "In tonnes of grain") } else { page });
    assert_eq!(text.matches("In tonnes of grain").count(), 3);
}

#[test]
fn a_labelled_number_stays_at_the_very_edge_even_if_it_counts_with_the_pages() {
    for (label, first) in [("Invoice number", 70400), ("Order no.", 0), ("Statement", 400)] {
        let text = book(|page, number| page.text(150.0, 40.0, &format!("{label} {}", first + number)));
        assert_eq!(text.matches(label).count(), 8, "{label}");
    }
}

#[test]
fn a_sum_or_a_changing_figure_stays_on_each_page_that_repeats_it() {
    assert_eq!(book(|page, _| page.text(150.0, 770.0, "Amount due 100.00")).matches("100.00").count(), 8);
    let weights = [0, 70, 70, 95, 70, 310, 95, 95, 310];
    let text = book(|page, number| page.text(150.0, 770.0, &format!("Weight {} kg", weights[number])));
    assert_eq!(text.matches("Weight").count(), 8);
}

fn tolls(page: Sketch) -> Sketch {
    let page = page.size(10.0).direction(1.0, 0.0).grid(&[50.0, 200.0, 350.0], &[380.0, 400.0, 420.0]);
    page.row(&[60.0, 210.0], 395.0, &["Grain", "Toll"]).row(&[60.0, 210.0], 415.0, &["Barley", "4.50"])
}

#[test]
fn a_stamp_or_a_tiled_watermark_stands_once_after_the_table_under_it() {
    let table = tolls(Sketch::new()).read();
    let slanted = || Sketch::new().direction(0.8, -0.6);
    assert_eq!(tolls(slanted().size(40.0).text(150.0, 450.0, "DRAFT")).read(), format!("{table}\n\nDRAFT"));
    assert_eq!(tolls(Sketch::new().size(60.0).text(60.0, 420.0, "PAID")).read(), format!("{table}\n\nPAID"));
    let tile =
        |page: Sketch, at: u8| page.text(80.0 + 150.0 * f32::from(at % 3), 110.0 + 150.0 * f32::from(at / 3), "Sample");
    assert_eq!(tolls((0..12).fold(slanted(), tile)).read(), format!("{table}\n\nSample"));
}

#[test]
fn a_stamp_that_only_some_pages_have_stays_on_each_of_them() {
    let stamp = |page: Sketch| page.size(40.0).direction(0.8, -0.6).text(150.0, 450.0, "PAID");
    assert_eq!(book(|page, number| if number % 2 == 0 { stamp(page) } else { page }).matches("PAID").count(), 4);
}
