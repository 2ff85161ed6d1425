//! Generates the page's commands and all the types that they use. `UPDATE=1` rewrites the files.

use std::{collections::BTreeMap, env, fs, path::Path};

use headwater_engine::{Download, Error};
use ts_rs::{Config, TS, TypeVisitor};

use crate::commands::{DESKTOP, ENGINE};

const HEADER: &str = "// Generated from src-tauri/src/commands.rs. Do not edit.\n\n";

pub(crate) struct Bindings {
    config: Config,
    types: BTreeMap<String, String>,
    commands: String,
}

impl TypeVisitor for Bindings {
    fn visit<T: TS + 'static + ?Sized>(&mut self) {
        T::visit_generics(self);
        if T::output_path().is_some() && !self.types.contains_key(&T::ident(&self.config)) {
            let declaration = format!("{}export {}\n", T::docs().unwrap_or_default(), T::decl(&self.config));
            let declaration = declaration.replace("/**\n * ", "/** ").replace("\n */", " */");
            // An option's label and help reach the page through the catalog.
            let parts = declaration.split("\n/** # ").enumerate();
            let kept = parts.map(|(at, part)| if at == 0 { part } else { part.split_once("*/\n").unwrap().1 });
            self.types.insert(T::ident(&self.config), kept.collect());
            T::visit_dependencies(self);
        }
    }
}

impl Bindings {
    pub(crate) fn add<T: TS + 'static>(&mut self) -> String {
        self.visit::<T>();
        T::name(&self.config)
    }

    /// The last parameters may be left out if they can be null.
    pub(crate) fn command<Answer: TS + 'static>(&mut self, docs: &[&str], name: &str, parameters: &[(&str, String)]) {
        let needed = parameters.iter().rposition(|(_, kind)| !kind.ends_with("| null")).map_or(0, |last| last + 1);
        let typed = parameters.iter().enumerate().map(|(at, (name, kind))| match at < needed {
            true => format!("{}: {}", camel_case(name), kind.replace("| null", "| undefined")),
            false => format!("{}?: {kind}", camel_case(name)),
        });
        let typed = typed.collect::<Vec<_>>().join(", ");
        let passed: String = parameters.iter().map(|(name, _)| format!(", {}", camel_case(name))).collect();
        let docs: String = docs.iter().map(|doc| format!("  /**{doc} */\n")).collect();
        let answer = self.add::<Answer>();
        self.commands += &format!("{docs}  {}: ({typed}) => call<{answer}>(\"{name}\"{passed}),\n", camel_case(name));
    }
}

fn camel_case(name: &str) -> String {
    name.split('_').map(str::to_owned).reduce(|start, word| start + &word[..1].to_uppercase() + &word[1..]).unwrap()
}

#[test]
fn the_generated_typescript_is_up_to_date() {
    let config = Config::new().with_large_int("number");
    let mut bindings = Bindings { config, types: BTreeMap::new(), commands: String::new() };
    for (object, table) in [("engine", ENGINE), ("desktop", DESKTOP)] {
        bindings.commands += &format!("\nexport const {object} = {{\n");
        table.iter().for_each(|command| (command.declare)(&mut bindings));
        bindings.commands += "};\n";
    }
    bindings.visit::<(Error, Download)>();
    let Bindings { types, commands, .. } = bindings;
    let is_used = |name: &&str| commands.split(|c: char| !c.is_alphanumeric()).any(|word| word == *name);
    let imports = types.keys().map(String::as_str).filter(is_used).collect::<Vec<_>>().join(", ");
    let commands =
        format!("import {{ call }} from \"./call\";\nimport type {{ {imports} }} from \"./types\";\n{commands}");
    for (name, text) in [("commands.ts", commands), ("types.ts", types.into_values().collect::<Vec<_>>().join("\n"))] {
        let (path, expected) =
            (Path::new(env!("CARGO_MANIFEST_DIR")).join("../ui/src/ipc").join(name), HEADER.to_owned() + &text);
        if env::var_os("UPDATE").is_some() {
            fs::write(&path, &expected).unwrap();
        }
        let found = fs::read_to_string(&path).unwrap().replace("\r\n", "\n");
        assert!(found == expected, "{name} is out of date: run `UPDATE=1 cargo test --workspace is_up_to_date`");
    }
}
