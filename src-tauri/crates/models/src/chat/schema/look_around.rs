//! The validator's patterns cannot look ahead or behind, which zod and Pydantic do for e-mail addresses and
//! decimals. The tokenizer's engine can, so such a pattern is replaced by a list of the strings that it rules out.

use serde_json::{Value, json};
use tokenizers::utils::SysRegex;

/// Returns a schema without look-around that judges `value` as `schema` would. Fails on an invalid pattern.
pub(super) fn resolved(schema: &Value, value: &Value) -> Result<Value, String> {
    let keywords = match schema {
        Value::Array(all) => return all.iter().map(|one| resolved(one, value)).collect(),
        Value::Object(keywords) => keywords,
        plain => return Ok(plain.clone()),
    };
    let pattern = schema["pattern"].as_str().filter(|pattern| looks_around(pattern));
    let others = keywords.iter().filter(|(name, _)| pattern.is_none() || *name != "pattern");
    let mut new: Value =
        others.map(|(name, inner)| Ok((name.clone(), resolved(inner, value)?))).collect::<Result<_, String>>()?;
    if let Some(pattern) = pattern {
        let regex =
            SysRegex::new(pattern).map_err(|cause| format!("the pattern {pattern} cannot be read ({cause})"))?;
        let mut ruled_out = strings(value);
        ruled_out.retain(|text| regex.find_iter(text).next().is_none());
        ruled_out.sort_unstable();
        ruled_out.dedup();
        if !ruled_out.is_empty() {
            let rule = json!({"not": {"enum": ruled_out}});
            new["allOf"] = new["allOf"].as_array().into_iter().flatten().cloned().chain([rule]).collect();
        }
    }
    Ok(new)
}

fn looks_around(pattern: &str) -> bool {
    ["(?=", "(?!", "(?<=", "(?<!"].iter().any(|start| pattern.contains(start))
}

fn strings(value: &Value) -> Vec<&str> {
    match value {
        Value::Array(all) => all.iter().flat_map(strings).collect(),
        Value::Object(fields) => fields.values().flat_map(strings).collect(),
        plain => plain.as_str().into_iter().collect(),
    }
}
