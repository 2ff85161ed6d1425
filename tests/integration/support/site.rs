//! A web server on loopback whose answers a test sets, and which logs what it is asked.

use std::{
    collections::HashMap,
    io::{BufRead, BufReader, Write},
    net::{TcpListener, TcpStream},
    sync::{Arc, Mutex},
    thread,
};

#[derive(Clone)]
pub(crate) struct Reply {
    status: u16,
    headers: Vec<(String, String)>,
    body: Vec<u8>,
}

#[derive(Clone)]
pub(crate) struct Asked {
    /// With its query.
    pub(crate) path: String,
    /// By their names in lower case.
    pub(crate) headers: HashMap<String, String>,
    pub(crate) status: u16,
}

type Handler = Arc<dyn Fn(&Asked) -> Reply + Send + Sync>;

#[derive(Clone)]
pub(crate) struct Site {
    pub(crate) port: u16,
    routes: Arc<Mutex<HashMap<String, Handler>>>,
    log: Arc<Mutex<Vec<Asked>>>,
}

pub(crate) fn status(status: u16) -> Reply {
    Reply { status, headers: Vec::new(), body: Vec::new() }
}

pub(crate) fn file(content_type: &str, body: impl AsRef<[u8]>) -> Reply {
    Reply { body: body.as_ref().to_vec(), ..status(200) }.with("Content-Type", content_type)
}

pub(crate) fn page(word: &str, links: &[&str]) -> Reply {
    let links: String = links.iter().map(|link| format!("<a href='{link}'>next</a>")).collect();
    file("text/html", format!("<nav>{links}</nav><main><h1>Upkeep</h1><p>How the {word} is kept in order.</p></main>"))
}

pub(crate) fn redirect(code: u16, to: &str) -> Reply {
    status(code).with("Location", to)
}

impl Reply {
    pub(crate) fn with(mut self, name: &str, value: &str) -> Self {
        self.headers.push((name.into(), value.into()));
        self
    }

    fn header(&self, name: &str) -> Option<&String> {
        self.headers.iter().find(|(own, _)| own == name).map(|(_, value)| value)
    }
}

impl Site {
    pub(crate) fn with<const N: usize>(pages: [(&str, Reply); N]) -> Self {
        let listener = TcpListener::bind("127.0.0.1:0").unwrap();
        let site = Self { port: listener.local_addr().unwrap().port(), routes: Arc::default(), log: Arc::default() };
        pages.into_iter().for_each(|(path, reply)| site.set(path, reply));
        let server = site.clone();
        thread::spawn(move || {
            for stream in listener.incoming().flatten() {
                let server = server.clone();
                thread::spawn(move || server.answer(stream));
            }
        });
        site
    }

    pub(crate) fn url(&self, path: &str) -> String {
        format!("http://127.0.0.1:{}{path}", self.port)
    }

    pub(crate) fn set(&self, path: &str, reply: Reply) {
        self.on(path, move |_| reply.clone());
    }

    /// The path `*` answers for all that have no route.
    pub(crate) fn on(&self, path: &str, handler: impl Fn(&Asked) -> Reply + Send + Sync + 'static) {
        self.routes.lock().unwrap().insert(path.into(), Arc::new(handler));
    }

    /// Since the last call.
    pub(crate) fn asked(&self) -> Vec<Asked> {
        std::mem::take(&mut self.log.lock().unwrap())
    }

    /// The sorted paths that were answered with this status since the last call.
    pub(crate) fn answered(&self, status: u16) -> Vec<String> {
        let mut paths: Vec<String> =
            self.asked().into_iter().filter(|one| one.status == status).map(|one| one.path).collect();
        paths.sort();
        paths
    }

    fn answer(&self, mut stream: TcpStream) {
        let head: Vec<String> =
            BufReader::new(&stream).lines().map_while(Result::ok).take_while(|line| !line.is_empty()).collect();
        let Some(path) = head.first().and_then(|line| line.split(' ').nth(1)) else { return };
        let headers = head
            .iter()
            .filter_map(|line| line.split_once(": "))
            .map(|(name, value)| (name.to_lowercase(), value.into()));
        let asked = Asked { path: path.into(), headers: headers.collect(), status: 0 };
        let route = |path: &str| self.routes.lock().unwrap().get(path).cloned();
        let handler = route(path.split('?').next().unwrap()).or_else(|| route("*"));
        let mut reply = handler.map_or(status(404), |handler| handler(&asked));
        let matches =
            |ours: &str, theirs: &str| reply.header(ours).is_some_and(|value| Some(value) == asked.headers.get(theirs));
        if matches("ETag", "if-none-match") || matches("Last-Modified", "if-modified-since") {
            reply = status(304);
        }
        self.log.lock().unwrap().push(Asked { status: reply.status, ..asked });
        let headers: String = reply.headers.iter().map(|(name, value)| format!("{name}: {value}\r\n")).collect();
        let head = format!("HTTP/1.1 {} X\r\n{headers}Connection: close\r\n\r\n", reply.status);
        let _ = stream.write_all(&[head.as_bytes(), &reply.body].concat());
    }
}
