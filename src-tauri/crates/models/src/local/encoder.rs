//! BERT's network. XLM-RoBERTa's is the same, but for where its positions start.

use rten_gemm::GemmError;
use rten_simd::SimdUnaryOp;
use rten_vecmath::Gelu;

use super::{
    layers::{LayerNorm, Linear, attention},
    spec::{Config, Pooling},
    weights::Weights,
};

pub(super) struct Encoder {
    words: Vec<f32>,
    /// The position embeddings from the first one that is used, each with the token type of a single text added.
    positions: Vec<f32>,
    norm: LayerNorm,
    layers: Vec<Layer>,
    width: usize,
    heads: usize,
}

struct Layer {
    query_key_value: Linear,
    attended: Linear,
    attended_norm: LayerNorm,
    widen: Linear,
    narrow: Linear,
    norm: LayerNorm,
}

impl Encoder {
    pub(super) fn load(config: &Config, file: &[u8]) -> Result<Self, String> {
        let (weights, width, wide) = (Weights::parse(file)?, config.hidden_size, config.intermediate_size);
        let table =
            |name: &str, rows: usize| weights.get(&format!("embeddings.{name}_embeddings.weight"), &[rows, width]);
        // Layers that have the same input are multiplied as one.
        let linear = |names: &[String], from: usize, to: usize| -> Result<Linear, String> {
            let joined = |part: &str, shape: &[usize]| {
                let each = names.iter().map(|name| weights.get(&format!("{name}.{part}"), shape));
                each.collect::<Result<Vec<_>, _>>().map(|all| all.concat())
            };
            Ok(Linear::new(&joined("weight", &[to, from])?, joined("bias", &[to])?))
        };
        let norm = |name: String| -> Result<LayerNorm, String> {
            let part = |part: &str| weights.get(&format!("{name}.LayerNorm.{part}"), &[width]);
            Ok(LayerNorm { scale: part("weight")?, bias: part("bias")?, epsilon: config.layer_norm_eps })
        };
        let layer = |number: usize| {
            let part = |name: &str| format!("encoder.layer.{number}.{name}");
            let projections = ["query", "key", "value"].map(|name| part(&format!("attention.self.{name}")));
            Ok(Layer {
                query_key_value: linear(&projections, width, width)?,
                attended: linear(&[part("attention.output.dense")], width, width)?,
                attended_norm: norm(part("attention.output"))?,
                widen: linear(&[part("intermediate.dense")], width, wide)?,
                narrow: linear(&[part("output.dense")], wide, width)?,
                norm: norm(part("output"))?,
            })
        };
        let mut positions =
            table("position", config.max_position_embeddings)?.split_off(config.first_position() * width);
        let token_types = table("token_type", config.type_vocab_size)?;
        positions.iter_mut().zip(token_types.iter().take(width).cycle()).for_each(|(x, y)| *x += y);
        Ok(Self {
            words: table("word", config.vocab_size)?,
            positions,
            norm: norm("embeddings".to_owned())?,
            layers: (0..config.num_hidden_layers).map(layer).collect::<Result<_, String>>()?,
            width,
            heads: config.num_attention_heads,
        })
    }

    pub(super) fn pooled(&self, tokens: &[u32], pooling: Pooling) -> Result<Vec<f32>, String> {
        let word = |&token: &u32| self.words.chunks_exact(self.width).nth(token as usize);
        let words = tokens.iter().map(word).collect::<Option<Vec<_>>>().ok_or("a token is not in the vocabulary")?;
        if words.is_empty() || words.len() * self.width > self.positions.len() {
            return Err(format!("the model cannot take {} tokens", words.len()));
        }
        let mut states = self.norm.of_sum(words.concat(), &self.positions);
        for layer in &self.layers {
            states = layer.apply(&states, self.width, self.heads).map_err(|cause| cause.to_string())?;
        }
        let count = match pooling {
            Pooling::Mean => tokens.len(),
            Pooling::First => 1,
        };
        let mut pooled = vec![0.0; self.width];
        for row in states.chunks_exact(self.width).take(count) {
            pooled.iter_mut().zip(row).for_each(|(mean, x)| *mean += x / count as f32);
        }
        Ok(pooled)
    }
}

impl Layer {
    fn apply(&self, states: &[f32], width: usize, heads: usize) -> Result<Vec<f32>, GemmError> {
        let attended = attention(&self.query_key_value.apply(states)?, width, heads)?;
        let states = self.attended_norm.of_sum(self.attended.apply(&attended)?, states);
        let mut wide = self.widen.apply(&states)?;
        Gelu {}.map_mut(&mut wide);
        Ok(self.norm.of_sum(self.narrow.apply(&wide)?, &states))
    }
}
