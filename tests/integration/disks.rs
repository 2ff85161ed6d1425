//! Full and read-only disks and closed folders. Each test has namespaces of its own, in which it can mount
//! a small disk and, though it may run as root, be refused a file.

use std::{
    fs,
    io::{BufRead, BufReader},
    os::unix::fs::PermissionsExt,
    process::{Child, Command, Stdio},
};

use crate::support::{Ran, Scratch, assert_has, binary, hw, text};

/// The scratch library's folder as a disk of 24 MiB, for the commands that are run through this.
struct SmallDisk(Child);

impl SmallDisk {
    fn new(s: &Scratch) -> Self {
        fs::create_dir(&s.library).unwrap();
        let mut holder = Command::new("unshare");
        holder.args([
            "--user",
            "--map-root-user",
            "--mount",
            "sh",
            "-c",
            "mount -t tmpfs -o size=24m disk \"$0\" && echo && exec cat",
        ]);
        let mut holder = holder.arg(&s.library).stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
        assert!(BufReader::new(holder.stdout.take().unwrap()).lines().next().is_some(), "a disk can be mounted");
        Self(holder)
    }

    /// `$0` is the command, `$1` the disk and `$2` the documents.
    fn run(&self, s: &Scratch, script: &str) -> Ran {
        let mut command = Command::new("nsenter");
        command.args([
            "--user",
            "--mount",
            "--preserve-credentials",
            "--target",
            &self.0.id().to_string(),
            "sh",
            "-c",
            script,
        ]);
        command.arg(binary()).arg(&s.library).arg(&s.docs).env("HEADWATER_LIBRARY", &s.library).output().unwrap().into()
    }
}

impl Drop for SmallDisk {
    fn drop(&mut self) {
        let _ = self.0.kill().and_then(|()| self.0.wait());
    }
}

fn synced_on_a_small_disk() -> (Scratch, SmallDisk) {
    let s = Scratch::with(&[("a.md", "Prime the impeller.")]);
    let disk = SmallDisk::new(&s);
    assert_has!(disk.run(&s, "$0 ingest $2 --json").one(), imported: 1);
    s.write("b.md", "Grease the bearing.");
    (s, disk)
}

/// Why it could not run, whether it got as far as a report or not.
fn error_of(ran: Ran) -> serde_json::Value {
    let ran = ran.exited(1);
    ran.rows.first().map_or_else(|| serde_json::from_str::<serde_json::Value>(&ran.stderr).unwrap(), Clone::clone)["error"].take()
}

#[test]
fn syncing_pauses_before_the_disk_is_full_and_goes_on_when_there_is_room() {
    let (s, disk) = synced_on_a_small_disk();
    let error = error_of(disk.run(&s, "head -c 22500K /dev/zero > $1/other; $0 sync --json"));
    assert!(error["code"] == "disk_full" && text(&error["message"]).contains("paused"), "{error}");
    assert_has!(disk.run(&s, "$0 search impeller --json").one(), name: "a.md");
    assert_has!(disk.run(&s, "rm $1/other; $0 sync --json").one(), imported: 1, unchanged: 1);
}

#[test]
fn a_disk_that_something_else_has_filled_is_named_and_loses_nothing() {
    let (s, disk) = synced_on_a_small_disk();
    assert_has!(error_of(disk.run(&s, "cat /dev/zero > $1/other 2>/dev/null; $0 sync --json")), code: "disk_full");
    assert_has!(disk.run(&s, "rm $1/other; $0 sync --json").one(), imported: 1, unchanged: 1);
    disk.run(&s, "$0 doctor --verify --json").succeeded();
}

#[test]
fn a_backup_that_does_not_fit_leaves_no_file() {
    let (s, disk) = synced_on_a_small_disk();
    let script = "mkdir $2/../usb && mount -t tmpfs -o size=64k usb $2/../usb && $0 backup $2/../usb/backup.db --json";
    assert!(text(&disk.run(&s, script).refused(1, "disk_full")["message"]).contains("backup.db"));
    disk.run(&s, "test -z \"$(ls -A $2/../usb)\"").succeeded();
}

#[test]
fn a_read_only_library_is_named_and_works_again_once_it_is_writable() {
    let (s, disk) = synced_on_a_small_disk();
    assert_has!(error_of(disk.run(&s, "mount -o remount,bind,ro $1 && $0 sync --json")), code: "library_read_only");
    assert_has!(disk.run(&s, "mount -o remount,bind,rw $1 && $0 sync --json").one(), imported: 1, unchanged: 1);
}

#[test]
fn unseen_is_not_deleted_in_a_subfolder_that_cannot_be_read() {
    let s = Scratch::with(&[("a.md", "Prime the impeller."), ("closed/b.md", "Grease the bearing.")]);
    s.ingest(&["--on-delete", "retract"]);
    fs::set_permissions(s.path("closed"), PermissionsExt::from_mode(0o000)).unwrap();
    let mut unprivileged = Command::new("unshare");
    let ran = Ran::from(
        unprivileged
            .arg("--user")
            .arg(binary())
            .args(["sync", "--json"])
            .env("HEADWATER_LIBRARY", &s.library)
            .output()
            .unwrap(),
    );
    fs::set_permissions(s.path("closed"), PermissionsExt::from_mode(0o755)).unwrap();
    assert_has!(ran.exited(3).one(), unchanged: 1, failed: 1, deleted_detected: 0);
    assert!(text(&hw!(s, "problems").one()["remedy"]).contains("permission"));
    assert_has!(s.sync(), unchanged: 2, failed: 0);
}

#[test]
fn a_damaged_library_is_named_and_a_backup_takes_its_place() {
    let s = Scratch::numbered(50);
    s.ingest(&[]);
    hw!(s, "backup", s.base.join("backup.db")).succeeded();
    let mut bytes = fs::read(s.library.join("library.db")).unwrap();
    bytes[3 * 8192..].fill(0xa5);
    fs::write(s.library.join("library.db"), &bytes).unwrap();
    assert_has!(error_of(hw!(s, "sync")), code: "library_damaged");
    assert_has!(hw!(s, "doctor").exited(1).rows[0], check: "library", ok: false);
    fs::rename(&s.library, s.base.join("damaged")).unwrap();
    hw!(s, "restore", s.base.join("backup.db")).succeeded();
    assert_has!(s.sync(), unchanged: 50);
}
