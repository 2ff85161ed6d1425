//! Classifying, splitting and extracting, and the rules for them.

mod results;
pub(crate) mod task;

use std::sync::Arc;

use headwater_document::{CancellationToken, Error, Result};

use self::task::Task;
use crate::{
    api::{CollectionRules, Operation, OperationRequest, OperationResult, Role, Rules, SourceRef, Term, checked_name},
    documents::find,
    models::Models,
    store,
    store::{Connection, Store, backlog, collections::existing, rules},
};

pub struct Operations {
    pub(crate) store: Arc<Store>,
    pub(crate) models: Arc<Models>,
}

impl Operations {
    /// Runs it on the source's current version, unless its result is stored. `rejected` and `too_long` mean that the
    /// model failed on this document, which is then also a problem.
    pub fn run(
        &self,
        source: &SourceRef,
        request: &OperationRequest,
        stop: &CancellationToken,
    ) -> Result<OperationResult> {
        let model = self.store.model(Role::Chat)?;
        let (source_id, mut rules) = self.store.read(|db| {
            let found = find(db, source)?;
            Ok((found.standing.id, rules::get(db, &found.record.connector.collection)?))
        })?;
        if let Some(terms) = &request.terms {
            rules.labels = checked_terms(terms)?;
            rules.sections.clone_from(&rules.labels);
        }
        rules.schema = request.schema.clone().or(rules.schema);
        task::run(self, &model, source_id, &Task::new(request.operation, &rules)?, stop)
    }

    pub fn rules(&self, collection: &str) -> Result<CollectionRules> {
        self.store.read(|db| shown(db, existing(db, collection)?))
    }

    /// Replaces them all. No document is worked on again for it.
    pub fn set_rules(&self, collection: &str, rules: &Rules) -> Result<CollectionRules> {
        self.store.write(|db| {
            save(db, existing(db, collection)?, rules)?;
            shown(db, collection)
        })
    }

    /// Has the background run it on every searchable document. Those with a stored result cost nothing.
    pub fn queue(&self, collection: &str, operation: Operation) -> Result<CollectionRules> {
        self.store.model(Role::Chat)?;
        self.store.write(|db| {
            Task::new(operation, &rules::get(db, existing(db, collection)?)?)?;
            backlog::add_all(db, collection, operation)?;
            shown(db, collection)
        })
    }

    /// Drops all that waits for the background.
    pub fn cancel(&self, collection: &str) -> Result<CollectionRules> {
        self.store.write(|db| {
            Operation::ALL.into_iter().try_for_each(|operation| backlog::cancel(db, collection, operation))?;
            shown(db, existing(db, collection)?)
        })
    }

    /// Runs those that wait, unless another process is doing so, and tells how many are left before each.
    /// Returns how many documents the model failed on.
    pub fn run_pending(&self, stop: &CancellationToken, on_progress: &dyn Fn(u64)) -> Result<u64> {
        task::catch_up(self, stop, on_progress)
    }
}

fn shown(db: &Connection, collection: &str) -> store::Result<CollectionRules> {
    let (rules, pending) = (rules::get(db, collection)?, backlog::count(db, Some(collection))?);
    Ok(CollectionRules { collection: collection.to_owned(), rules, pending })
}

/// Whether that changed anything.
pub(crate) fn save(db: &Connection, collection: &str, given: &Rules) -> store::Result<bool> {
    let new = Rules {
        labels: checked_terms(&given.labels)?,
        sections: checked_terms(&given.sections)?,
        schema: given.schema.clone().filter(|text| !text.trim().is_empty()),
        automatic: Operation::ALL.into_iter().filter(|one| given.automatic.contains(one)).collect(),
    };
    if new.schema.is_some() || new.automatic.contains(&Operation::Extract) {
        Task::new(Operation::Extract, &new)?;
    }
    let old = rules::get(db, collection)?;
    for operation in Operation::ALL {
        let is_turned_off = old.automatic.contains(&operation) && !new.automatic.contains(&operation);
        if is_turned_off || (operation == Operation::Extract && new.schema.is_none()) {
            backlog::cancel(db, collection, operation)?;
        }
        if is_turned_off {
            backlog::drop_problems(db, collection, operation)?;
        }
    }
    rules::set(db, collection, &new).map(|()| old != new)
}

fn checked_terms(given: &[Term]) -> Result<Vec<Term>> {
    let mut terms: Vec<Term> = Vec::new();
    for term in given {
        let name = checked_name("A label or a section’s name", &term.name)?;
        if terms.iter().any(|other| other.name.to_lowercase() == name.to_lowercase()) {
            let message = format!("“{name}” is in the list twice.");
            return Err(Error::invalid(message, "Give each name once."));
        }
        terms.push(Term { name, description: term.description.trim().to_owned() });
    }
    Ok(terms)
}
