//! Reads and writes PostgreSQL's messages, for the replication connection that tokio-postgres cannot make.

use std::{io, sync::Arc};

use bytes::{Buf, Bytes, BytesMut};
use headwater_document::{Error, Result};
use postgres_protocol::message::frontend;
use rustls::pki_types::{CertificateDer, ServerName};
use tokio::{
    io::{AsyncRead, AsyncReadExt, AsyncWrite, AsyncWriteExt, ReadHalf, WriteHalf},
    net::TcpStream,
    sync::Mutex,
};
use tokio_rustls::TlsConnector;

use super::{
    Settings, SslMode,
    failure::{connect_failed, disconnected, refusal, tls_failed},
};

/// The rest of a longer message is thrown away, since one row can take a gigabyte.
const MAX_MESSAGE_BYTES: usize = 16 << 20;
const HEADER: usize = 5;
const READ_BYTES: usize = 64 << 10;

trait Socket: AsyncRead + AsyncWrite + Send + Unpin {}
impl<T: AsyncRead + AsyncWrite + Send + Unpin> Socket for T {}

pub(super) struct Wire {
    pub(super) sender: Sender,
    /// The server's certificate, if the connection is encrypted.
    pub(super) certificate: Option<CertificateDer<'static>>,
    reader: ReadHalf<Box<dyn Socket>>,
    buffer: BytesMut,
    to_skip: usize,
}

#[derive(Clone)]
pub(super) struct Sender(Arc<Mutex<WriteHalf<Box<dyn Socket>>>>);

impl Sender {
    pub(super) async fn send(&self, write: impl FnOnce(&mut BytesMut) -> io::Result<()>) -> Result<()> {
        let (mut socket, mut message) = (self.0.lock().await, BytesMut::new());
        write(&mut message).map_err(disconnected)?;
        socket.write_all(&message).await.map_err(disconnected)?;
        socket.flush().await.map_err(disconnected)
    }
}

impl Wire {
    pub(super) async fn connect(settings: &Settings) -> Result<Self> {
        let Settings { host, port, ssl_mode, .. } = settings;
        #[cfg(unix)]
        if host.starts_with('/') {
            let socket = tokio::net::UnixStream::connect(format!("{host}/.s.PGSQL.{port}")).await;
            return Ok(Self::over(socket.map_err(connect_failed)?, None));
        }
        let mut socket = TcpStream::connect((host.as_str(), *port)).await.map_err(connect_failed)?;
        socket.set_nodelay(true).map_err(connect_failed)?;
        if *ssl_mode == SslMode::Disable {
            return Ok(Self::over(socket, None));
        }
        let mut request = BytesMut::new();
        frontend::ssl_request(&mut request);
        socket.write_all(&request).await.map_err(disconnected)?;
        match socket.read_u8().await.map_err(disconnected)? {
            b'S' => {
                let name = ServerName::try_from(host.clone()).map_err(tls_failed)?;
                let socket =
                    TlsConnector::from(Arc::new(settings.tls()?)).connect(name, socket).await.map_err(tls_failed)?;
                let certificate = socket.get_ref().1.peer_certificates().and_then(<[_]>::first).cloned();
                Ok(Self::over(socket, certificate))
            }
            _ if *ssl_mode == SslMode::Prefer => Ok(Self::over(socket, None)),
            _ => Err(tls_failed("the server does not offer TLS")),
        }
    }

    fn over(socket: impl Socket + 'static, certificate: Option<CertificateDer<'static>>) -> Self {
        let (reader, writer) = tokio::io::split(Box::new(socket) as Box<dyn Socket>);
        Self { sender: Sender(Arc::new(Mutex::new(writer))), certificate, reader, buffer: BytesMut::new(), to_skip: 0 }
    }

    /// Returns a message's tag and body. The future is cancel-safe.
    pub(super) async fn receive(&mut self) -> Result<(u8, Bytes)> {
        loop {
            match self.buffered() {
                Some((b'E', fields)) => return Err(server_error(&fields)),
                Some(message) => return Ok(message),
                None => self.buffer.reserve(READ_BYTES),
            }
            if self.reader.read_buf(&mut self.buffer).await.map_err(disconnected)? == 0 {
                return Err(disconnected("the server closed it"));
            }
        }
    }

    pub(super) async fn until(&mut self, tag: u8) -> Result<Bytes> {
        loop {
            let (found, body) = self.receive().await?;
            if found == tag {
                return Ok(body);
            }
        }
    }

    fn buffered(&mut self) -> Option<(u8, Bytes)> {
        let skipped = self.to_skip.min(self.buffer.len());
        self.buffer.advance(skipped);
        self.to_skip -= skipped;
        let mut header = self.buffer.get(..HEADER)?;
        let (tag, length) = (header.get_u8(), header.get_u32().saturating_sub(4) as usize);
        let kept = length.min(MAX_MESSAGE_BYTES);
        (self.buffer.len() >= HEADER + kept).then(|| {
            self.to_skip = length - kept;
            self.buffer.advance(HEADER);
            (tag, self.buffer.split_to(kept).freeze())
        })
    }
}

fn server_error(fields: &[u8]) -> Error {
    let fields = String::from_utf8_lossy(fields);
    let field = |mark| fields.split('\0').find_map(|field| field.strip_prefix(mark)).unwrap_or_default();
    refusal(field('C'), field('M'))
}
