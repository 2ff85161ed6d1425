//! Reads a model's tensors from its safetensors file.

use half::{bf16, f16};
use safetensors::{Dtype, SafeTensors};

pub(super) struct Weights<'a> {
    tensors: SafeTensors<'a>,
    /// A model that was saved with a task's head has its own tensors under its family's name.
    prefix: &'static str,
}

impl<'a> Weights<'a> {
    pub(super) fn parse(file: &'a [u8]) -> Result<Self, String> {
        let tensors = SafeTensors::deserialize(file).map_err(|cause| cause.to_string())?;
        let holds_words = |prefix: &&str| tensors.tensor(&format!("{prefix}embeddings.word_embeddings.weight")).is_ok();
        Ok(Self { prefix: ["bert.", "roberta."].into_iter().find(holds_words).unwrap_or_default(), tensors })
    }

    /// Returns the tensor's numbers row by row.
    pub(super) fn get(&self, name: &str, shape: &[usize]) -> Result<Vec<f32>, String> {
        let tensor = self.tensors.tensor(&format!("{}{name}", self.prefix)).map_err(|cause| cause.to_string())?;
        if tensor.shape() != shape {
            return Err(format!("{name} has the shape {:?} instead of {shape:?}", tensor.shape()));
        }
        let pairs = tensor.data().as_chunks().0.iter().copied();
        match tensor.dtype() {
            Dtype::F32 => Ok(tensor.data().as_chunks().0.iter().copied().map(f32::from_le_bytes).collect()),
            Dtype::F16 => Ok(pairs.map(|pair| f16::from_le_bytes(pair).into()).collect()),
            Dtype::BF16 => Ok(pairs.map(|pair| bf16::from_le_bytes(pair).into()).collect()),
            other => Err(format!("{name} holds numbers of the type {other}")),
        }
    }
}
