use std::collections::{BTreeMap, HashMap};

use crate::Table;

/// The most joins in a path between two tables.
const MAX_JOINS: usize = 5;
/// The cap on a table's cost, so that a hub, which most tables refer to, costs as much as a long detour.
const MAX_TABLE_COST: usize = 24;
/// How many columns a link table may have beside its foreign keys.
const LINK_EXTRAS: usize = 3;

pub(super) struct Joins<'a> {
    tables: &'a [Table],
    parents: Vec<Vec<usize>>,
    neighbours: Vec<Vec<usize>>,
}

impl<'a> Joins<'a> {
    pub(super) fn of(tables: &'a [Table]) -> Self {
        let places: HashMap<&str, usize> = tables.iter().enumerate().map(|(index, one)| (&*one.name, index)).collect();
        let referred =
            |table: &Table| table.foreign_keys.iter().filter_map(|key| places.get(&*key.table).copied()).collect();
        let parents: Vec<Vec<usize>> = tables.iter().map(referred).collect();
        let mut neighbours = parents.clone();
        for (child, own) in parents.iter().enumerate() {
            own.iter().for_each(|&parent| neighbours[parent].push(child));
        }
        Self { tables, parents, neighbours }
    }

    pub(super) fn parents(&self, table: usize) -> &[usize] {
        &self.parents[table]
    }

    /// The link tables that pair `a` with `b`.
    pub(super) fn links(&self, a: usize, b: usize) -> impl Iterator<Item = usize> {
        self.neighbours[a].iter().copied().filter(move |&link| {
            let (table, parents) = (&self.tables[link], &self.parents[link]);
            // Nearly every table refers to a hub, which does not make each a link to it.
            let others = |end: usize| self.neighbours[end].len();
            let is_to_hub = others(a).max(others(b)) > MAX_TABLE_COST && table.primary_key.len() == 1;
            parents.contains(&a)
                && parents.contains(&b)
                && !is_to_hub
                && table.columns.len() <= parents.len() + LINK_EXTRAS
        })
    }

    /// The tables on the cheapest path, or none. A table costs as much as it has joins, since a path through one that
    /// is joined to everything seldom means anything.
    pub(super) fn between(&self, from: usize, to: usize) -> Vec<usize> {
        let mut best: BTreeMap<usize, (usize, Vec<usize>)> = BTreeMap::from([(from, (0, Vec::new()))]);
        for _ in 0..MAX_JOINS {
            for (table, (cost, path)) in best.clone() {
                for &next in &self.neighbours[table] {
                    let cost = cost + self.neighbours[next].len().min(MAX_TABLE_COST);
                    if best.get(&next).is_none_or(|known| cost < known.0) {
                        best.insert(next, (cost, [&path[..], &[next]].concat()));
                    }
                }
            }
        }
        best.remove(&to).map(|(_, path)| path).unwrap_or_default()
    }
}
