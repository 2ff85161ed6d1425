//! Lists the objects under the prefix, and then the one that the location itself names.

use std::{collections::HashSet, ops::ControlFlow};

use headwater_access::{
    archive,
    bucket::{
        api::{Detail, Object, Page, Query, has_dot_segment},
        client::Client,
        fault::{Fault, Kind},
    },
    http::{Method, Response},
};
use headwater_document::Result;

use super::{
    Bucket,
    fetch::{header, label},
    fingerprint,
    ignore::{precedes_ignore_files, prefix_ruled_by},
    lookup::find,
};
use crate::{
    Change, Item, Sink,
    waiting::{Flow, wait},
};

const PAGE_LENGTH: u32 = 1000;

pub(super) enum Start {
    Page(Page, Detail),
    /// The bucket may not be listed, but the location names an object that may be read.
    SingleObject(Box<Object>),
}

impl Bucket {
    pub(super) fn list(&self, sink: &mut Sink<'_>) -> Flow {
        let (mut page, detail) = match wait(&self.stop, sink, self.first_page(PAGE_LENGTH))? {
            Start::Page(page, detail) => (page, detail),
            Start::SingleObject(object) => return self.emit(sink, *object),
        };
        let client = wait(&self.stop, sink, self.client())?;
        let (mut cursors, mut archives, mut deferred) = (HashSet::new(), Vec::new(), Vec::new());
        let mut near_miss = None;
        self.ignore_files.lock().clear();
        loop {
            drop_archives(&mut page.objects, &mut archives);
            for prefix in page.objects.iter().filter_map(|object| prefix_ruled_by(self.key_of(&object.name)?)) {
                self.obey_ignore_file(sink, prefix)?;
            }
            for object in page.objects {
                let Some(key) = self.key_of(&object.name) else { continue };
                near_miss = near_miss.or_else(|| self.rules.near_miss(key).filter(|_| self.takes(key)));
                if page.next.is_some() && precedes_ignore_files(key) {
                    deferred.push(object);
                } else {
                    self.emit(sink, object)?;
                }
            }
            let Some(cursor) = page.next else { break };
            if !cursors.insert(cursor.clone()) {
                return ControlFlow::Break(Err(client.error(Fault::Foreign)));
            }
            let query = Query { prefix: &self.location.prefix, limit: PAGE_LENGTH, detail, cursor: &cursor };
            page = wait(&self.stop, sink, async { client.page(query).await.map_err(|fault| client.error(fault)) })?;
        }
        deferred.extend(wait(&self.stop, sink, self.itself(client))?);
        deferred.into_iter().try_for_each(|object| self.emit(sink, object))?;
        near_miss.map(Change::Warning).into_iter().chain([Change::Complete]).try_for_each(sink).map_break(Ok)
    }

    fn obey_ignore_file(&self, sink: &mut Sink<'_>, prefix: &str) -> Flow {
        if !self.is_entered(prefix) {
            return ControlFlow::Continue(());
        }
        let Some(why) = wait(&self.stop, sink, self.read_ignore_file(prefix))? else {
            return ControlFlow::Continue(());
        };
        let folder = Item::refused(prefix.trim_end_matches('/').to_owned(), why);
        [Change::Unlisted(prefix.to_owned()), Change::Seen(folder)].into_iter().try_for_each(sink).map_break(Ok)
    }

    pub(super) async fn first_page(&self, limit: u32) -> Result<Start> {
        let client = self.client().await?;
        let fault = match client.first_page(&self.location.prefix, limit).await {
            Ok((page, detail)) => return Ok(Start::Page(page, detail)),
            Err(fault) => fault,
        };
        let itself = self.location.itself().filter(|name| !has_dot_segment(name));
        let Some(name) = itself.filter(|_| fault.kind() == Some(Kind::Denied)) else { return Err(client.error(fault)) };
        match client.retried(async || client.send(Method::HEAD, || client.api().object_url(name)).await).await {
            Ok(response) => Ok(Start::SingleObject(Box::new(object_from_headers(name, &response)))),
            Err(outage) if outage.is_transient() => Err(client.error(outage)),
            Err(_) => Err(client.error(fault)),
        }
    }

    async fn itself(&self, client: &Client) -> Result<Option<Object>> {
        let Some(name) = self.location.itself() else { return Ok(None) };
        match find(client, name).await {
            // A policy may allow `docs/` and not `docs`.
            Err(fault) if fault.kind() == Some(Kind::Denied) => Ok(None),
            found => found.map_err(|fault| client.error(fault)),
        }
    }

    fn emit(&self, sink: &mut Sink<'_>, object: Object) -> Flow {
        let Some(item) = self.item(object) else { return ControlFlow::Continue(()) };
        self.sample.lock().consider(&self.location.object(&item.key));
        sink(Change::Seen(item)).map_break(Ok)
    }

    /// Returns `None` for an object outside the connector's location.
    pub(super) fn key_of<'a>(&self, name: &'a str) -> Option<&'a str> {
        match name.strip_prefix(&self.location.prefix) {
            Some(key) => Some(key).filter(|key| !key.is_empty()),
            None => (self.location.itself() == Some(name)).then_some(""),
        }
    }

    pub(super) fn item(&self, object: Object) -> Option<Item> {
        let is_marker = object.bytes == 0 && (object.name.ends_with('/') || object.name.ends_with("_$folder$"));
        Some(Item {
            key: self.key_of(&object.name).filter(|key| !is_marker && self.takes(key))?.to_owned(),
            bytes: object.bytes,
            fingerprint: fingerprint::of(&object),
            label: object.content_type.map(|content_type| Box::new(label(&object.name, content_type))),
            ..Item::default()
        })
    }
}

pub(super) fn archive_of(name: &str) -> Option<&str> {
    name.strip_suffix(archive::MANIFEST).filter(|top| top.is_empty() || top.ends_with('/'))
}

/// `found` collects the prefixes of archives' folders, across pages.
fn drop_archives(objects: &mut Vec<Object>, found: &mut Vec<String>) {
    objects.retain(|object| {
        let top = archive_of(&object.name);
        found.extend(
            top.iter().flat_map(|top| [archive::CURRENT, archive::HISTORY].map(|part| format!("{top}{part}/"))),
        );
        top.is_none()
    });
    objects.retain(|object| !found.iter().any(|prefix| object.name.starts_with(prefix)));
}

fn object_from_headers(name: &str, response: &Response) -> Object {
    let any = |names: &[&str]| names.iter().map(|name| header(response, name)).collect::<String>();
    Object {
        name: name.to_owned(),
        bytes: header(response, "content-length").parse().unwrap_or(0),
        content_type: Some(header(response, "content-type")),
        version: any(&["x-amz-version-id", "x-goog-generation", "x-ms-version-id"]),
        modified: header(response, "last-modified"),
        etag: header(response, "etag"),
        ..Object::default()
    }
}
