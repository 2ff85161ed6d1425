use hayro::hayro_interpret::font::StandardFont;
use headwater_document::Code;
use lopdf::{Dictionary, Document, Object, Stream, dictionary};

use super::file::{File, line, simple_font};

fn composite(encoding: &str, ordering: &str) -> Dictionary {
    let system = dictionary! { "Registry" => Object::string_literal("Adobe"), "Ordering" => Object::string_literal(ordering), "Supplement" => 2 };
    let inner = dictionary! { "Type" => "Font", "Subtype" => "CIDFontType0", "BaseFont" => "Mincho", "CIDSystemInfo" => system };
    dictionary! { "Type" => "Font", "Subtype" => "Type0", "BaseFont" => "Mincho", "Encoding" => encoding, "DescendantFonts" => vec![inner.into()] }
}

#[test]
fn every_paragraph_names_its_page_and_its_box() {
    let content = File::new(&[&line(400, "The weir is old."), "", &line(200, "The race is new.")]).read();
    assert_eq!(content.text, "The weir is old.\n\nThe race is new.");
    let pages: Vec<String> = content.layout.locators.iter().map(|entry| entry.locator.to_string()).collect();
    assert_eq!(pages, ["page 1", "page 3"]);
    assert_eq!(content.layout.page_count, Some(3));
    let rect = content.layout.boxes[1].rect;
    assert_eq!((rect.left, rect.top, rect.bottom), (0.1, 0.74, 0.7525));
    assert_eq!(content.diagnostics, []);
}

#[test]
fn a_rotated_page_is_read_as_it_is_shown() {
    let mut file = File::new(&["BT /F1 10 Tf 0 1 -1 0 330 80 Tm (Second.) Tj 0 1 -1 0 300 80 Tm (First.) Tj ET"]);
    file.page(0).set("Rotate", 90);
    let content = file.read();
    assert_eq!(content.text, "First.\n\nSecond.");
    assert_eq!(content.layout.boxes[0].rect.left, 0.1);
}

#[test]
fn text_that_is_filled_and_stroked_is_read_once() {
    assert_eq!(File::new(&["BT /F1 10 Tf 2 Tr 60 400 Td (Keep out) Tj ET"]).read().text, "Keep out");
}

#[test]
fn text_off_the_page_or_clipped_away_is_left_out() {
    let content =
        format!("{}{} q 0 0 50 50 re W n {} Q", line(400, "Shown."), line(900, "Off."), line(300, "Clipped."));
    assert_eq!(File::new(&[&content]).read().text, "Shown.");
}

#[test]
fn actual_text_stands_in_for_its_glyphs() {
    let content = "BT /F1 10 Tf 60 400 Td (Weir ) Tj /Span << /ActualText (No. 4) >> BDC (#4) Tj EMC ET";
    assert_eq!(File::new(&[content]).read().text, "Weir No. 4");
}

#[test]
fn stroked_cell_borders_make_a_table() {
    let borders = "50 395 100 20 re 150 395 100 20 re 50 375 100 20 re 150 375 100 20 re S ";
    let cells = "BT /F1 10 Tf 60 400 Td (Part) Tj 100 0 Td (Note) Tj 0 -20 Td (Spare) Tj ET";
    assert_eq!(File::new(&[&format!("{borders}{cells}")]).read().text, "| Part | Note |\n| --- | --- |\n|  | Spare |");
}

#[test]
fn vertical_japanese_in_a_standard_encoding_is_read() {
    let file =
        File::new(&["BT /F3 10 Tf 300 500 Td <5C7130685DDD> Tj ET"]).font(|_| composite("UniJIS-UCS2-V", "Japan1"));
    assert_eq!(file.read().text, "山と川");
}

#[test]
fn a_page_whose_font_names_no_characters_needs_ocr_and_gives_no_text() {
    let glyphs = "BT /F3 10 Tf 60 400 Td <00240025002600270028002900300031> Tj ET";
    let content =
        File::new(&[&line(400, "The weir is old."), glyphs]).font(|_| composite("Identity-H", "Identity")).read();
    assert_eq!(content.text, "The weir is old.");
    assert_eq!((content.diagnostics[0].code, &content.diagnostics[0].pages), (Code::OcrRequired, &vec![2]));
}

#[test]
fn a_ligature_mapped_to_one_letter_gets_the_rest_from_its_name() {
    let font = |document: &mut Document| {
        let map =
            "begincmap 1 begincodespacerange <00> <ff> endcodespacerange 1 beginbfchar <1f> <0069> endbfchar endcmap";
        let mut font = simple_font("Helvetica");
        font.set("ToUnicode", document.add_object(Stream::new(Dictionary::new(), map.into())));
        font.set("Encoding", dictionary! { "Differences" => vec![31.into(), "fi".into()] });
        font.set("FirstChar", 31);
        font.set("LastChar", 126);
        font.set("Widths", vec![Object::from(500); 96]);
        font
    };
    assert_eq!(File::new(&["BT /F3 10 Tf 60 400 Td (\\037sh) Tj ET"]).font(font).read().text, "fish");
}

#[test]
fn a_bitmap_font_that_keeps_the_usual_codes_is_read() {
    let font = |document: &mut Document| {
        let shape = document.add_object(Stream::new(Dictionary::new(), b"50 0 0 0 40 60 d1 0 0 40 60 re f".to_vec()));
        dictionary! {
            "Type" => "Font", "Subtype" => "Type3", "FirstChar" => 110, "LastChar" => 111,
            "FontMatrix" => [0.01, 0.0, 0.0, 0.01, 0.0, 0.0].map(Object::Real).to_vec(),
            "Widths" => vec![Object::from(50); 2],
            "Encoding" => dictionary! { "Differences" => vec![110.into(), "a110".into(), "a111".into()] },
            "CharProcs" => dictionary! { "a110" => shape, "a111" => shape },
        }
    };
    assert_eq!(File::new(&["BT /F3 10 Tf 60 400 Td (noon) Tj ET"]).font(font).read().text, "noon");
}

#[test]
fn an_embedded_japanese_font_with_no_map_is_read_by_its_collection() {
    let font = |document: &mut Document| {
        // Any font program will do: the text comes from the codes.
        let program = (*StandardFont::Helvetica.get_font_data().0).as_ref().to_vec();
        let program = document.add_object(Stream::new(dictionary! { "Subtype" => "CIDFontType0C" }, program));
        let mut font = composite("UniJIS-UCS2-H", "Japan1");
        let inner = &mut font.get_mut(b"DescendantFonts").and_then(Object::as_array_mut).unwrap()[0];
        inner.as_dict_mut().unwrap().set("FontDescriptor", dictionary! { "FontFile3" => program });
        font
    };
    assert_eq!(File::new(&["BT /F3 10 Tf 300 500 Td <5C7130685DDD> Tj ET"]).font(font).read().text, "山と川");
}

#[test]
fn a_space_that_is_taken_back_to_kern_two_letters_parts_no_word() {
    assert_eq!(File::new(&["BT /F1 10 Tf 60 700 Td [(inv ) 318 (oke it)] TJ ET"]).read().text, "invoke it");
}
