//! How visemes reach a model: through morphs named for them, VRM's vowels, ARKit's shapes or a jaw bone.

use super::arkit::{JAW_OPENING, MIXES};
use super::{Viseme, VisemeWeights};
use crate::mesh::Morph;

/// The visemes that VRM's `aa`, `ih`, `ou`, `ee` and `oh` stand for.
const VOWELS: [Viseme; 5] = [Viseme::Aa, Viseme::Ih, Viseme::Ou, Viseme::E, Viseme::Oh];

/// Words that say that a morph is of the mouth, in rising order of preference.
const MARKERS: [&str; 5] = ["", "mouth", "mth", "v", "viseme"];
/// The first of those say little, since `Mouth_U` may mean up. A set of morphs with one of them needs several vowels.
const WEAK_MARKERS: usize = 2;
const LEAST_VOWELS: usize = 3;

/// The viseme that a morph's name ends with, and the index of its marker: `viseme_aa`, `vrc.v_th`, `Fcl_MTH_A`, `A`, `あ`.
fn named_viseme(name: &str) -> Option<(Viseme, usize)> {
    let mut words = name.rsplit(['_', '.', ' ', '-']);
    let (last, before) = (words.next()?, words.next().unwrap_or(""));
    let marker = MARKERS.iter().position(|marker| before.eq_ignore_ascii_case(marker)).unwrap_or(0);
    let spellings = [["a", "aa", "あ"], ["i", "ih", "い"], ["u", "ou", "う"], ["e", "ee", "え"], ["o", "oh", "お"]];
    let is_spelt = |names: &[&str; 3]| names.iter().any(|name| name.eq_ignore_ascii_case(last));
    let vowel = spellings.iter().position(is_spelt).map(|index| VOWELS[index]);
    let consonant = || Viseme::ALL.into_iter().find(|viseme| marker > 0 && viseme.name().eq_ignore_ascii_case(last));
    // `Brow_A` is no vowel. A mesh's name may stand before a dot.
    let is_bare = name.rsplit('.').next() == Some(last);
    vowel.or_else(consonant).filter(|_| marker > 0 || is_bare).map(|viseme| (viseme, marker))
}

/// The fullest set of morphs that are named alike. Two sets together would open the mouth twice.
fn viseme_morphs(morphs: &[Morph]) -> Vec<(Viseme, u32, f32)> {
    let mut sets: [Vec<_>; MARKERS.len()] = Default::default();
    for (index, morph) in Morph::usable(morphs) {
        // Silence is the face at rest, so that a quiet avatar costs no morph.
        if let Some((viseme, marker)) = named_viseme(&morph.name).filter(|found| found.0 != Viseme::Sil) {
            sets[marker].push((viseme, index, 1.0));
        }
    }
    let count = |set: &Vec<(Viseme, u32, f32)>| {
        Viseme::ALL.iter().filter(|&&viseme| set.iter().any(|entry| entry.0 == viseme)).count()
    };
    for set in sets[..WEAK_MARKERS].iter_mut().filter(|set| count(set) < LEAST_VOWELS) {
        set.clear();
    }
    sets.into_iter().max_by_key(count).unwrap_or_default()
}

/// What a model has to speak with, found once.
#[derive(Debug)]
pub(crate) struct Mouth {
    /// Empty if the vowel expressions do the work. Each has its weight at a full viseme.
    morphs: Vec<(Viseme, u32, f32)>,
    /// Whether it has nothing else to speak with.
    uses_jaw: bool,
    /// Whether each viseme has a morph of its own. The others are mixed from vowels.
    direct: [bool; 15],
}

impl Mouth {
    /// `has_vowels` says whether the vowel expressions move anything, and `arkit` gives the morphs of a shape.
    pub fn new(morphs: &[Morph], has_vowels: bool, arkit: impl Fn(&str) -> Vec<u32>) -> Self {
        let mut morphs = viseme_morphs(morphs);
        let has = |viseme: &Viseme| morphs.iter().any(|entry| entry.0 == *viseme);
        // The author's own vowels win, unless the morphs can say all of those and more.
        if has_vowels && !(VOWELS.iter().all(has) && morphs.iter().any(|entry| !VOWELS.contains(&entry.0))) {
            morphs.clear();
        }
        let uses_jaw = !has_vowels && morphs.is_empty() && arkit("jawOpen").is_empty();
        if !has_vowels && morphs.is_empty() && !uses_jaw {
            for (viseme, &(name, weight)) in
                MIXES.iter().flat_map(|(viseme, mix)| mix.iter().map(|part| (*viseme, part)))
            {
                let shapes = name.strip_suffix('*').map_or_else(
                    || arkit(name),
                    |name| ["Left", "Right"].map(|side| arkit(&format!("{name}{side}"))).concat(),
                );
                morphs.extend(shapes.into_iter().map(|morph| (viseme, morph, weight)));
            }
        }
        Self { uses_jaw, direct: Viseme::ALL.map(|viseme| morphs.iter().any(|entry| entry.0 == viseme)), morphs }
    }

    pub fn has_morphs(&self) -> bool {
        !self.morphs.is_empty()
    }

    /// The weights to add to the expressions `aa`, `ih`, `ou`, `ee` and `oh`.
    pub fn vowel_expressions(&self, visemes: &VisemeWeights) -> [f32; 5] {
        if self.morphs.is_empty() { visemes.vowels() } else { [0.0; 5] }
    }

    /// The radians by which to open the jaw bone.
    pub fn jaw(&self, visemes: &VisemeWeights) -> f32 {
        let opening = |(viseme, mix): &(Viseme, &[(&str, f32)])| {
            if mix[0].0 == "jawOpen" { visemes[*viseme] * mix[0].1 } else { 0.0 }
        };
        if self.uses_jaw { MIXES.iter().map(opening).sum::<f32>().min(1.0) * JAW_OPENING } else { 0.0 }
    }

    /// Adds the visemes to their morphs, at `strength`.
    pub fn add_morphs(&self, visemes: &VisemeWeights, strength: f32, weights: &mut [f32]) {
        if self.morphs.is_empty() {
            return;
        }
        let mut shown = *visemes;
        let lacking =
            VisemeWeights(std::array::from_fn(|index| if self.direct[index] { 0.0 } else { visemes.0[index] }));
        VOWELS.into_iter().zip(lacking.vowels()).for_each(|(vowel, weight)| shown.0[vowel as usize] += weight);
        let total: f32 = shown.0.iter().zip(self.direct).filter(|entry| entry.1).map(|entry| entry.0).sum();
        for &(viseme, morph, weight) in &self.morphs {
            weights[morph as usize] += shown[viseme] * weight * strength / total.max(1.0);
        }
    }
}
