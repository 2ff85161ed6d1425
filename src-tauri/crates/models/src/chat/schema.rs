mod look_around;

use boon::{Compiler, ErrorKind, SchemaIndex, Schemas, SchemeUrlLoader, ValidationError};
use headwater_document::{Error, Result};
use serde_json::Value;

const NAME: &str = "urn:headwater:schema";
const LONGEST_FAULT: usize = 200;

pub struct Schema {
    json: Value,
    /// This is `None` for a schema with look-around patterns, which is compiled anew for each value.
    compiled: Option<(Schemas, SchemaIndex)>,
}

impl Schema {
    /// A `$ref` can point only into the schema itself, never at a file or a server.
    pub fn new(json: Value) -> Result<Self> {
        let invalid = |cause: String| {
            let remedy = "Correct it; a $ref must point into the schema itself.";
            Error::invalid(format!("That is not a valid JSON Schema: {cause}."), remedy)
        };
        let plain = look_around::resolved(&json, &Value::Null).map_err(invalid)?;
        let is_whole = plain == json;
        let compiled = compile(plain).map_err(invalid)?;
        Ok(Self { json, compiled: is_whole.then_some(compiled) })
    }

    pub fn json(&self) -> &Value {
        &self.json
    }

    /// The error says where the value first departs from the schema.
    pub fn check(&self, value: &Value) -> Result<(), String> {
        let (schemas, root) = match &self.compiled {
            Some(compiled) => compiled,
            None => &compile(look_around::resolved(&self.json, value)?)?,
        };
        schemas.validate(value, *root).map_err(|error| first_fault(&error))
    }

    /// Whether OpenAI would enforce the schema, which it does only if every property is required and no other is
    /// allowed.
    pub(super) fn is_strict(&self) -> bool {
        is_closed(&self.json)
    }
}

fn compile(schema: Value) -> Result<(Schemas, SchemaIndex), String> {
    let (mut compiler, mut compiled) = (Compiler::new(), Schemas::new());
    compiler.use_loader(Box::new(SchemeUrlLoader::new()));
    compiler.enable_format_assertions();
    let fault = |cause: boon::CompileError| match &cause {
        boon::CompileError::ValidationError { src, .. } => first_fault(src),
        other => other.to_string().replace(NAME, ""),
    };
    compiler.add_resource(NAME, schema).map_err(fault)?;
    let root = compiler.compile(NAME, &mut compiled).map_err(fault)?;
    Ok((compiled, root))
}

fn first_fault(error: &ValidationError<'_, '_>) -> String {
    let Some(cause) = error.causes.first() else {
        let what = match &error.kind {
            ErrorKind::Not => "the schema rules this value out".to_owned(),
            kind => kind.to_string(),
        };
        return format!("at “{}”, {what}", error.instance_location).chars().take(LONGEST_FAULT).collect();
    };
    first_fault(cause)
}

fn is_closed(schema: &Value) -> bool {
    const ENFORCED: &[&str] =
        &["type", "description", "title", "enum", "properties", "required", "additionalProperties", "items", "anyOf"];
    let Some(keywords) = schema.as_object().filter(|all| all.keys().all(|name| ENFORCED.contains(&name.as_str())))
    else {
        return false;
    };
    if let Some(choices) = schema["anyOf"].as_array() {
        return choices.iter().all(is_closed);
    }
    let is =
        |kind: &str| schema["type"] == kind || schema["type"].as_array().is_some_and(|all| all.contains(&kind.into()));
    let has_closed_properties = || {
        let (Some(properties), Some(required)) = (schema["properties"].as_object(), schema["required"].as_array())
        else {
            return false;
        };
        schema["additionalProperties"] == false
            && required.len() == properties.len()
            && properties.values().all(is_closed)
    };
    keywords.contains_key("type")
        && (!is("object") || has_closed_properties())
        && (!is("array") || is_closed(&schema["items"]))
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    #[test]
    fn a_fault_is_told_with_its_place() {
        let schema = Schema::new(json!({"properties": {"due": {"type": "string", "format": "date"}}})).unwrap();
        assert!(schema.check(&json!({"due": "2026-03-02"})).is_ok());
        assert!(schema.check(&json!({"due": "March"})).unwrap_err().contains("/due"));
    }

    #[test]
    fn a_pattern_that_looks_around_is_checked_like_any_other() {
        let schema = json!({"properties": {"a": {"anyOf": [{"pattern": "^(?!x)"}]}, "pattern": {"pattern": "^y"}}});
        let schema = Schema::new(schema).unwrap();
        assert!(schema.check(&json!({"a": "z", "pattern": "y"})).is_ok());
        assert!(schema.check(&json!({"pattern": "z"})).is_err());
        assert!(schema.check(&json!({"a": "x"})).unwrap_err().contains("/a"));
        assert!(schema.check(&json!({"a": "z", "other": "x"})).is_ok());
        assert!(Schema::new(json!({"pattern": "(?!x"})).is_err());
    }

    #[test]
    fn a_schema_cannot_read_a_file() {
        let file = tempfile::NamedTempFile::new().unwrap();
        std::fs::write(&file, "{}").unwrap();
        assert!(Schema::new(json!({"$ref": url::Url::from_file_path(file.path()).unwrap().as_str()})).is_err());
        assert!(Schema::new(json!({"type": "text"})).is_err());
    }

    #[test]
    fn only_a_closed_schema_is_sent_as_strict() {
        let object = |required: Value| json!({"type": "object", "properties": {"a": {"type": "string"}}, "required": required, "additionalProperties": false});
        assert!(is_closed(&object(json!(["a"]))));
        assert!(!is_closed(&json!({"type": "array", "items": object(json!([]))})));
    }
}
