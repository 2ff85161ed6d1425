//! All connectors share one system watcher, and a few turns to run.

use super::*;

#[test]
fn connectors_of_the_same_files_each_hear_of_a_change_and_outlast_one_another() {
    let s = Scratch::with(&[("inner/a.txt", "First draft.")]);
    for (name, root) in [("outer", ""), ("inner", "inner"), ("twin", "inner"), ("file", "inner/a.txt")] {
        hw!(s, "add", s.path(root), "--watch", "--name", name, "--collection", name).succeeded();
    }
    let watching = Watching::start(&s);
    let assert_imported_by = |names: &[&str]| {
        let importing = std::iter::repeat_with(|| watching.next()).filter(|report| report["imported"] == 1);
        let mut heard: Vec<String> =
            importing.take(names.len()).map(|report| report["connector"].as_str().unwrap().into()).collect();
        heard.sort();
        assert_eq!(heard, names);
    };
    assert_imported_by(&["file", "inner", "outer", "twin"]);
    for (paused, left) in [("inner", &["file", "outer", "twin"][..]), ("outer", &["file", "twin"]), ("twin", &["file"])]
    {
        hw!(s, "pause", paused).succeeded();
        thread::sleep(Duration::from_millis(1200));
        s.write("inner/a.txt", format!("A draft without {paused}."));
        assert_imported_by(left);
    }
}

#[cfg(target_os = "linux")]
#[test]
fn more_folders_are_watched_than_there_are_file_handles() {
    const FOLDERS: usize = 150;
    let s = Scratch::with(&[]);
    let entry = |n: usize| {
        s.write(&format!("{n}/a.txt"), format!("Gasket item{n}."));
        format!("[[connectors]]\nname = \"c{n}\"\nroot = \"docs/{n}\"\nwatch = true\n")
    };
    fs::write(s.base.join("set-up.toml"), (0..FOLDERS).map(entry).collect::<String>()).unwrap();
    hw!(s, "config", "apply", s.base.join("set-up.toml")).succeeded();
    let mut limited = Command::new("prlimit");
    limited.arg(format!("--nofile={FOLDERS}")).arg(binary()).env("HEADWATER_LIBRARY", &s.library);
    limited.stdout(std::process::Stdio::piped());
    let watching = Watching::by(limited);
    (0..FOLDERS).for_each(|_| assert_has!(watching.next(), imported: 1, warnings: [], error: null));
    s.write("149/a.txt", "Prime the impeller.");
    assert_has!(watching.next(), connector: "c149", trigger: "watch", imported: 1);
}
