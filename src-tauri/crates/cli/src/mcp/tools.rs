//! The tools. Their comments are the descriptions that an agent reads.

use headwater_engine::{ConnectorStatus, Hit, Paged, SearchResults, Source, SyncEvent, SyncRequest, clip};
use rmcp::{
    RoleServer, handler::server::wrapper::Parameters, model::CallToolResult, service::RequestContext, tool, tool_router,
};
use serde_json::{Value, json};

use super::{
    Server,
    arguments::{Cite, Documents, Outline, Problems, Read, Search, SyncConnector},
    progress::Reporter,
};

const HIT_BYTES: usize = 4000;
const MOST_FOLDERS: usize = 200;
const CITED_BYTES: usize = 20_000;

#[tool_router(vis = "pub(super)")]
impl Server {
    /// Finds passages in the user's documents, best first, each with its source, section, page and citation.
    /// Give keywords or a whole question. If a hit has a `rest`, `cite` gives the text that was cut off.
    /// With no hit, `why_empty` says why and what to try.
    #[tool(title = "Search the library", annotations(read_only_hint = true, open_world_hint = false))]
    async fn search(&self, Parameters(arguments): Parameters<Search>) -> CallToolResult {
        let (database, stop) = (arguments.database.clone(), self.closed.clone());
        self.answer(move |engine, served| {
            let request = served.request(engine, arguments.request()?)?;
            match database {
                Some(database) => super::databases::search(engine, served, &request, &database, &stop),
                None => served.results(engine, engine.search.run(&request)?).map(found),
            }
        })
        .await
    }

    /// Gives the exact text that a citation names, its place, and the sources that have held it, even if they
    /// have changed since, unless all were withdrawn. If the answer has a `rest`, that cites the text that was cut off.
    #[tool(title = "Resolve a citation", annotations(read_only_hint = true, open_world_hint = false))]
    async fn cite(&self, Parameters(arguments): Parameters<Cite>) -> CallToolResult {
        self.answer(move |engine, served| {
            let mut passage = served.cite(engine, &arguments.citation)?;
            let rest = clip(&mut passage.text, &mut passage.citation, CITED_BYTES);
            let mut answer = json!(passage);
            answer["rest"] = json!(rest);
            Ok(answer)
        })
        .await
    }

    /// Gives a document's size, page count and sections, to choose what to `read`.
    #[tool(title = "Outline a document", annotations(read_only_hint = true, open_world_hint = false))]
    async fn outline(&self, Parameters(arguments): Parameters<Outline>) -> CallToolResult {
        self.answer(move |engine, served| {
            let (source, page) = arguments.request()?;
            engine.documents.outline(&served.source(engine, &source)?, page)
        })
        .await
    }

    /// Reads a section, some pages or the whole of a document, as passages with citations.
    /// While `next_cursor` is not null there is more: call again with it as `cursor`.
    #[tool(title = "Read a document", annotations(read_only_hint = true, open_world_hint = false))]
    async fn read(&self, Parameters(arguments): Parameters<Read>) -> CallToolResult {
        self.answer(move |engine, served| {
            let (source, part) = arguments.request()?;
            engine.documents.excerpt(&served.source(engine, &source)?, &part)
        })
        .await
    }

    /// Lists the searchable documents, with title, author, date and format, and the `folders` that lie directly in
    /// `under`, or in the connectors' roots. To browse, call again with a folder's `source` as `under`.
    #[tool(title = "List documents", annotations(read_only_hint = true, open_world_hint = false))]
    async fn list_documents(&self, Parameters(arguments): Parameters<Documents>) -> CallToolResult {
        self.answer(move |engine, served| {
            let (filter, page) = arguments.request()?;
            let filter = served.filter(engine, filter)?;
            let (Paged { rows, total }, folders) =
                (engine.documents.sources(&filter, page)?, engine.documents.folders(&filter)?);
            Ok(json!({
                "documents": rows.into_iter().map(document).collect::<Vec<_>>(), "total": total,
                "folders": folders[..folders.len().min(MOST_FOLDERS)], "total_folders": folders.len(),
            }))
        })
        .await
    }

    /// Lists the folders, sites and buckets that feed the library, each with its collection, state and last run.
    #[tool(title = "List connectors", annotations(read_only_hint = true, open_world_hint = false))]
    async fn list_connectors(&self) -> CallToolResult {
        self.answer(|engine, served| {
            let all = engine.status.overview()?.connectors;
            let connectors: Vec<Value> =
                all.iter().filter(|one| served.has(&one.connector.collection)).map(connector).collect();
            Ok(json!({ "connectors": connectors }))
        })
        .await
    }

    /// Lists the documents that could not be read, wholly or in part, each with the cause and a remedy for the user.
    #[tool(title = "List problems", annotations(read_only_hint = true, open_world_hint = false))]
    async fn list_problems(&self, Parameters(arguments): Parameters<Problems>) -> CallToolResult {
        self.answer(move |engine, served| {
            let Paged { rows, total } = served.problems(engine, arguments.connector.as_deref(), arguments.page()?)?;
            Ok(json!({ "problems": rows, "total": total }))
        })
        .await
    }

    /// Brings one connector up to date, then embeds, delivers and runs the automatic operations. It can take minutes.
    /// Deleted files are treated as the user has set; only the user can approve `deletions_held`.
    #[tool(
        title = "Sync a connector",
        annotations(read_only_hint = false, destructive_hint = true, idempotent_hint = true, open_world_hint = true)
    )]
    async fn sync(
        &self,
        Parameters(arguments): Parameters<SyncConnector>,
        context: RequestContext<RoleServer>,
    ) -> CallToolResult {
        let stop = self.closed.child();
        let reporter = Reporter::start(context, stop.clone());
        self.answer(move |engine, served| {
            let name = served.connector(engine, &arguments.connector)?.name;
            let (report, failures) =
                engine.sync.run_one(&name, &SyncRequest::default(), &stop, &|event| match event {
                    SyncEvent::Progress(run) => reporter.run(run),
                    SyncEvent::Backlog(backlog) => reporter.backlog(backlog),
                    _ => {}
                })?;
            let mut answer = json!(report);
            answer["delivery_errors"] = json!(served.delivery_errors(engine, failures)?);
            Ok(answer)
        })
        .await
    }
}

pub(super) fn found(
    SearchResults { hits, mode, unembedded, lacks_words, why_empty, warnings }: SearchResults,
) -> Value {
    let hits: Vec<Value> = hits.into_iter().map(hit).collect();
    json!({
        "hits": hits, "mode": mode, "unembedded": unembedded, "lacks_words": lacks_words, "why_empty": why_empty,
        "warnings": warnings,
    })
}

fn hit(mut hit: Hit) -> Value {
    let rest = clip(&mut hit.text, &mut hit.citation, HIT_BYTES);
    let mut link_bytes = 0;
    hit.chunk.links.retain(|link| {
        link_bytes += link.text.len() + link.url.len();
        link_bytes <= HIT_BYTES
    });
    hit.chunk.context.iter_mut().for_each(|header| header.truncate(header.floor_char_boundary(HIT_BYTES)));
    let mut answer = without(json!(hit), &["name", "boxes", "snippet"]);
    answer["rest"] = json!(rest);
    answer
}

fn document(source: Source) -> Value {
    without(json!(source), &["name", "collection", "retracted_by_user", "left_out", "doc_sha256", "parser"])
}

/// Drops the fields that would only use up an agent's context.
fn without(mut object: Value, fields: &[&str]) -> Value {
    object.as_object_mut().into_iter().for_each(|all| all.retain(|name, _| !fields.contains(&name.as_str())));
    object
}

fn connector(status: &ConnectorStatus) -> Value {
    let ConnectorStatus { connector, state, documents, problems, deletions_held, error, recent_runs, .. } = status;
    json!({
        "name": connector.name, "kind": connector.root.kind, "collection": connector.collection, "state": state,
        "documents": documents, "problems": problems, "deletions_held": deletions_held, "error": error,
        "last_run": recent_runs.first(),
    })
}
