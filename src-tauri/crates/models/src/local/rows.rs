//! The network's steps that work on one row at a time, written so that the compiler can use SIMD.

use std::f32::consts::{FRAC_1_SQRT_2, LN_2, LOG2_E};

use candle_core::{CpuStorage, InplaceOp1, Layout, Result, Tensor, bail};

const LANES: usize = 8;

/// `step` is given each row of the last dimension, with its number.
pub(super) fn change(tensor: &Tensor, step: impl Fn(usize, &mut [f32])) -> Result<()> {
    tensor.inplace_op1(&EachRow(step))
}

struct EachRow<F>(F);

impl<F: Fn(usize, &mut [f32])> InplaceOp1 for EachRow<F> {
    fn name(&self) -> &'static str {
        "each-row"
    }

    fn cpu_fwd(&self, storage: &mut CpuStorage, layout: &Layout) -> Result<()> {
        let (CpuStorage::F32(numbers), Some((start, end)), Some(&width @ 1..)) =
            (storage, layout.contiguous_offsets(), layout.dims().last())
        else {
            bail!("rows must be contiguous, and of f32")
        };
        numbers[start..end].chunks_exact_mut(width).enumerate().for_each(|(number, row)| self.0(number, row));
        Ok(())
    }
}

pub(super) fn add(row: &mut [f32], other: &[f32]) {
    row.iter_mut().zip(other).for_each(|(x, y)| *x += y);
}

pub(super) fn normalise(row: &mut [f32], scale: &[f32], shift: &[f32], epsilon: f32) {
    let mean = sum(row, |x| x) / row.len() as f32;
    let factor = (sum(row, |x| (x - mean) * (x - mean)) / row.len() as f32 + epsilon).sqrt().recip();
    row.iter_mut().zip(scale).zip(shift).for_each(|((x, scale), shift)| *x = (*x - mean) * factor * scale + shift);
}

/// Computes the softmax of the row multiplied by `scale`.
pub(super) fn softmax(row: &mut [f32], scale: f32) {
    let largest = lanes(row, f32::MIN, |a, b| if a > b { a } else { b }).into_iter().fold(f32::MIN, f32::max);
    row.iter_mut().for_each(|x| *x = exp((*x - largest) * scale));
    let factor = sum(row, |x| x).recip();
    row.iter_mut().for_each(|x| *x *= factor);
}

/// Approximates the error function by formula 7.1.26 of Abramowitz and Stegun.
pub(super) fn gelu(row: &mut [f32]) {
    for x in row {
        let z = x.abs() * FRAC_1_SQRT_2;
        let t = 1.0 / (1.0 + 0.327_591_1 * z);
        let series = t * (0.254_829_6 + t * (-0.284_496_72 + t * (1.421_413_8 + t * (-1.453_152_1 + t * 1.061_405_4))));
        *x = 0.5 * (*x + x.abs() * (1.0 - series * exp(-z * z)));
    }
}

/// Computes eˣ for `x` ≤ 0 as 2ⁿ times a short series. The standard library's `exp` does not vectorise.
#[inline(always)]
fn exp(x: f32) -> f32 {
    // Adding this rounds a number, and leaves it in the lowest bits.
    const ROUNDER: f32 = (3 << 22) as f32;
    let x = if x < -60.0 { -60.0 } else { x };
    let rounded = x * LOG2_E + ROUNDER;
    let r = x - (rounded - ROUNDER) * LN_2;
    let series =
        1.0 + r * (1.0 + r * (0.5 + r * (1.0 / 6.0 + r * (1.0 / 24.0 + r * (1.0 / 120.0 + r * (1.0 / 720.0))))));
    series * f32::from_bits(rounded.to_bits().wrapping_add(127) << 23)
}

fn sum(row: &[f32], term: impl Fn(f32) -> f32) -> f32 {
    lanes(row, 0.0, |sum, x| sum + term(x)).iter().sum()
}

/// Runs several folds side by side, since the compiler may not reorder a single one.
fn lanes(row: &[f32], start: f32, step: impl Fn(f32, f32) -> f32) -> [f32; LANES] {
    let (mut lanes, (groups, rest)) = ([start; LANES], row.as_chunks::<LANES>());
    let mut take = |group: &[f32]| lanes.iter_mut().zip(group).for_each(|(lane, x)| *lane = step(*lane, *x));
    groups.iter().for_each(|group| take(group));
    take(rest);
    lanes
}

#[cfg(test)]
mod tests {
    use candle_core::Device;

    use super::*;

    #[test]
    fn the_fast_steps_agree_with_those_of_candle() {
        let input = || Tensor::from_iter((-1001..1000).map(|n| n as f32 / 20.0), &Device::Cpu).unwrap();
        let assert_same = |step: &dyn Fn(&mut [f32]), expected: Result<Tensor>| {
            let ours = input();
            change(&ours, |_, row| step(row)).unwrap();
            let difference = (ours - expected.unwrap()).unwrap().abs().unwrap().to_vec1::<f32>().unwrap();
            assert!(difference.iter().all(|difference| *difference < 2e-6));
        };
        assert_same(&gelu, input().gelu_erf());
        assert_same(&|row| softmax(row, 2.0), candle_nn::ops::softmax(&(input() * 2.0).unwrap(), 0));
    }
}
