//! What a model's small files say about running it. What is not understood is refused, since vectors that
//! were made the wrong way look like any others.

use serde::Deserialize;
use serde_json::Value;

use super::{CONFIG, Files, LIMITS, MODULES, POOLING, PROMPTS};

#[derive(Deserialize)]
pub(super) struct Config {
    model_type: String,
    pad_token_id: Option<usize>,
    pub(super) vocab_size: usize,
    pub(super) type_vocab_size: usize,
    pub(super) max_position_embeddings: usize,
    pub(super) hidden_size: usize,
    pub(super) intermediate_size: usize,
    pub(super) num_hidden_layers: usize,
    pub(super) num_attention_heads: usize,
    pub(super) layer_norm_eps: f32,
}

impl Config {
    fn read(file: Value) -> Result<Self, String> {
        let known: [(&str, &[Option<&str>]); 3] = [
            ("model_type", &[Some("bert"), Some("xlm-roberta")]),
            ("hidden_act", &[Some("gelu")]),
            ("position_embedding_type", &[Some("absolute"), None]),
        ];
        if let Some((name, _)) = known.iter().find(|(name, values)| !values.contains(&file[name].as_str())) {
            return Err(format!("its {name} is {}", file[name]));
        }
        let config = Self::deserialize(file).map_err(|why| format!("{CONFIG} is not valid ({why})"))?;
        if [config.positions(), config.hidden_size, config.intermediate_size].contains(&0)
            || config.hidden_size.checked_rem(config.num_attention_heads) != Some(0)
        {
            return Err(format!("the sizes in {CONFIG} do not fit together"));
        }
        Ok(config)
    }

    pub(super) fn first_position(&self) -> usize {
        if self.model_type == "bert" { 0 } else { self.pad_token_id.unwrap_or(1).saturating_add(1) }
    }

    pub(super) fn positions(&self) -> usize {
        self.max_position_embeddings.saturating_sub(self.first_position())
    }
}

#[derive(Clone, Copy)]
pub(super) enum Pooling {
    Mean,
    First,
}

pub(crate) struct ModelSpec {
    /// The context in tokens, including the special tokens.
    pub(crate) context: usize,
    /// The query and passage prefixes, if the model declares them.
    pub(crate) prompts: Option<(String, String)>,
    pub(super) config: Config,
    pub(super) pooling: Pooling,
    pub(super) lower_case: bool,
}

impl ModelSpec {
    /// An error completes “The model cannot be run here: …”.
    pub(super) fn read(files: &Files) -> Result<Self, String> {
        let json = |name: &str| match files.get(name) {
            Some(bytes) => serde_json::from_slice(bytes).map_err(|_| format!("{name} is not JSON")),
            None => Ok(Value::Null),
        };
        let (config, limits) = (Config::read(json(CONFIG)?)?, json(LIMITS)?);
        for module in json(MODULES)?.as_array().into_iter().flatten() {
            match module["type"].as_str().and_then(|name| name.rsplit('.').next()) {
                Some("Transformer" | "Normalize") => {}
                Some("Pooling") if files.contains_key(POOLING) => {}
                Some("Pooling") => return Err(format!("{POOLING} is missing")),
                _ => return Err(format!("it has a step of the type {}", module["type"])),
            }
        }
        let trained_for = limits["max_seq_length"].as_u64().filter(|&tokens| tokens > 0);
        let context = config.positions().min(trained_for.map_or(usize::MAX, |tokens| tokens as usize));
        let (pooling, prompts) = (pooling(&json(POOLING)?)?, prompts(&json(PROMPTS)?));
        Ok(Self { context, prompts, config, pooling, lower_case: limits["do_lower_case"] == true })
    }
}

/// Older files have a flag for each mode, and newer ones name it.
fn pooling(file: &Value) -> Result<Pooling, String> {
    let flags = file.as_object().into_iter().flatten().filter(|(_, is_on)| **is_on == true);
    let modes = flags.filter_map(|(flag, _)| flag.strip_prefix("pooling_mode_")).chain(file["pooling_mode"].as_str());
    match modes.collect::<Vec<_>>()[..] {
        ["cls_token" | "cls"] => Ok(Pooling::First),
        ["mean_tokens" | "mean"] if file["include_prompt"] != false => Ok(Pooling::Mean),
        [] if file.is_null() => Ok(Pooling::Mean),
        _ => Err("it pools neither by the first token nor by the mean of all".to_owned()),
    }
}

pub(super) fn prompts(file: &Value) -> Option<(String, String)> {
    let declared = &file["prompts"];
    let first =
        |names: &[&str]| names.iter().filter_map(|name| declared[name].as_str()).find(|prompt| !prompt.is_empty());
    let (query, passage) = (first(&["query"]), first(&["document", "passage", "corpus"]));
    query.or(passage).map(|_| (query.unwrap_or_default().to_owned(), passage.unwrap_or_default().to_owned()))
}
