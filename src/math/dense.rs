//! Fully connected and GRU layers, for the small neural networks that IK and lip-sync run.
//!
//! A layer is a cache-blocked matrix product that skips zero inputs. Fetching the weights is the main cost, so a layer
//! takes a batch of input vectors and fetches each weight once for all of them. Each item of the batch is summed
//! separately and in a fixed order, so its result does not depend on the rest of the batch.

use bytemuck::{Pod, Zeroable};
use fearless_simd::{Level, dispatch, f32x16, prelude::*};
use half::f16;

/// Floats in the vector type that the layers use.
const LANES: usize = 16;
/// The outputs are divided into *panels* of this many, whose running sums fit in the registers.
const PANEL_OUTPUTS: usize = 4 * LANES;
/// The inputs are divided into *tiles* of this many. A tile's weights for one panel take 16 KB, so they stay in the L1
/// cache for the whole batch, and one `u64` has a bit for each of its inputs.
const TILE_INPUTS: usize = u64::BITS as usize;
/// The widest input that a layer may have. It sizes the bit masks on the stack.
const MAX_INPUTS: usize = 512;
/// The most input vectors in one batch.
pub(crate) const MAX_BATCH: usize = 8;

/// One float for each output of a panel: its biases, one input's weights, or running sums.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C, align(64))]
struct PanelRow([[f32; LANES]; PANEL_OUTPUTS / LANES]);

/// A fully connected layer with no activation: `outputs = weights * inputs + biases`.
pub(crate) struct Dense {
    input_count: usize,
    /// For each panel, a row of biases and then a row of weights for each input.
    rows: Vec<PanelRow>,
}

impl Dense {
    /// Reads one layer from the front of a built-in file, and advances `bytes` past it.
    ///
    /// `tools/training.py` writes the format: the counts of inputs and outputs as `u16`, and then rows of `f16`, first
    /// the biases and then each input's weights.
    pub fn read(bytes: &mut &[u8]) -> Self {
        let mut take_words = |count: usize| {
            let taken = bytes.split_off(..2 * count).expect("the built-in weights are whole");
            taken.as_chunks().0.iter().map(|&pair| u16::from_le_bytes(pair))
        };
        let mut take_count = || take_words(1).next().map_or(0, usize::from);
        let input_count = take_count();
        let output_count = take_count();
        assert!(input_count <= MAX_INPUTS);

        let rows_per_panel = input_count + 1;
        let mut rows = vec![PanelRow::zeroed(); output_count.div_ceil(PANEL_OUTPUTS) * rows_per_panel];
        for (index, bits) in take_words(rows_per_panel * output_count).enumerate() {
            let (row, output) = (index / output_count, index % output_count);
            let (panel, column) = (output / PANEL_OUTPUTS, output % PANEL_OUTPUTS);
            rows[panel * rows_per_panel + row].0.as_flattened_mut()[column] = f16::from_bits(bits).into();
        }
        Self { input_count, rows }
    }

    /// Computes the layer's first `N` outputs for each of up to [`MAX_BATCH`] vectors of `I` inputs.
    pub fn apply<const I: usize, const N: usize>(&self, inputs: &[[f32; I]], outputs: &mut [[f32; N]]) {
        assert!(I == self.input_count && N.div_ceil(PANEL_OUTPUTS) * (I + 1) == self.rows.len());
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
        // A ReLU before this layer leaves most inputs at zero, so note the others, by item and tile.
        let mut nonzero = [[0_u64; MAX_INPUTS / TILE_INPUTS]; MAX_BATCH];
        for (tiles, input) in nonzero.iter_mut().zip(inputs) {
            for (bits, tile) in tiles.iter_mut().zip(input.chunks(TILE_INPUTS)) {
                *bits = nonzero_bits(simd, tile);
            }
        }
        let mut sums = [PanelRow::zeroed(); MAX_BATCH];
        for (panel, rows) in self.rows.chunks_exact(I + 1).enumerate() {
            let sums = &mut sums[..inputs.len()];
            sums.fill(rows[0]);
            for (tile, weights) in rows[1..].chunks(TILE_INPUTS).enumerate() {
                for (item, sums) in sums.iter_mut().enumerate() {
                    accumulate(simd, sums, weights, &inputs[item][tile * TILE_INPUTS..], nonzero[item][tile]);
                }
            }
            let columns = panel * PANEL_OUTPUTS..N.min((panel + 1) * PANEL_OUTPUTS);
            for (output, sums) in outputs.iter_mut().zip(sums) {
                output[columns.clone()].copy_from_slice(&sums.0.as_flattened()[..columns.len()]);
            }
        }
    }
}

/// A mask with bit `n` set if `tile[n]` is not zero.
#[inline(always)]
fn nonzero_bits<S: Simd>(simd: S, tile: &[f32]) -> u64 {
    let (vectors, rest) = tile.as_chunks::<LANES>();
    let mut bits = rest.iter().rev().fold(0, |bits, &value| bits << 1 | u64::from(value != 0.0));
    for vector in vectors.iter().rev() {
        bits = bits << LANES | (!f32x16::load_array_ref(simd, vector).simd_eq(0.0)).to_bitmask();
    }
    bits
}

/// Adds `inputs[n] * weights[n]` to `sums` for each bit `n` that is set in `nonzero`.
#[inline(always)]
fn accumulate<S: Simd>(simd: S, sums: &mut PanelRow, weights: &[PanelRow], inputs: &[f32], mut nonzero: u64) {
    let mut vectors = [f32x16::splat(simd, 0.0); PANEL_OUTPUTS / LANES];
    for (vector, sum) in vectors.iter_mut().zip(&sums.0) {
        *vector = f32x16::load_array_ref(simd, sum);
    }
    while nonzero != 0 {
        let index = nonzero.trailing_zeros() as usize;
        nonzero &= nonzero - 1;
        let input = f32x16::splat(simd, inputs[index]);
        for (vector, weights) in vectors.iter_mut().zip(&weights[index].0) {
            *vector = f32x16::load_array_ref(simd, weights).mul_add(input, *vector);
        }
    }
    for (sum, vector) in sums.0.iter_mut().zip(vectors) {
        *sum = *vector;
    }
}

/// A gated recurrent unit, as PyTorch defines it. Each layer's outputs are the reset gate, the update gate and the
/// candidate state, in that order.
pub(crate) struct Gru {
    from_input: Dense,
    from_state: Dense,
}

impl Gru {
    /// Reads the input's layer and then the state's, as [`Dense::read`] does.
    pub fn read(bytes: &mut &[u8]) -> Self {
        Self { from_input: Dense::read(bytes), from_state: Dense::read(bytes) }
    }

    /// Advances each state of `N` cells by one step of its input. `GATES` must be `3 * N`, and the batch has at most
    /// `BATCH` items.
    pub fn step<const N: usize, const GATES: usize, const BATCH: usize>(
        &self,
        inputs: &[[f32; N]],
        states: &mut [[f32; N]],
    ) {
        let mut from_inputs = [[0.0; GATES]; BATCH];
        let mut from_states = [[0.0; GATES]; BATCH];
        self.from_input.apply(inputs, &mut from_inputs);
        self.from_state.apply(states, &mut from_states);
        let sigmoid = |value: f32| 0.5 + 0.5 * tanh(0.5 * value);
        for (state, (from_input, from_state)) in states.iter_mut().zip(from_inputs.iter().zip(&from_states)) {
            dispatch!(Level::new(), _ => for (cell, state) in state.iter_mut().enumerate() {
                let reset = sigmoid(from_input[cell] + from_state[cell]);
                let update = sigmoid(from_input[N + cell] + from_state[N + cell]);
                let candidate = tanh(from_input[2 * N + cell] + reset * from_state[2 * N + cell]);
                *state = candidate + update * (*state - candidate);
            });
        }
    }
}

/// The hyperbolic tangent to within 1e-4, as a Padé approximant, which loops can vectorise.
#[inline(always)]
pub(crate) fn tanh(value: f32) -> f32 {
    /// The approximant reaches ±1 here, and would overshoot beyond.
    const SATURATION: f32 = 4.97;
    let x = value.clamp(-SATURATION, SATURATION);
    let square = x * x;
    x * (135_135.0 + square * (17_325.0 + square * (378.0 + square)))
        / (135_135.0 + square * (62_370.0 + square * (3_150.0 + square * 28.0)))
}

/// Applies the ReLU activation in place.
pub(crate) fn relu<const N: usize>(batch: &mut [[f32; N]]) {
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
