use headwater_document::Code;
use lopdf::{Dictionary, Object, Stream, dictionary};

use super::file::{File, line, simple_font};

fn string(text: &str) -> Object {
    Object::string_literal(text)
}

/// A page that says “Answer:”, with the widgets after that on the same line.
fn form(widgets: impl IntoIterator<Item = Dictionary>, painted: Option<&str>) -> String {
    let mut file = File::new(&[&line(700, "Answer:")]);
    let mut ids: Vec<Object> = Vec::new();
    for (mut widget, index) in widgets.into_iter().zip(0..) {
        let width = if widget.has(b"AS") { 10 } else { 150 };
        widget.set("Subtype", "Widget");
        widget.set("Rect", [100 + 12 * index, 696, 100 + 12 * index + width, 710].map(Object::from).to_vec());
        if let Some(text) = painted {
            let resources = dictionary! { "Font" => dictionary! { "F" => simple_font("Helvetica") } };
            let area = [0, 0, width, 14].map(Object::from).to_vec();
            let about = dictionary! { "Subtype" => "Form", "BBox" => area, "Resources" => resources };
            let look =
                file.document.add_object(Stream::new(about, format!("BT /F 10 Tf 2 4 Td ({text}) Tj ET").into_bytes()));
            widget.set("AP", dictionary! { "N" => look });
        }
        ids.push(file.document.add_object(widget).into());
    }
    file.page(0).set("Annots", ids);
    file.read().text
}

fn text_field(value: &str) -> Dictionary {
    dictionary! { "FT" => "Tx", "V" => string(value) }
}

#[test]
fn a_value_stands_once_after_its_label_whatever_the_field_paints() {
    for painted in [None, Some("Ann Lee"), Some("Old name")] {
        assert_eq!(form([text_field("Ann Lee")], painted), "Answer: Ann Lee");
    }
}

#[test]
fn a_value_too_long_for_its_field_is_whole() {
    let value = "The wheel has turned on every working day since the great flood carried off the first one.";
    assert_eq!(form([text_field(value)], None), format!("Answer: {value}"));
}

#[test]
fn a_value_that_a_script_formats_reads_as_it_is_shown() {
    let mut field = text_field("0.5");
    field.set("AA", dictionary! { "F" => dictionary! { "S" => "JavaScript" } });
    assert_eq!(form([field], Some("50%")), "Answer: 50%");
}

#[test]
fn a_choice_reads_as_its_label() {
    let options: Vec<Object> = [["r", "Rye"], ["o", "Oats"]].map(|pair| pair.map(string).to_vec().into()).into();
    assert_eq!(form([dictionary! { "FT" => "Ch", "V" => string("o"), "Opt" => options }], None), "Answer: Oats");
}

#[test]
fn a_check_box_shows_its_value_and_not_a_stale_state() {
    let check = |value: &str, shown: &str| form([dictionary! { "FT" => "Btn", "V" => value, "AS" => shown }], None);
    assert_eq!([check("Yes", "Off"), check("Off", "Yes")], ["Answer: ☒", "Answer: ☐"]);
}

#[test]
fn only_the_radio_button_that_the_value_names_is_on() {
    let button = |state: &str, shown: &str| {
        let group = dictionary! { "FT" => "Btn", "Ff" => 1 << 15, "V" => "Oats" };
        dictionary! { "Parent" => group, "AS" => shown, "AP" => dictionary! { "N" => dictionary! { state => Dictionary::new() } } }
    };
    assert_eq!(form([button("Rye", "Rye"), button("Oats", "Off")], None), "Answer: ☐ ☒");
}

#[test]
fn hidden_fields_and_passwords_are_left_out() {
    for (key, flag) in [("F", 2), ("Ff", 1 << 13)] {
        let mut field = text_field("secret");
        field.set(key, flag);
        assert_eq!(form([field], None), "Answer:");
    }
}

#[test]
fn a_form_that_exists_only_as_xfa_is_refused_but_one_with_real_pages_is_read() {
    let read = |text: &str| {
        let mut file = File::new(&[&line(700, text)]);
        file.document.catalog_mut().unwrap().set("AcroForm", dictionary! { "XFA" => vec![string("template")] });
        file.read()
    };
    let placeholder = read("Please wait... Get Adobe Reader to see this form.");
    assert_eq!((placeholder.text.as_str(), placeholder.diagnostics[0].code), ("", Code::UnsupportedFormat));
    assert_eq!(read("Order for nine sacks").diagnostics, []);
}
