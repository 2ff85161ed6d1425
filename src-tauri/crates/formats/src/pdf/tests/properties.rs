use lopdf::{Object, dictionary};

use super::file::{File, line};
use crate::tests::assert_described;

#[test]
fn a_pdf_gives_its_author_date_and_links() {
    let mut file = File::new(&[&line(700, "Please read the fees today.")]);
    let action = dictionary! { "S" => "URI", "URI" => Object::string_literal("https://example.org/fees") };
    let area = [115, 696, 152, 710].map(Object::from).to_vec();
    let link = file.document.add_object(dictionary! { "Subtype" => "Link", "Rect" => area, "A" => action });
    file.page(0).set("Annots", vec![Object::from(link)]);
    let [author, date] = ["Accounts", "D:20240301010000+01'00'"].map(Object::string_literal);
    let info = file.document.add_object(dictionary! { "Author" => author, "CreationDate" => date });
    file.document.trailer.set("Info", info);
    assert_described(&file.read(), "pdf");
}
