//! Lets the libraries' credential providers and signers work with the one HTTP client.

use std::time::Duration;

use async_trait::async_trait;
use aws_smithy_runtime_api::client::{
    http::{HttpConnector as AwsConnector, HttpConnectorFuture, SharedHttpClient, SharedHttpConnector, http_client_fn},
    orchestrator::HttpRequest as AwsRequest,
    result::ConnectorError,
};
use aws_smithy_types::body::SdkBody;
use headwater_document::{Error, Result, limits::MIB};
use object_store::{
    ClientOptions, RetryConfig,
    client::{HttpClient, HttpConnector, HttpError, HttpErrorKind, HttpRequest, HttpResponse, HttpService},
};

use crate::http::{Failure, Reach, Request, body, send};

#[derive(Debug)]
pub(super) struct SharedClient;

/// Sends a request for a token, and reads its small response whole.
pub(super) async fn exchange(request: http::Request<Vec<u8>>) -> Result<http::Response<Vec<u8>>, Failure> {
    let response = send(Request::try_from(request)?, Reach::Anywhere).await?;
    let mut whole = http::Response::new(Vec::new());
    *whole.status_mut() = response.status();
    *whole.headers_mut() = response.headers().clone();
    *whole.body_mut() = body(response, MIB).await?;
    Ok(whole)
}

pub(super) fn for_aws() -> SharedHttpClient {
    http_client_fn(|_, _| SharedHttpConnector::new(SharedClient))
}

impl AwsConnector for SharedClient {
    fn call(&self, request: AwsRequest) -> HttpConnectorFuture {
        HttpConnectorFuture::new(async move {
            let request = request.try_into_http1x().map_err(|cause| ConnectorError::user(cause.into()))?;
            let request = request.map(|body| body.bytes().unwrap_or_default().to_vec());
            let response = exchange(request).await.map_err(|failure| ConnectorError::io(failure.into()))?;
            response.map(SdkBody::from).try_into().map_err(|cause| ConnectorError::other(Box::new(cause), None))
        })
    }
}

impl HttpConnector for SharedClient {
    fn connect(&self, _: &ClientOptions) -> object_store::Result<HttpClient> {
        Ok(HttpClient::new(Self))
    }
}

#[async_trait]
impl HttpService for SharedClient {
    async fn call(&self, request: HttpRequest) -> Result<HttpResponse, HttpError> {
        let request = request.map(|body| body.as_bytes().map(|bytes| bytes.to_vec()).unwrap_or_default());
        let response = exchange(request).await.map_err(|failure| HttpError::new(HttpErrorKind::Connect, failure))?;
        Ok(response.map(Into::into))
    }
}

/// The default of ten retries would make a desktop wait for a metadata service that is not there.
pub(super) fn few_retries() -> RetryConfig {
    RetryConfig { max_retries: 2, retry_timeout: Duration::from_secs(20), ..RetryConfig::default() }
}

/// Applies one of `object_store`'s signers.
pub(super) fn authorize(
    request: &mut Request,
    signer: impl FnOnce(&mut HttpRequest) -> object_store::Result<()>,
) -> Result<()> {
    let bytes = request.body().and_then(reqwest::Body::as_bytes).unwrap_or_default();
    let mut copy = HttpRequest::new(bytes.to_vec().into());
    *copy.method_mut() = request.method().clone();
    *copy.uri_mut() = request.url().as_str().parse().map_err(Error::internal)?;
    *copy.headers_mut() = request.headers().clone();
    signer(&mut copy).map_err(Error::internal)?;
    request.url_mut().set_query(copy.uri().query());
    *request.headers_mut() = copy.into_parts().0.headers;
    Ok(())
}
