//! Workers on other machines, with Temporal's own server and MinIO.

mod kills;
mod watching;

use std::{
    fs::{self, File},
    path::Path,
    process::{Child, Command},
};

use headwater_services::{KEY_ID, SECRET, Server, Temporal, TestBucket, TestModel, free_port};
use rustix::process::{Pid, Signal, kill_process};

use crate::support::{
    Ran, Scratch, assert_has, binary, files_under, hw, json_lines,
    samples::{self, NOTE, NOTE_JPEG},
    text, until,
};

struct Cluster {
    temporal: Temporal,
    bucket: TestBucket,
}

/// It is killed when it is dropped.
struct Worker {
    process: Child,
    home: Scratch,
}

impl Cluster {
    fn start() -> Self {
        Self { temporal: Temporal::start(), bucket: Server::Minio.bucket() }
    }

    fn connect(&self, command: &mut Command) {
        connect(command, &self.temporal.address(), &self.bucket);
    }

    fn sync(&self, s: &Scratch) -> Command {
        let mut command = s.command(&binary());
        self.connect(command.args(["sync", "--json"]));
        command
    }

    fn synced(&self, s: &Scratch) -> Ran {
        self.sync(s).output().unwrap().into()
    }

    /// Returns once a sync would count `count` workers.
    fn worker(&self, count: usize, command: Command) -> Worker {
        self.worker_until_a_sync_says(&format!("Using {count} "), command)
    }

    fn worker_until_a_sync_says(&self, words: &str, mut command: Command) -> Worker {
        let home = Scratch::with(&[]);
        command.args(["worker", "--slots", "1", "-v"]).stderr(File::create(home.base.join("log")).unwrap());
        self.connect(command.env("HEADWATER_MODELS", home.base.join("models")));
        let worker = Worker { process: command.spawn().unwrap(), home };
        until("the worker to be seen", || {
            let mut sync = worker.home.command(&binary());
            self.connect(sync.arg("sync"));
            String::from_utf8(sync.output().unwrap().stderr).unwrap().contains(words).then_some(())
        });
        worker
    }

    fn workers<const N: usize>(&self) -> [Worker; N] {
        std::array::from_fn(|index| self.worker(index + 1, Command::new(binary())))
    }

    fn wait_for_a_task(&self) {
        until("a task", || self.bucket.keys().iter().any(|key| key.ends_with("/task")).then_some(()));
    }

    fn assert_nothing_is_left(&self, s: &Scratch) {
        until("an empty bucket", || self.bucket.keys().is_empty().then_some(()));
        assert!(fs::read_dir(s.library.join("staging")).into_iter().flatten().next().is_none());
    }
}

fn connect(command: &mut Command, temporal: &str, bucket: &TestBucket) {
    command.envs([("TEMPORAL_ADDRESS", temporal), ("AWS_ACCESS_KEY_ID", KEY_ID), ("AWS_SECRET_ACCESS_KEY", SECRET)]);
    command.env("AWS_ENDPOINT_URL", bucket.server.endpoint()).env("HEADWATER_STAGING", bucket.location());
    command.env("TEMPORAL_CONFIG_FILE", "/nonexistent").env("AWS_EC2_METADATA_DISABLED", "true");
}

impl Worker {
    fn signal(&self, signal: Signal) {
        kill_process(Pid::from_child(&self.process), signal).unwrap();
    }

    fn tasks_done(&self) -> usize {
        fs::read_to_string(self.home.base.join("log")).unwrap().matches("a task is done").count()
    }
}

impl Drop for Worker {
    fn drop(&mut self) {
        let _ = self.process.kill().and_then(|()| self.process.wait());
    }
}

/// A page that is large enough to be sent, and quick to read.
fn large_page(text: &str) -> String {
    format!("<!-- {} -->{}", "x".repeat(4 << 20), samples::html(text))
}

fn with_scans(count: usize) -> Scratch {
    let s = Scratch::with(&[]);
    (0..count).for_each(|n| {
        s.write(&format!("{n}.pdf"), samples::pdf(&[&format!("The signed note item{n} follows."), NOTE]))
    });
    hw!(s, "add", s.docs).succeeded();
    s
}

/// All that a library says of its documents, but for dates.
fn contents(s: &Scratch) -> Vec<String> {
    let shown = |source: String| {
        let document = hw!(s, "show", source).one();
        ["source", "text", "layout", "diagnostics", "fingerprint_inputs"]
            .map(|field| document[field].to_string())
            .join(" ")
    };
    let vectors = "SELECT coalesce(group_concat(hex(vector), '' ORDER BY text_sha256, start_byte), '') FROM vectors";
    let vectors = s.database().query_row(vectors, [], |row| row.get(0)).unwrap();
    hw!(s, "list").column("source").into_iter().map(shown).chain([vectors]).collect()
}

fn assert_equals_a_local_sync(s: &Scratch) {
    let local = Scratch::with(&[]);
    hw!(local, "ingest", s.docs).succeeded();
    assert_eq!(contents(s), contents(&local));
}

#[test]
#[cfg_attr(not(feature = "temporal"), ignore = "needs --features temporal")]
fn workers_parse_read_scans_and_embed_as_this_machine_would_and_leave_no_trace() {
    let (cluster, s, local) = (Cluster::start(), Scratch::with(&[]), Scratch::with(&[]));
    let workers = cluster.workers::<2>();
    s.write("zqnamex.html", large_page("The zqtextx is kept in order."));
    s.write("photo.jpg", NOTE_JPEG);
    s.write("scans.zip", samples::zip(&[("inner.pdf", &samples::pdf(&["The signed note follows.", NOTE]))]));
    s.write("locked.pdf", samples::locked_pdf("The salary table stands here.", "zqpasswordx"));
    s.write("small.html", samples::html("It stays here.") + &" ".repeat(300_000));
    (0..27).for_each(|n| s.write(&format!("{n}.txt"), format!("Gasket item{n}.")));
    for library in [&s, &local] {
        hw!(library, "model", "set", "embeddings", "local", "--model", TestModel::MiniLm.folder()).succeeded();
        hw!(library, "add", s.docs, "--password-env", "PASSWORD").succeeded();
    }
    let synced = Ran::from(cluster.sync(&s).env("PASSWORD", "zqpasswordx").output().unwrap()).succeeded();
    assert_eq!(synced.stderr, "");
    assert_has!(synced.one(), imported: 33, warnings: []);
    // The page, the photo and a batch of passages. With a password at hand, what comes out of an archive stays here.
    assert_eq!(workers.iter().map(Worker::tasks_done).sum::<usize>(), 3);
    assert!(local.command(&binary()).arg("sync").env("PASSWORD", "zqpasswordx").status().unwrap().success());
    assert_eq!(contents(&s), contents(&local));

    cluster.assert_nothing_is_left(&s);
    let history: Vec<u8> =
        files_under(&cluster.temporal.folder()).iter().flat_map(|file| fs::read(file).unwrap()).collect();
    let history = String::from_utf8_lossy(&history);
    assert!(history.contains("RunTask"));
    assert_eq!(
        ["zqnamex", "zqtextx", "zqpasswordx", "gearbox", "Gasket"].map(|word| history.contains(word)),
        [false; 5]
    );
}

#[test]
#[cfg_attr(not(feature = "temporal"), ignore = "needs --features temporal")]
fn with_no_server_no_worker_or_one_that_lacks_ocr_the_sync_says_so_and_goes_on() {
    let (cluster, s) = (Cluster::start(), with_scans(0));
    let assert_says = |mut sync: Command, name: &str, cause: &str| {
        s.write(&format!("{name}.pdf"), samples::pdf(&[&format!("The signed note {name} follows."), NOTE]));
        let report = Ran::from(sync.output().unwrap()).succeeded().one();
        assert_has!(report["warnings"][0], code: "no_worker");
        assert!(text(&report["warnings"][0]["message"]).contains(cause), "{report}");
        assert!(s.found("gearbox").contains(&format!("{name}.pdf")));
    };
    let mut astray = cluster.sync(&s);
    astray.env("TEMPORAL_ADDRESS", format!("127.0.0.1:{}", free_port()));
    assert_says(astray, "one", "The Temporal server at 127.0.0.1");
    assert_says(cluster.sync(&s), "two", "No worker is running.");
    assert_has!(json_lines(&cluster.synced(&s).stderr)[0]["warning"], code: "no_worker");

    let mut without_tesseract = Command::new(binary());
    without_tesseract.env("PATH", &s.docs);
    let _worker = cluster.worker(1, without_tesseract);
    assert_says(cluster.sync(&s), "three", "Tesseract is not installed");
    cluster.assert_nothing_is_left(&s);

    cluster.bucket.keep_versions();
    assert!(text(&cluster.synced(&s).refused(2, "invalid_argument")["message"]).contains("keeps versions"));
}

#[test]
#[cfg_attr(not(feature = "temporal"), ignore = "needs --features temporal")]
fn a_worker_whose_tesseract_cannot_turn_a_page_reads_none() {
    let (cluster, s) = (Cluster::start(), with_scans(4));
    let listing = String::from_utf8(Command::new("tesseract").arg("--list-langs").output().unwrap().stdout).unwrap();
    let data = Path::new(listing.split('"').nth(1).unwrap());
    fs::copy(data.join("eng.traineddata"), s.base.join("eng.traineddata")).unwrap();
    let mut without_osd = Command::new(binary());
    without_osd.env("TESSDATA_PREFIX", &s.base);
    let _worker = cluster.worker(1, without_osd);
    hw!(s, "edit", "docs", "--ocr-languages", "eng").succeeded();
    let report = cluster.synced(&s).succeeded().one();
    assert!(text(&report["warnings"][0]["message"]).contains("the data “osd”"), "{report}");
    assert_eq!(s.found("gearbox").len(), 4);
}

#[test]
#[cfg_attr(not(feature = "temporal"), ignore = "needs --features temporal")]
fn with_no_engine_beside_the_library_scans_wait_for_the_workers_however_long() {
    let (cluster, s) = (Cluster::start(), with_scans(1));
    hw!(s, "edit", "docs", "--ocr", "tesseract").succeeded();
    let sync = || Ran::from(cluster.sync(&s).env("PATH", &s.base).output().unwrap()).one();
    (0..4).for_each(|_| assert_has!(sync()["warnings"][0], code: "no_worker"));
    let _workers = cluster.workers::<1>();
    assert_has!(sync(), imported: 1, warnings: []);
    assert_eq!(s.found("gearbox"), ["0.pdf"]);
}

#[test]
#[cfg_attr(feature = "temporal", ignore = "needs a build without --features temporal")]
fn a_build_without_the_feature_says_how_to_get_it() {
    let (s, bucket) = (Scratch::with(&[]), Server::Minio.bucket());
    for name in ["sync", "worker"] {
        let mut command = s.command(&binary());
        connect(command.args([name, "--json"]), "127.0.0.1:1", &bucket);
        let error = Ran::from(command.output().unwrap()).refused(2, "invalid_argument");
        assert!(text(&error["remedy"]).contains("--features temporal"));
    }
}

#[test]
#[ignore = "slow: run scripts/soak"]
fn a_worker_of_another_release_is_named_and_gets_no_work() {
    let (cluster, s) = (Cluster::start(), with_scans(2));
    // The same program under another version number of the same length.
    let (version, other) = (env!("CARGO_PKG_VERSION"), s.base.join("other"));
    let renumber = format!("s/{}/{}/g", version.replace('.', "[.]"), version.replace(char::is_numeric, "9"));
    fs::copy(binary(), &other).unwrap();
    assert!(Command::new("sed").env("LC_ALL", "C").args(["-i", &renumber]).arg(&other).status().unwrap().success());
    let refused = cluster.worker_until_a_sync_says("Refused 1 worker", Command::new(other));
    let [fit] = cluster.workers();
    let synced = cluster.synced(&s).succeeded();
    assert!(synced.stderr.contains(&format!("“{}@", refused.process.id())), "{}", synced.stderr);
    assert_eq!((fit.tasks_done(), refused.tasks_done()), (2, 0));
    assert_equals_a_local_sync(&s);
}

#[test]
#[ignore = "slow: run scripts/soak"]
fn a_worker_on_windows_gives_the_same_text() {
    let (cluster, s) = (Cluster::start(), with_scans(0));
    let mut wine = Command::new(concat!(env!("CARGO_MANIFEST_DIR"), "/../scripts/cross"));
    wine.args(["wine", "target/x86_64-pc-windows-msvc/debug/headwater.exe"]);
    let worker = cluster.worker(1, wine);
    s.write("a.html", large_page("Prime the impeller."));
    assert_has!(cluster.synced(&s).one(), imported: 1, warnings: []);
    assert_eq!(worker.tasks_done(), 1);
    assert_equals_a_local_sync(&s);
}
