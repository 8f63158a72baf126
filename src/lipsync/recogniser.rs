//! From mel bands to visemes, 30 ms behind them.
//!
//! Two dense layers, of which the second adds to the first, feed two GRUs. The visemes are read from both GRUs.
//! `tools/train_lipsync.py` makes the weights, and `tools/lipsync_network.py` mirrors this file.

use std::sync::LazyLock;

use super::VisemeWeights;
use super::spectrum::BANDS;
use crate::math::dense::{Dense, Gru, rectify};

const POWER_FLOOR: f32 = 1e-12;
/// They bring the logarithms of power to about zero mean and unit spread.
const LEVEL_OFFSET: f32 = 16.0;
const LOG_SPREAD: f32 = 2.5;
/// Frames that the network sees at once, each a shape and a level.
const CONTEXT: usize = 3;
const CELLS: usize = 128;

struct Network {
    first: Dense,
    second: Dense,
    memories: [Gru; 2],
    last: Dense,
}

static NETWORK: LazyLock<Network> = LazyLock::new(|| {
    let bytes = &mut &include_bytes!("speech.weights")[..];
    Network {
        first: Dense::read(bytes),
        second: Dense::read(bytes),
        memories: [Gru::read(bytes), Gru::read(bytes)],
        last: Dense::read(bytes),
    }
});

pub(super) struct Recogniser {
    network: &'static Network,
    /// Oldest first.
    frames: [[f32; BANDS + 1]; CONTEXT],
    memories: [[f32; CELLS]; 2],
}

impl Recogniser {
    /// The first call unpacks the weights, so that the audio thread never has to.
    pub fn new() -> Self {
        Self { network: &NETWORK, frames: [[0.0; BANDS + 1]; CONTEXT], memories: [[0.0; CELLS]; 2] }
    }

    /// How likely each viseme is, after 10 ms more.
    pub fn hear(&mut self, bands: &[f32; BANDS]) -> VisemeWeights {
        let logs = bands.map(|power| (power.max(0.0) + POWER_FLOOR).ln());
        let level = logs.iter().sum::<f32>() / BANDS as f32;
        self.frames.rotate_left(1);
        self.frames[CONTEXT - 1] =
            std::array::from_fn(|index| logs.get(index).map_or(level + LEVEL_OFFSET, |log| log - level) / LOG_SPREAD);

        let network = self.network;
        let input: [f32; CONTEXT * (BANDS + 1)] = bytemuck::cast(self.frames);
        let (mut features, mut scores) = ([[0.0; CELLS]], [[0.0; 15]]);
        network.first.apply(&[input], &mut features);
        rectify(&mut features);
        let mut added = [[0.0; CELLS]];
        network.second.apply(&features, &mut added);
        for (feature, added) in features[0].iter_mut().zip(added[0]) {
            *feature += added.max(0.0);
        }
        let (lower, upper) = self.memories.split_at_mut(1);
        network.memories[0].step::<CELLS, { 3 * CELLS }, 1>(&features, lower);
        network.memories[1].step::<CELLS, { 3 * CELLS }, 1>(lower, upper);
        network.last.apply(&[bytemuck::cast::<_, [f32; 2 * CELLS]>(self.memories)], &mut scores);
        let [scores] = scores;
        let best = scores.into_iter().fold(f32::MIN, f32::max);
        let odds = scores.map(|score| (score - best).exp());
        let total: f32 = odds.iter().sum();
        VisemeWeights(odds.map(|odds| odds / total))
    }
}
