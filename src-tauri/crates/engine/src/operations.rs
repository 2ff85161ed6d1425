//! Classifies, splits and extracts from documents, and keeps each collection's rules for that.

mod results;
mod task;

use std::sync::Arc;

use headwater_document::{CancellationToken, Error, Result};

use self::task::Task;
use crate::{
    api::{CollectionRules, Operation, OperationRequest, OperationResult, Role, Rules, SourceRef, Term, checked_name},
    documents::find,
    models::Models,
    store::{self, Connection, Store, backlog, collections::existing, rules},
};

pub struct Operations {
    pub(crate) store: Arc<Store>,
    pub(crate) models: Arc<Models>,
}

impl Operations {
    /// Runs an operation on the source's current version, unless its result is stored. The errors `rejected` and
    /// `too_long` mean that the model failed on this document, which is then also recorded as a problem.
    pub fn run(
        &self,
        source: &SourceRef,
        request: &OperationRequest,
        stop: &CancellationToken,
    ) -> Result<OperationResult> {
        let model = self.store.model(Role::Chat)?;
        let (source_id, mut rules) = self.store.read(|db| {
            let found = find(db, source)?;
            Ok((found.status.id, rules::get(db, &found.record.connector.collection)?))
        })?;
        if let Some(terms) = &request.terms {
            rules.labels = checked_terms(terms)?;
            rules.sections.clone_from(&rules.labels);
        }
        rules.schema = request.schema.clone().or(rules.schema);
        task::run(self, &model, source_id, &Task::new(request.operation, &rules)?, stop)
    }

    pub fn rules(&self, collection: &str) -> Result<CollectionRules> {
        self.store.read(|db| collection_rules(db, existing(db, collection)?))
    }

    /// Replaces all of a collection's rules. No document is processed again because of it.
    pub fn set_rules(&self, collection: &str, rules: &Rules) -> Result<CollectionRules> {
        self.store.write(|db| {
            save(db, existing(db, collection)?, rules)?;
            collection_rules(db, collection)
        })
    }

    /// Queues the operation for every searchable document. Documents with a stored result cost nothing.
    pub fn queue(&self, collection: &str, operation: Operation) -> Result<CollectionRules> {
        self.store.model(Role::Chat)?;
        self.store.write(|db| {
            Task::new(operation, &rules::get(db, existing(db, collection)?)?)?;
            backlog::add_all(db, collection, operation)?;
            collection_rules(db, collection)
        })
    }

    /// Drops the collection's queued operations.
    pub fn cancel(&self, collection: &str) -> Result<CollectionRules> {
        self.store.write(|db| {
            Operation::ALL.into_iter().try_for_each(|operation| backlog::cancel(db, collection, operation))?;
            collection_rules(db, existing(db, collection)?)
        })
    }
}

fn collection_rules(db: &Connection, collection: &str) -> store::Result<CollectionRules> {
    let (rules, pending) = (rules::get(db, collection)?, backlog::count(db, Some(collection))?);
    Ok(CollectionRules { collection: collection.to_owned(), rules, pending })
}

/// Returns true if the rules changed.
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
