//! BERT's network. XLM-RoBERTa's is the same, but for where its positions start.
//!
//! candle multiplies the matrices. Its other operations serve one caller at a time and would take most of
//! the time, so those are in [`rows`].

use candle_core::{DType, Device, Result, Tensor};
use candle_nn::VarBuilder;

use super::{
    rows,
    spec::{Config, Pooling},
};

pub(super) struct Encoder {
    words: Tensor,
    /// The position embeddings, starting at the first one that is used.
    positions: Tensor,
    /// The token type embedding that every token of a single text gets.
    token_type: Vec<f32>,
    norm: Norm,
    layers: Vec<Layer>,
    heads: usize,
}

struct Layer {
    query: Linear,
    key: Linear,
    value: Linear,
    attended: Linear,
    attended_norm: Norm,
    widen: Linear,
    narrow: Linear,
    norm: Norm,
}

struct Linear {
    weight: Tensor,
    bias: Vec<f32>,
}

struct Norm {
    scale: Vec<f32>,
    shift: Vec<f32>,
    epsilon: f32,
}

impl Encoder {
    pub(super) fn load(config: &Config, weights: &[u8]) -> Result<Self> {
        let all = VarBuilder::from_slice_safetensors(weights, DType::F32, &Device::Cpu)?;
        let holds_words = |within: &&str| all.pp(within).contains_tensor("embeddings.word_embeddings.weight");
        let all =
            ["bert", "roberta"].into_iter().find(holds_words).map_or_else(|| all.clone(), |within| all.pp(within));
        let (width, wide, first) = (config.hidden_size, config.intermediate_size, config.first_position());
        let table = |name: &str, rows: usize| all.get((rows, width), &format!("embeddings.{name}_embeddings.weight"));
        let numbers = |name: String, length: usize| all.get(length, &name)?.to_vec1();
        let linear = |name: String, from: usize, to: usize| -> Result<Linear> {
            let weight = all.get((to, from), &format!("{name}.weight"))?.t()?;
            Ok(Linear { weight, bias: numbers(format!("{name}.bias"), to)? })
        };
        let norm = |name: String| -> Result<Norm> {
            let scale = numbers(format!("{name}.LayerNorm.weight"), width)?;
            Ok(Norm { scale, shift: numbers(format!("{name}.LayerNorm.bias"), width)?, epsilon: config.layer_norm_eps })
        };
        let layer = |number: usize| {
            let part = |name: &str| format!("encoder.layer.{number}.{name}");
            Ok(Layer {
                query: linear(part("attention.self.query"), width, width)?,
                key: linear(part("attention.self.key"), width, width)?,
                value: linear(part("attention.self.value"), width, width)?,
                attended: linear(part("attention.output.dense"), width, width)?,
                attended_norm: norm(part("attention.output"))?,
                widen: linear(part("intermediate.dense"), width, wide)?,
                narrow: linear(part("output.dense"), wide, width)?,
                norm: norm(part("output"))?,
            })
        };
        Ok(Self {
            words: table("word", config.vocab_size)?,
            positions: table("position", config.max_position_embeddings)?.narrow(0, first, config.positions())?,
            token_type: table("token_type", config.type_vocab_size)?.get(0)?.to_vec1()?,
            norm: norm("embeddings".to_owned())?,
            layers: (0..config.num_hidden_layers).map(layer).collect::<Result<_>>()?,
            heads: config.num_attention_heads,
        })
    }

    pub(super) fn pooled(&self, tokens: &[u32], pooling: Pooling) -> Result<Vec<f32>> {
        let words = self.words.index_select(&Tensor::new(tokens, &Device::Cpu)?, 0)?;
        rows::change(&words, |_, row| rows::add(row, &self.token_type))?;
        let mut states = self.norm.of_sum(words, &self.positions.narrow(0, 0, tokens.len())?)?;
        for layer in &self.layers {
            states = layer.apply(&states, self.heads)?;
        }
        match pooling {
            Pooling::Mean => states.mean(0)?.to_vec1(),
            Pooling::First => states.get(0)?.to_vec1(),
        }
    }
}

impl Layer {
    /// `states` has a row for each token.
    fn apply(&self, states: &Tensor, heads: usize) -> Result<Tensor> {
        let (tokens, width) = states.dims2()?;
        let by_head = |linear: &Linear| linear.apply(states)?.reshape((tokens, heads, ()))?.transpose(0, 1);
        let attention = by_head(&self.query)?.matmul(&by_head(&self.key)?.t()?)?;
        let scale = ((width / heads) as f32).sqrt().recip();
        rows::change(&attention, |_, row| rows::softmax(row, scale))?;
        let attended = attention.matmul(&by_head(&self.value)?)?.transpose(0, 1)?.reshape((tokens, width))?;
        let states = self.attended_norm.of_sum(self.attended.apply(&attended)?, states)?;
        let wide = self.widen.apply(&states)?;
        rows::change(&wide, |_, row| rows::gelu(row))?;
        self.norm.of_sum(self.narrow.apply(&wide)?, &states)
    }
}

impl Linear {
    fn apply(&self, input: &Tensor) -> Result<Tensor> {
        let output = input.matmul(&self.weight)?;
        rows::change(&output, |_, row| rows::add(row, &self.bias))?;
        Ok(output)
    }
}

impl Norm {
    fn of_sum(&self, first: Tensor, second: &Tensor) -> Result<Tensor> {
        let second: Vec<f32> = second.flatten_all()?.to_vec1()?;
        rows::change(&first, |number, row| {
            rows::add(row, &second[number * row.len()..]);
            rows::normalise(row, &self.scale, &self.shift, self.epsilon);
        })?;
        Ok(first)
    }
}
