use headwater_document::Content;
use lopdf::{Dictionary, Object, dictionary};

use super::file::{File, convert, line};
use crate::pdf::sketch::{PROSE, Sketch, document};

fn sections(content: &Content) -> Vec<(usize, &str)> {
    content.layout.sections.iter().map(|entry| (entry.paragraph, entry.section.as_str())).collect()
}

/// Two pages, and bookmarks that lead to them directly, by an action and by a name.
fn outlined() -> File {
    let first =
        [line(600, "1 Weirs"), line(560, "The weir is old."), line(500, "Notes"), line(460, "It leaks.")].concat();
    let mut file = File::new(&[&first, &[line(600, "It was mended."), line(300, "It holds now.")].concat()]);
    let place = |page: usize, y: i64| vec![file.pages[page].into(), "XYZ".into(), 0.into(), y.into(), 0.into()];
    let (weirs, notes, later) = (place(0, 612), place(0, 512), place(1, 320));
    let document = &mut file.document;
    let mut item = |title: &str, mut rest: Dictionary| {
        rest.set("Title", lopdf::text_string(title));
        document.add_object(rest)
    };
    let last = item("Notes", dictionary! { "Dest" => Object::string_literal("later") });
    let child = item("Notes", dictionary! { "A" => dictionary! { "S" => "GoTo", "D" => notes } });
    let first = item("Weirs", dictionary! { "Dest" => weirs, "First" => child, "Next" => last });
    let outlines = document.add_object(dictionary! { "First" => first });
    let names = dictionary! { "Names" => vec![Object::string_literal("later"), later.into()] };
    let catalog = document.catalog_mut().unwrap();
    catalog.set("Outlines", outlines);
    catalog.set("Names", dictionary! { "Dests" => names });
    file
}

#[test]
fn the_outline_gives_the_sections_and_marks_its_headings() {
    let content = outlined().read();
    assert_eq!(
        content.text,
        "# 1 Weirs\n\nThe weir is old.\n\n## Notes\n\nIt leaks.\n\nIt was mended.\n\nIt holds now."
    );
    assert_eq!(sections(&content), [(0, "Weirs"), (2, "Weirs > Notes"), (5, "Notes")]);
}

#[test]
fn the_outline_of_a_locked_file_is_read() {
    let content = convert(&outlined().locked("sluice").bytes(), Some("sluice")).unwrap();
    assert_eq!(sections(&content), sections(&outlined().read()));
}

#[test]
fn with_no_outline_larger_and_bolder_type_makes_the_sections() {
    let sketch = Sketch::new().size(18.0).text(50.0, 200.0, "Mills").size(10.0).lines(50.0, 230.0, &PROSE);
    let sketch = sketch.bold(true).text(50.0, 330.0, "The wheel").bold(false).lines(50.0, 345.0, &PROSE);
    let content = document([sketch], &[]);
    assert_eq!(content.text, format!("# Mills\n\n{0}\n\n## The wheel\n\n{0}", PROSE.join(" ")));
    assert_eq!(sections(&content), [(0, "Mills"), (2, "Mills > The wheel")]);
    assert_eq!(content.title.as_deref(), Some("Mills"));
}

#[test]
fn a_bold_font_is_told_from_its_strokes() {
    let page = format!("BT /F2 10 Tf 60 420 Td (The wheel) Tj ET {}", line(400, "It has turned since the flood."));
    assert_eq!(File::new(&[&page]).read().text, "# The wheel\n\nIt has turned since the flood.");
}

#[test]
fn the_title_is_the_files_own_unless_that_is_a_file_name() {
    let title = |own: &str| {
        let mut file = File::new(&[&format!("BT /F1 20 Tf 60 600 Td (Weirs) Tj ET {}", line(500, "The weir is old."))]);
        let info = file.document.add_object(dictionary! { "Title" => lopdf::text_string(own) });
        file.document.trailer.set("Info", info);
        file.read().title.unwrap()
    };
    assert_eq!(title("Wehre und Mühlen"), "Wehre und Mühlen");
    assert_eq!(title("Microsoft Word - draft3.docx"), "Weirs");
}

#[test]
fn authors_captions_and_lines_of_the_contents_start_no_section() {
    let page = Sketch::new()
        .size(20.0)
        .text(50.0, 60.0, "Mills of the valley")
        .size(12.0)
        .text(50.0, 100.0, "Ann Lee and Jan de Wit")
        .size(14.0)
        .text(50.0, 140.0, "The First Mill")
        .size(10.0)
        .lines(50.0, 170.0, &PROSE)
        .bold(true)
        .text(50.0, 280.0, "Table 2: Sacks in each year")
        .text(50.0, 330.0, "Wheels and stones ............ 12");
    let text = document([page], &[]).text;
    let headings: Vec<&str> = text.lines().filter(|line| line.starts_with('#')).collect();
    assert_eq!(headings, ["# Mills of the valley", "## The First Mill"]);
}

fn heading_lines(page: Sketch) -> Vec<String> {
    page.read().lines().filter(|line| line.starts_with('#')).map(str::to_owned).collect()
}

/// Sets each title in bold over a paragraph.
fn titled(titles: &[&str]) -> Sketch {
    titles.iter().zip(0u8..).fold(Sketch::new(), |page, (title, index)| {
        let y = 90.0 + 110.0 * f32::from(index);
        page.bold(true).text(50.0, y, title).bold(false).lines(50.0, y + 20.0, &PROSE)
    })
}

#[test]
fn numbers_nest_headings_that_are_set_alike() {
    assert_eq!(
        heading_lines(titled(&["6. Insurance.", "A. Cover", "B. Claims", "7. Notices", "7.1 By post", "References"])),
        ["# 6. Insurance.", "## A. Cover", "## B. Claims", "# 7. Notices", "## 7.1 By post", "# References"]
    );
}

#[test]
fn a_clause_title_that_runs_into_its_text_starts_a_section() {
    let clause = |title: &str| {
        format!(
            "BT /F2 10 Tf 60 400 Td ({title} ) Tj /F1 10 Tf (Each party must write to the other at its office.) Tj ET"
        )
    };
    let read = |title: &str| File::new(&[&clause(title)]).read().text;
    assert_eq!(read("7. Notices."), "# 7. Notices.\n\nEach party must write to the other at its office.");
    assert!(!read("Notices.").contains('#') && !read("7. Notices:").contains('#'));
}

#[test]
fn a_numbered_line_in_the_texts_own_type_heads_the_paragraph_under_it() {
    let page = Sketch::new().text(50.0, 200.0, "2.1 Water Rights").lines(50.0, 225.0, &PROSE);
    assert_eq!(heading_lines(page), ["# 2.1 Water Rights"]);
}

#[test]
fn the_title_over_a_page_of_tables_is_a_heading() {
    let page = Sketch::new().size(16.0).text(50.0, 200.0, "Tolls").size(10.0);
    let page = page.row(&[60.0, 210.0], 245.0, &["Grain", "Share"]).row(&[60.0, 210.0], 265.0, &["Barley", "A tenth"]);
    assert_eq!(heading_lines(page.grid(&[50.0, 200.0, 350.0], &[230.0, 250.0, 270.0])), ["# Tolls"]);
}

#[test]
fn a_chapters_label_holds_its_title_and_a_kicker_is_no_heading() {
    let over_title = |text: &str| {
        let page = Sketch::new().size(12.0).text(50.0, 100.0, text).size(20.0).text(50.0, 130.0, "Weirs");
        heading_lines(page.size(10.0).lines(50.0, 170.0, &PROSE))
    };
    assert_eq!(over_title("Chapter 2"), ["# Chapter 2", "## Weirs"]);
    assert_eq!(over_title("Valley notes"), ["# Weirs"]);
}

#[test]
fn the_bold_labels_of_a_chart_are_no_headings() {
    let page = Sketch::new().lines(50.0, 100.0, &PROSE).bold(true).text(90.0, 300.0, "Barley").text(90.0, 350.0, "40%");
    assert_eq!(heading_lines(page), [""; 0]);
}
