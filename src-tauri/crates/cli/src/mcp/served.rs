//! The collections that are served. Whatever lies outside them is answered as if it did not exist.

use headwater_engine::{
    Connector, DEFAULT_COLLECTION, Engine, Error, Page, Paged, Passage, Problem, ProblemFilter, Result, SearchRequest,
    SearchResults, SourceFilter, SourceRef, SourceState,
};

pub(super) struct Served {
    /// The list is never empty. Its first entry is searched unless a call names another.
    collections: Vec<String>,
}

impl Served {
    pub(super) fn new(engine: &Engine, given: Vec<String>) -> Result<Self> {
        let all: Vec<String> = engine.library.collections()?.into_iter().map(|collection| collection.name).collect();
        if let Some(name) = given.iter().find(|name| *name != DEFAULT_COLLECTION && !all.contains(name)) {
            let message = format!("There is no collection named “{name}”.");
            let remedy = "Give --collection one of those that `headwater collections` lists.";
            return Err(Error::not_found(message, remedy));
        }
        let collections = match (given.is_empty(), all.len()) {
            (false, _) => given,
            (true, 1) => all,
            (true, _) => vec![DEFAULT_COLLECTION.to_owned()],
        };
        Ok(Self { collections })
    }

    pub(super) fn has(&self, collection: &str) -> bool {
        self.collections.iter().any(|own| own == collection)
    }

    fn connectors(&self, engine: &Engine) -> Result<Vec<Connector>> {
        Ok(engine.connectors.list()?.into_iter().filter(|one| self.has(&one.collection)).collect())
    }

    pub(super) fn connector(&self, engine: &Engine, name: &str) -> Result<Connector> {
        let found = self.connectors(engine)?.into_iter().find(|one| one.name == name);
        found.ok_or_else(|| unknown("connector", name, "Use one of the names that `list_connectors` gives."))
    }

    /// Resolves a source and names its connector, so that it cannot match one that is not served.
    pub(super) fn source(&self, engine: &Engine, source: &SourceRef) -> Result<SourceRef> {
        source.connector.iter().try_for_each(|name| self.connector(engine, name).map(drop))?;
        engine.documents.source_within(source, &self.collections)
    }

    pub(super) fn cite(&self, engine: &Engine, citation: &str) -> Result<Passage> {
        engine.documents.cite_within(citation, &self.collections)
    }

    /// Checks that the request names only what is served, and fills in its collection.
    pub(super) fn request(&self, engine: &Engine, mut request: SearchRequest) -> Result<SearchRequest> {
        if let Some(name) = &request.destination {
            let all = engine.destinations.list()?.into_iter().map(|status| status.destination);
            let found = all.filter(|one| self.has(&one.collection)).find(|one| one.name == *name);
            let destination = found.ok_or_else(|| unknown("destination", name, "Leave it out, or ask the user."))?;
            request.filter.collection.get_or_insert(destination.collection);
        }
        Ok(SearchRequest { filter: self.filter(engine, request.filter)?, ..request })
    }

    /// Checks that the filter names only what is served, and fills in its collection.
    pub(super) fn filter(&self, engine: &Engine, mut filter: SourceFilter) -> Result<SourceFilter> {
        if let Some(name) = filter.collection.as_ref().filter(|name| !self.has(name)) {
            return Err(unknown("collection", name, &format!("Use “{}”.", self.collections.join("” or “"))));
        }
        if let Some(name) = &filter.connector {
            let connector = self.connector(engine, name)?;
            filter.collection.get_or_insert(connector.collection);
        }
        filter.collection.get_or_insert_with(|| self.collections[0].clone());
        Ok(filter)
    }

    /// Drops hits that were withdrawn or moved to another collection, which a lagging destination can still hold.
    pub(super) fn results(&self, engine: &Engine, mut results: SearchResults) -> Result<SearchResults> {
        let connectors = self.connectors(engine)?;
        results.hits.retain(|hit| {
            !matches!(hit.state, SourceState::Retracted | SourceState::Forgotten)
                && connectors.iter().any(|one| one.name == hit.connector)
        });
        Ok(results)
    }

    pub(super) fn problems(&self, engine: &Engine, of: Option<&str>, page: Page) -> Result<Paged<Problem>> {
        let connectors = of.map_or_else(|| self.connectors(engine), |name| Ok(vec![self.connector(engine, name)?]))?;
        let mut all = Paged { rows: Vec::new(), total: 0 };
        for connector in connectors {
            let offset = u64::from(page.offset).saturating_sub(all.total) as u32;
            let filter = ProblemFilter { connector: Some(connector.name), ..ProblemFilter::default() };
            let own = engine.status.problems(&filter, Page { offset, limit: page.limit - all.rows.len() as u32 })?;
            all.rows.extend(own.rows);
            all.total += own.total;
        }
        Ok(all)
    }

    /// Hides errors about other collections, since a delivery covers the whole library. A destination's error starts
    /// with its name; any other error is the model's.
    pub(super) fn delivery_errors(&self, engine: &Engine, mut errors: Vec<Error>) -> Result<Vec<Error>> {
        for other in engine.destinations.list()?.iter().filter(|one| !self.has(&one.destination.collection)) {
            errors.retain(|error| !error.message.starts_with(&format!("“{}”", other.destination.name)));
        }
        // A model's refusal can quote a passage of any collection.
        for error in errors.iter_mut().filter(|error| error.code.is_about_input() && !error.message.starts_with('“'))
        {
            let remedy = "Have the user run `headwater sync`, which says why.";
            *error = Error::new(error.code, "Some passages have no vectors, since the model refused them.", remedy);
        }
        Ok(errors)
    }
}

fn unknown(what: &str, name: &str, remedy: &str) -> Error {
    Error::not_found(format!("No {what} named “{name}” is served."), remedy)
}
