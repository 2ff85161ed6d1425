//! Azure Blob Storage.

use futures_util::future::LocalBoxFuture;
use headwater_document::Result;
use url::Url;

use super::{
    api::{Account, Api, Detail, Object, Page, Query, object_path, url},
    fault::{Answer, Fault, Kind},
};
use crate::{
    address::decode,
    cloud::Azure,
    http::{Method, Request, header::HeaderValue},
    xml::Element,
};

pub struct Blobs {
    pub azure: Azure,
    pub container: String,
}

impl Blobs {
    fn blob_url(&self, name: &str, query: &[(&str, &str)]) -> Url {
        url(&self.azure.endpoint, &format!("{}/{}", self.container, object_path(name)), query, &[])
    }
}

impl Api for Blobs {
    fn sign<'a>(&'a self, request: &'a mut Request) -> LocalBoxFuture<'a, Result<()>> {
        Box::pin(self.azure.sign(request))
    }

    fn account(&self) -> Account {
        let grant = "Check the key or SAS, or get the role Storage Blob Data Reader, and check the account’s firewall.";
        Account { cloud: "Azure", anonymous: self.azure.is_anonymous(), sign_in: self.azure.sign_in(), grant }
    }

    fn list_url(&self, query: &Query<'_>) -> Url {
        // The metadata tells a directory from an empty blob.
        let include = if query.detail == Detail::Full { "metadata,tags" } else { "metadata" };
        let limit = query.limit.to_string();
        let mut pairs = vec![("restype", "container"), ("comp", "list"), ("include", include), ("maxresults", &limit)];
        pairs.extend((!query.prefix.is_empty()).then_some(("prefix", query.prefix)));
        url(&self.azure.endpoint, &self.container, &pairs, query.cursor)
    }

    fn page(&self, body: &[u8], _: Detail) -> Result<Page, Fault> {
        page(&Element::parse(body).ok_or(Fault::Garbled)?).ok_or(Fault::Foreign)
    }

    fn object_url(&self, name: &str) -> Url {
        self.blob_url(name, &[])
    }

    fn tags_url(&self, name: &str) -> Url {
        self.blob_url(name, &[("comp", "tags")])
    }

    fn upload(&self, name: &str) -> Request {
        let mut request = Request::new(Method::PUT, self.object_url(name));
        request.headers_mut().insert("x-ms-blob-type", HeaderValue::from_static("BlockBlob"));
        request
    }

    fn judge(&self, answer: &Answer) -> (Kind, String) {
        let error = Element::parse(&answer.body).unwrap_or_default();
        let code = answer.header("x-ms-error-code").unwrap_or(error.get("Code"));
        let kind = match code {
            "ContainerNotFound" | "ContainerBeingDeleted" | "InvalidResourceName" => Kind::NoBucket,
            "BlobNotFound" => Kind::NoObject,
            "AuthenticationFailed" | "InvalidAuthenticationInfo" => Kind::Credentials,
            // A private container is hidden from a stranger.
            "ResourceNotFound" | "PublicAccessNotPermitted" if self.azure.is_anonymous() => Kind::Denied,
            "BlobArchived" | "BlobBeingRehydrated" => Kind::Archived,
            _ => Kind::of(answer.status),
        };
        (kind, code.to_owned())
    }
}

fn page(root: &Element) -> Option<Page> {
    let blobs = root.child("Blobs").filter(|_| root.name == "EnumerationResults")?;
    let is_directory = |blob: &Element| blob.all("Metadata").any(|metadata| metadata.get("hdi_isfolder") == "true");
    let objects = blobs.all("Blob").filter(|blob| !is_directory(blob)).map(object).collect::<Option<_>>()?;
    let marker = Some(root.get("NextMarker")).filter(|marker| !marker.is_empty());
    Some(Page {
        objects,
        blank: blobs.child("Blob").is_none(),
        next: marker.map(|marker| vec![("marker", marker.into())]),
    })
}

fn object(blob: &Element) -> Option<Object> {
    let (name, properties) = (blob.child("Name")?, blob.child("Properties")?);
    Some(Object {
        name: if name.encoded { decode(&name.text) } else { name.text.clone() },
        bytes: properties.get("Content-Length").parse().ok()?,
        content_type: properties.child("Content-Type").map(|element| element.text.clone()),
        version: blob.get("VersionId").to_owned(),
        checksum: properties.get("Content-MD5").to_owned(),
        modified: properties.get("Last-Modified").to_owned(),
        etag: properties.get("Etag").to_owned(),
        tags: blob.child("Tags").map(Element::tags).unwrap_or_default(),
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_name_is_decoded_only_when_it_is_marked_as_encoded() {
        let name = |element: &str| {
            let blob = format!("<Blob>{element}<Properties><Content-Length>1</Content-Length></Properties></Blob>");
            object(&Element::parse(blob.as_bytes()).unwrap()).unwrap().name
        };
        assert_eq!(name("<Name Encoded=\"true\">a%EF%BF%BF</Name>"), "a\u{FFFF}");
        assert_eq!(name("<Name>a%20</Name>"), "a%20");
    }
}
