//! A transformer's layers, on RTen's kernels, which pick the processor's vector instructions at run time.
//!
//! Every matrix is a slice with one row for each token.

use rten_gemm::{GemmError, GemmExecutor, GemmInputA, GemmInputB, GemmOptions, PackedBMatrix, QuantParams};
use rten_simd::SimdOp;
use rten_tensor::{Matrix, NdTensorView};
use rten_vecmath::{MinMax, Normalize, NormalizeOptions, Softmax, Sum, SumSquareSub};

type IntegerGemm = GemmExecutor<u8, i8, i32>;

/// The unsigned byte that stands for zero in a quantized input.
const ZERO_POINT: u8 = 128;

/// A dense layer that multiplies in 8-bit integers. Each output's weights and each token have their own scale, which
/// keeps the result much closer to that of floats than one scale for a whole matrix does.
pub(super) struct Linear {
    weights: PackedBMatrix<i8>,
    scales: Vec<f32>,
    bias: Vec<f32>,
}

impl Linear {
    /// `weights` has one row for each output.
    pub(super) fn new(weights: &[f32], bias: Vec<f32>) -> Self {
        let (gemm, width) = (IntegerGemm::new(), weights.len() / bias.len());
        // Without VNNI, x86 adds pairs of products in 16 bits, which leaves the weights seven.
        let top = if gemm.may_saturate() { 63.0 } else { 127.0 };
        let (bytes, scales) = quantize(weights, width, top);
        let signed: Vec<i8> = bytes.iter().map(|byte| byte.wrapping_sub(ZERO_POINT) as i8).collect();
        let weights = gemm.prepack_b(Matrix::from_data([bias.len(), width], &signed[..]).transposed());
        Self { weights, scales, bias }
    }

    pub(super) fn apply(&self, input: &[f32]) -> Result<Vec<f32>, GemmError> {
        let (bytes, token_scales) = quantize(input, self.weights.rows(), 127.0);
        let (tokens, outputs) = (token_scales.len(), self.bias.len());
        let (mut sums, zero_point) = (vec![0; tokens * outputs], &vec![ZERO_POINT; tokens]);
        IntegerGemm::new().gemm(
            &mut sums,
            GemmInputA::Unpacked(Matrix::from_data([tokens, self.weights.rows()], &bytes[..])),
            GemmInputB::Packed(&self.weights),
            GemmOptions { a_quant: Some(QuantParams { zero_point }), ..GemmOptions::default() },
        )?;
        let mut output = Vec::with_capacity(sums.len());
        for (row, token_scale) in sums.chunks_exact(outputs).zip(token_scales) {
            let parts = row.iter().zip(&self.scales).zip(&self.bias);
            output.extend(parts.map(|((&sum, scale), bias)| sum as f32 * scale * token_scale + bias));
        }
        Ok(output)
    }
}

/// Returns the rows as bytes within `top` of [`ZERO_POINT`], and each row's scale. RTen's own step for this is slower.
fn quantize(rows: &[f32], width: usize, top: f32) -> (Vec<u8>, Vec<f32>) {
    // Adding this rounds a number, and leaves it in the lowest bits.
    const ROUNDER: f32 = ((3 << 22) + ZERO_POINT as u32) as f32;
    let (mut bytes, mut scales) = (Vec::with_capacity(rows.len()), Vec::new());
    for row in rows.chunks_exact(width) {
        let (least, most) = MinMax::new(row).dispatch();
        let steps = top / most.max(-least).max(f32::EPSILON);
        bytes.extend(row.iter().map(|x| (x * steps + ROUNDER).to_bits() as u8));
        scales.push(steps.recip());
    }
    (bytes, scales)
}

pub(super) struct LayerNorm {
    pub(super) scale: Vec<f32>,
    pub(super) bias: Vec<f32>,
    pub(super) epsilon: f32,
}

impl LayerNorm {
    pub(super) fn of_sum(&self, mut first: Vec<f32>, second: &[f32]) -> Vec<f32> {
        first.iter_mut().zip(second).for_each(|(x, y)| *x += y);
        for row in first.chunks_exact_mut(self.scale.len()) {
            let mean = Sum::new(row).dispatch() / row.len() as f32;
            let variance = SumSquareSub::new(row, mean).dispatch() / row.len() as f32;
            let options = NormalizeOptions {
                pre_scale_bias: mean,
                scale: (variance + self.epsilon).sqrt().recip(),
                element_scale: Some(&self.scale),
                bias: 0.0,
                element_bias: Some(&self.bias),
            };
            Normalize::new_mut(row, options).dispatch();
        }
        first
    }
}

/// Multi-head self-attention. Each row of `projected` is a token's query, key and value, each `width` long.
pub(super) fn attention(projected: &[f32], width: usize, heads: usize) -> Result<Vec<f32>, GemmError> {
    let (gemm, tokens, head_width) = (GemmExecutor::<f32>::new(), projected.len() / (3 * width), width / heads);
    let parts = NdTensorView::from_data([tokens, 3, heads, head_width], projected);
    let (mut scores, mut mixed) = (vec![0.0; tokens * tokens], vec![0.0; tokens * head_width]);
    let mut output = vec![0.0; tokens * width];
    for head in 0..heads {
        let [query, key, value] = [0, 1, 2].map(|part| parts.slice((.., part, head)));
        let options = GemmOptions { alpha: (head_width as f32).sqrt().recip(), ..GemmOptions::default() };
        gemm.gemm(&mut scores, GemmInputA::Unpacked(query), GemmInputB::Unpacked(key.transposed()), options)?;
        for row in scores.chunks_exact_mut(tokens) {
            Softmax::new_mut(row).dispatch();
        }
        let shares = GemmInputA::Unpacked(Matrix::from_data([tokens, tokens], &scores[..]));
        gemm.gemm(&mut mixed, shares, GemmInputB::Unpacked(value), GemmOptions::default())?;
        for (row, part) in output.chunks_exact_mut(width).zip(mixed.chunks_exact(head_width)) {
            row[head * head_width..][..head_width].copy_from_slice(part);
        }
    }
    Ok(output)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_layer_in_integers_stays_near_one_in_floats_though_one_token_is_huge() {
        let wave = |length: usize, step: f32| (0..length).map(|at| (at as f32 * step).sin()).collect::<Vec<_>>();
        let (weights, mut input) = (wave(20 * 96, 0.7), wave(3 * 96, 0.71));
        input[..96].iter_mut().for_each(|x| *x *= 1000.0);
        let output = Linear::new(&weights, vec![0.5; 20]).apply(&input).unwrap();
        for (token, found) in input.chunks(96).zip(output.chunks(20)) {
            let exact = weights.chunks(96).map(|row| row.iter().zip(token).map(|(w, x)| w * x).sum::<f32>() + 0.5);
            let (error, size) =
                exact.zip(found).fold((0.0, 0.0), |(error, size), (a, b)| (error + (a - b).abs(), size + a.abs()));
            assert!(error < 0.01 * size, "{error} of {size}");
        }
    }
}
