//! Looks for a password where libpq does.

use std::{env, fs, path::PathBuf};

use super::Settings;

impl Settings {
    /// Returns the given key, else `PGPASSWORD`, else the first match in the password file.
    pub fn password(&self, key: Option<&str>) -> Option<String> {
        let variable = || env::var("PGPASSWORD").ok().filter(|password| !password.is_empty());
        let host = if self.host.starts_with('/') { "localhost" } else { &self.host };
        let filed = || look_up(&password_file()?, [host, &self.port.to_string(), &self.database, &self.user]);
        key.map(str::to_owned).or_else(variable).or_else(filed)
    }
}

/// One of libpq's own files, by its path in the home folder or, on Windows, its name.
pub(super) fn user_file(unix: &str, windows: &str) -> Option<PathBuf> {
    Some(if cfg!(windows) {
        dirs::config_dir()?.join("postgresql").join(windows)
    } else {
        dirs::home_dir()?.join(unix)
    })
}

fn password_file() -> Option<String> {
    let path = env::var_os("PGPASSFILE").map(PathBuf::from).or_else(|| user_file(".pgpass", "pgpass.conf"))?;
    // As in libpq, a file that others can read is not used.
    #[cfg(unix)]
    if std::os::unix::fs::MetadataExt::mode(&fs::metadata(&path).ok()?) & 0o077 != 0 {
        return None;
    }
    fs::read_to_string(path).ok()
}

fn look_up(file: &str, wanted: [&str; 4]) -> Option<String> {
    let fits = |fields: &Vec<String>| fields.iter().zip(wanted).all(|(field, wanted)| field == "*" || field == wanted);
    let lines = file.lines().filter(|line| !line.starts_with('#'));
    lines.map(fields).filter(fits).find_map(|fields| fields.into_iter().nth(4))
}

fn fields(line: &str) -> Vec<String> {
    let (mut fields, mut field, mut characters) = (Vec::new(), String::new(), line.chars());
    while let Some(character) = characters.next() {
        match character {
            ':' => fields.push(std::mem::take(&mut field)),
            '\\' => field.push(characters.next().unwrap_or('\\')),
            _ => field.push(character),
        }
    }
    fields.push(field);
    fields
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_first_line_that_fits_gives_the_password() {
        let file = "# *:*:*:*:no\n*:*\ndb:5432:*:bob:no\n\\:\\:1:*:*:ann:a\\:b\\\\c\r\n*:*:*:ann:other\n";
        assert_eq!(look_up(file, ["::1", "5432", "docs", "ann"]).as_deref(), Some("a:b\\c"));
        assert_eq!(look_up(file, ["db", "5432", "docs", "ann"]).as_deref(), Some("other"));
        assert_eq!(look_up(file, ["db", "5433", "docs", "bob"]), None);
    }
}
