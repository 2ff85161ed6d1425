use std::io::{self, IsTerminal};

use headwater_engine::{Error, Result};

pub(crate) fn ask_secret(prompt: &str) -> Result<String> {
    let typed = if io::stdin().is_terminal() {
        let terminal = console::Term::stderr();
        terminal.write_str(&format!("{prompt}: ")).and_then(|()| terminal.read_secure_line())
    } else {
        io::stdin().lines().next().unwrap_or(Ok(String::new()))
    };
    typed.map_err(|cause| Error::io("read standard input", &cause))
}

pub(crate) fn key_if(asked_for: bool) -> Result<Option<String>> {
    asked_for.then(|| ask_secret("Key or password")).transpose()
}

pub(crate) fn confirmed() -> Result<bool> {
    eprint!("Go on? [y/N] ");
    let answer = io::stdin().lines().next().transpose().map_err(|cause| Error::io("read the answer", &cause))?;
    Ok(answer.is_some_and(|answer| ["y", "yes"].contains(&&*answer.trim().to_lowercase())))
}
