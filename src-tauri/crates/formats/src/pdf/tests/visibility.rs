use headwater_document::Code;
use lopdf::dictionary;

use super::file::{File, SCAN, line};

const BOX: &str = "55 395 200 15 re f ";

/// Reads a page that also says “Signed at the mill today.”
fn read(content: &str) -> String {
    let mut file = File::new(&[&format!("q {content} Q {}", line(300, "Signed at the mill today."))]);
    let resources = file.page(0).get_mut(b"Resources").unwrap().as_dict_mut().unwrap();
    resources.set("ExtGState", dictionary! { "Half" => dictionary! { "ca" => 0.5 } });
    file.read().text.replace("Signed at the mill today.", "").trim().to_owned()
}

#[test]
fn covered_text_is_left_out_and_its_page_is_named() {
    let content = File::new(&[&format!("{} 1 g {BOX} 0 g {}", line(400, "Rent 700"), line(400, "Rent 950"))]).read();
    assert_eq!(content.text, "Rent 950");
    assert_eq!((content.diagnostics[0].code, &content.diagnostics[0].pages), (Code::PartialExtraction, &vec![1]));
}

#[test]
fn a_translucent_box_a_frame_or_a_box_in_a_shaped_clip_covers_nothing() {
    let clipped = format!("0 0 m 600 0 l 600 800 l h W n {BOX}");
    for over in [&format!("/Half gs {BOX}"), "50 390 210 25 re 55 395 200 15 re f*", &clipped] {
        assert_eq!(read(&format!("{}{over}", line(400, "Rent 700"))), "Rent 700", "{over}");
    }
}

#[test]
fn text_in_the_colour_of_its_ground_or_in_none_is_left_out() {
    let rent = line(400, "Rent 700");
    for before in ["1 g", BOX, "3 Tr"] {
        assert_eq!(read(&format!("{before} {rent}")), "", "{before}");
    }
    let strips: String = (0..10).map(|n| format!("0.{n} g 55 {} 200 2 re f ", 392 + 2 * n)).collect();
    for ground in [BOX, &strips] {
        assert_eq!(read(&format!("{ground} 1 g {rent}")), "Rent 700");
    }
}

#[test]
fn the_text_layer_of_a_scan_is_read_over_or_under_its_picture() {
    let text = line(400, "The weir is old and it leaks.");
    for page in [format!("{SCAN} 3 Tr {text}"), format!("{text} {SCAN}")] {
        let content = File::new(&[&page]).read();
        assert_eq!((&*content.text, content.diagnostics), ("The weir is old and it leaks.", vec![]));
    }
}

#[test]
fn a_large_picture_is_named_unless_it_is_a_logo_or_a_background() {
    let named = |width: u16, y: u16| {
        let pixels = "80".repeat(150 * 150);
        let picture =
            format!("q {width} 0 0 {width} 50 {y} cm BI /W 150 /H 150 /BPC 8 /CS /G /F /AHx ID {pixels}> EI Q");
        let content =
            File::new(&[&format!("{picture} {}", line(500, "The charges for this year are shown below."))]).read();
        content.diagnostics.iter().any(|why| why.code == Code::PartialExtraction && why.pages == [1])
    };
    assert_eq!([named(250, 200), named(60, 200), named(250, 400)], [true, false, false]);
}
