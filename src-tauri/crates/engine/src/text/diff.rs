//! Compares two texts by paragraph, and within a changed paragraph by word.

use std::time::{Duration, Instant};

use similar::{Algorithm, ChangeTag, DiffTag, TextDiff, capture_diff_slices_deadline};

use crate::api::{Difference, DifferencePart, Edit};

/// After this time the comparison is coarser, but still correct.
const TIMEOUT: Duration = Duration::from_secs(2);
/// Two paragraphs that share less than this fraction are shown as one removed and one added.
const SHARED_TO_PAIR: f32 = 0.4;

pub(crate) fn diff(old: &str, new: &str) -> Vec<Difference> {
    let (old, new): (Vec<&str>, Vec<&str>) = (old.split("\n\n").collect(), new.split("\n\n").collect());
    let (deadline, mut out) = (Instant::now() + TIMEOUT, Vec::new());
    for operation in capture_diff_slices_deadline(Algorithm::Patience, &old, &new, Some(deadline)) {
        let (tag, before, after) = operation.as_tag_tuple();
        let (mut before, mut after) = (&old[before], &new[after]);
        if tag == DiffTag::Equal {
            out.extend(after.iter().map(|text| whole(Edit::Same, text)));
            continue;
        }
        while let ([was, ..], [is, ..]) = (before, after) {
            if let Some(parts) = by_word(was, is, deadline) {
                out.push(Difference { change: Edit::Changed, parts });
                (before, after) = (&before[1..], &after[1..]);
            } else if before.len() >= after.len() {
                out.push(whole(Edit::Removed, was));
                before = &before[1..];
            } else {
                out.push(whole(Edit::Added, is));
                after = &after[1..];
            }
        }
        out.extend(before.iter().map(|text| whole(Edit::Removed, text)));
        out.extend(after.iter().map(|text| whole(Edit::Added, text)));
    }
    out
}

fn whole(change: Edit, text: &str) -> Difference {
    Difference { change, parts: vec![DifferencePart { change, text: text.into() }] }
}

fn by_word(old: &str, new: &str, deadline: Instant) -> Option<Vec<DifferencePart>> {
    let mut parts: Vec<DifferencePart> = Vec::new();
    let mut shared = 0;
    let (old_words, new_words) = (words(old), words(new));
    for word in TextDiff::configure().deadline(deadline).diff_slices(&old_words, &new_words).iter_all_changes() {
        let change = match word.tag() {
            ChangeTag::Equal => Edit::Same,
            ChangeTag::Delete => Edit::Removed,
            ChangeTag::Insert => Edit::Added,
        };
        shared += if change == Edit::Same { word.value().len() } else { 0 };
        match parts.last_mut() {
            Some(last) if last.change == change => last.text += word.value(),
            _ => parts.push(DifferencePart { change, text: word.value().into() }),
        }
    }
    (shared as f32 >= SHARED_TO_PAIR * old.len().min(new.len()) as f32).then_some(parts)
}

/// Splits into runs of letters and digits, and single other characters. Chinese and Japanese go by the character.
fn words(text: &str) -> Vec<&str> {
    let joins = |c: char| c.is_alphanumeric() && c < '\u{2e80}';
    let (mut words, mut rest) = (Vec::new(), text);
    while let Some(first) = rest.chars().next() {
        let length = if joins(first) { rest.find(|c| !joins(c)).unwrap_or(rest.len()) } else { first.len_utf8() };
        words.push(&rest[..length]);
        rest = &rest[length..];
    }
    words
}

#[cfg(test)]
mod tests {
    use proptest::{prelude::*, test_runner::RngSeed};

    use super::*;

    fn side(differences: &[Difference], without: Edit) -> String {
        let text =
            |one: &Difference| one.parts.iter().filter(|part| part.change != without).map(|part| &*part.text).collect();
        differences.iter().filter(|one| one.change != without).map(text).collect::<Vec<String>>().join("\n\n")
    }

    #[test]
    fn an_edited_paragraph_shows_its_words_even_after_a_new_one() {
        let found = diff("# Pump\n\nTighten to 9 Nm.", "# Pump\n\nWear gloves!\n\nTighten to 12 Nm.");
        assert_eq!(found.iter().map(|one| one.change).collect::<Vec<_>>(), [Edit::Same, Edit::Added, Edit::Changed]);
        assert_eq!(
            found[2].parts.iter().map(|part| &*part.text).collect::<Vec<_>>(),
            ["Tighten to ", "9", "12", " Nm."]
        );
    }

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), ..ProptestConfig::default() })]

        #[test]
        fn both_texts_can_be_read_back(old in "[ab水 ]{1,6}(\n\n[ab水 ]{1,6}){0,5}", new in "[ab水 ]{1,6}(\n\n[ab水 ]{1,6}){0,5}") {
            let found = diff(&old, &new);
            prop_assert_eq!((side(&found, Edit::Added), side(&found, Edit::Removed)), (old, new));
        }
    }
}
