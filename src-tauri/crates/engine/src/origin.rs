//! From a connector's settings to the code that reads its root.

use std::path::Path;

use headwater_connectors::{Connector as Origin, Place, Root, Selection, Setup, WebSecrets};
use headwater_document::Result;

use crate::{Stop, api::ConnectorOptions};

/// It makes no request, so it also serves to check the settings.
pub(crate) fn open(
    root: &Root,
    options: &ConnectorOptions,
    secrets: WebSecrets,
    library: Option<&Path>,
    stop: &Stop,
) -> Result<Box<dyn Origin>> {
    let ConnectorOptions { include, exclude, hidden, web, bucket, .. } = options.clone();
    let selection = Selection { include, exclude, hidden, library: library.map(Path::to_owned) };
    root.open(&Setup { selection, web, secrets, bucket, stop: stop.clone() })
}

/// A reference as it may be printed. A URL's user and query can hold a secret, even if it does not parse.
pub fn shown(reference: &str) -> String {
    Place::id_of(reference).unwrap_or_else(|_| reference.split_inclusive("://").next().unwrap_or_default().to_owned())
}
