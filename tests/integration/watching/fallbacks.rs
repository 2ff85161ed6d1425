//! When the system cannot tell of every change.

use std::{os::unix::fs::PermissionsExt, path::Path, process::Stdio};

use super::*;
use crate::support::text;

/// Runs `set_up` and then the command in namespaces of their own, so that the limits and mounts are theirs alone.
fn confined(s: &Scratch, set_up: &str) -> Watching {
    let mut command = Command::new("unshare");
    command.args(["--user", "--map-root-user", "--mount", "sh", "-c", &format!("{set_up} && exec \"$@\""), "sh"]);
    command.arg(binary()).arg("--library").arg(&s.library).current_dir(&s.base).stdout(Stdio::piped());
    Watching::by(command)
}

fn assert_polls(s: &Scratch, watching: &Watching, write_to: &Path, cause: &str) {
    until("the fallback", || hw!(s, "connectors").one()["polling"]["message"].as_str()?.contains(cause).then_some(()));
    fs::write(write_to.join("late.txt"), "Prime the impeller.").unwrap();
    until("the poll", || (!s.found("impeller").is_empty()).then_some(()));
    let last = std::iter::repeat_with(|| watching.next()).find(|report| report["trigger"] == "poll").unwrap();
    assert!(text(&last["warnings"][0]["message"]).contains(cause), "{last}");
}

#[test]
fn running_out_of_watches_falls_back_to_polling_and_says_so() {
    let s = Scratch::with(&[("a/1.txt", "One."), ("b/2.txt", "Two."), ("c/3.txt", "Three.")]);
    hw!(s, "add", s.docs, "--watch").succeeded();
    let watching = confined(&s, "echo 2 > /proc/sys/user/max_inotify_watches");
    watching.next();
    assert_polls(&s, &watching, &s.path("c"), "run out of watches");
}

#[test]
fn running_out_of_watches_later_does_so_too() {
    let s = Scratch::numbered(1);
    hw!(s, "add", s.docs, "--watch").succeeded();
    let watching = confined(&s, "echo 2 > /proc/sys/user/max_inotify_watches");
    assert_has!(watching.next(), warnings: []);
    fs::create_dir_all(s.path("a/b/c")).unwrap();
    assert_polls(&s, &watching, &s.path("a/b/c"), "run out of watches");
}

/// The kernel drops events once its queue is full, as it becomes while the process is stopped.
#[test]
fn the_scan_decides_after_an_overflow() {
    let s = Scratch::numbered(1);
    let watching = watched(&s);
    let queue: usize = fs::read_to_string("/proc/sys/fs/inotify/max_queued_events").unwrap().trim().parse().unwrap();
    watching.signal(Signal::STOP);
    (0..2 * queue).for_each(|n| fs::write(s.path(&format!("{}.tmp", n % 2)), "x").unwrap());
    s.write("unheard.txt", "Prime the impeller.");
    fs::create_dir(s.path("late")).unwrap();
    watching.signal(Signal::CONT);
    let report = watching.next();
    assert_has!(report, imported: 1, unchanged: 1);
    assert_has!(report["warnings"][0], code: "polling");
    s.write("late/a.txt", "Grease the bearing.");
    assert_has!(watching.next(), trigger: "watch", imported: 1);
}

#[test]
fn a_folder_that_is_closed_to_the_user_does_not_stop_the_watch() {
    let s = Scratch::with(&[("closed/b.txt", "Two."), ("open/a.txt", "One.")]);
    let close = |mode| fs::set_permissions(s.path("closed"), PermissionsExt::from_mode(mode)).unwrap();
    close(0o000);
    hw!(s, "add", s.docs, "--watch").succeeded();
    let mut unprivileged = Command::new("unshare");
    unprivileged.arg("--user").arg(binary()).env("HEADWATER_LIBRARY", &s.library).stdout(Stdio::piped());
    let watching = Watching::by(unprivileged);
    assert_has!(watching.next(), warnings: []);
    s.write("open/a.txt", "Two.");
    assert_has!(watching.next(), trigger: "watch", imported: 1);
    close(0o755);
    assert_has!(watching.next(), imported: 1, failed: 0);
    s.write("closed/b.txt", "Three.");
    assert_has!(watching.next(), trigger: "watch", imported: 1);
}

/// A FUSE mount is what sshfs and rclone give, and a write behind it is as unheard as another computer's.
#[test]
#[ignore = "it needs /dev/fuse, which containers often lack; scripts/soak runs it"]
fn a_network_mount_is_polled_and_says_so() {
    let s = Scratch::with(&[]);
    let server = s.base.join("server");
    fs::create_dir(&server).unwrap();
    hw!(s, "add", s.docs, "--watch").succeeded();
    // It ends with the command that takes its parent's place.
    let mount = "{ setpriv --pdeathsig KILL bindfs -f --no-allow-other server docs >&2 & } && until mountpoint -q docs; do kill -0 $! && sleep 0.1 || exit; done";
    let watching = confined(&s, mount);
    watching.next();
    assert_polls(&s, &watching, &server, "network or virtual drive");
}
