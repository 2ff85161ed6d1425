//! Checks that the server's k-NN plugin takes vectors of a size, before an index is deleted to make room for them.

use headwater_access::http::Method;
use headwater_document::{Error, ErrorCode, Result};
use serde_json::Value;

use super::OpenSearch;
use crate::Space;

/// The most dimensions that the Lucene engine takes, from each version on. Before the last it cannot filter.
const LIMITS: [((u32, u32), usize); 2] = [((2, 12), 16_000), ((2, 4), 1024)];

impl OpenSearch {
    /// Returns the most dimensions that the plugin is known to take. It fails if the space is known not to fit.
    pub(super) fn check_plugin(&self, space: &Space) -> Result<usize> {
        let plugins = self.rest.ask(Method::GET, "_cat/plugins?format=json", &Value::Null)?.body;
        // This user may not list them.
        let Some(plugins) = plugins.as_array() else { return Ok(0) };
        let is_knn = |plugin: &&Value| plugin["component"].as_str().is_some_and(|name| name.contains("knn"));
        let Some(oldest) = plugins.iter().filter(is_knn).map(version).min() else {
            return Err(Error::not_found(
                "This OpenSearch server does not have the k-NN plugin, which vectors need.",
                "Install opensearch-knn on the server, or turn embeddings off to send text alone.",
            ));
        };
        let Some(oldest @ (major, minor)) = oldest else { return Ok(0) };
        let (message, remedy) = match LIMITS.into_iter().find(|(since, _)| oldest >= *since) {
            Some((_, most)) if space.dimensions <= most => return Ok(most),
            Some((since, most)) => (
                format!("The model has {} dimensions, and OpenSearch {major}.{minor} takes {most}.", space.dimensions),
                if since == LIMITS[0].0 {
                    "Choose a smaller model."
                } else {
                    "Upgrade the server to 2.12 or later, or choose a smaller model."
                },
            ),
            None => (
                format!("OpenSearch {major}.{minor} cannot filter a search by vectors."),
                "Upgrade the server to 2.12 or later, or turn embeddings off to send text alone.",
            ),
        };
        Err(Error::new(ErrorCode::WrongDimension, message, remedy))
    }
}

/// Returns `None` where a hosted server hides the version.
fn version(plugin: &Value) -> Option<(u32, u32)> {
    let mut numbers = plugin["version"].as_str()?.split('.').map(|number| number.parse().ok());
    Some((numbers.next()??, numbers.next()??))
}
