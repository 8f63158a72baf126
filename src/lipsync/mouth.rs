//! How visemes reach a model: through morphs that are named for them, or else through VRM's vowels.

use super::{Viseme, VisemeWeights};
use crate::mesh::Morph;

/// The visemes that VRM's `aa`, `ih`, `ou`, `ee` and `oh` stand for.
const VOWELS: [Viseme; 5] = [Viseme::Aa, Viseme::Ih, Viseme::Ou, Viseme::E, Viseme::Oh];

/// The viseme that a morph's name ends with: `viseme_aa`, `vrc.v_th`, `Face.blendShape1.vrc_v_PP`.
fn named_viseme(name: &str) -> Option<Viseme> {
    let mut words = name.rsplit(['_', '.', ' ', '-']);
    let (last, marker) = (words.next()?, words.next()?);
    let others = [("a", Viseme::Aa), ("i", Viseme::Ih), ("u", Viseme::Ou), ("ee", Viseme::E), ("o", Viseme::Oh)];
    let mut names = Viseme::ALL.into_iter().map(|viseme| (viseme.name(), viseme)).chain(others);
    let is_marked = marker.eq_ignore_ascii_case("v") || marker.eq_ignore_ascii_case("viseme");
    names.find(|entry| is_marked && entry.0.eq_ignore_ascii_case(last)).map(|entry| entry.1)
}

/// What a model has to speak with, found once.
#[derive(Debug)]
pub(crate) struct Mouth {
    /// Empty if the vowel expressions do the work. Several meshes may each have a morph for one viseme.
    morphs: Vec<(Viseme, u32)>,
    /// Whether each viseme has a morph of its own. The others are mixed from vowels.
    direct: [bool; 15],
}

impl Mouth {
    /// `has_vowels` says whether the vowel expressions move anything.
    pub fn new(morphs: &[Morph], has_vowels: bool) -> Self {
        let named = (0..).zip(morphs).filter(|entry| !entry.1.deltas.is_empty());
        // Silence is the face at rest, so that a quiet avatar costs no morph.
        let named = named.filter_map(|(index, morph)| Some((named_viseme(&morph.name)?, index)));
        let mut morphs: Vec<_> = named.filter(|entry| entry.0 != Viseme::Sil).collect();
        let has = |viseme: &Viseme| morphs.iter().any(|entry| entry.0 == *viseme);
        // The author's own vowels win, unless the morphs can say all of those and more.
        if has_vowels && !(VOWELS.iter().all(has) && morphs.iter().any(|entry| !VOWELS.contains(&entry.0))) {
            morphs.clear();
        }
        Self { direct: Viseme::ALL.map(|viseme| morphs.iter().any(|entry| entry.0 == viseme)), morphs }
    }

    /// The weights to add to the expressions `aa`, `ih`, `ou`, `ee` and `oh`.
    pub fn vowel_expressions(&self, visemes: &VisemeWeights) -> [f32; 5] {
        if self.morphs.is_empty() { visemes.vowels() } else { [0.0; 5] }
    }

    /// Adds the visemes to the morphs that are named for them, at `strength`.
    pub fn add_morphs(&self, visemes: &VisemeWeights, strength: f32, weights: &mut [f32]) {
        let mut shown = *visemes;
        let lacking =
            VisemeWeights(std::array::from_fn(|index| if self.direct[index] { 0.0 } else { visemes.0[index] }));
        VOWELS.into_iter().zip(lacking.vowels()).for_each(|(vowel, weight)| shown.0[vowel as usize] += weight);
        let total: f32 = shown.0.iter().zip(self.direct).filter(|entry| entry.1).map(|entry| entry.0).sum();
        for &(viseme, morph) in &self.morphs {
            weights[morph as usize] += shown[viseme] * strength / total.max(1.0);
        }
    }
}
