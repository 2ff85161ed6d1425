//! Listens, and keeps connections within their limits.

use std::{convert::Infallible, net::SocketAddr, sync::Arc, time::Duration};

use bytes::Bytes;
use hyper::{
    Request, Response,
    body::{Body, Incoming},
    server::conn::http1,
    service::service_fn,
};
use hyper_util::rt::{TokioIo, TokioTimer};
use tokio::{
    io,
    net::{TcpListener, TcpStream},
    task::{JoinHandle, JoinSet},
    time::{sleep, timeout},
};

use super::runtime;

/// Further connections wait to be accepted. Each can hold two of the 256 files that macOS gives a process.
const MOST_CONNECTIONS: usize = 64;
/// This is also how long an idle connection stays open.
const HEADERS_TIME: Duration = Duration::from_secs(10);
/// The size of one read, and so the limit on the headers' size.
const BUFFER_BYTES: usize = 64 << 10;
const LINGER: Duration = Duration::from_secs(5);
const PAUSE_AFTER_FAILED_ACCEPT: Duration = Duration::from_millis(100);

/// Answers a server's requests.
pub trait Handler: Send + Sync + 'static {
    type Body: Body<Data = Bytes, Error = Infallible> + Send;

    fn answer(&self, request: Request<Incoming>) -> impl Future<Output = Response<Self::Body>> + Send;
}

/// It listens until it is dropped.
pub struct Server(JoinHandle<()>);

impl Server {
    pub fn start(address: SocketAddr, handler: impl Handler) -> io::Result<Self> {
        let listener = runtime().block_on(TcpListener::bind(address))?;
        Ok(Self(runtime().spawn(accept(listener, Arc::new(handler)))))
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

async fn accept(listener: TcpListener, handler: Arc<impl Handler>) {
    let mut connections = JoinSet::new();
    loop {
        // The set also counts those that have ended, which are joined at once.
        if connections.len() == MOST_CONNECTIONS {
            connections.join_next().await;
        }
        match listener.accept().await {
            Ok((socket, _)) => drop(connections.spawn(serve(socket, Arc::clone(&handler)))),
            Err(_) => sleep(PAUSE_AFTER_FAILED_ACCEPT).await,
        }
    }
}

/// A connection that breaks is its client's concern, which got no answer and so asks again.
async fn serve(mut socket: TcpStream, handler: Arc<impl Handler>) {
    let service = service_fn(move |request| {
        let handler = Arc::clone(&handler);
        async move { Ok::<_, Infallible>(handler.answer(request).await) }
    });
    let mut http = http1::Builder::new();
    http.timer(TokioTimer::new()).header_read_timeout(HEADERS_TIME).max_buf_size(BUFFER_BYTES).half_close(true);
    if http.serve_connection(TokioIo::new(&mut socket), service).await.is_ok() {
        // Closing on a refused body would reset the connection before its sender has read why.
        let _ = timeout(LINGER, io::copy(&mut socket, &mut io::sink())).await;
    }
}
