//! A recurrent neural network that turns mel bands into viseme likelihoods, 30 ms behind the audio.
//!
//! Two dense ReLU layers, of which the second is residual, feed two stacked GRUs. A last dense layer reads both GRUs'
//! states, and a softmax gives the likelihoods. `tools/train_lipsync.py` makes the weights, and
//! `tools/lipsync_network.py` mirrors this file.

use std::sync::LazyLock;

use super::VisemeWeights;
use super::spectrum::BANDS;
use crate::math::dense::{Dense, Gru, relu};

/// Added to each band's power, so that its logarithm is finite in silence.
const POWER_FLOOR: f32 = 1e-12;
/// An offset and a divisor that bring the logarithms of power to about zero mean and unit spread.
const LEVEL_OFFSET: f32 = 16.0;
const LOG_SPREAD: f32 = 2.5;
/// The number of frames in the network's input.
const CONTEXT: usize = 3;
/// The width of each hidden layer.
const CELLS: usize = 128;

/// One frame as the network sees it: each band's log power relative to the mean, and then that mean.
type FrameFeatures = [f32; BANDS + 1];

struct Network {
    input: Dense,
    residual: Dense,
    grus: [Gru; 2],
    output: Dense,
}

static NETWORK: LazyLock<Network> = LazyLock::new(|| {
    let bytes = &mut &include_bytes!("speech.weights")[..];
    Network {
        input: Dense::read(bytes),
        residual: Dense::read(bytes),
        grus: [Gru::read(bytes), Gru::read(bytes)],
        output: Dense::read(bytes),
    }
});

/// The network's state for one voice.
pub(super) struct Recogniser {
    network: &'static Network,
    /// The latest frames, oldest first.
    frames: [FrameFeatures; CONTEXT],
    gru_states: [[f32; CELLS]; 2],
}

impl Recogniser {
    /// The first call unpacks the weights, so that the audio thread never has to.
    pub fn new() -> Self {
        Self { network: &NETWORK, frames: [[0.0; BANDS + 1]; CONTEXT], gru_states: [[0.0; CELLS]; 2] }
    }

    /// Takes the next frame of 10 ms, and returns each viseme's likelihood. The likelihoods sum to 1.
    pub fn step(&mut self, band_powers: &[f32; BANDS]) -> VisemeWeights {
        self.frames.rotate_left(1);
        self.frames[CONTEXT - 1] = frame_features(band_powers);

        // The layers work on batches, and here each batch has one row.
        let network = self.network;
        let input: [f32; CONTEXT * (BANDS + 1)] = bytemuck::cast(self.frames);
        let mut hidden = [[0.0; CELLS]];
        network.input.apply(&[input], &mut hidden);
        relu(&mut hidden);

        let mut residuals = [[0.0; CELLS]];
        network.residual.apply(&hidden, &mut residuals);
        for (cell, residual) in hidden[0].iter_mut().zip(residuals[0]) {
            *cell += residual.max(0.0);
        }

        let (lower_state, upper_state) = self.gru_states.split_at_mut(1);
        network.grus[0].step::<CELLS, { 3 * CELLS }, 1>(&hidden, lower_state);
        network.grus[1].step::<CELLS, { 3 * CELLS }, 1>(lower_state, upper_state);

        let both_states: [f32; 2 * CELLS] = bytemuck::cast(self.gru_states);
        let mut logits = [[0.0; 15]];
        network.output.apply(&[both_states], &mut logits);
        VisemeWeights(softmax(logits[0]))
    }
}

fn frame_features(band_powers: &[f32; BANDS]) -> FrameFeatures {
    let logs = band_powers.map(|power| (power.max(0.0) + POWER_FLOOR).ln());
    let mean = logs.iter().sum::<f32>() / BANDS as f32;
    std::array::from_fn(|index| match logs.get(index) {
        Some(log) => (log - mean) / LOG_SPREAD,
        None => (mean + LEVEL_OFFSET) / LOG_SPREAD,
    })
}

fn softmax(logits: [f32; 15]) -> [f32; 15] {
    let largest = logits.into_iter().fold(f32::MIN, f32::max);
    let odds = logits.map(|logit| (logit - largest).exp());
    let total: f32 = odds.iter().sum();
    odds.map(|odds| odds / total)
}
