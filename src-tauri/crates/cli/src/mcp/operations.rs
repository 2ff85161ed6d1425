//! The tools that ask the chat model about a document. Their comments are what an agent reads.

use headwater_engine::{Operation, OperationRequest, SourceRef, Term};
use rmcp::{
    RoleServer,
    handler::server::wrapper::Parameters,
    model::CallToolResult,
    schemars::{self, JsonSchema},
    service::RequestContext,
    tool, tool_router,
};
use serde::Deserialize;
use serde_json::{Map, Value};

use super::{Server, progress::Reporter};

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
struct Classify {
    /// The document's `source`, as a hit gives it.
    source: String,
    /// Needed only when two connectors have the source.
    connector: Option<String>,
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
struct Split {
    /// The document's `source`, as a hit gives it.
    source: String,
    /// Needed only when two connectors have the source.
    connector: Option<String>,
    /// The names to choose from; the user's own if left out.
    sections: Option<Vec<String>>,
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
struct Extract {
    /// The document's `source`, as a hit gives it.
    source: String,
    /// Needed only when two connectors have the source.
    connector: Option<String>,
    /// The JSON Schema to fill; the user's own if left out.
    schema: Option<Map<String, Value>>,
}

#[tool_router(router = operation_tools, vis = "pub(super)")]
impl Server {
    /// Has the user's chat model give a document a type, from the user's labels if there are any. It becomes the
    /// document's `label`, which `search` can filter by.
    #[tool(
        title = "Classify a document",
        annotations(read_only_hint = false, destructive_hint = false, idempotent_hint = true)
    )]
    async fn classify(
        &self,
        Parameters(arguments): Parameters<Classify>,
        context: RequestContext<RoleServer>,
    ) -> CallToolResult {
        let Classify { source, connector } = arguments;
        let request = OperationRequest { operation: Operation::Classify, terms: None, schema: None };
        self.operate(SourceRef { source, connector }, request, context).await
    }

    /// Has the user's chat model group a document's paragraphs into named sections, each with a citation.
    #[tool(
        title = "Split a document",
        annotations(read_only_hint = false, destructive_hint = false, idempotent_hint = true)
    )]
    async fn split(
        &self,
        Parameters(arguments): Parameters<Split>,
        context: RequestContext<RoleServer>,
    ) -> CallToolResult {
        let Split { source, connector, sections } = arguments;
        let terms = sections.map(|all| all.into_iter().map(|name| Term { name, description: String::new() }).collect());
        let request = OperationRequest { operation: Operation::Split, terms, schema: None };
        self.operate(SourceRef { source, connector }, request, context).await
    }

    /// Has the user's chat model fill a JSON Schema from a document. `findings` gives each value's quote and citation.
    /// Do not rely on one whose `supported` is false: its quote is not in the document.
    #[tool(
        title = "Extract fields",
        annotations(read_only_hint = false, destructive_hint = false, idempotent_hint = true)
    )]
    async fn extract(
        &self,
        Parameters(arguments): Parameters<Extract>,
        context: RequestContext<RoleServer>,
    ) -> CallToolResult {
        let Extract { source, connector, schema } = arguments;
        let schema = schema.map(|schema| Value::Object(schema).to_string());
        let request = OperationRequest { operation: Operation::Extract, terms: None, schema };
        self.operate(SourceRef { source, connector }, request, context).await
    }
}

impl Server {
    async fn operate(
        &self,
        source: SourceRef,
        request: OperationRequest,
        context: RequestContext<RoleServer>,
    ) -> CallToolResult {
        let stop = self.closed.child();
        let _reporter = Reporter::start(context, stop.clone());
        // A destination that is behind shows that itself, and is no reason to hold the result back.
        self.answer(move |engine, served| {
            let source = served.source(engine, &source)?;
            Ok(engine.delivery.delivering(|| engine.operations.run(&source, &request, &stop))?.0)
        })
        .await
    }
}
