//! Ranks passages by their words: first those with every word as it was typed, then those with every word in some form,
//! then the rest. BM25 orders each of the three.

use std::collections::HashMap;

use super::{
    codes,
    query::{Query, TermKind},
};
use crate::{
    store::{self, Connection, index, keywords, scope::Scope},
    text::language::Language,
};

/// Scoring takes most of a search's time, so no more passages than this are scored.
const MAX_CANDIDATES: usize = 5000;
/// A library is taken to be in each language that one passage in this many has.
const LANGUAGE_ONE_IN: usize = 50;
/// In a large library, a term is common if one passage in this many holds it.
const COMMON_ONE_IN: usize = 4;
/// A code is rare if at most one passage in this many holds it.
const RARE_ONE_IN: usize = 200;

/// What two words that stand together add, as in Metzler and Croft's sequential dependence model.
const PAIR_WEIGHT: f64 = 0.15 / 0.85;

#[derive(Default)]
pub(super) struct Ranking {
    /// Chunk ids and scores, best first.
    pub(super) ranked: Vec<(i64, f64)>,
    /// There are passages, and none has every word.
    pub(super) lacks_words: bool,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Tier {
    SomeWords,
    EveryWord,
    EveryWordAsTyped,
}

/// Parses a query in the library's languages, and weighs its terms by their rarity there.
pub(super) fn prepare(db: &Connection, typed: &str, as_you_type: bool) -> store::Result<Query> {
    let total = index::count(db)? as usize;
    let mut query = Query::parse(typed, as_you_type, &languages(db, total)?);
    query.all_chunks = total;
    codes::add_spellings(db, &mut query.terms)?;
    let (common, sample) = (MAX_CANDIDATES.max(total / COMMON_ONE_IN), keywords::Sample::take(db)?);
    for term in query.terms.iter_mut().filter(|term| term.kind != TermKind::StopWord) {
        let expression = term.matching(false, false);
        let mut holders = keywords::count(db, &expression, MAX_CANDIDATES)?;
        if holders == MAX_CANDIDATES {
            holders = holders.max((sample.share(db, &expression)? * total as f64) as usize);
        }
        term.weight = ((total as f64 + 1.0) / (holders as f64 + 0.5)).ln();
        term.is_common = holders >= common;
    }
    Ok(query)
}

fn languages(db: &Connection, total: usize) -> store::Result<Vec<Language>> {
    let (least, mut usual) = (total.div_ceil(LANGUAGE_ONE_IN).max(1), Vec::new());
    for language in Language::all() {
        let expression = format!("\"{}\"", keywords::language_token(language));
        usual.extend((keywords::count(db, &expression, least)? == least).then_some(language));
    }
    Ok(if usual.is_empty() { vec![Language::ENGLISH] } else { usual })
}

pub(super) fn rank(
    db: &Connection,
    scope: &Scope,
    query: &Query,
    any_word: bool,
    limit: usize,
) -> store::Result<Ranking> {
    if query.terms.is_empty() {
        return Ok(Ranking::default());
    }
    let tiers = candidates(db, scope, query, any_word, limit.max(MAX_CANDIDATES))?;
    let ids: Vec<i64> = tiers.keys().copied().collect();
    let scores_by = |expression: String| keywords::scores(db, &expression, &ids, query.all_chunks);
    let mut scores: HashMap<i64, f64> = scores_by(query.for_scores())?.into_iter().collect();
    for (id, score) in query.word_pairs().map_or(Ok(Vec::new()), scores_by)? {
        *scores.entry(id).or_default() += PAIR_WEIGHT * score;
    }
    let mut all: Vec<(Tier, f64, i64)> =
        tiers.into_iter().map(|(id, tier)| (tier, scores.get(&id).copied().unwrap_or_default(), id)).collect();
    all.sort_by(|a, b| b.0.cmp(&a.0).then(b.1.total_cmp(&a.1)).then(a.2.cmp(&b.2)));
    let lacks_words = all.first().is_some_and(|(tier, ..)| *tier == Tier::SomeWords);
    // A tier's scores start at the best of the tier below, so that they fall with the rank.
    let (mut ranked, mut floor) = (Vec::new(), 0.0);
    for tier in all.chunk_by(|a, b| a.0 == b.0).rev() {
        ranked.extend(tier.iter().rev().map(|&(_, score, id)| (id, floor + score)));
        floor += tier[0].1;
    }
    ranked.reverse();
    Ok(Ranking { ranked, lacks_words })
}

/// Gathers up to `most` passages, the most promising first: those with every word, and then those of each term from the
/// rarest on.
fn candidates(
    db: &Connection,
    scope: &Scope,
    query: &Query,
    any_word: bool,
    most: usize,
) -> store::Result<HashMap<i64, Tier>> {
    let mut tiers = HashMap::new();
    let mut gather = |tier: Tier, ids: &[i64]| {
        for &id in ids {
            if tiers.len() < most {
                tiers.entry(id).or_insert(tier);
            }
        }
        tiers.len() < most
    };
    let matches = |expression: &str| keywords::matches(db, scope, expression, most);
    // Most questions have no passage with every word, and their rarest words show that soonest.
    let may_have_all = query.rarest_words().map_or(Ok(1), |expression| keywords::count(db, &expression, 1))? > 0;
    let every = if may_have_all { matches(&query.every_word(!any_word, false))? } else { Vec::new() };
    let as_typed = query.every_word(!any_word, true);
    if every.len() == most {
        gather(Tier::EveryWordAsTyped, &matches(&format!("{}{as_typed}", keywords::NAMES))?);
    }
    if !every.is_empty() {
        gather(Tier::EveryWordAsTyped, &matches(&as_typed)?);
    }
    let mut terms: Vec<_> = query.ranking_terms().collect();
    if gather(Tier::EveryWord, &every) && any_word && terms.len() > 1 {
        terms.sort_by(|a, b| b.weight.total_cmp(&a.weight));
        for term in terms {
            if !gather(Tier::SomeWords, &matches(&term.matching(true, false))?) {
                break;
            }
        }
    }
    Ok(tiers)
}

/// Returns the passages that hold a rare part number of the query. A model does not know such a word.
pub(super) fn with_rare_codes(db: &Connection, scope: &Scope, query: &Query) -> store::Result<Vec<i64>> {
    let terms: Vec<_> = query.ranking_terms().filter(|term| codes::is_code(term.typed())).collect();
    if terms.is_empty() {
        return Ok(Vec::new());
    }
    let (most, mut found) = ((query.all_chunks / RARE_ONE_IN).max(3), Vec::new());
    for term in terms {
        let holders = keywords::matches(db, scope, &term.matching(true, false), most + 1)?;
        if holders.len() <= most {
            found.extend(holders);
        }
    }
    Ok(found)
}
