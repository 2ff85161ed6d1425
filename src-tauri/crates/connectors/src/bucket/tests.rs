//! Runs the conformance suite on real servers. Each client is handed its credentials, so no chain is searched.

use std::sync::Arc;

use headwater_access::{
    bucket::{azure::Blobs, client::Client, gcs::Gcs as GcsApi, s3::S3},
    cloud::Google,
};
use headwater_document::ErrorCode;
use headwater_services::{Server, TestBucket};

use super::Bucket;
use crate::{
    Connector, Setup,
    conformance::{Backend, conformance},
};

const KEY: &str = "guides/é +100%#.txt";

fn connector(bucket: &TestBucket) -> Box<dyn Connector> {
    let (server, name) = (bucket.server, bucket.name.clone());
    let client = match server {
        Server::Minio | Server::Moto => Client::new(S3::new(server.aws(), &name), &name),
        Server::Azurite => Client::new(Blobs { azure: server.azure(), container: name.clone() }, &name),
        Server::Gcs => {
            let endpoint = server.endpoint().parse().unwrap();
            Client::new(GcsApi { google: Google::anonymous(), endpoint, bucket: name.clone(), project: None }, &name)
        }
    };
    Box::new(Arc::new(Bucket {
        client: Ok(client).into(),
        ..Bucket::new(&bucket.location(), &Setup::default()).unwrap()
    }))
}

macro_rules! on {
    ($module:ident, $server:ident) => {
        struct $server(TestBucket);

        impl Default for $server {
            fn default() -> Self {
                Self(Server::$server.bucket())
            }
        }

        impl Backend for $server {
            const KEY: &str = KEY;
            const AWAY: ErrorCode = ErrorCode::NoSuchBucket;

            fn connector(&self) -> Box<dyn Connector> {
                connector(&self.0)
            }

            fn put(&self, bytes: &[u8]) {
                self.0.put(KEY, bytes);
            }

            fn delete(&self) {
                self.0.delete(KEY);
            }

            fn take_root_away(&self) {
                self.delete();
                self.0.remove();
            }
        }

        conformance!($module, $server);
    };
}

on!(minio, Minio);
on!(moto, Moto);
on!(azurite, Azurite);
on!(gcs, Gcs);
