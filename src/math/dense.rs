//! The layers of the small networks that IK and lip-sync run.
//!
//! Fetching the weights is the cost, so a layer takes a batch and fetches them once. Each item's sums are its own, and in one
//! order, so its result does not depend on the batch.

use bytemuck::{Pod, Zeroable};
use fearless_simd::{Level, dispatch, f32x16, prelude::*};
use half::f16;

const LANES: usize = 16;
/// Outputs that are summed together, in registers.
const PANEL: usize = 4 * LANES;
/// Inputs whose weights for one panel stay in the first-level cache while a batch uses them: 16 KB.
const TILE: usize = u64::BITS as usize;
const MAX_INPUTS: usize = 512;
/// The most inputs to a network that go through it together.
pub(crate) const MAX_BATCH: usize = 8;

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

    /// Writes the layer's first `N` outputs for each of up to [`MAX_BATCH`] inputs.
    pub fn apply<const I: usize, const N: usize>(&self, inputs: &[[f32; I]], outputs: &mut [[f32; N]]) {
        assert!(I == self.inputs && N.div_ceil(PANEL) * (I + 1) == self.rows.len());
        assert!(inputs.len() <= MAX_BATCH && inputs.len() <= outputs.len());
        dispatch!(Level::new(), simd => self.multiply(simd, inputs, outputs));
    }

    #[inline(always)]
    fn multiply<S: Simd, const I: usize, const N: usize>(
        &self,
        simd: S,
        inputs: &[[f32; I]],
        outputs: &mut [[f32; N]],
    ) {
        // A rectifier leaves most inputs at zero, and those are skipped.
        let mut nonzero = [[0_u64; MAX_INPUTS / TILE]; MAX_BATCH];
        for (tiles, input) in nonzero.iter_mut().zip(inputs) {
            for (bits, tile) in tiles.iter_mut().zip(input.chunks(TILE)) {
                *bits = nonzero_bits(simd, tile);
            }
        }
        let mut sums = [Weights::zeroed(); MAX_BATCH];
        for (panel, rows) in self.rows.chunks_exact(I + 1).enumerate() {
            let sums = &mut sums[..inputs.len()];
            sums.fill(rows[0]);
            for (tile, weights) in rows[1..].chunks(TILE).enumerate() {
                for (item, sums) in sums.iter_mut().enumerate() {
                    accumulate(simd, sums, weights, &inputs[item][tile * TILE..], nonzero[item][tile]);
                }
            }
            let columns = panel * PANEL..N.min((panel + 1) * PANEL);
            for (output, sums) in outputs.iter_mut().zip(sums) {
                output[columns.clone()].copy_from_slice(&sums.0.as_flattened()[..columns.len()]);
            }
        }
    }
}

#[inline(always)]
fn nonzero_bits<S: Simd>(simd: S, tile: &[f32]) -> u64 {
    let (vectors, rest) = tile.as_chunks::<LANES>();
    let mut bits = rest.iter().rev().fold(0, |bits, &value| bits << 1 | u64::from(value != 0.0));
    for vector in vectors.iter().rev() {
        bits = bits << LANES | (!f32x16::load_array_ref(simd, vector).simd_eq(0.0)).to_bitmask();
    }
    bits
}

/// Adds each input that has a bit in `chosen`, times its weights.
#[inline(always)]
fn accumulate<S: Simd>(simd: S, sums: &mut Weights, weights: &[Weights], inputs: &[f32], mut chosen: u64) {
    let mut vectors = [f32x16::splat(simd, 0.0); PANEL / LANES];
    for (vector, sum) in vectors.iter_mut().zip(&sums.0) {
        *vector = f32x16::load_array_ref(simd, sum);
    }
    while chosen != 0 {
        let index = chosen.trailing_zeros() as usize;
        chosen &= chosen - 1;
        let input = f32x16::splat(simd, inputs[index]);
        for (vector, weights) in vectors.iter_mut().zip(&weights[index].0) {
            *vector = f32x16::load_array_ref(simd, weights).mul_add(input, *vector);
        }
    }
    for (sum, vector) in sums.0.iter_mut().zip(vectors) {
        *sum = *vector;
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

    /// Steps each state with its input. `GATES` is three times `N`, and the batch has at most `BATCH` items.
    pub fn step<const N: usize, const GATES: usize, const BATCH: usize>(
        &self,
        inputs: &[[f32; N]],
        states: &mut [[f32; N]],
    ) {
        let (mut from_inputs, mut from_states) = ([[0.0; GATES]; BATCH], [[0.0; GATES]; BATCH]);
        self.from_input.apply(inputs, &mut from_inputs);
        self.from_state.apply(states, &mut from_states);
        let sigmoid = |value: f32| 0.5 + 0.5 * tanh(0.5 * value);
        for (state, (new, old)) in states.iter_mut().zip(from_inputs.iter().zip(&from_states)) {
            dispatch!(Level::new(), _ => for (cell, state) in state.iter_mut().enumerate() {
                let (reset, keep) = (sigmoid(new[cell] + old[cell]), sigmoid(new[N + cell] + old[N + cell]));
                let fresh = tanh(new[2 * N + cell] + reset * old[2 * N + cell]);
                *state = fresh + keep * (*state - fresh);
            });
        }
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

pub(crate) fn rectify<const N: usize>(batch: &mut [[f32; N]]) {
    for value in batch.as_flattened_mut() {
        *value = value.max(0.0);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn layer_is_a_matrix_product_across_panels() {
        let rows = (0..4 * 80).map(|index| f16::from_f32((index / 80 * (index % 80)) as f32 + 1.0).to_bits());
        let file: Vec<u8> = [3, 80].into_iter().chain(rows).flat_map(u16::to_le_bytes).collect();
        let mut found = [[0.0; 70]; 2];
        Dense::read(&mut &file[..]).apply(&[[2.0, 0.0, -0.5], [0.0, 1.0, 0.0]], &mut found);
        assert_eq!(found[0], std::array::from_fn(|output| 2.5 + 0.5 * output as f32));
        assert_eq!(found[1], std::array::from_fn(|output| 2.0 + 2.0 * output as f32));
    }

    #[test]
    fn tanh_is_close_to_the_standard_one() {
        assert!((-900..900).map(|step| step as f32 / 100.0).all(|x| (tanh(x) - x.tanh()).abs() < 1e-4));
    }
}
