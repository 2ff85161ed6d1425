use headwater_document::{Code, Content};

use super::file::{File, SCAN, line};
use crate::{Format, Input, pdf::Pdf};

fn second(bytes: &[u8], password: Option<&str>) -> Content {
    Pdf.convert(&Input { bytes, password, use_second_reader: true, ..Input::default() }).unwrap_or_else(Content::failed)
}

fn two_pages() -> File {
    File::new(&[
        &(line(700, "Prime the impeller before") + &line(688, "the first start.")),
        &line(300, "Grease the bearing."),
    ])
}

#[test]
fn both_readers_feed_the_same_layout_and_say_which_they_are() {
    for turn in [0, 90, 180, 270] {
        let turned = || {
            let mut file = two_pages();
            file.page(1).set("Rotate", turn);
            file
        };
        let (first, second) = (turned().read(), second(&turned().bytes(), None));
        assert_eq!(
            (first.properties.reader.as_deref(), second.properties.reader.as_deref()),
            (Some("hayro"), Some("pdf-extract"))
        );
        assert_eq!(
            (&second.text, &second.layout.locators, &second.diagnostics),
            (&first.text, &first.layout.locators, &vec![])
        );
        let (ours, theirs) = (first.layout.boxes.last().unwrap().rect, second.layout.boxes.last().unwrap().rect);
        assert!((ours.left - theirs.left).abs() + (ours.top - theirs.top).abs() < 0.01, "{turn}: {ours:?} {theirs:?}");
    }
}

#[test]
fn the_second_reader_takes_a_password() {
    let bytes = two_pages().locked("open sesame").bytes();
    assert!(second(&bytes, Some("open sesame")).text.contains("Grease"));
    assert!(second(&bytes, None).text.is_empty());
}

#[test]
fn a_page_that_the_second_reader_cannot_read_is_named() {
    let content = second(&File::new(&[&line(700, "Prime the impeller."), "BT (no font) Tj ET", SCAN]).bytes(), None);
    let named: Vec<_> = content.diagnostics.iter().map(|why| (why.code, why.pages.clone())).collect();
    assert_eq!(content.text, "Prime the impeller.");
    assert_eq!(named, [(Code::OcrRequired, vec![3]), (Code::PartialExtraction, vec![2])]);
}
