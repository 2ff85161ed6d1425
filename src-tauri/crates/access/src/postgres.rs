//! The one way to reach PostgreSQL. Addresses, passwords and TLS modes mean what they do to libpq.

mod failure;
mod login;
mod password;
mod replication;
mod settings;
mod tls;
mod wire;

use std::{ops::ControlFlow, pin::pin, time::Duration};

use futures_util::TryStreamExt;
use headwater_document::{CancellationToken, Error, Result};
use tokio::task::AbortHandle;
use tokio_postgres::{Client, Config, config};
pub use tokio_postgres::{
    Row, SimpleQueryMessage, SimpleQueryRow,
    types::{ToSql, Type},
};
use tokio_postgres_rustls::MakeRustlsConnect;

pub use self::{
    failure::{explain, refusal},
    replication::{Lsn, Replication, Sent},
    settings::{Settings, SslMode, parameter},
};
use crate::http::{block_on, runtime};

/// The longest wait for one answer, unless [`Connection::patience`] is changed.
pub const PATIENCE: Duration = Duration::from_secs(60);
const KEEPALIVE: Duration = Duration::from_secs(30);

pub type Parameters<'a> = &'a [(&'a (dyn ToSql + Sync), Type)];

/// Dropping a connection closes it, and the server then rolls back what was not committed.
pub struct Connection {
    pub client: Client,
    pub patience: Duration,
    stop: CancellationToken,
    socket: AbortHandle,
}

impl Connection {
    pub fn open(settings: &Settings, key: Option<&str>, stop: &CancellationToken) -> Result<Self> {
        let mut config = Config::new();
        config.host(&settings.host).port(settings.port).user(&settings.user).dbname(&settings.database);
        config.application_name(&settings.application_name).keepalives_idle(KEEPALIVE);
        config.channel_binding(settings.channel_binding).ssl_mode(match settings.ssl_mode {
            SslMode::Disable => config::SslMode::Disable,
            SslMode::Prefer => config::SslMode::Prefer,
            SslMode::Require | SslMode::VerifyCa | SslMode::VerifyFull => config::SslMode::Require,
        });
        if let Some(options) = &settings.options {
            config.options(options);
        }
        if let Some(password) = settings.password(key) {
            config.password(password);
        }
        let connecting = config.connect(MakeRustlsConnect::new(settings.tls()?));
        let (client, socket) = wait(stop, settings.connect_timeout, connecting)?;
        Ok(Self { client, patience: PATIENCE, stop: stop.clone(), socket: runtime().spawn(socket).abort_handle() })
    }

    /// Runs a call of [`Self::client`]. After cancellation or a timeout, the server may still be working on it.
    pub fn wait<T>(&self, call: impl Future<Output = Result<T, tokio_postgres::Error>>) -> Result<T> {
        wait(&self.stop, self.patience, call)
    }

    /// Lets statements run after cancellation, to clean up. `patience` is the timeout of each.
    pub fn outlast_stop(&mut self, patience: Duration) {
        (self.stop, self.patience) = (CancellationToken::default(), patience);
    }

    pub fn run(&self, sql: &str) -> Result<()> {
        self.wait(self.client.batch_execute(sql))
    }

    /// The query names no prepared statement, so it works behind a pooler.
    pub fn query(&self, sql: &str, parameters: Parameters<'_>) -> Result<Vec<Row>> {
        self.wait(self.client.query_typed(sql, parameters))
    }

    /// Gives each row as the server prints it, with only a few in memory at a time.
    pub fn each_row(
        &self,
        sql: &str,
        mut take: impl FnMut(&SimpleQueryRow) -> ControlFlow<()>,
    ) -> Result<ControlFlow<()>> {
        let mut answers = pin!(self.wait(self.client.simple_query_raw(sql))?);
        while let Some(answer) = self.wait(answers.try_next())? {
            if matches!(answer, SimpleQueryMessage::Row(row) if take(&row).is_break()) {
                return Ok(ControlFlow::Break(()));
            }
        }
        Ok(ControlFlow::Continue(()))
    }

    /// Returns the number of rows changed.
    pub fn execute(&self, sql: &str, parameters: Parameters<'_>) -> Result<u64> {
        self.wait(self.client.execute_typed(sql, parameters))
    }
}

impl Drop for Connection {
    fn drop(&mut self) {
        // The task closes cleanly once the client is gone, but would wait for ever on a silent server.
        let socket = self.socket.clone();
        runtime().spawn(async move {
            tokio::time::sleep(Duration::from_secs(1)).await;
            socket.abort();
        });
    }
}

fn wait<T>(
    stop: &CancellationToken,
    limit: Duration,
    call: impl Future<Output = Result<T, tokio_postgres::Error>>,
) -> Result<T> {
    with_timeout(stop, limit, call)?.ok_or_else(failure::timed_out)?.map_err(|error| explain(&error))
}

/// Returns `None` if the time ran out.
fn with_timeout<T>(stop: &CancellationToken, limit: Duration, work: impl Future<Output = T>) -> Result<Option<T>> {
    block_on(stop, async { tokio::time::timeout(limit, work).await.ok() }).ok_or_else(Error::stopped)
}

pub fn identifier(name: &str) -> String {
    postgres_protocol::escape::escape_identifier(name)
}

/// Quotes a string as an SQL literal, for statements that take no parameters.
pub fn literal(text: &str) -> String {
    postgres_protocol::escape::escape_literal(text)
}
