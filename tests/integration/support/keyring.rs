use std::{
    io::{BufRead, BufReader, Write},
    process::{Child, Command, Stdio},
};

use super::{Ran, Scratch, binary};

/// A message bus of the test's own, with GNOME's keyring on it.
pub(crate) struct Desktop {
    pub(crate) address: String,
    services: Vec<Child>,
}

impl Desktop {
    pub(crate) fn start(s: &Scratch) -> Self {
        // No service folders, so that the bus starts nothing by itself.
        let config = format!(
            "<busconfig><listen>unix:dir={}</listen><policy context='default'><allow own='*'/>\
             <allow send_destination='*'/><allow receive_sender='*'/></policy></busconfig>",
            s.base.display()
        );
        std::fs::write(s.base.join("bus.conf"), config).unwrap();
        let mut bus = Command::new("dbus-daemon");
        bus.args(["--nofork", "--print-address", "--config-file"]).arg(s.base.join("bus.conf"));
        let mut bus = bus.stdout(Stdio::piped()).stderr(Stdio::null()).spawn().expect("dbus-daemon is installed");
        let address = BufReader::new(bus.stdout.take().unwrap()).lines().next().unwrap().unwrap();
        let mut keyring = Command::new("gnome-keyring-daemon");
        keyring.args(["--foreground", "--unlock", "--components=secrets"]).env_clear();
        keyring.envs(["HOME", "XDG_RUNTIME_DIR"].map(|name| (name, &s.base))).env("DBUS_SESSION_BUS_ADDRESS", &address);
        let keyring = keyring.stdin(Stdio::piped()).stdout(Stdio::null()).stderr(Stdio::null()).spawn();
        let mut desktop = Self { address, services: vec![bus] };
        desktop.services.push(keyring.expect("gnome-keyring is installed"));
        desktop.services[1].stdin.take().unwrap().write_all(b"login").unwrap();
        desktop
    }
}

impl Drop for Desktop {
    fn drop(&mut self) {
        self.services.iter_mut().for_each(|service| drop(service.kill().and_then(|()| service.wait())));
    }
}

pub(crate) fn on_bus(s: &Scratch, address: &str, arguments: &[&str], input: &str) -> Ran {
    let mut command = s.command(&binary());
    let command = command.args(arguments).arg("--json").env("DBUS_SESSION_BUS_ADDRESS", address);
    let mut child = command.stdin(Stdio::piped()).spawn().unwrap();
    child.stdin.take().unwrap().write_all(input.as_bytes()).unwrap();
    child.wait_with_output().unwrap().into()
}
