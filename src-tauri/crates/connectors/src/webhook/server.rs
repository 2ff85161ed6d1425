//! Listens, and keeps connections within their limits.

use std::{convert::Infallible, io::ErrorKind, net::SocketAddr, sync::Arc, time::Duration};

use headwater_access::http::runtime;
use headwater_document::{Error, ErrorCode, Remedy, Result};
use hyper::{server::conn::http1, service::service_fn};
use hyper_util::rt::{TokioIo, TokioTimer};
use tokio::{
    io,
    net::{TcpListener, TcpStream},
    task::{JoinHandle, JoinSet},
    time::{sleep, timeout},
};

use super::request::Receiver;

/// Further connections wait to be accepted. Each can hold two of the 256 files that macOS gives a process.
const MOST_CONNECTIONS: usize = 64;
/// This is also how long an idle connection stays open.
const HEADERS_TIME: Duration = Duration::from_secs(10);
/// The size of one read, and so the limit on the headers' size.
const BUFFER_BYTES: usize = 64 << 10;
const LINGER: Duration = Duration::from_secs(5);
const PAUSE_AFTER_FAILED_ACCEPT: Duration = Duration::from_millis(100);

pub(super) struct Server(JoinHandle<()>);

pub(super) fn bind(address: SocketAddr) -> Result<TcpListener> {
    runtime().block_on(TcpListener::bind(address)).map_err(|cause| {
        let (why, remedy) = match cause.kind() {
            ErrorKind::AddrInUse => (
                "the port is taken".into(),
                Remedy::by(
                    "Stop the program or connector that uses it, or choose another port",
                    "`headwater edit --root`",
                ),
            ),
            _ => (
                cause.to_string(),
                Remedy::by("Choose an address of this computer and a port above 1023", "`headwater edit --root`"),
            ),
        };
        Error::new(ErrorCode::RootUnavailable, format!("Could not listen on {address}: {why}."), remedy)
    })
}

impl Server {
    pub(super) fn start(address: SocketAddr, receiver: Receiver) -> Result<Self> {
        Ok(Self(runtime().spawn(accept(bind(address)?, Arc::new(receiver)))))
    }
}

impl Drop for Server {
    /// Waits, so that the port is free for whoever listens next.
    fn drop(&mut self) {
        self.0.abort();
        // The task was aborted, so its result is always an error.
        let _ = runtime().block_on(&mut self.0);
    }
}

async fn accept(listener: TcpListener, receiver: Arc<Receiver>) {
    let mut connections = JoinSet::new();
    loop {
        // The set also counts those that have ended, which are joined at once.
        if connections.len() == MOST_CONNECTIONS {
            connections.join_next().await;
        }
        match listener.accept().await {
            Ok((socket, _)) => drop(connections.spawn(serve(socket, Arc::clone(&receiver)))),
            Err(_) => sleep(PAUSE_AFTER_FAILED_ACCEPT).await,
        }
    }
}

/// A connection that breaks is its sender's concern: it got no 202, so it sends again.
async fn serve(mut socket: TcpStream, receiver: Arc<Receiver>) {
    let service = service_fn(move |request| {
        let receiver = Arc::clone(&receiver);
        async move { Ok::<_, Infallible>(receiver.answer(request).await) }
    });
    let mut http = http1::Builder::new();
    http.timer(TokioTimer::new()).header_read_timeout(HEADERS_TIME).max_buf_size(BUFFER_BYTES).half_close(true);
    if http.serve_connection(TokioIo::new(&mut socket), service).await.is_ok() {
        // Closing on a refused body would reset the connection before its sender has read why.
        let _ = timeout(LINGER, io::copy(&mut socket, &mut io::sink())).await;
    }
}
