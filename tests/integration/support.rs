#[cfg(unix)]
pub(crate) mod chaos;
#[cfg(target_os = "linux")]
pub(crate) mod keyring;
pub(crate) mod samples;
pub(crate) mod site;

use std::{
    env,
    ffi::OsStr,
    fs, io,
    path::{MAIN_SEPARATOR_STR, Path, PathBuf},
    process::{Command, Output, Stdio},
    thread,
    time::{Duration, Instant},
};

use flate2::read::GzDecoder;
use serde_json::Value;
use tempfile::TempDir;

/// A folder named `docs` and a library beside it.
pub(crate) struct Scratch {
    pub(crate) base: PathBuf,
    pub(crate) docs: PathBuf,
    pub(crate) library: PathBuf,
    _folder: TempDir,
}

pub(crate) struct Ran {
    pub(crate) status: i32,
    pub(crate) rows: Vec<Value>,
    pub(crate) stderr: String,
}

pub(crate) fn binary() -> PathBuf {
    let path = env::var_os("HEADWATER").map(PathBuf::from).unwrap_or_else(|| {
        let profile = env::current_exe().unwrap().ancestors().nth(2).unwrap().to_owned();
        profile.join(format!("headwater{}", env::consts::EXE_SUFFIX))
    });
    assert!(path.is_file(), "{} is not built: run `cargo build` first", path.display());
    path
}

/// Runs `headwater … --json` on a scratch library. Arguments may be strings or paths.
macro_rules! hw {
    ($scratch:expr, $($argument:expr),+ $(,)?) => {
        $scratch.run(&[$(::std::ffi::OsStr::new(&$argument)),+])
    };
}
pub(crate) use hw;

/// Asserts some fields of a JSON object.
macro_rules! assert_has {
    ($row:expr, $($field:ident: $value:tt),+ $(,)?) => {{
        let row: &::serde_json::Value = &$row;
        $(assert_eq!(row.get(stringify!($field)), Some(&::serde_json::json!($value)), "{} of {row}", stringify!($field));)+
    }};
}
pub(crate) use assert_has;

impl Scratch {
    pub(crate) fn with(files: &[(&str, &str)]) -> Self {
        let folder = TempDir::new().unwrap();
        let base = dunce::canonicalize(folder.path()).unwrap();
        let scratch = Self { docs: base.join("docs"), library: base.join("library"), base, _folder: folder };
        fs::create_dir(&scratch.docs).unwrap();
        files.iter().for_each(|(name, text)| scratch.write(name, text));
        scratch
    }

    /// Files `0.txt` and up, each with a word of its own: `item0` and up.
    pub(crate) fn numbered(count: usize) -> Self {
        let scratch = Self::with(&[]);
        (0..count).for_each(|n| scratch.write(&format!("{n}.txt"), format!("Gasket item{n}.")));
        scratch
    }

    /// The library that a release of this format stored, after `sql` has changed it. No command has opened it yet.
    pub(crate) fn released(format: u64, sql: &str) -> Self {
        let scratch = Self::with(&[]);
        let packed = fs::File::open(format!("{}/../fixtures/libraries/{format}.db.gz", env!("CARGO_MANIFEST_DIR")));
        fs::create_dir(&scratch.library).unwrap();
        let mut database = fs::File::create(scratch.library.join("library.db")).unwrap();
        io::copy(&mut GzDecoder::new(packed.unwrap()), &mut database).unwrap();
        scratch.database().execute_batch(sql).unwrap();
        scratch
    }

    pub(crate) fn path(&self, name: &str) -> PathBuf {
        let (on_disk, inside) = name.split_at(name.find("!/").unwrap_or(name.len()));
        self.docs.join(on_disk.replace('/', MAIN_SEPARATOR_STR) + inside)
    }

    pub(crate) fn write(&self, name: &str, bytes: impl AsRef<[u8]>) {
        fs::create_dir_all(self.path(name).parent().unwrap()).unwrap();
        fs::write(self.path(name), bytes).unwrap();
    }

    /// Writes a shell script beside the documents. Its name would trip up a shell.
    #[cfg(unix)]
    pub(crate) fn script(&self, body: &str) -> PathBuf {
        let path = self.base.join("my program; $(x).sh");
        fs::write(&path, format!("#!/bin/sh\n{body}\n")).unwrap();
        fs::set_permissions(&path, std::os::unix::fs::PermissionsExt::from_mode(0o755)).unwrap();
        path
    }

    pub(crate) fn delete(&self, name: &str) {
        fs::remove_file(self.path(name)).unwrap();
    }

    pub(crate) fn rename(&self, from: &str, to: &str) {
        fs::rename(self.path(from), self.path(to)).unwrap();
    }

    pub(crate) fn command(&self, program: &Path) -> Command {
        let mut command = Command::new(program);
        command.arg("--library").arg(&self.library).stdin(Stdio::null()).stdout(Stdio::piped()).stderr(Stdio::piped());
        // No test may reach the keyring of whoever runs it.
        command.env("DBUS_SESSION_BUS_ADDRESS", "unix:path=/nonexistent");
        command.env("HEADWATER_MODELS", self.base.join("models"));
        command
    }

    pub(crate) fn run(&self, arguments: &[&OsStr]) -> Ran {
        self.command(&binary()).args(arguments).arg("--json").output().unwrap().into()
    }

    /// Standard output and then standard error, without `--json`.
    pub(crate) fn for_people(&self, arguments: &[&str]) -> String {
        let output = self.command(&binary()).args(arguments).output().unwrap();
        String::from_utf8([output.stdout, output.stderr].concat()).unwrap()
    }

    pub(crate) fn ingest(&self, options: &[&str]) -> Value {
        let arguments = ["ingest", self.docs.to_str().unwrap()].into_iter().chain(options.iter().copied());
        self.run(&arguments.map(OsStr::new).collect::<Vec<_>>()).one()
    }

    pub(crate) fn sync(&self) -> Value {
        hw!(self, "sync").one()
    }

    /// The names of the documents that a search finds, sorted.
    pub(crate) fn found(&self, query: &str) -> Vec<String> {
        let words = if query.contains(' ') { "--all" } else { "--any" };
        let mut names = hw!(self, "search", query, words, "--limit", "1000").succeeded().column("name");
        names.sort();
        names.dedup();
        names
    }

    pub(crate) fn state_of(&self, name: &str) -> String {
        let row = hw!(self, "list").rows.into_iter().find(|row| row["name"] == name);
        row.map_or("unlisted".into(), |row| text(&row["state"]).to_owned())
    }

    pub(crate) fn versions_of(&self, name: &str) -> Vec<Value> {
        hw!(self, "versions", self.path(name)).succeeded().rows
    }

    pub(crate) fn database(&self) -> rusqlite::Connection {
        let db = rusqlite::Connection::open(self.library.join("library.db")).unwrap();
        db.busy_timeout(Duration::from_secs(60)).unwrap();
        db
    }

    pub(crate) fn count(&self, table: &str) -> u64 {
        self.database().query_row(&format!("SELECT count(*) FROM {table}"), [], |row| row.get(0)).unwrap()
    }

    pub(crate) fn library_holds(&self, needle: &[u8]) -> bool {
        let holds = |path: &PathBuf| fs::read(path).unwrap().windows(needle.len()).any(|window| window == needle);
        files_under(&self.library).iter().any(holds)
    }

    pub(crate) fn assert_healthy(&self) {
        let doctor = hw!(self, "doctor");
        assert!(doctor.status == 0 && doctor.rows.iter().all(|check| check["ok"] == true), "{:?}", doctor.rows);
    }
}

impl From<Output> for Ran {
    fn from(output: Output) -> Self {
        let rows = json_lines(&String::from_utf8(output.stdout).unwrap());
        Self { status: output.status.code().unwrap_or(-1), rows, stderr: String::from_utf8(output.stderr).unwrap() }
    }
}

impl Ran {
    pub(crate) fn one(mut self) -> Value {
        assert_eq!(self.rows.len(), 1, "{:?} {}", self.rows, self.stderr);
        self.rows.remove(0)
    }

    pub(crate) fn exited(self, status: i32) -> Self {
        assert_eq!(self.status, status, "{:?} {}", self.rows, self.stderr);
        self
    }

    pub(crate) fn succeeded(self) -> Self {
        self.exited(0)
    }

    pub(crate) fn column(&self, field: &str) -> Vec<String> {
        self.rows.iter().map(|row| text(&row[field]).to_owned()).collect()
    }

    /// Asserts that it printed nothing but an error with a remedy.
    pub(crate) fn refused(self, status: i32, code: &str) -> Value {
        let ran = self.exited(status);
        let error = json_lines(&ran.stderr).remove(0)["error"].take();
        assert!(ran.rows.is_empty() && error["code"] == code && text(&error["remedy"]).ends_with('.'), "{error}");
        error
    }
}

pub(crate) fn text(value: &Value) -> &str {
    value.as_str().unwrap_or_else(|| panic!("{value} is not a string"))
}

pub(crate) fn json_lines(text: &str) -> Vec<Value> {
    text.lines().map(|line| serde_json::from_str(line).unwrap_or_else(|_| panic!("not JSON: {line}"))).collect()
}

pub(crate) fn files_under(folder: &Path) -> Vec<PathBuf> {
    let paths = fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path());
    let mut files: Vec<PathBuf> =
        paths.flat_map(|path| if path.is_dir() { files_under(&path) } else { vec![path] }).collect();
    files.sort();
    files
}

/// As `cp -r` would.
#[cfg_attr(not(unix), allow(dead_code))]
pub(crate) fn copy_tree(from: &Path, to: &Path) {
    for file in files_under(from) {
        let copy = to.join(file.strip_prefix(from).unwrap());
        fs::create_dir_all(copy.parent().unwrap()).unwrap();
        fs::copy(file, copy).unwrap();
    }
}

/// The limit only keeps a broken test from hanging; nothing is timed.
#[cfg_attr(not(unix), allow(dead_code))]
pub(crate) fn until<T>(what: &str, mut probe: impl FnMut() -> Option<T>) -> T {
    let began = Instant::now();
    loop {
        if let Some(value) = probe() {
            return value;
        }
        assert!(began.elapsed() < Duration::from_secs(120), "never happened: {what}");
        thread::sleep(Duration::from_millis(5));
    }
}
