//! Answers `/healthz`, `/metrics` and `/mcp`.

use std::{convert::Infallible, net::SocketAddr, sync::Arc};

use headwater_engine::{CancellationToken, Engine, Error, ErrorCode, Handler, Result, Server};
use http_body_util::{BodyExt, Full, combinators::BoxBody};
use hyper::{
    Method, Request, Response, StatusCode,
    body::{Bytes, Incoming},
    header::{ALLOW, CACHE_CONTROL, CONTENT_TYPE, HeaderValue, WWW_AUTHENTICATE},
};
use serde_json::json;
use tokio::{sync::Mutex, task};

use super::{
    guard::Guard,
    metrics::{self, RunTimes},
};
use crate::mcp::{self, HttpService};

const JSON: &str = "application/json";
const TEXT: &str = "text/plain; charset=utf-8";

type Answer = Response<BoxBody<Bytes, Infallible>>;

struct Routes {
    engine: Arc<Engine>,
    guard: Guard,
    mcp: HttpService,
    run_times: RunTimes,
    /// Figures are counted for one caller at a time, since a large library takes a while.
    counting: Mutex<()>,
}

pub(super) fn serve(
    address: SocketAddr,
    token_env: Option<&str>,
    engine: &Arc<Engine>,
    collections: Vec<String>,
    run_times: &RunTimes,
    stop: &CancellationToken,
) -> Result<Server> {
    let (guard, mcp) = (Guard::new(address, token_env)?, mcp::over_http(engine, collections, stop)?);
    let routes =
        Routes { engine: Arc::clone(engine), guard, mcp, run_times: run_times.clone(), counting: Mutex::default() };
    Server::start(address, routes).map_err(|cause| {
        let remedy = "Choose an address of this computer, and a port above 1023 that no other program uses.";
        Error::new(ErrorCode::Io, format!("Could not listen on {address}: {cause}."), remedy)
    })
}

impl Handler for Routes {
    type Body = BoxBody<Bytes, Infallible>;

    async fn answer(&self, request: Request<Incoming>) -> Answer {
        let path = request.uri().path().trim_end_matches('/');
        if let Err((status, why)) = self.guard.check(request.headers(), path == "/mcp") {
            let mut refusal = reply(status, TEXT, format!("{why}\n"));
            refusal.headers_mut().insert(WWW_AUTHENTICATE, HeaderValue::from_static("Bearer"));
            return refusal;
        }
        match (path, request.method()) {
            ("/mcp", _) => self.mcp.handle(request).await,
            ("/healthz", &Method::GET | &Method::HEAD) => self.ask_library(health).await,
            ("/metrics", &Method::GET | &Method::HEAD) => {
                let (_turn, run_times) = (self.counting.lock().await, self.run_times.clone());
                let figures = move |engine: &Engine| metrics::text(engine, &run_times);
                self.ask_library(move |engine| Ok(reply(StatusCode::OK, metrics::CONTENT_TYPE, figures(engine)?))).await
            }
            ("/healthz" | "/metrics", _) => {
                let mut refusal = reply(StatusCode::METHOD_NOT_ALLOWED, TEXT, "Use GET.\n".into());
                refusal.headers_mut().insert(ALLOW, HeaderValue::from_static("GET, HEAD"));
                refusal
            }
            _ => reply(StatusCode::NOT_FOUND, TEXT, "Headwater serves /healthz, /metrics and /mcp.\n".into()),
        }
    }
}

impl Routes {
    /// Only an error's code is given, since its message can name a document.
    async fn ask_library(&self, ask: impl FnOnce(&Engine) -> Result<Answer> + Send + 'static) -> Answer {
        let engine = Arc::clone(&self.engine);
        task::spawn_blocking(move || ask(&engine)).await.map_err(Error::internal).flatten().unwrap_or_else(|error| {
            let body = json!({"ok": false, "failing": [{"kind": "library", "name": "library", "code": error.code}]});
            reply(StatusCode::SERVICE_UNAVAILABLE, JSON, format!("{body}\n"))
        })
    }
}

fn health(engine: &Engine) -> Result<Answer> {
    let outages = engine.monitor.outages()?;
    let failing: Vec<_> =
        outages.iter().map(|one| json!({"kind": one.kind, "name": one.name, "code": one.code})).collect();
    let status = if outages.is_empty() { StatusCode::OK } else { StatusCode::SERVICE_UNAVAILABLE };
    Ok(reply(status, JSON, format!("{}\n", json!({"ok": outages.is_empty(), "failing": failing}))))
}

fn reply(status: StatusCode, content_type: &'static str, body: String) -> Answer {
    let mut response = Response::new(Full::from(body).boxed());
    *response.status_mut() = status;
    let headers = [(CONTENT_TYPE, content_type), (CACHE_CONTROL, "no-store")];
    response.headers_mut().extend(headers.map(|(name, value)| (name, HeaderValue::from_static(value))));
    response
}
