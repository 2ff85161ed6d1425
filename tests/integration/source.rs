//! Rules for the source itself.

use std::{
    fs,
    path::{Path, PathBuf},
};

use crate::support::files_under;

/// From the lowest up. Crates on one line may not know each other.
const CRATES: [&[&str]; 8] = [
    &["document"],
    &["access"],
    &["formats", "connectors", "destinations", "models", "databases"],
    &["convert"],
    &["cluster"],
    &["engine"],
    &["cli", "fuzz"],
    &[".."],
];

/// From the lowest up.
const ENGINE: &str = "api text panics store due log files secrets consent workers models pipeline documents delivery destinations \
    search erasure connectors operations databases library sync backups status monitor config doctor engine convert_files ocr";
const COMMAND: &str = "human prompt args output progress signals mcp acceptance databases erasure maintenance ocr \
    operations outputs service sync commands";

fn crates() -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("../src-tauri/crates")
}

fn sources(folder: &Path) -> Vec<(PathBuf, String)> {
    let rust = files_under(folder).into_iter().filter(|path| path.extension().is_some_and(|ending| ending == "rs"));
    rust.map(|path| (path.strip_prefix(folder).unwrap().to_owned(), fs::read_to_string(&path).unwrap())).collect()
}

/// The first name of each path that starts with `root`, also inside braces.
fn imported<'a>(text: &'a str, root: &str) -> Vec<&'a str> {
    let name = |rest: &'a str| rest.trim_start().split(|c: char| !c.is_alphanumeric() && c != '_').next().unwrap();
    let mut names = Vec::new();
    for rest in text.split(root).skip(1) {
        let mut depth = 0;
        for (at, c) in rest.char_indices() {
            depth += i32::from(c == '{') - i32::from(c == '}');
            match (c, depth) {
                (_, 0) if at == 0 => names.push(name(rest)),
                ('{' | ',', 1) => names.push(name(&rest[at + 1..])),
                _ => {}
            }
            if depth == 0 {
                break;
            }
        }
    }
    names.retain(|name| !name.is_empty());
    names
}

fn upward_imports(files: &[(PathBuf, String)], layers: &str) -> Vec<String> {
    let height = |name: &str| layers.split_whitespace().position(|layer| layer == name);
    let mut found = Vec::new();
    for (path, text) in files.iter().filter(|(path, _)| !path.ends_with("lib.rs") && !path.ends_with("main.rs")) {
        let module = Path::new(path.iter().next().unwrap()).file_stem().unwrap().to_str().unwrap();
        let own = height(module).unwrap_or_else(|| panic!("give {module} its place among the layers"));
        let (code, mut names) = (text.split("mod tests {").next().unwrap(), imported(text, "crate::"));
        names.extend(imported(code, "super::").into_iter().filter(|_| path.iter().count() == 1));
        // A name that is no layer is one that the crate's root hands on, which could be from any.
        let upward = names.into_iter().filter(|name| height(name).is_none_or(|other| other > own));
        found.extend(upward.map(|name| format!("{} imports {name}", path.display())));
    }
    found
}

#[test]
fn no_module_imports_one_above_it() {
    for (name, layers) in [("engine", ENGINE), ("cli", COMMAND)] {
        assert_eq!(upward_imports(&sources(&crates().join(name).join("src")), layers), [""; 0], "in {name}");
    }
}

#[test]
fn an_upward_import_is_found_however_it_is_written() {
    let text = "use crate::{api::{A, B}, search::Query};\nfn f() { crate::Engine::open() }";
    let found = upward_imports(&[("store/runs.rs".into(), text.into())], "api store search");
    assert_eq!(found, ["store/runs.rs imports search", "store/runs.rs imports Engine"]);
}

#[test]
fn no_crate_depends_on_one_above_or_beside_it() {
    let height = |name: &str| {
        CRATES.iter().position(|layer| layer.contains(&name)).unwrap_or_else(|| panic!("give {name} its place"))
    };
    let names = crates().read_dir().unwrap().map(|entry| entry.unwrap().file_name().into_string().unwrap());
    for name in names.chain(["..".into()]) {
        let manifest = fs::read_to_string(crates().join(&name).join("Cargo.toml")).unwrap();
        let lines = manifest.split("[dev-dependencies]").next().unwrap().lines();
        for other in lines.filter_map(|line| line.strip_prefix("headwater-")?.split(['.', ' ']).next()) {
            assert!(height(other) < height(&name), "{name} depends on {other}");
        }
    }
}

#[test]
fn each_ignored_result_says_why() {
    let mut found = Vec::new();
    for (path, text) in sources(&crates().join(".."))
        .iter()
        .filter(|(path, _)| !path.ends_with("tests.rs") && !path.starts_with("crates/fuzz"))
    {
        let lines: Vec<&str> = text
            .split("mod tests {")
            .next()
            .unwrap()
            .lines()
            .map(str::trim)
            .filter(|line| !line.starts_with("#["))
            .collect();
        let unexplained = lines.windows(2).filter(|pair| pair[1].starts_with("let _ =") && !pair[0].starts_with("//"));
        found.extend(unexplained.map(|pair| format!("{}: {}", path.display(), pair[1])));
    }
    assert_eq!(found, [""; 0]);
}
