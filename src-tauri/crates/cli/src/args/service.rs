use std::{
    net::{Ipv4Addr, SocketAddr},
    num::NonZero,
};

use clap::Args;

#[derive(Args)]
pub(crate) struct WatchArgs {
    /// Serve /healthz, /metrics and /mcp here, such as 127.0.0.1:7420
    #[arg(long, value_name = "ADDRESS", value_parser = socket_address)]
    pub(crate) listen: Option<SocketAddr>,
    /// The variable that holds the token. /mcp always needs it, and the others do off loopback
    #[arg(long, value_name = "VAR", requires = "listen")]
    pub(crate) token_env: Option<String>,
    /// A collection that /mcp serves; repeat for more [default: `default`, or the library's only one]
    #[arg(long = "collection", value_name = "NAME", requires = "listen")]
    pub(crate) collections: Vec<String>,
    /// A webhook to call when a connector, destination or model fails, and when it recovers
    #[arg(long, value_name = "URL", env = "HEADWATER_NOTIFY", hide_env_values = true)]
    pub(crate) notify: Option<String>,
}

#[derive(Args)]
pub(crate) struct StagingArg {
    /// Give large files, scans and embeddings to the workers that use this bucket
    #[arg(long, value_name = "BUCKET", env = "HEADWATER_STAGING", hide_env_values = true)]
    staging: Option<String>,
}

#[derive(Args)]
pub(crate) struct WorkerArgs {
    /// The bucket that files and texts travel through, such as s3://staging
    #[arg(long, value_name = "BUCKET", env = "HEADWATER_STAGING", hide_env_values = true)]
    pub(crate) staging: String,
    /// How many files to work on at once [default: the number of cores]
    #[arg(long, value_name = "N")]
    pub(crate) slots: Option<NonZero<u16>>,
}

impl StagingArg {
    pub(crate) fn bucket(&self) -> Option<&str> {
        self.staging.as_deref().filter(|bucket| !bucket.is_empty())
    }
}

/// A port alone, or one of `localhost`, is on loopback.
fn socket_address(typed: &str) -> Result<SocketAddr, &'static str> {
    let port = typed.strip_prefix("localhost:").unwrap_or(typed).parse();
    let address = port.map(|port: u16| (Ipv4Addr::LOCALHOST, port).into()).or_else(|_| typed.parse());
    address
        .ok()
        .filter(|address: &SocketAddr| address.port() != 0)
        .ok_or("give an IP address and a port, such as 127.0.0.1:7420")
}
