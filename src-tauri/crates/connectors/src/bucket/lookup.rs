//! Looks up one key. It uses a listing, since an object's headers give other times than a listing does.

use headwater_access::{
    archive,
    bucket::{
        api::{Object, Query},
        client::Client,
        fault::{Fault, Kind},
    },
};
use headwater_document::{Error, ErrorCode, Result};

use super::{
    Bucket,
    list::{Start, archive_of},
};
use crate::Change;

impl Bucket {
    /// Returns `None` for a key that a full listing would report neither as seen nor as gone.
    pub(super) async fn look_up(&self, key: &str) -> Result<Option<Change>> {
        let (client, name) = (self.client().await?, self.location.object(key));
        let found = match self.is_archived(client, key).await {
            Ok(true) => return Ok(None),
            Ok(false) => find(client, &name).await,
            Err(fault) => Err(fault),
        };
        let object = match found {
            Ok(object) => object,
            Err(fault) if fault.kind() == Some(Kind::Denied) && key.is_empty() => match self.first_page(1).await? {
                Start::SingleObject(object) => Some(*object),
                Start::Page(..) => return Ok(None),
            },
            // A name that the server will never take must not hold up the others.
            Err(fault) if fault.kind() == Some(Kind::Other) => {
                return self.first_page(1).await.map(|_| Some(Change::Warning(unusable_name())));
            }
            Err(fault) => return Err(client.error(fault)),
        };
        let item = object.and_then(|object| self.item(object));
        Ok(Some(item.map_or_else(|| Change::Gone(key.to_owned(), None), Change::Seen)))
    }

    /// Whether the key is part of a library's archive, which would otherwise be read back in as it is written.
    async fn is_archived(&self, client: &Client, key: &str) -> Result<bool, Fault> {
        for start in key.match_indices('/').map(|(at, _)| at + 1).chain([0]) {
            let (top, rest) = key.split_at(start);
            if rest.split_once('/').is_some_and(|(part, _)| [archive::CURRENT, archive::HISTORY].contains(&part))
                && find(client, &self.location.object(&format!("{top}{}", archive::MANIFEST))).await?.is_some()
            {
                return Ok(true);
            }
        }
        Ok(archive_of(key).is_some())
    }
}

/// Finds an object with a listing of one entry: it sorts first among the names that start with its own.
pub(super) async fn find(client: &Client, name: &str) -> Result<Option<Object>, Fault> {
    let (mut page, detail) = client.first_page(name, 1).await?;
    while let Some(cursor) = page.next.take().filter(|_| page.blank) {
        page = client.page(Query { prefix: name, limit: 1, detail, cursor: &cursor }).await?;
        if page.next == Some(cursor) {
            return Err(Fault::Foreign);
        }
    }
    Ok(page.objects.into_iter().find(|object| object.name == name))
}

fn unusable_name() -> Error {
    Error::new(
        ErrorCode::Dropped,
        "An event named a key that the server would not look up, so it was passed over.",
        "Nothing needs to be done; the next listing finds the object if there is one.",
    )
}
