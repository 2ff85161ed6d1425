//! Runs the conformance suite on a server that holds one page. The rest is tested through the command.

use std::{
    io::{BufRead, BufReader, Write},
    net::{SocketAddr, TcpListener, TcpStream},
    sync::Arc,
    thread,
    thread::JoinHandle,
};

use headwater_document::options::Values;
use parking_lot::Mutex;

use super::*;
use crate::{
    Place,
    conformance::{Backend, conformance},
};

#[derive(Default)]
struct State {
    body: Option<Vec<u8>>,
    is_down: bool,
    has_ended: bool,
}

struct Server {
    address: SocketAddr,
    state: Arc<Mutex<State>>,
    thread: Option<JoinHandle<()>>,
}

impl Default for Server {
    fn default() -> Self {
        let (listener, state) = (TcpListener::bind("127.0.0.1:0").unwrap(), Arc::<Mutex<State>>::default());
        let (address, shared) = (listener.local_addr().unwrap(), Arc::clone(&state));
        let thread = thread::spawn(move || {
            for mut stream in listener.incoming().flatten().take_while(|_| !shared.lock().has_ended) {
                BufReader::new(&stream).lines().map_while(Result::ok).take_while(|line| !line.is_empty()).count();
                let (status, body) = match &*shared.lock() {
                    State { is_down: true, .. } => (503, Vec::new()),
                    State { body: Some(body), .. } => (200, body.clone()),
                    _ => (404, Vec::new()),
                };
                let head = format!("HTTP/1.1 {status} X\r\nContent-Type: text/plain\r\nConnection: close\r\n\r\n");
                // The client may hang up before it has read the body.
                let _ = stream.write_all(&[head.as_bytes(), &body].concat());
            }
        });
        Self { address, state, thread: Some(thread) }
    }
}

impl Drop for Server {
    fn drop(&mut self) {
        self.state.lock().has_ended = true;
        // The connection only wakes the thread, and fails if that has ended already.
        let _ = TcpStream::connect(self.address).map(|_| self.thread.take().map(JoinHandle::join));
    }
}

impl Backend for Server {
    const KEY: &str = "/docs/a%20b.txt";

    fn connector(&self) -> Box<dyn Connector> {
        let options = Values::from_iter([("allow_private_networks".into(), true.into())]);
        let place = Place::resolve(&format!("http://{}{}", self.address, Self::KEY), &options).unwrap();
        place.root.open(&Setup { options, ..Setup::default() }).unwrap()
    }

    fn put(&self, bytes: &[u8]) {
        self.state.lock().body = Some(bytes.to_vec());
    }

    fn delete(&self) {
        self.state.lock().body = None;
    }

    fn take_root_away(&self) {
        self.state.lock().is_down = true;
    }
}

conformance!(one_url, Server);
