//! Records what hayro would paint.

use hayro::{
    hayro_interpret::{
        BlendMode, ClipPath, Device, DrawMode, DrawProps, Image, ImageDrawProps, SoftMask,
        font::{self, GlyphRun},
        hayro_cmap::{BfString, WritingMode},
    },
    hayro_syntax::{object::Dict, page::Resources},
    kurbo::{Affine, BezPath, Point, Rect, Shape},
};

use super::{
    bounds,
    canvas::{Canvas, Fill},
    fonts::Fonts,
    marks::Marks,
    paths,
    symbols::SymbolFont,
};
use crate::pdf::{
    geometry::{Bounds, ratio},
    page::{Colour, Glyph, Page, UNMAPPED},
    script,
};

const UNITS_PER_EM: f32 = 1000.0;
/// Where an upright glyph meets the line of a vertical run, in glyph units.
const VERTICAL_ORIGIN: Point = Point::new(200.0, 880.0);
/// The mean advances, in glyph units, of a font whose em is what it claims.
const PLAUSIBLE_ADVANCE: std::ops::Range<f32> = 100.0..1500.0;
/// How much thicker text looks when it is stroked as well as filled.
const STROKED_WEIGHT: f32 = 1.5;
/// Glyphs that are wider or narrower than this on average were scaled by the file itself.
const MAX_STRETCH: f32 = 1.3;
/// A picture with fewer pixels than this to a point is a tint or a blur.
const MIN_RESOLUTION: f32 = 0.5;

pub(super) struct Recorder<'r, 'a> {
    pub page: Page,
    pub canvas: Canvas,
    resources: &'r Resources<'a>,
    fonts: &'r mut Fonts,
    /// The box of each open clip, and whether it has another shape than that box.
    clips: Vec<(Bounds, bool)>,
    marks: Marks,
    /// The first glyph of the last run, if that was filled.
    filled: Option<usize>,
    /// The last run was in a font of symbols.
    in_symbols: bool,
}

impl<'r, 'a> Recorder<'r, 'a> {
    pub(super) fn new(bounds: Bounds, resources: &'r Resources<'a>, fonts: &'r mut Fonts, marks: Marks) -> Self {
        let page = Page { bounds, ..Page::default() };
        Self {
            page,
            canvas: Canvas::default(),
            resources,
            fonts,
            clips: Vec::new(),
            marks,
            filled: None,
            in_symbols: false,
        }
    }

    /// Returns how many glyphs the page's own content painted, and whether their marks are ambiguous.
    pub(super) fn end_content(&mut self) -> (usize, bool) {
        (self.page.glyphs.len(), std::mem::take(&mut self.marks).ambiguous)
    }

    fn clip(&self) -> (Bounds, bool) {
        self.clips.last().copied().unwrap_or((self.page.bounds, false))
    }

    fn push_clip(&mut self, rect: Rect, is_shaped: bool) {
        let (outer, is_masked) = self.clip();
        self.clips.push((outer.intersection(bounds(rect.abs())), is_masked || is_shaped));
    }

    fn push(&mut self, source: &font::Glyph<'_>, symbols: Option<SymbolFont>, visible: bool, glyph: Glyph) {
        let c = match self.fonts.text(source).or_else(|| self.fonts.recover(source, self.resources)) {
            Some(BfString::String(text)) => return self.page.push(&text, glyph),
            Some(BfString::Char(c)) => symbols.and_then(|font| font.shows(c)).unwrap_or(c),
            None => UNMAPPED,
        };
        if let Some(letters) = self.fonts.ligatures.whole(source.char_code(), advance(source), c) {
            return self.page.push(letters, glyph);
        }
        if let Some(sign) = visible.then(|| self.fonts.correct(source, c)).flatten() {
            self.page.misnamed |= sign == UNMAPPED;
            return self.page.push(sign.encode_utf8(&mut [0; 4]), glyph);
        }
        let is_doubtful = c == UNMAPPED || c.is_control() || c == '\u{ad}';
        let c = if is_doubtful && self.fonts.is_space(source) { ' ' } else { c };
        self.page.push(c.encode_utf8(&mut [0; 4]), glyph);
    }

    /// Text that is filled and stroked arrives twice; the stroke only makes it bold.
    fn thicken_last_run(&mut self, first_origin: (f32, f32)) -> bool {
        let run = self.filled.take().and_then(|start| self.page.glyphs.get_mut(start..)).unwrap_or_default();
        let same = run.first().is_some_and(|glyph| glyph.origin == first_origin);
        if same {
            for glyph in run {
                glyph.weight *= STROKED_WEIGHT;
                // The outline may show where the filling does not.
                glyph.ink.colour = Colour::Unknown;
            }
        }
        same
    }

    /// Puts the text that the file gives for some glyphs in their place. Glyphs that fill more than
    /// one line stay, since they are all that says where the text stands.
    fn replace(&mut self, start: usize, text: &str) {
        let Some(glyphs @ [first, ..]) = self.page.glyphs.get(start..) else { return };
        let (dx, dy) = first.direction;
        let offset = |glyph: &Glyph| (glyph.origin.0 - first.origin.0, glyph.origin.1 - first.origin.1);
        let along = |glyph: &Glyph| offset(glyph).0 * dx + offset(glyph).1 * dy;
        let across = |glyph: &Glyph| offset(glyph).1 * dx - offset(glyph).0 * dy;
        // Layout programs put their own control codes and typed keys on spaces and bullets.
        let is_ornament = glyphs.iter().all(|glyph| self.page.text_of(glyph) == " ")
            || self.in_symbols && !text.contains(|c| c > 'ÿ');
        let is_code = |c: char| c == UNMAPPED || c.is_control() && !c.is_whitespace() || script::is_private(c);
        if text.is_empty()
            || is_ornament
            || text.contains(is_code)
            || glyphs.iter().any(|glyph| across(glyph).abs() > first.size)
        {
            return;
        }
        let from = glyphs.iter().map(along).fold(0.0, f32::min);
        let to = glyphs.iter().map(|glyph| along(glyph) + glyph.advance).fold(0.0, f32::max);
        let origin = (first.origin.0 + from * dx, first.origin.1 + from * dy);
        let whole = Glyph { origin, advance: to - from, ..first.clone() };
        self.page.glyphs.truncate(start);
        self.page.push(text, whole);
    }
}

impl<'a> Device<'a> for Recorder<'_, 'a> {
    fn draw_glyph_run(&mut self, run: &GlyphRun<'_, 'a>, props: DrawProps<'a>, mode: &DrawMode) {
        let mut placed = place(run, props.transform).peekable();
        let Some(first) = placed.peek() else { return };
        if matches!(mode, DrawMode::Stroke(_)) && self.thicken_last_run(first.origin) {
            return;
        }
        let visible = !matches!(mode, DrawMode::Invisible);
        let weight = if visible { self.fonts.weight(run) } else { 0.0 };
        let (start, (clip, _)) = (self.page.glyphs.len(), self.clip());
        let mut ink = self.canvas.ink(&props, mode);
        // A Type 3 glyph may have colours of its own.
        if visible && matches!(*run.glyphs()[0], font::Glyph::Type3(_)) {
            ink.colour = Colour::Unknown;
        }
        let symbols = self.fonts.symbols(&run.glyphs()[0]);
        self.in_symbols = symbols.is_some();
        let mut shown = false;
        for (source, glyph) in run.glyphs().iter().zip(placed) {
            let sound = glyph.size.is_normal() && glyph.advance.is_finite() && glyph.direction.0.is_finite();
            if !sound || !self.page.bounds.grown(glyph.size / 2.0).contains(glyph.origin) {
                continue;
            }
            shown |= clip.grown(glyph.size / 2.0).contains(glyph.origin);
            let glyph = Glyph { weight, ink, mark: self.marks.current(), ..glyph };
            self.push(source, symbols, visible, glyph);
        }
        // A run that is only partly hidden is kept whole: a narrow cell cuts off its text.
        if !shown {
            self.page.glyphs.truncate(start);
        }
        self.filled = matches!(mode, DrawMode::Fill(_)).then_some(start);
    }

    fn draw_path(&mut self, path: &BezPath, props: DrawProps<'a>, mode: &DrawMode) {
        let (clip, known) = (self.clip(), self.page.rules.len());
        paths::record(&mut self.page, path, &props, mode, clip.0);
        self.canvas.path(path, &props, mode, &self.page.rules[known..], clip);
    }

    fn draw_image(&mut self, image: Image<'a, '_>, props: ImageDrawProps<'a>) {
        let pixels = Rect::new(0.0, 0.0, image.width().into(), image.height().into());
        let (whole, (clip, is_masked)) = (bounds(props.transform.transform_rect_bbox(pixels)), self.clip());
        let shown = whole.intersection(clip);
        if shown.area() <= 0.0 {
            return;
        }
        if pixels.area() as f32 >= MIN_RESOLUTION.powi(2) * whole.area() {
            self.page.detailed_pictures.push(shown);
        }
        if paths::is_rule(shown) {
            self.canvas.add(shown, Fill::Partial);
            return self.page.rules.push(shown);
        }
        self.page.pictures.push(shown);
        let [_, b, c, ..] = props.transform.as_coeffs();
        self.canvas.picture(&image, shown, !is_masked && b == 0.0 && c == 0.0);
    }

    fn push_clip_path(&mut self, clip: &ClipPath) {
        self.push_clip(clip.path.bounding_box(), true);
    }

    fn push_clip_rect(&mut self, rect: &Rect) {
        self.push_clip(*rect, false);
    }

    fn pop_clip(&mut self) {
        self.clips.pop();
    }

    fn begin_marked_content(&mut self, tag: &[u8], properties: Option<&Dict<'_>>) {
        self.marks.begin(tag, properties, self.page.glyphs.len());
    }

    fn end_marked_content(&mut self) {
        if let Some((text, start)) = self.marks.end() {
            self.replace(start, &text);
        }
    }

    fn push_transparency_group(&mut self, opacity: f32, mask: Option<SoftMask<'a>>, blend: BlendMode) {
        self.canvas.begin_group(opacity < 1.0 || mask.is_some() || blend != BlendMode::Normal);
    }

    fn pop_transparency_group(&mut self) {
        self.canvas.end_group();
    }
}

/// Positions each glyph of a run. Its text and weight are left for the caller.
fn place(run: &GlyphRun<'_, '_>, to_page: Affine) -> impl Iterator<Item = Glyph> {
    let glyphs = run.glyphs();
    let vertical = run.writing_mode() == WritingMode::Vertical;
    let [a, b, c, d, ..] =
        glyphs.first().map_or(to_page, |first| to_page * first.transform()).as_coeffs().map(|v| v as f32);
    let (mut scale, upright) = (a.hypot(b), c.hypot(d));
    let direction = if vertical { (-c / upright, -d / upright) } else { (a / scale, b / scale) };
    let height = (a * d - b * c).abs() / scale;
    // hayro stretches each glyph of a stand-in font, which says nothing of its advance.
    let axis = |glyph: &font::PositionedGlyph<'_>| {
        glyph.transform().as_coeffs()[..2].iter().map(|v| v.abs()).sum::<f64>() as f32
    };
    if glyphs.windows(2).any(|pair| axis(&pair[0]) != axis(&pair[1])) {
        let mean = scale * glyphs.iter().map(axis).sum::<f32>() / glyphs.len() as f32 / axis(&glyphs[0]);
        scale = if ratio(mean, height) < MAX_STRETCH { height } else { mean };
    }
    let size = height * em(glyphs);
    glyphs.iter().map(move |glyph| {
        let origin = to_page * (glyph.transform() * if vertical { VERTICAL_ORIGIN } else { Point::ZERO });
        let advance = if vertical { size } else { advance(glyph) * scale };
        Glyph { origin: (origin.x as f32, origin.y as f32), direction, advance, size, ..Glyph::default() }
    })
}

/// Returns the em in glyph units. A Type 3 font may draw at any scale, so an unlikely em is guessed from advances.
fn em(glyphs: &[font::PositionedGlyph<'_>]) -> f32 {
    if !glyphs.first().is_some_and(|first| matches!(**first, font::Glyph::Type3(_))) {
        return UNITS_PER_EM;
    }
    let mean = glyphs.iter().map(|glyph| advance(glyph)).sum::<f32>() / glyphs.len() as f32;
    if mean <= 0.0 || PLAUSIBLE_ADVANCE.contains(&mean) { UNITS_PER_EM } else { 2.0 * mean }
}

fn advance(glyph: &font::Glyph<'_>) -> f32 {
    let advance = match glyph {
        font::Glyph::Outline(glyph) => glyph.advance_width(),
        font::Glyph::Type3(glyph) => glyph.advance_width(),
    };
    advance.unwrap_or(UNITS_PER_EM / 2.0).abs()
}
