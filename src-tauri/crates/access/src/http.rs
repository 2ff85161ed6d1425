//! The one HTTP client. It follows no redirect, since each caller must judge every hop itself, and
//! its failures never repeat a URL, which can hold a secret.

mod address;
mod failure;
pub mod grpc;
mod proxy;
mod runtime;
mod server;

use std::{
    collections::{HashMap, hash_map::Entry},
    sync::LazyLock,
    time::{Duration, Instant},
};

use parking_lot::Mutex;
use reqwest::{Client, Proxy, redirect::Policy};
pub use reqwest::{Method, Request, Response, StatusCode, header};

pub(crate) use self::failure::inner;
use self::proxy::Route;
pub use self::{
    address::is_on_this_link,
    failure::Failure,
    runtime::{block_on, block_on_while, runtime},
    server::{Handler, Server},
};

/// The name that robots.txt rules may address.
pub const AGENT: &str = "Headwater";
const USER_AGENT: &str = concat!("Headwater/", env!("CARGO_PKG_VERSION"), " (document ingest)");
const CONNECT_TIMEOUT: Duration = Duration::from_secs(10);
/// The longest silence, before the response or within it.
const READ_TIMEOUT: Duration = Duration::from_secs(30);
/// A model on a CPU says nothing until it has been loaded and has done all its work.
const PATIENT_READ_TIMEOUT: Duration = Duration::from_secs(600);
/// The wait for an answer includes the upload, so a request of more than this gets the patient limit too.
const QUICK_UPLOAD_BYTES: usize = 256 << 10;
/// A body gets this long, and a second more for each [`SLOWEST_RATE`] bytes, so a trickle ends too.
const BODY_GRACE: Duration = Duration::from_secs(60);
const SLOWEST_RATE: u64 = 4096;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Reach {
    /// Private, loopback, link-local and multicast addresses are refused.
    Public,
    Anywhere,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Protocol {
    Http1,
    Http2,
}

/// Each client has its own pool, so an unchecked connection is never reused by a request that must be checked.
fn client(route: Route, protocol: Protocol, read_timeout: Duration) -> Result<Client, Failure> {
    type Clients = HashMap<(Route, Protocol, Duration), Client>;
    static CLIENTS: LazyLock<Mutex<Clients>> = LazyLock::new(Mutex::default);
    let mut clients = CLIENTS.lock();
    let place = match clients.entry((route.clone(), protocol, read_timeout)) {
        Entry::Occupied(known) => return Ok(known.get().clone()),
        Entry::Vacant(place) => place,
    };
    install_tls_provider();
    let client = Client::builder().user_agent(USER_AGENT).redirect(Policy::none());
    let client = if protocol == Protocol::Http2 { client.http2_prior_knowledge() } else { client.http1_only() };
    let client = match route {
        Route::Guarded => client.no_proxy().dns_resolver(address::PublicOnly),
        Route::Direct => client.no_proxy(),
        Route::Proxy => client,
        Route::PlainProxy(address) => client.proxy(Proxy::all(address)?),
    };
    Ok(place.insert(client.connect_timeout(CONNECT_TIMEOUT).read_timeout(read_timeout).build()?).clone())
}

pub fn install_tls_provider() {
    // This fails only when a provider is already installed.
    #[expect(deprecated, reason = "it is marked for having no post-quantum key exchange, which no server requires")]
    let _ = rustls::crypto::ring::default_provider().install_default();
}

/// Returns once the headers have arrived, whatever the status.
pub async fn send(request: Request, reach: Reach) -> Result<Response, Failure> {
    let route = Route::to(request.url());
    if reach == Reach::Public {
        address::check(request.url(), route != Route::Direct).await?;
    }
    let route = if (&route, reach) == (&Route::Direct, Reach::Public) { Route::Guarded } else { route };
    let is_large = request.body().and_then(|body| body.as_bytes()).is_some_and(|body| body.len() > QUICK_UPLOAD_BYTES);
    execute(&client(route, Protocol::Http1, if is_large { PATIENT_READ_TIMEOUT } else { READ_TIMEOUT })?, request).await
}

/// Sends to any address, like [`send`], but waits minutes for a slow server.
pub async fn send_patiently(request: Request) -> Result<Response, Failure> {
    execute(&client(Route::to(request.url()), Protocol::Http1, PATIENT_READ_TIMEOUT)?, request).await
}

/// The log gets only the host, since a path or a query can hold a secret.
async fn execute(client: &Client, request: Request) -> Result<Response, Failure> {
    let (method, host, began) = (request.method().clone(), request.url().host_str().map(str::to_owned), Instant::now());
    let outcome = client.execute(request).await.map_err(Failure::from);
    tracing::debug!(%method, host, answer = ?outcome.as_ref().map(Response::status), took = ?began.elapsed(), "request");
    outcome
}

/// Reads the whole body, decompressed. Fails as soon as it passes `limit`.
pub async fn body(mut response: Response, limit: u64) -> Result<Vec<u8>, Failure> {
    let announced = response.content_length();
    if announced.is_some_and(|bytes| bytes > limit) {
        return Err(Failure::TooLarge { bytes: announced, limit });
    }
    // The client removes this header when it has unpacked the body.
    let encoding = response.headers().get(header::CONTENT_ENCODING).and_then(|value| value.to_str().ok());
    if let Some(encoding) = ["br", "zstd", "deflate", "compress"].into_iter().find(|known| encoding == Some(known)) {
        return Err(Failure::Packed(encoding));
    }
    let (began, mut bytes) = (Instant::now(), Vec::with_capacity(announced.unwrap_or(0) as usize));
    while let Some(chunk) = response.chunk().await? {
        let length = (bytes.len() + chunk.len()) as u64;
        if length > limit {
            return Err(Failure::TooLarge { bytes: None, limit });
        }
        if began.elapsed() > BODY_GRACE + Duration::from_secs(length / SLOWEST_RATE) {
            return Err(Failure::TimedOut);
        }
        bytes.extend_from_slice(&chunk);
    }
    Ok(bytes)
}

#[cfg(test)]
mod tests {
    use std::{
        io::{Read, Write},
        net::TcpListener,
        thread,
    };

    use super::*;

    #[test]
    fn an_upload_may_take_longer_than_a_server_may_be_silent() {
        let listener = TcpListener::bind("127.0.0.1:0").unwrap();
        let url = format!("http://{}/", listener.local_addr().unwrap());
        thread::spawn(move || {
            let (mut socket, began) = (listener.accept().unwrap().0, Instant::now());
            while began.elapsed() < READ_TIMEOUT + Duration::from_secs(1) {
                socket.read_exact(&mut [0; 1024]).unwrap();
                thread::sleep(Duration::from_millis(100));
            }
            socket.write_all(b"HTTP/1.1 204 No Content\r\n\r\n").unwrap();
            socket.read_to_end(&mut Vec::new())
        });
        let mut request = Request::new(Method::PUT, url.parse().unwrap());
        *request.body_mut() = Some(vec![0; 400 << 10].into());
        assert_eq!(runtime().block_on(send(request, Reach::Anywhere)).unwrap().status(), StatusCode::NO_CONTENT);
    }
}
