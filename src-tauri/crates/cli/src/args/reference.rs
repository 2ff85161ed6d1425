//! Generates `docs/options.md` from the providers. `UPDATE=1` rewrites it.

use std::{env, fs, path::Path};

use headwater_engine::{About, Catalog, ModelSetting, OptionKind, OptionSpec, Options};

use super::flags::{help, value_name};

const INTRODUCTION: &str = "# Options

This page is generated. In JSON and in a set-up file, `--max-pages` is `max_pages`. An empty text or 0 restores an
option's default, and `--hidden=false` turns a flag off. A list's flag is repeated for each item, and `''` clears it.
";

fn list(specs: Vec<OptionSpec>) -> String {
    let line = |spec: OptionSpec| match spec.kind {
        OptionKind::Flag => format!("- `{}`: {}\n", spec.flag(), spec.description),
        OptionKind::List => format!("- `{} {}`: {}\n", spec.flag(), value_name(&spec), spec.description),
        _ => format!("- `{} {}`: {}\n", spec.flag(), value_name(&spec), help(&spec)),
    };
    specs.into_iter().filter(|spec| spec.name != "paused").map(line).collect()
}

fn section(about: &About) -> String {
    let About { label, name, address, secret, .. } = about;
    let secret = secret.map(|secret| format!(" Its secret: {}.", secret.label)).unwrap_or_default();
    format!("\n### {label}\n\nKind `{name}`, such as `{}`.{secret}\n\n{}", address.example, list(about.options.specs()))
}

#[test]
fn the_option_reference_is_up_to_date() {
    let Catalog { common, connectors, destinations, models } = Catalog::get();
    let remote: String = connectors.iter().filter(|one| !one.can.local).map(|one| section(&one.about)).collect();
    let stores: String = destinations.iter().map(|one| section(&one.about)).collect();
    let provider = |name: &str, roles: Vec<String>| format!("- `{name}`: {}\n", roles.join(", "));
    let providers: String = models
        .iter()
        .map(|one| {
            let role = |(role, model): &(headwater_engine::Role, Option<&str>)| {
                role.name().to_owned() + &model.map(|model| format!(" (`{model}`)")).unwrap_or_default()
            };
            provider(one.about.name, one.roles.iter().map(role).collect())
        })
        .collect();
    let text = format!(
        "{INTRODUCTION}\n## Connectors\n\n{}{remote}\n## Destinations\n{stores}\n## Models\n\n{}\nThe providers, with their roles and default models:\n\n{providers}",
        list(common),
        list(ModelSetting::specs())
    )
    .replace("\n\n\n", "\n\n");
    let path = Path::new(env!("CARGO_MANIFEST_DIR")).join("../../../docs/options.md");
    if env::var_os("UPDATE").is_some() {
        fs::write(&path, &text).unwrap();
    }
    let found = fs::read_to_string(&path).unwrap().replace("\r\n", "\n");
    assert!(found == text, "docs/options.md is out of date: run `UPDATE=1 cargo test --workspace is_up_to_date`");
}
