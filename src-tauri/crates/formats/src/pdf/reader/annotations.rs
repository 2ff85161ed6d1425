//! Reads a page's annotations.

use hayro::{
    hayro_syntax::object::{self, Array, Dict, Name, Object, Rect},
    kurbo::{self, Affine},
};

use super::bounds;
use crate::pdf::geometry::Bounds;

pub(super) fn of_kind<'a>(page: &Dict<'a>, kind: &'static [u8]) -> impl Iterator<Item = Dict<'a>> + use<'a> {
    let all = page.get::<Array<'a>>(b"Annots").into_iter().flat_map(|all| all.iter::<Object<'a>>());
    all.filter_map(Object::into_dict).filter(move |one| one.get::<Name<'_>>(b"Subtype").is_some_and(|is| &*is == kind))
}

/// The area and the URL of each link that leads out of the file.
pub(super) fn links(page: &Dict<'_>, to_page: Affine) -> Vec<(Bounds, String)> {
    let link = |link: Dict<'_>| {
        let url = link.get::<Dict<'_>>(b"A")?.get::<object::String<'_>>(b"URI")?;
        let rect = link.get::<Rect>(b"Rect")?;
        let area = to_page.transform_rect_bbox(kurbo::Rect::new(rect.x0, rect.y0, rect.x1, rect.y1));
        Some((bounds(area), String::from_utf8_lossy(url.as_bytes()).into_owned()))
    };
    of_kind(page, b"Link").filter_map(link).collect()
}
