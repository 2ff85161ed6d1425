//! Small documents, made in code.

use lopdf::{Document, Object, Stream, dictionary};

/// One line of Helvetica on each page. `PICTURE` stands for a page that is only a picture.
pub(crate) fn pdf(pages: &[&str]) -> Vec<u8> {
    let mut document = Document::with_version("1.5");
    let tree = document.new_object_id();
    let font = document.add_object(dictionary! { "Type" => "Font", "Subtype" => "Type1", "BaseFont" => "Helvetica" });
    let image = dictionary! {
        "Subtype" => "Image", "Width" => 64, "Height" => 64, "ColorSpace" => "DeviceGray", "BitsPerComponent" => 8,
    };
    let image =
        document.add_object(Stream::new(image, (0..64 * 64).map(|n| if n % 7 == 0 { 0 } else { 255 }).collect()));
    let mut page = |text: &&str| {
        let painting = match *text {
            PICTURE => "612 0 0 792 0 0 cm /Im Do".to_owned(),
            text => format!("BT /F 12 Tf 72 500 Td ({text}) Tj ET"),
        };
        let contents = document.add_object(Stream::new(dictionary! {}, painting.into_bytes()));
        Object::from(document.add_object(dictionary! {
            "Type" => "Page", "Parent" => tree, "Contents" => contents,
            "MediaBox" => vec![0.into(), 0.into(), 612.into(), 792.into()],
            "Resources" => dictionary! { "Font" => dictionary! { "F" => font }, "XObject" => dictionary! { "Im" => image } },
        }))
    };
    let kids: Vec<Object> = pages.iter().map(&mut page).collect();
    document
        .objects
        .insert(tree, dictionary! { "Type" => "Pages", "Count" => kids.len() as i64, "Kids" => kids }.into());
    let catalog = document.add_object(dictionary! { "Type" => "Catalog", "Pages" => tree });
    document.trailer.set("Root", catalog);
    let mut bytes = Vec::new();
    document.save_to(&mut bytes).unwrap();
    bytes
}

pub(crate) const PICTURE: &str = "picture";
pub(crate) const BROKEN_PDF: &str = "%PDF-1.7\nand nothing more";

pub(crate) fn html(text: &str) -> String {
    format!("<!doctype html><title>Page</title><main><p>{text}</p></main>")
}
