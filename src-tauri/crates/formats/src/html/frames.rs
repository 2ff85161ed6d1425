//! Adds to the frame around a page's prose what else is content, and falls back to more when that is too little.

use super::{
    body::MAX_NOTICE_BYTES,
    clutter::{Mark, is_declared},
    measure::{Entry, Page, TextStats},
    select::TEXT_PER_LINK,
};

/// A selection is too little when what it was taken from has this many times its text.
const SCANT_RATIO: usize = 6;
/// A selection with more bytes is an article, however many comments or links stand around it.
const MAX_SCANT_BYTES: usize = 700;
/// A selection with fewer bytes is no more than a heading or a banner.
const MAX_BANNER_BYTES: usize = 100;

impl Page<'_> {
    /// Returns the outermost of the `known` frames, and a long text that stands outside all of them.
    pub(super) fn frames(&self, known: [Option<usize>; 3], kept: &[TextStats], dropped: &[bool]) -> Vec<usize> {
        let mut frames: Vec<usize> = known.into_iter().flatten().collect();
        frames.sort_unstable();
        frames.dedup_by(|inner, outer| self.holds(*outer, *inner));
        let least = MAX_NOTICE_BYTES.max(frames.iter().map(|&frame| kept[frame].prose).sum());
        let mut index = 0;
        while index < kept.len() {
            let amount = kept[index];
            if dropped[index] || frames.contains(&index) || amount.prose < least {
                index = self.0[index].end;
            } else if amount.text() >= amount.links * TEXT_PER_LINK
                && !frames.iter().any(|&frame| self.holds(index, frame))
            {
                frames.push(index);
                break;
            } else {
                index += 1;
            }
        }
        frames
    }

    /// If the frames give a tiny share of the main region, or of a page without one, keeps all of that but controls and what
    /// its tags declare to be boilerplate. Returns whether the result is still next to nothing of the page.
    pub(super) fn keep_more_if_scant(
        &self,
        frames: &mut Vec<usize>,
        whole: &[TextStats],
        dropped: &mut Vec<bool>,
    ) -> bool {
        let kept = self.totals(dropped);
        let mut given: usize = frames.iter().map(|&frame| kept[frame].all()).sum();
        let is_control =
            |entry: &Entry<'_>, amount: TextStats| entry.mark == Mark::Control && amount.prose + amount.pictures == 0;
        let declared: Vec<bool> = self
            .0
            .iter()
            .zip(whole)
            .map(|(entry, &amount)| is_declared(entry.element) || is_control(entry, amount))
            .collect();
        let rest = self.totals(&declared);
        let (scope, most) = match self.landmark(&rest) {
            Some(main) => (main, MAX_SCANT_BYTES),
            None => (0, MAX_BANNER_BYTES),
        };
        if given < most && rest[scope].all() > MAX_NOTICE_BYTES.max(given * SCANT_RATIO) {
            frames.retain(|&frame| !self.holds(scope, frame) && !self.holds(frame, scope));
            frames.push(scope);
            frames.sort_unstable();
            (*dropped, given) = (declared, rest[scope].all());
            frames.iter().for_each(|&frame| dropped[frame] = false);
        }
        given < MAX_BANNER_BYTES && whole[0].all() > MAX_NOTICE_BYTES.max(given * SCANT_RATIO)
    }
}
