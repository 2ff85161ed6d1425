//! Small PDFs, from hand-written content streams.

use headwater_document::{Content, Diagnostic};
use lopdf::{
    Dictionary, Document, EncryptionState, EncryptionVersion, Object, ObjectId, Permissions, Stream, dictionary,
};

use crate::{Format, Input, pdf::Pdf};

/// Paints a picture over the whole page.
pub(super) const SCAN: &str = "q 600 0 0 800 0 0 cm BI /W 1 /H 1 /BPC 8 /CS /G /F /AHx ID 80> EI Q";

pub(super) struct File {
    pub document: Document,
    pub pages: Vec<ObjectId>,
    fonts: ObjectId,
}

/// Shows a line in `F1`, which is Helvetica. `F2` is its bold.
pub(super) fn line(y: u16, text: &str) -> String {
    format!("BT /F1 10 Tf 60 {y} Td ({text}) Tj ET ")
}

pub(super) fn simple_font(name: &str) -> Dictionary {
    dictionary! { "Type" => "Font", "Subtype" => "Type1", "BaseFont" => name }
}

impl File {
    pub(super) fn new(contents: &[&str]) -> Self {
        let mut document = Document::with_version("1.4");
        document.reference_table.cross_reference_type = lopdf::xref::XrefType::CrossReferenceTable;
        let fonts = document
            .add_object(dictionary! { "F1" => simple_font("Helvetica"), "F2" => simple_font("Helvetica-Bold") });
        let (catalog, tree) = (document.new_object_id(), document.new_object_id());
        let mut add_page = |content: &&str| {
            let page = document.new_object_id();
            let content = document.add_object(Stream::new(Dictionary::new(), content.as_bytes().to_vec()));
            let area = [0, 0, 600, 800].map(Object::from).to_vec();
            let resources = dictionary! { "Font" => fonts };
            document.set_object(page, dictionary! { "Type" => "Page", "Parent" => tree, "Contents" => content, "MediaBox" => area, "Resources" => resources });
            page
        };
        let pages: Vec<ObjectId> = contents.iter().map(&mut add_page).collect();
        let kids: Vec<Object> = pages.iter().map(|&page| page.into()).collect();
        document.set_object(tree, dictionary! { "Type" => "Pages", "Count" => kids.len() as i64, "Kids" => kids });
        document.set_object(catalog, dictionary! { "Type" => "Catalog", "Pages" => tree });
        document.trailer.set("Root", catalog);
        Self { document, pages, fonts }
    }

    /// Adds the font `F3`.
    pub(super) fn font(mut self, make: impl FnOnce(&mut Document) -> Dictionary) -> Self {
        let font = make(&mut self.document);
        let font = self.document.add_object(font);
        self.document.get_dictionary_mut(self.fonts).unwrap().set("F3", font);
        self
    }

    pub(super) fn page(&mut self, index: usize) -> &mut Dictionary {
        self.document.get_dictionary_mut(self.pages[index]).unwrap()
    }

    pub(super) fn locked(mut self, user_password: &str) -> Self {
        self.document.trailer.set("ID", vec![Object::string_literal("0123456789abcdef"); 2]);
        let version = EncryptionVersion::V2 {
            document: &self.document,
            owner_password: "owner",
            user_password,
            key_length: 128,
            permissions: Permissions::empty(),
        };
        let state = EncryptionState::try_from(version).unwrap();
        self.document.encrypt(&state).unwrap();
        self
    }

    pub(super) fn bytes(mut self) -> Vec<u8> {
        let mut bytes = Vec::new();
        self.document.save_to(&mut bytes).unwrap();
        bytes
    }

    pub(super) fn read(self) -> Content {
        convert(&self.bytes(), None).unwrap_or_else(Content::failed)
    }
}

pub(super) fn convert(bytes: &[u8], password: Option<&str>) -> Result<Content, Diagnostic> {
    Pdf.convert(&Input { bytes, name: "test.pdf", password, ..Input::default() })
}
