//! Merges rankings by reciprocal rank fusion: keyword and vector scores do not compare, but ranks do.

use std::{collections::HashMap, hash::Hash};

/// The usual constant, which keeps a first place from outweighing everything else.
const RRF_K: f64 = 60.0;
const MIN_DEPTH: usize = 100;

pub(super) fn depth(limit: usize) -> usize {
    MIN_DEPTH.max(limit.saturating_mul(2))
}

/// Returns the items best first. In a tie, what comes first in `lists` wins.
pub(super) fn fuse<T: Clone + Eq + Hash>(lists: [Vec<T>; 2]) -> Vec<(T, f64)> {
    let (mut fused, mut places): (Vec<(T, f64)>, HashMap<T, usize>) = Default::default();
    for (rank, item) in lists.into_iter().flat_map(|list| list.into_iter().enumerate()) {
        let place = *places.entry(item.clone()).or_insert_with(|| {
            fused.push((item, 0.0));
            fused.len() - 1
        });
        fused[place].1 += 1.0 / (RRF_K + 1.0 + rank as f64);
    }
    fused.sort_by(|a, b| b.1.total_cmp(&a.1));
    fused
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn what_both_lists_hold_comes_before_the_best_of_either() {
        let order: Vec<char> = fuse([vec!['a', 'c'], vec!['b', 'd', 'c']]).into_iter().map(|(item, _)| item).collect();
        assert_eq!(order, ['c', 'a', 'b', 'd']);
    }
}
