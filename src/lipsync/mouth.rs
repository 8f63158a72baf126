//! How visemes reach a model: through morphs named for them, VRM's vowels, ARKit's shapes or a jaw bone.

use super::arkit::{ARKIT_MIXES, MAX_JAW_ANGLE};
use super::{Viseme, VisemeWeights};
use crate::mesh::Morph;

/// The visemes that VRM's `aa`, `ih`, `ou`, `ee` and `oh` stand for.
const VOWELS: [Viseme; 5] = [Viseme::Aa, Viseme::Ih, Viseme::Ou, Viseme::E, Viseme::Oh];
/// What a morph's name may end with for each of [`VOWELS`].
const VOWEL_SPELLINGS: [[&str; 3]; 5] =
    [["a", "aa", "あ"], ["i", "ih", "い"], ["u", "ou", "う"], ["e", "ee", "え"], ["o", "oh", "お"]];

/// Words before the viseme that mark a morph as the mouth's, in rising order of preference. Index 0 is no marker.
const MARKERS: [&str; 5] = ["", "mouth", "mth", "v", "viseme"];
/// How many markers at the start of the list are weak evidence: `Mouth_U` may mean "up".
const WEAK_MARKERS: usize = 2;
/// The morphs that share a weak marker are used only if they cover this many visemes.
const MIN_WEAKLY_MARKED_VISEMES: usize = 3;

/// A morph that a viseme drives.
#[derive(Debug)]
struct VisemeMorph {
    viseme: Viseme,
    morph: u32,
    /// The morph's weight when the viseme is at 1.
    weight: f32,
}

fn has_viseme(morphs: &[VisemeMorph], viseme: Viseme) -> bool {
    morphs.iter().any(|entry| entry.viseme == viseme)
}

/// The viseme that a morph's name ends with, and the index in [`MARKERS`] of the word before it.
///
/// Names that match include `viseme_aa`, `vrc.v_th`, `Fcl_MTH_A`, `A` and `あ`.
fn parse_morph_name(name: &str) -> Option<(Viseme, usize)> {
    let mut words = name.rsplit(['_', '.', ' ', '-']);
    let last_word = words.next()?;
    let word_before = words.next().unwrap_or("");
    let marker = MARKERS.iter().position(|marker| word_before.eq_ignore_ascii_case(marker)).unwrap_or(0);
    let is_marked = marker > 0;
    // With no marker, the word must stand alone, or follow a mesh's name and a dot: `Brow_A` is not a vowel.
    let stands_alone = name.rsplit('.').next() == Some(last_word);
    if !is_marked && !stands_alone {
        return None;
    }

    let is_last_word = |spelling: &str| spelling.eq_ignore_ascii_case(last_word);
    let viseme = match VOWEL_SPELLINGS.iter().position(|spellings| spellings.iter().copied().any(is_last_word)) {
        Some(vowel) => VOWELS[vowel],
        None if is_marked => Viseme::ALL.into_iter().find(|viseme| is_last_word(viseme.name()))?,
        None => return None,
    };
    Some((viseme, marker))
}

/// Groups the morphs that are named for visemes by their marker, and returns the group that covers the most visemes.
/// Two groups together would open the mouth twice.
fn named_viseme_morphs(morphs: &[Morph]) -> Vec<VisemeMorph> {
    let mut groups: [Vec<VisemeMorph>; MARKERS.len()] = Default::default();
    for (morph, Morph { name, .. }) in Morph::usable(morphs) {
        // Silence is the face at rest, so that a quiet avatar costs no morph.
        if let Some((viseme, marker)) = parse_morph_name(name)
            && viseme != Viseme::Sil
        {
            groups[marker].push(VisemeMorph { viseme, morph, weight: 1.0 });
        }
    }
    let viseme_count = |group: &[VisemeMorph]| Viseme::ALL.iter().filter(|&&viseme| has_viseme(group, viseme)).count();
    for group in &mut groups[..WEAK_MARKERS] {
        if viseme_count(group) < MIN_WEAKLY_MARKED_VISEMES {
            group.clear();
        }
    }
    groups.into_iter().max_by_key(|group| viseme_count(group)).unwrap_or_default()
}

/// Builds each viseme from the morphs of ARKit's shapes.
fn arkit_viseme_morphs(morphs_of_shape: impl Fn(&str) -> Vec<u32>) -> Vec<VisemeMorph> {
    let mut found = Vec::new();
    for (viseme, mix) in ARKIT_MIXES {
        for &(shape, weight) in mix {
            let morphs = match shape.strip_suffix('*') {
                Some(stem) => ["Left", "Right"].map(|side| morphs_of_shape(&format!("{stem}{side}"))).concat(),
                None => morphs_of_shape(shape),
            };
            found.extend(morphs.into_iter().map(|morph| VisemeMorph { viseme, morph, weight }));
        }
    }
    found
}

/// What a model speaks with, found once at load.
#[derive(Debug)]
pub(crate) struct Mouth {
    /// Empty if the model speaks with its vowel expressions or its jaw.
    morphs: Vec<VisemeMorph>,
    /// Whether speech opens the jaw bone, which it does only if the model has nothing else to speak with.
    uses_jaw: bool,
    /// For each viseme, whether it is in `morphs`. The others are mixed from vowels.
    has_morph: [bool; 15],
}

impl Mouth {
    /// Chooses what a model speaks with. `has_vowel_expressions` says whether any vowel expression binds something, and
    /// `morphs_of_shape` gives the morphs of the ARKit shape with a name.
    pub fn new(morphs: &[Morph], has_vowel_expressions: bool, morphs_of_shape: impl Fn(&str) -> Vec<u32>) -> Self {
        let mut morphs = named_viseme_morphs(morphs);
        let mut uses_jaw = false;
        if has_vowel_expressions {
            // The author's expressions are preferred, unless the morphs cover every vowel and a consonant too.
            let has_every_vowel = VOWELS.iter().all(|&vowel| has_viseme(&morphs, vowel));
            let has_consonant = morphs.iter().any(|entry| !VOWELS.contains(&entry.viseme));
            if !(has_every_vowel && has_consonant) {
                morphs.clear();
            }
        } else if morphs.is_empty() {
            uses_jaw = morphs_of_shape("jawOpen").is_empty();
            if !uses_jaw {
                morphs = arkit_viseme_morphs(morphs_of_shape);
            }
        }
        let has_morph = Viseme::ALL.map(|viseme| has_viseme(&morphs, viseme));
        Self { morphs, uses_jaw, has_morph }
    }

    pub fn has_morphs(&self) -> bool {
        !self.morphs.is_empty()
    }

    /// The weights to add to the expressions `aa`, `ih`, `ou`, `ee` and `oh`.
    pub fn vowel_expressions(&self, visemes: &VisemeWeights) -> [f32; 5] {
        if self.morphs.is_empty() { visemes.vowels() } else { [0.0; 5] }
    }

    /// The radians by which to open the jaw bone.
    pub fn jaw_angle(&self, visemes: &VisemeWeights) -> f32 {
        if !self.uses_jaw {
            return 0.0;
        }
        let openings = ARKIT_MIXES.iter().map(|&(viseme, mix)| {
            let (first_shape, weight) = mix[0];
            if first_shape == "jawOpen" { visemes[viseme] * weight } else { 0.0 }
        });
        openings.sum::<f32>().min(1.0) * MAX_JAW_ANGLE
    }

    /// Adds the visemes, scaled by `strength`, to the weights of their morphs.
    pub fn add_morphs(&self, visemes: &VisemeWeights, strength: f32, morph_weights: &mut [f32]) {
        if self.morphs.is_empty() {
            return;
        }
        // A viseme that has no morph is shown as a mix of vowels.
        let without_morphs =
            VisemeWeights(std::array::from_fn(|index| if self.has_morph[index] { 0.0 } else { visemes.0[index] }));
        let mut shown = *visemes;
        for (vowel, weight) in VOWELS.into_iter().zip(without_morphs.vowels()) {
            shown.0[vowel as usize] += weight;
        }
        // Weights that sum to more than 1 would tear the mouth open, so they are scaled down.
        let total: f32 =
            shown.0.iter().zip(self.has_morph).filter_map(|(weight, has_morph)| has_morph.then_some(weight)).sum();
        for &VisemeMorph { viseme, morph, weight } in &self.morphs {
            morph_weights[morph as usize] += shown[viseme] * weight * strength / total.max(1.0);
        }
    }
}
