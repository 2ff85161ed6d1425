//! Records the shapes and pictures that are painted under and over a page's text.

use std::cell::OnceCell;

use hayro::{
    hayro_interpret::{BlendMode, DrawMode, DrawProps, Image, Paint, color::Color},
    kurbo::{BezPath, PathEl, Shape},
};

use super::{bounds, paths};
use crate::pdf::{
    geometry::Bounds,
    page::{Colour, Ink},
};

/// A shape that fills this part of its box is a rectangle, perhaps with round corners.
const RECTANGULAR: f64 = 0.95;
/// A path of more elements than this is a drawing, and is not searched for rectangles.
const MAX_ELEMENTS: usize = 120;
/// A stroke wider than this, in points, is a band of colour and no line.
const MAX_LINE_WIDTH: f64 = 3.0;

#[derive(Default)]
pub(super) struct Canvas {
    /// The patches in the order of painting.
    pub patches: Vec<Patch>,
    /// The thin horizontal lines, which may strike text out.
    pub lines: Vec<Bounds>,
    /// For each open transparency group, whether it or one around it lets the page show through.
    groups: Vec<bool>,
}

pub(super) struct Patch {
    pub bounds: Bounds,
    pub is_picture: bool,
    fill: Fill,
}

pub(super) enum Fill {
    /// Converting a colour can be slow, so it waits until text lies in the rectangle.
    Rectangle(Color, OnceCell<Colour>),
    OpaquePicture,
    /// Not every point of the box is known to be painted over.
    Partial,
}

impl Patch {
    pub(super) fn is_opaque(&self) -> bool {
        match &self.fill {
            Fill::Rectangle(colour, _) => colour.to_rgba().to_rgba8()[3] == u8::MAX,
            Fill::OpaquePicture => true,
            Fill::Partial => false,
        }
    }

    pub(super) fn colour(&self) -> Colour {
        let Fill::Rectangle(colour, known) = &self.fill else { return Colour::Unknown };
        *known.get_or_init(|| convert(colour))
    }

    pub(super) fn make_translucent(&mut self) {
        self.fill = Fill::Partial;
    }
}

impl Canvas {
    pub(super) fn begin_group(&mut self, is_translucent: bool) {
        self.groups.push(is_translucent || self.is_translucent());
    }

    pub(super) fn end_group(&mut self) {
        self.groups.pop();
    }

    fn is_translucent(&self) -> bool {
        self.groups.last() == Some(&true)
    }

    /// Returns the ink of text that is painted now.
    pub(super) fn ink(&self, props: &DrawProps<'_>, mode: &DrawMode) -> Ink {
        let colour = match &props.paint {
            _ if matches!(mode, DrawMode::Invisible) => Colour::Invisible,
            Paint::Color(colour) if props.blend_mode == BlendMode::Normal => convert(colour),
            _ => Colour::Unknown,
        };
        let colour = if self.is_translucent() && colour != Colour::Invisible { Colour::Translucent } else { colour };
        Ink { colour, layer: Some(self.patches.len() as u32) }
    }

    /// `rules` are those that the path gave. `is_masked` says that the clip is no rectangle.
    pub(super) fn path(
        &mut self,
        path: &BezPath,
        props: &DrawProps<'_>,
        mode: &DrawMode,
        rules: &[Bounds],
        (clip, is_masked): (Bounds, bool),
    ) {
        let area = |part: &[PathEl]| bounds(props.transform.transform_rect_bbox(part.bounding_box()));
        let horizontal = rules.iter().filter(|rule| rule.width() > rule.height());
        if let DrawMode::Stroke(stroke) = mode {
            let width = f64::from(stroke.line_width) * props.transform.determinant().abs().sqrt();
            if width <= MAX_LINE_WIDTH {
                return self.lines.extend(horizontal);
            }
            let band = bounds(props.transform.transform_rect_bbox(path.control_box())).grown(width as f32 / 2.0);
            return self.add(band.intersection(clip), Fill::Partial);
        }
        self.lines.extend(horizontal);
        let is_plain =
            !is_masked && !self.is_translucent() && props.soft_mask.is_none() && props.blend_mode == BlendMode::Normal;
        let parts = || path.elements().chunk_by(|_, next| !matches!(next, PathEl::MoveTo(_)));
        let [a, b, c, d, ..] = props.transform.as_coeffs();
        // One rectangle inside another may be a hole in it.
        let are_apart = || {
            let meets = |one: Bounds, other| one.intersection(area(other)).area() > 0.0;
            parts().enumerate().all(|(index, part)| !parts().take(index).any(|other| meets(area(part), other)))
        };
        if let Paint::Color(colour) = &props.paint
            && is_plain
            && (b == 0.0 && c == 0.0 || a == 0.0 && d == 0.0)
            && path.elements().len() <= MAX_ELEMENTS
            && parts().all(is_rectangle)
            && are_apart()
        {
            for part in parts() {
                self.add(area(part).intersection(clip), Fill::Rectangle(colour.clone(), OnceCell::new()));
            }
        } else {
            self.add(bounds(props.transform.transform_rect_bbox(path.control_box())).intersection(clip), Fill::Partial);
        }
    }

    /// `is_whole` says that the picture is upright and is clipped by no other shape than a rectangle.
    pub(super) fn picture(&mut self, image: &Image<'_, '_>, bounds: Bounds, is_whole: bool) {
        let has_mask = match image {
            Image::Stencil(_) => true,
            Image::Raster(raster) => {
                [&b"SMask"[..], b"Mask", b"SMaskInData"].iter().any(|key| raster.stream().dict().contains_key(key))
            }
        };
        let fill = if is_whole && !has_mask && !self.is_translucent() { Fill::OpaquePicture } else { Fill::Partial };
        self.patches.push(Patch { bounds, is_picture: true, fill });
    }

    pub(super) fn add(&mut self, bounds: Bounds, fill: Fill) {
        if bounds.area() > 0.0 {
            // A thin strip covers no letter, but may be a part of a gradient behind it.
            let fill = if paths::is_rule(bounds) { Fill::Partial } else { fill };
            self.patches.push(Patch { bounds, is_picture: false, fill });
        }
    }
}

fn is_rectangle(part: &[PathEl]) -> bool {
    matches!(part, [PathEl::MoveTo(_), .., PathEl::ClosePath])
        && part.area().abs() >= RECTANGULAR * part.bounding_box().area()
}

/// Process colours are only estimated, since their profile takes longer to load than most files take to read.
fn convert(colour: &Color) -> Colour {
    if let [cyan, magenta, yellow, black] = *colour.components() {
        return Colour::Solid([cyan, magenta, yellow].map(|ink| (255.0 * (1.0 - ink) * (1.0 - black)) as u8));
    }
    match colour.to_rgba().to_rgba8() {
        [.., 0] => Colour::Invisible,
        [red, green, blue, u8::MAX] => Colour::Solid([red, green, blue]),
        _ => Colour::Translucent,
    }
}
