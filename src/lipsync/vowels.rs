//! Visemes for a mouth that has only VRM's five vowels.

use super::VisemeWeights;

/// Each viseme as a mix of `aa`, `ih`, `ou`, `ee` and `oh`. Consonants part the lips a little; `PP` shuts them.
#[rustfmt::skip]
const VOWEL_MIXES: [[f32; 5]; 15] = [
    [0.0,  0.0,  0.0,  0.0,  0.0 ], // sil
    [0.0,  0.0,  0.0,  0.0,  0.0 ], // PP
    [0.0,  0.2,  0.0,  0.0,  0.0 ], // FF
    [0.15, 0.25, 0.0,  0.0,  0.0 ], // TH
    [0.2,  0.3,  0.0,  0.0,  0.0 ], // DD
    [0.3,  0.0,  0.0,  0.25, 0.0 ], // kk
    [0.0,  0.35, 0.35, 0.0,  0.0 ], // CH
    [0.0,  0.5,  0.0,  0.0,  0.0 ], // SS
    [0.15, 0.25, 0.0,  0.0,  0.0 ], // nn
    [0.0,  0.0,  0.4,  0.0,  0.2 ], // RR
    [1.0,  0.0,  0.0,  0.0,  0.0 ], // aa
    [0.0,  0.0,  0.0,  1.0,  0.0 ], // E
    [0.0,  1.0,  0.0,  0.0,  0.0 ], // ih
    [0.0,  0.0,  0.0,  0.0,  1.0 ], // oh
    [0.0,  0.0,  1.0,  0.0,  0.0 ], // ou
];

impl VisemeWeights {
    /// The weights of `aa`, `ih`, `ou`, `ee` and `oh`. They sum to at most 1, since more would tear the mouth open.
    pub(crate) fn vowels(&self) -> [f32; 5] {
        let mut vowels = [0.0; 5];
        for (mix, weight) in VOWEL_MIXES.iter().zip(&self.0) {
            for (vowel, fraction) in vowels.iter_mut().zip(mix) {
                *vowel += fraction * weight;
            }
        }
        let total = vowels.iter().sum::<f32>().max(1.0);
        vowels.map(|weight| weight / total)
    }
}
