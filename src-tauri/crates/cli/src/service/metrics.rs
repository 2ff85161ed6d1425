//! The figures for Prometheus.

use std::sync::atomic::AtomicU64;

use headwater_engine::{Engine, Error, PartKind, Result, RunReport};
use prometheus_client::{
    encoding::text::encode,
    metrics::{
        family::Family,
        gauge::Gauge,
        histogram::{Histogram, exponential_buckets},
    },
    registry::Registry,
};
use serde::Serialize;
use serde_json::json;

pub(super) const CONTENT_TYPE: &str = "application/openmetrics-text; version=1.0.0; charset=utf-8";

type Labels = Vec<(&'static str, String)>;

/// How long this process's runs took. Its clones share the counts.
#[derive(Clone)]
pub(super) struct RunTimes(Family<Labels, Histogram, fn() -> Histogram>);

impl RunTimes {
    pub(super) fn new() -> Self {
        // From 50 ms to about four hours.
        Self(Family::new_with_constructor(|| Histogram::new(exponential_buckets(0.05, 4.0, 10))))
    }

    pub(super) fn observe(&self, report: &RunReport) {
        let outcome = match report {
            RunReport { error: Some(_), .. } => "failed",
            RunReport { interrupted: true, .. } => "interrupted",
            _ => "ok",
        };
        let labels = vec![label("trigger", report.trigger), label("outcome", outcome)];
        self.0.get_or_create(&labels).observe(report.duration_ms / 1000.0);
    }
}

/// The value is a text, or a variant by the name that it has in JSON.
fn label(name: &'static str, value: impl Serialize) -> (&'static str, String) {
    (name, json!(value).as_str().unwrap_or_default().to_owned())
}

pub(super) fn text(engine: &Engine, run_times: &RunTimes) -> Result<String> {
    let mut registry = Registry::with_prefix("headwater");
    registry.register("run_duration_seconds", "How long runs took", run_times.0.clone());
    let mut gauge = |name: &str, help: &str| {
        let family = Family::<Labels, Gauge<f64, AtomicU64>>::default();
        registry.register(name, help, family.clone());
        move |labels: &[(&'static str, String)], value: Option<f64>| {
            if let Some(value) = value {
                family.get_or_create(&labels.to_vec()).set(value);
            }
        }
    };

    let documents = gauge("documents", "Documents by connector and state");
    let held = gauge("deletions_held", "Deletions that wait for approval");
    let succeeded = gauge("last_success_timestamp_seconds", "When the last run ended that had no error");
    let duration = gauge("last_run_duration_seconds", "How long the last run took");
    let lag = gauge("stream_lag_seconds", "The age of a stream's oldest change that is not stored");
    let waiting = gauge("stream_backlog", "Messages that wait in a stream");
    let failing = gauge("failing", "1 while a connector, destination or model cannot work");
    let outages = engine.monitor.outages()?;
    let set_failing = |kind: PartKind, name: &str| {
        let is_out = outages.iter().any(|outage| outage.kind == kind && outage.name == name);
        failing(&[label("kind", kind), label("name", name)], Some(is_out.into()));
    };
    for one in engine.monitor.connectors()? {
        let connector = [label("connector", &one.name)];
        for (state, count) in one.documents {
            documents(&[connector[0].clone(), label("state", state)], Some(count as f64));
        }
        held(&connector, Some(one.deletions_held as f64));
        succeeded(&connector, one.succeeded_at.map(|time| time.0 as f64 / 1000.0));
        duration(&connector, one.last_run_ms.map(|ms| ms / 1000.0));
        lag(&connector, one.stream_lag_seconds.map(|seconds| seconds as f64));
        waiting(&connector, one.stream_waiting.map(|count| count as f64));
        set_failing(PartKind::Connector, &one.name);
    }

    let undelivered = gauge("destination_backlog", "Documents that wait to be written or withdrawn");
    let delivered = gauge("last_delivery_timestamp_seconds", "When a destination last confirmed a delivery");
    for one in engine.destinations.list()? {
        let destination = [label("destination", &one.destination.name)];
        undelivered(&destination, Some(one.pending as f64));
        delivered(&destination, one.delivered_at.map(|time| time.0 as f64 / 1000.0));
        set_failing(PartKind::Destination, &one.destination.name);
    }

    let pending = gauge("model_backlog", "Passages that wait for vectors, or operations for the chat model");
    for one in engine.models.list()? {
        pending(&[label("role", one.role)], Some(one.pending as f64));
        set_failing(PartKind::Model, one.role.name());
    }
    gauge("library_bytes", "The size of the library's database")(&[], Some(engine.library.info()?.bytes as f64));

    let mut text = String::new();
    encode(&mut text, &registry).map_err(Error::internal)?;
    Ok(text)
}
