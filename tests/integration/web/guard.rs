//! The address guard, proxies and certificates. Which addresses count as private is tested beside that rule.

#[cfg(target_os = "linux")]
use std::{
    io::{BufRead, BufReader},
    process::{Command, Stdio},
};

use super::*;
use crate::support::{assert_has, site::*};

/// Set aside for documentation, so nothing answers there. It is only ever asked of a proxy.
const PUBLIC: &str = "http://203.0.113.5";

#[test]
fn this_computer_is_refused_by_name_and_by_number_until_it_is_allowed() {
    let (s, site) = (Scratch::with(&[]), Site::with([("/a", page("pump", &[]))]));
    for host in ["127.0.0.1", "localhost", "2130706433", "[::ffff:127.0.0.1]"] {
        let document = hw!(s, "convert", format!("http://{host}:{}/a", site.port)).exited(3).one();
        assert_has!(document["diagnostics"][0], code: "unreadable", cause: "private_address");
    }
    assert_has!(hw!(s, "ingest", site.url("/a"), "--name", "site", "--crawl", "1").one(), failed: 1);
    assert_has!(hw!(s, "problems").one(), cause: "private_address");
    assert!(site.asked().is_empty());
    hw!(s, "edit", "site", PRIVATE).succeeded();
    assert_has!(s.sync(), imported: 1);
}

#[test]
fn a_proxy_on_a_private_address_works_and_a_redirect_through_it_is_still_guarded() {
    let (s, inside) = (Scratch::with(&[]), Site::with([("/a", page("vault", &[]))]));
    let proxy = Site::with([
        (&format!("{PUBLIC}/a"), page("pump", &[])),
        (&format!("{PUBLIC}/trap"), redirect(302, &inside.url("/a"))),
    ]);
    let address = format!("http://localhost:{}", proxy.port);
    let variables = [("HTTP_PROXY", &*address), ("NO_PROXY", ""), ("no_proxy", "")];
    let convert = |arguments: &[&str]| with_env(&s, &variables, &[&["convert"], arguments].concat()).one();
    assert!(text(&convert(&[&format!("{PUBLIC}/a")])["text"]).contains("pump"));
    assert_has!(convert(&[&format!("{PUBLIC}/trap")])["diagnostics"][0], cause: "private_address");
    assert!(inside.asked().is_empty());

    proxy.asked();
    assert!(text(&convert(&[&inside.url("/a"), PRIVATE])["text"]).contains("vault") && proxy.asked().is_empty());
}

#[cfg(target_os = "linux")]
#[test]
fn a_certificate_is_trusted_only_when_the_system_trusts_it() {
    let s = Scratch::with(&[("a.txt", "Prime the impeller.")]);
    let openssl = |arguments: &str| {
        let mut command = Command::new("openssl");
        command.args(arguments.split(' ')).current_dir(&s.docs).stdout(Stdio::piped()).stderr(Stdio::null());
        command.spawn().expect("openssl is installed")
    };
    for name in ["ours", "other"] {
        let request = format!(
            "req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -keyout {name}.key -out {name}.pem -subj /CN={name} \
             -addext subjectAltName=IP:127.0.0.1 -addext basicConstraints=critical,CA:FALSE"
        );
        assert!(openssl(&request).wait().unwrap().success());
    }
    let mut server = openssl("s_server -accept 127.0.0.1:0 -cert ours.pem -key ours.key -WWW");
    let mut said = BufReader::new(server.stdout.take().unwrap()).lines();
    let address = said.find_map(|line| Some(line.ok()?.strip_prefix("ACCEPT ")?.to_owned())).unwrap();
    let [trusted, untrusted] = ["ours.pem", "other.pem"].map(|store| {
        let (store, url) = (s.path(store), format!("https://{address}/a.txt"));
        with_env(&s, &[("SSL_CERT_FILE", store.to_str().unwrap())], &["convert", &url, PRIVATE]).rows.remove(0)
    });
    server.kill().and_then(|()| server.wait()).unwrap();
    assert_has!(trusted, text: "Prime the impeller.");
    assert!(complaint(&untrusted).contains("certificate"), "{untrusted}");
}
