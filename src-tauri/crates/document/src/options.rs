//! Options are declared once, as the fields of a struct. Its schema gives the flags, the keys of a set-up file, the
//! window's form and the reference page.
//!
//! A field's doc comment starts with `# Label`, and goes on with its help. `#[schemars(extend(…))]` sets the other
//! fields of [`OptionSpec`], and `#[schemars(skip)]` marks a field that is state and no option.

use std::env;

use schemars::{JsonSchema, generate::SchemaSettings};
use serde::{Deserialize, Serialize, Serializer, de::DeserializeOwned};
use serde_json::{Map, Value, json};
use ts_rs::TS;

use crate::{Error, Remedy, Result};

/// Options by name. As a patch, it leaves an absent option as it is, and resets one that is empty or 0.
pub type Values = Map<String, Value>;

#[derive(Clone, Debug, Default, Serialize, Deserialize, TS)]
#[serde(default)]
pub struct OptionSpec {
    pub name: String,
    pub kind: OptionKind,
    /// The label in the form.
    pub title: String,
    /// The text in `--help` and on the reference page.
    pub description: String,
    /// The value's placeholder in `--help`, such as `URL`.
    pub value_name: String,
    /// A sentence under the field in the form.
    pub hint: String,
    pub placeholder: String,
    /// The text on a connector's card while the option is set, with `{}` for the value.
    pub fact: String,
    /// The form knows `bytes`, `variable`, `aws_profile`, `stream` (it makes the connector live) and `in_address`
    /// (it becomes the address's last parameter).
    pub format: String,
    #[serde(rename(deserialize = "oneOf"))]
    pub choices: Vec<OptionChoice>,
    #[ts(type = "unknown")]
    pub default: Value,
    /// The number that applies while the option is not set.
    pub usual: Option<u64>,
    pub maximum: Option<u64>,
    /// The address schemes or model roles that the option applies to. Empty means all.
    pub only: Vec<String>,
    /// The form shows the option under “More options”.
    pub advanced: bool,
    /// The option says how to reach a single file, so `convert` takes it too.
    pub access: bool,
    /// Two entries that differ in this option are different places, even at one address.
    pub identifies: bool,
    /// Setting or raising the option can cause more to be read, so a set-up file needs approval for that.
    pub exposes: bool,
    /// Less is read while the option is set, so a set-up file needs approval for any change to it.
    pub restricts: bool,
    /// The option holds a login, and is reset when the address moves to another server.
    pub login: bool,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(rename_all = "snake_case")]
pub enum OptionKind {
    #[default]
    Text,
    Flag,
    Number,
    List,
}

#[derive(Clone, Debug, Serialize, Deserialize, TS)]
pub struct OptionChoice {
    #[serde(rename(deserialize = "const"))]
    pub value: String,
    pub title: String,
    pub description: String,
}

impl OptionSpec {
    pub fn flag(&self) -> String {
        format!("--{}", self.name.replace('_', "-"))
    }

    /// Checks and tidies a given value. The error does not repeat it, since it may be a secret in the wrong place.
    pub fn cleaned(&self, given: &Value) -> Result<Value> {
        let trimmed = |item: &Value| item.as_str().map(|text| text.trim().to_owned());
        let (value, wanted) = match self.kind {
            OptionKind::Flag => (given.as_bool().map(Value::from), "true or false".into()),
            OptionKind::Number => {
                let most = self.maximum.unwrap_or(i64::MAX as u64);
                let number = given.as_u64().filter(|&number| number <= most);
                (
                    number.map(Value::from),
                    self.maximum.map_or("a whole number".into(), |_| format!("a whole number up to {most}")),
                )
            }
            OptionKind::List => {
                let items: Option<Vec<String>> = given.as_array().and_then(|all| all.iter().map(trimmed).collect());
                (items.map(|all| all.into_iter().filter(|item| !item.is_empty()).collect()), "a list of texts".into())
            }
            OptionKind::Text if self.choices.is_empty() => (trimmed(given).map(Value::from), "a text".into()),
            OptionKind::Text => {
                let values: Vec<&str> = self.choices.iter().map(|choice| &*choice.value).collect();
                (
                    trimmed(given).filter(|text| text.is_empty() || values.contains(&&**text)).map(Value::from),
                    format!("one of {}", values.join(", ")),
                )
            }
        };
        let value = value
            .ok_or_else(|| Error::invalid(format!("The option {} takes {wanted}.", self.name), "Correct its value."))?;
        Ok(if value == "" || value == 0 { self.default.clone() } else { value })
    }
}

pub trait Options: Default + Serialize + DeserializeOwned + JsonSchema {
    /// Validates the options after a patch, and may normalise them. `before` holds the old values.
    fn check(&mut self, _before: &Self) -> Result<()> {
        Ok(())
    }

    fn specs() -> Vec<OptionSpec> {
        let settings = SchemaSettings::default().with(|settings| settings.inline_subschemas = true);
        let schema = settings.into_generator().into_root_schema_for::<Self>();
        let (defaults, order) = (json!(Self::default()), serde_json::to_string(&Self::default()).unwrap_or_default());
        let spec = |(name, field): (&String, &Value)| {
            let spec = OptionSpec::deserialize(field).expect("an option’s attributes are those of OptionSpec");
            let kind = match field["type"].get(0).unwrap_or(&field["type"]).as_str() {
                Some("boolean") => OptionKind::Flag,
                Some("integer") => OptionKind::Number,
                Some("array") => OptionKind::List,
                _ => OptionKind::Text,
            };
            let maximum = spec.maximum.or((spec.format == "uint32").then_some(u32::MAX.into()));
            let description = spec.description.replace('\n', " ");
            OptionSpec { name: name.clone(), kind, default: defaults[name].clone(), maximum, description, ..spec }
        };
        let mut specs: Vec<_> =
            schema.get("properties").and_then(Value::as_object).into_iter().flatten().map(spec).collect();
        specs.sort_by_key(|spec| order.find(&format!("\"{}\":", spec.name)));
        specs
    }

    fn of(values: &Values) -> Result<Self> {
        Self::deserialize(values).map_err(Error::internal)
    }

    fn values(&self) -> Values {
        if let Value::Object(values) = json!(self) { values } else { Values::new() }
    }

    /// Applies a patch, and ignores its unknown options.
    fn patched(&self, patch: &Values) -> Result<Self> {
        let mut values = self.values();
        for spec in if patch.is_empty() { Vec::new() } else { Self::specs() } {
            if let Some(given) = patch.get(&spec.name).filter(|given| !given.is_null()) {
                values.insert(spec.name.clone(), spec.cleaned(given)?);
            }
        }
        let mut new = Self::of(&values)?;
        new.check(self).map(|()| new)
    }
}

/// An options struct whose type only its provider knows.
#[derive(Clone, Copy)]
pub struct OptionSet {
    specs: fn() -> Vec<OptionSpec>,
    patched: fn(&Values, &Values) -> Result<Values>,
}

impl OptionSet {
    pub const NONE: Self = Self { specs: Vec::new, patched: |_, _| Ok(Values::new()) };

    pub const fn of<T: Options>() -> Self {
        Self { specs: T::specs, patched: |old, patch| Ok(T::of(old)?.patched(patch)?.values()) }
    }

    pub fn specs(self) -> Vec<OptionSpec> {
        (self.specs)()
    }

    /// Applies a patch. The result has every field of the struct, and no other.
    pub fn patched(self, old: &Values, patch: &Values) -> Result<Values> {
        (self.patched)(old, patch)
    }

    /// Returns the values of the options that tell one place from another.
    pub fn identity(self, values: &Values) -> Values {
        let value = |spec: OptionSpec| Some((spec.name.clone(), values.get(&spec.name)?.clone()));
        self.specs().into_iter().filter(|spec| spec.identifies).filter_map(value).collect()
    }
}

impl Serialize for OptionSet {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        self.specs().serialize(serializer)
    }
}

pub fn check_names(patch: &Values, specs: impl IntoIterator<Item = OptionSpec>) -> Result<()> {
    let known: Vec<String> = specs.into_iter().map(|spec| spec.name).collect();
    patch.keys().find(|name| !known.contains(name)).map_or(Ok(()), |name| {
        Err(Error::invalid(format!("There is no option named “{name}”."), "Spell it as the option reference does."))
    })
}

/// Checks a text option if it has changed, and takes `off` for none. An unchanged one is left alone, since a check
/// can depend on this process's environment.
pub fn check_text(
    text: &mut Option<String>,
    before: &Option<String>,
    check: impl Fn(&str) -> Result<String>,
) -> Result<()> {
    if text != before {
        *text = text.as_deref().filter(|text| *text != "off").map(check).transpose()?;
    }
    Ok(())
}

/// `--key-env "$KEY"` is an easy slip, and must not put the key into the library or a message.
pub fn variable_name(flag: &str, text: &str) -> Result<String> {
    let looks_like_one = text.starts_with(|c: char| c.is_ascii_uppercase())
        && text.chars().all(|c| c.is_ascii_uppercase() || c.is_ascii_digit() || c == '_');
    if looks_like_one || env::var_os(text).is_some() {
        return Ok(text.to_owned());
    }
    let remedy = Remedy::by("Put the secret in a variable, and give its name with no $", flag);
    Err(Error::invalid("There is no environment variable of that name.", remedy))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[derive(Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
    #[serde(default)]
    struct Sample {
        /// # Zone
        /// Where it is.
        #[schemars(extend("value_name" = "NAME"))]
        zone: Option<String>,
        depth: Option<u32>,
        tags: Vec<String>,
        #[schemars(skip)]
        serial: u32,
    }

    impl Options for Sample {}

    fn patched(old: &Sample, patch: Value) -> Result<Sample> {
        old.patched(patch.as_object().unwrap())
    }

    #[test]
    fn fields_become_options_in_their_order() {
        let specs = Sample::specs();
        let kinds: Vec<_> = specs.iter().map(|spec| (&*spec.name, spec.kind)).collect();
        assert_eq!(kinds, [("zone", OptionKind::Text), ("depth", OptionKind::Number), ("tags", OptionKind::List)]);
        assert_eq!([&specs[0].title, &specs[0].description, &specs[0].value_name], ["Zone", "Where it is.", "NAME"]);
    }

    #[test]
    fn a_patch_sets_resets_and_leaves_the_rest() {
        let old = Sample { zone: Some("a".into()), depth: Some(2), serial: 7, ..Sample::default() };
        let new = patched(&old, json!({"depth": 0, "tags": [" x ", ""], "serial": 1})).unwrap();
        assert_eq!(new, Sample { zone: Some("a".into()), depth: None, tags: vec!["x".into()], serial: 7 });
    }

    #[test]
    fn a_value_of_another_kind_is_refused_and_not_repeated() {
        for patch in [json!({"depth": "hush"}), json!({"depth": 1u64 << 40}), json!({"tags": "hush"})] {
            let error = patched(&Sample::default(), patch).unwrap_err().to_string();
            assert!(error.starts_with("The option") && !error.contains("hush"), "{error}");
        }
    }
}
