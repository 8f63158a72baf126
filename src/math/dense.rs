//! The layers of the small networks that IK and lip-sync run.

use bytemuck::{Pod, Zeroable};
use fearless_simd::{Level, dispatch, f32x16, prelude::*};
use half::f16;

const LANES: usize = 16;
/// Outputs that are summed together, in registers.
const PANEL: usize = 4 * LANES;
const MAX_INPUTS: usize = 512;

/// One input's weights for a panel of outputs.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C, align(64))]
struct Weights([[f32; LANES]; PANEL / LANES]);

/// A matrix and its biases.
pub(crate) struct Dense {
    inputs: usize,
    /// For each panel, its biases and then each input's weights.
    rows: Vec<Weights>,
}

impl Dense {
    /// Takes one layer, as `tools/training.py` writes it, from the front of a built-in file.
    pub fn read(bytes: &mut &[u8]) -> Self {
        let mut words = |count: usize| {
            let taken = bytes.split_off(..2 * count).expect("the built-in weights are whole");
            taken.as_chunks().0.iter().map(|&pair| u16::from_le_bytes(pair))
        };
        let [inputs, outputs] = [(); 2].map(|()| words(1).sum::<u16>().into());
        assert!(inputs <= MAX_INPUTS);
        let mut rows = vec![Weights::zeroed(); usize::div_ceil(outputs, PANEL) * (inputs + 1)];
        for (index, bits) in words((inputs + 1) * outputs).enumerate() {
            let (row, output) = (index / outputs, index % outputs);
            rows[output / PANEL * (inputs + 1) + row].0.as_flattened_mut()[output % PANEL] =
                f16::from_bits(bits).into();
        }
        Self { inputs, rows }
    }

    /// The layer's first `N` outputs.
    pub fn apply<const N: usize>(&self, input: &[f32]) -> [f32; N] {
        assert!(input.len() == self.inputs && N.div_ceil(PANEL) * (self.inputs + 1) == self.rows.len());
        let mut out = [0.0; N];
        dispatch!(Level::new(), simd => self.multiply(simd, input, &mut out));
        out
    }

    #[inline(always)]
    fn multiply<S: Simd>(&self, simd: S, input: &[f32], out: &mut [f32]) {
        // Fetching weights is the cost, and a rectifier leaves most inputs at zero.
        let (mut live, mut count) = ([0_u16; MAX_INPUTS], 0);
        for (index, &value) in input.iter().enumerate() {
            live[count] = index as u16;
            count += usize::from(value != 0.0);
        }
        for (panel, out) in self.rows.chunks_exact(self.inputs + 1).zip(out.chunks_mut(PANEL)) {
            let mut sums = [f32x16::splat(simd, 0.0); PANEL / LANES];
            for (sum, biases) in sums.iter_mut().zip(&panel[0].0) {
                *sum = f32x16::from_slice(simd, biases);
            }
            for &index in &live[..count] {
                let value = f32x16::splat(simd, input[usize::from(index)]);
                for (sum, weights) in sums.iter_mut().zip(&panel[1 + usize::from(index)].0) {
                    *sum = f32x16::from_slice(simd, weights).mul_add(value, *sum);
                }
            }
            for (out, sum) in out.chunks_mut(LANES).zip(&sums) {
                out.copy_from_slice(&sum.as_slice()[..out.len()]);
            }
        }
    }
}

/// A gated recurrent unit of `N` cells, as PyTorch defines it.
pub(crate) struct Gru {
    from_input: Dense,
    from_state: Dense,
}

impl Gru {
    pub fn read(bytes: &mut &[u8]) -> Self {
        Self { from_input: Dense::read(bytes), from_state: Dense::read(bytes) }
    }

    /// `GATES` is three times `N`.
    pub fn step<const N: usize, const GATES: usize>(&self, input: &[f32], state: &mut [f32; N]) {
        let (new, old): ([f32; GATES], [f32; GATES]) = (self.from_input.apply(input), self.from_state.apply(state));
        let sigmoid = |value: f32| 0.5 + 0.5 * tanh(0.5 * value);
        dispatch!(Level::new(), _ => for (cell, state) in state.iter_mut().enumerate() {
            let (reset, keep) = (sigmoid(new[cell] + old[cell]), sigmoid(new[N + cell] + old[N + cell]));
            let fresh = tanh(new[2 * N + cell] + reset * old[2 * N + cell]);
            *state = fresh + keep * (*state - fresh);
        });
    }
}

/// A Padé approximant, within 1e-4, which loops can vectorise.
#[inline(always)]
pub(crate) fn tanh(value: f32) -> f32 {
    let x = value.clamp(-4.97, 4.97);
    let square = x * x;
    x * (135_135.0 + square * (17_325.0 + square * (378.0 + square)))
        / (135_135.0 + square * (62_370.0 + square * (3_150.0 + square * 28.0)))
}

pub(crate) fn rectified<const N: usize>(values: [f32; N]) -> [f32; N] {
    values.map(|value| value.max(0.0))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn layer_is_a_matrix_product_across_panels() {
        let rows = (0..4 * 80).map(|index| f16::from_f32((index / 80 * (index % 80)) as f32 + 1.0).to_bits());
        let file: Vec<u8> = [3, 80].into_iter().chain(rows).flat_map(u16::to_le_bytes).collect();
        let found: [f32; 70] = Dense::read(&mut &file[..]).apply(&[2.0, 0.0, -0.5]);
        assert_eq!(found, std::array::from_fn(|output| 2.5 + 0.5 * output as f32));
    }

    #[test]
    fn tanh_is_close_to_the_standard_one() {
        assert!((-900..900).map(|step| step as f32 / 100.0).all(|x| (tanh(x) - x.tanh()).abs() < 1e-4));
    }
}
