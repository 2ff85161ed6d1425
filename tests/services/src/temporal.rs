//! Temporal's own server, with its history in a file.

use std::{net::TcpStream, path::PathBuf, process::Command};

use serde_json::Value;
use tempfile::TempDir;

use crate::server::{Running, free_port, installed};

const PROGRAM: &str = "temporal/bin/temporal";

pub struct Temporal {
    port: u16,
    running: Option<Running>,
    folder: TempDir,
}

impl Temporal {
    pub fn start() -> Self {
        let mut server = Self { port: free_port(), running: None, folder: TempDir::new().unwrap() };
        server.restart();
        server
    }

    pub fn address(&self) -> String {
        format!("127.0.0.1:{}", self.port)
    }

    /// The folder that holds all that the server has stored.
    pub fn folder(&self) -> PathBuf {
        self.folder.path().to_owned()
    }

    /// Kills it, and waits until it no longer answers.
    pub fn kill(&mut self) {
        self.running = None;
        while TcpStream::connect(self.address()).is_ok() {}
    }

    pub fn restart(&mut self) {
        let (port, file) = (self.port, self.folder.path().join("history.db"));
        let arguments =
            format!("server start-dev --ip 127.0.0.1 --port {port} --headless --db-filename {}", file.display());
        let is_ready = || self.ask(&["workflow", "count"]).is_some();
        self.running = Some(Running::start(port, (PROGRAM, arguments), &[], is_ready));
    }

    /// How many workflows have this status, such as `Completed`.
    pub fn count(&self, status: &str) -> u64 {
        let answer = self.ask(&["workflow", "count", "--query", &format!("ExecutionStatus = '{status}'")]).unwrap();
        answer["count"].as_str().map_or(0, |count| count.parse().unwrap())
    }

    fn ask(&self, arguments: &[&str]) -> Option<Value> {
        let mut command = Command::new(installed().join(PROGRAM));
        command.env_clear().env("HOME", self.folder.path()).args(arguments).args([
            "--address",
            &self.address(),
            "-o",
            "json",
        ]);
        serde_json::from_slice(&command.output().ok()?.stdout).ok()
    }
}
