//! Which tables a question needs: those that it is about, and those that join them.

mod joins;

use std::collections::HashSet;

use self::joins::Joins;
use crate::{Table, table::spaced};

/// A schema with no more tables than this is shown whole, and no more are chosen from a wider one.
const MOST_TABLES: usize = 20;
const MOST_SUBJECTS: usize = 6;
/// The least score of a subject table, on a scale from the median table (0) to the best (1).
const MIN_SUBJECT_SCORE: f32 = 0.5;

/// Whether the whole schema can be shown, with all its cards within `room` bytes.
pub fn is_narrow(tables: &[Table], room: usize) -> bool {
    tables.len() <= MOST_TABLES && tables.iter().map(|table| table.card().len()).sum::<usize>() <= room
}

/// The tables to show, best first, whose cards fit `room`. `similarity` has a score for each table, on any scale.
pub fn relevant<'a>(tables: &'a [Table], question: &str, similarity: &[f32], room: usize) -> Vec<&'a Table> {
    let (joins, mut chosen) = (Joins::of(tables), Vec::new());
    let mut add = |group: &[usize]| {
        let mut more: Vec<usize> = chosen.clone();
        for table in group {
            if !more.contains(table) {
                more.push(*table);
            }
        }
        let fits = more.len() <= MOST_TABLES && more.iter().map(|&one| tables[one].card().len()).sum::<usize>() <= room;
        if fits {
            chosen = more;
        }
        fits
    };
    // A subject's joins come before the next subject, so a lack of room costs the least likely ones.
    let mut shown = Vec::new();
    for subject in subjects(tables, question, similarity) {
        if add(&[subject]) {
            for &earlier in &shown {
                add(&joins.between(earlier, subject));
                joins.links(earlier, subject).for_each(|link| _ = add(&[link]));
            }
            shown.push(subject);
        }
    }
    // What a subject refers to often holds the names that a question filters by.
    shown.iter().flat_map(|&subject| joins.parents(subject)).for_each(|&parent| _ = add(&[parent]));
    chosen.into_iter().map(|index| &tables[index]).collect()
}

/// The tables that the question names, and then those that are most like it.
fn subjects(tables: &[Table], question: &str, similarity: &[f32]) -> Vec<usize> {
    let mut sorted = similarity.to_vec();
    sorted.sort_by(f32::total_cmp);
    let Some(&best) = sorted.last() else { return Vec::new() };
    let (median, asked) = (sorted[(sorted.len() - 1) / 2], stems(question));
    let score = |index: usize| {
        let name = stems(tables[index].name.rsplit('.').next().unwrap_or_default());
        let is_named = !name.is_empty() && name.is_subset(&asked);
        ((similarity[index] - median) / (best - median).max(f32::EPSILON)).max(0.0) + f32::from(is_named)
    };
    let mut ranked: Vec<(usize, f32)> = (0..tables.len()).map(|index| (index, score(index))).collect();
    ranked.sort_by(|a, b| b.1.total_cmp(&a.1));
    let is_subject = |&(rank, (_, score)): &(usize, (usize, f32))| {
        score >= if rank < MOST_SUBJECTS { MIN_SUBJECT_SCORE } else { 1.0 }
    };
    ranked.into_iter().enumerate().take_while(is_subject).map(|(_, (index, _))| index).collect()
}

/// Scores each text without a model, by the question's words that it has. Rare words count most.
pub fn by_shared_words(question: &str, texts: &[String]) -> Vec<f32> {
    let texts: Vec<HashSet<String>> = texts.iter().map(|text| stems(text)).collect();
    let mut asked: Vec<String> = stems(question).into_iter().collect();
    asked.sort();
    let mut scores = vec![0.0; texts.len()];
    for word in asked {
        let holders: Vec<usize> = (0..texts.len()).filter(|&index| texts[index].contains(&word)).collect();
        holders.iter().for_each(|&index| scores[index] += (texts.len() as f32 / holders.len() as f32).ln_1p());
    }
    scores
}

/// Words cut so that an English plural meets its singular: “categories” and “category” are both “categor”.
fn stems(text: &str) -> HashSet<String> {
    let stem = |word: &str| {
        let cut = word.trim_end_matches(['s', 'e', 'i', 'y']);
        (if cut.len() < 3 { word.trim_end_matches('s') } else { cut }).to_owned()
    };
    spaced(text).split_whitespace().map(stem).filter(|stem| !stem.is_empty()).collect()
}
