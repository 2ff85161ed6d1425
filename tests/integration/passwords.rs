//! Locked PDFs, with a password from the environment or from a real keyring.

use crate::support::{Ran, Scratch, assert_has, binary, hw, samples, text};

fn with_locked(passwords: &[&str]) -> Scratch {
    let s = Scratch::with(&[]);
    for (n, password) in passwords.iter().enumerate() {
        s.write(&format!("{n}.pdf"), samples::locked_pdf(&format!("The salary table number {n}."), password));
    }
    s
}

fn with_variable(s: &Scratch, password: &str, arguments: &[&str]) -> Ran {
    s.command(&binary()).args(arguments).arg("--json").env("PDF_PASSWORD", password).output().unwrap().into()
}

#[test]
fn secrets_are_never_stored_when_a_variable_opens_a_pdf() {
    let s = with_locked(&["hush4711"]);
    assert_has!(s.ingest(&["--password-env", "PDF_PASSWORD"]), failed: 1);
    assert!(text(&hw!(s, "problems").one()["message"]).contains("PDF_PASSWORD is not set"));
    assert_has!(with_variable(&s, "wrong", &["sync"]).one(), failed: 1);
    assert!(text(&hw!(s, "problems").one()["message"]).contains("does not open"));
    assert_has!(with_variable(&s, "hush4711", &["sync"]).one(), imported: 1);
    assert_has!(s.sync(), unchanged: 1);
    assert!(s.found("salary") == ["0.pdf"] && !s.library_holds(b"hush4711"));
}

#[test]
fn convert_takes_the_variable_too() {
    let s = with_locked(&["hush4711"]);
    let path = s.path("0.pdf");
    let document =
        with_variable(&s, "hush4711", &["convert", path.to_str().unwrap(), "--password-env", "PDF_PASSWORD"]).one();
    assert_has!(document, text: "The salary table number 0.");
}

#[test]
fn a_connector_with_no_password_does_not_borrow_what_another_unlocked() {
    let s = with_locked(&["hush4711"]);
    with_variable(&s, "hush4711", &["ingest", s.docs.to_str().unwrap(), "--password-env", "PDF_PASSWORD"]).succeeded();
    assert_has!(s.ingest(&["--collection", "open"]), failed: 1);
}

#[test]
fn a_password_given_in_place_of_its_variable_is_neither_stored_nor_repeated() {
    let s = with_locked(&[]);
    let error = hw!(s, "add", s.docs, "--password-env", "hush4711").refused(2, "invalid_argument");
    assert!(!error.to_string().contains("hush4711") && !s.library_holds(b"hush4711"));
}

#[cfg(target_os = "linux")]
mod keyring {
    use super::*;
    use crate::support::{
        keyring::{Desktop, on_bus},
        until,
    };

    #[test]
    fn each_password_in_the_keyring_is_tried_and_none_is_stored() {
        let s = with_locked(&["hush4711", "other pass "]);
        assert_has!(s.ingest(&[]), failed: 2);
        let desktop = Desktop::start(&s);
        let run = |arguments: &[&str], input| on_bus(&s, &desktop.address, arguments, input);
        until("the keyring", || (run(&["password", "add", "docs"], "hush4711\n").status == 0).then_some(()));
        assert_has!(run(&["sync"], "").one(), imported: 1, failed: 1);
        assert_has!(run(&["password", "add", "docs"], "other pass \r\n").one(), keyring_passwords: 2);
        assert_has!(run(&["sync"], "").one(), imported: 1, unchanged: 1);
        assert!(!s.library_holds(b"hush4711") && !s.library_holds(b"other pass"));

        assert_has!(run(&["password", "clear", "docs"], "").one(), keyring_passwords: 0);
        assert_has!(run(&["password", "add", "docs"], "third\n").one(), keyring_passwords: 1);
    }

    #[test]
    fn with_no_keyring_the_remedy_is_the_variable() {
        let s = with_locked(&[]);
        s.ingest(&[]);
        let nowhere = format!("unix:path={}", s.base.join("no bus").display()).replace(' ', "%20");
        let error = on_bus(&s, &nowhere, &["password", "add", "docs"], "hush4711\n").refused(1, "no_keyring");
        assert!(text(&error["remedy"]).contains("--password-env"));
    }
}
