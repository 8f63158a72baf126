//! Reads a side and a body part from a bone's name, whatever its convention, letter case or prefix.

use crate::skeleton::{Hierarchy, Side};

/// What a name says that a bone is. The tree and the proportions settle the rest.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum BodyPart {
    /// With a side, this is a thigh in some rigs and half of the pelvis in others.
    Hips,
    Spine,
    Neck,
    Head,
    Eye,
    Jaw,
    /// A collarbone in most rigs, and an upper arm in some.
    Shoulder,
    /// An upper arm or a forearm.
    Arm,
    UpperArm,
    Forearm,
    Hand,
    /// A thigh or a shin.
    Leg,
    Thigh,
    Shin,
    Foot,
    Toes,
    /// A named finger, from 0 for the thumb to 4 for the little finger.
    Finger(usize),
    /// A finger whose name does not say which, except perhaps by a number.
    AnyFinger,
    /// A control, twist, tip or accessory.
    Helper,
}

/// What a bone is thought to be.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) struct Label {
    /// `None` for a bone on the body's centre line.
    pub side: Option<Side>,
    pub part: Option<BodyPart>,
    /// Whether the name says that the bone lies within the palm.
    pub is_in_palm: bool,
}

const MIDDLE_FINGER: BodyPart = BodyPart::Finger(2);

/// The last of these words in a name wins, so `LeftHandIndex1` is a finger.
const PART_WORDS: &[(BodyPart, &[&str])] = &[
    (BodyPart::Hips, &["hips", "hip", "pelvis"]),
    (
        BodyPart::Spine,
        &["spine", "chest", "torso", "abdomen", "tospine", "waist", "thorax", "lumbar", "belly", "ribs", "ribcage"],
    ),
    (BodyPart::Neck, &["neck"]),
    (BodyPart::Head, &["head", "skull"]),
    (BodyPart::Eye, &["eye", "faceeye"]),
    (BodyPart::Jaw, &["jaw"]),
    (BodyPart::Shoulder, &["shoulder", "clavicle", "collar", "scapula", "clav"]),
    (BodyPart::Arm, &["arm"]),
    (BodyPart::UpperArm, &["shldr", "humerus", "bicep"]),
    (BodyPart::Forearm, &["forearm", "elbow", "radius", "ulna"]),
    (BodyPart::Hand, &["hand", "wrist"]),
    (BodyPart::Leg, &["leg"]),
    (BodyPart::Thigh, &["thigh", "femur"]),
    (BodyPart::Shin, &["calf", "shin", "knee", "tibia", "shank"]),
    (BodyPart::Foot, &["foot", "ankle"]),
    (BodyPart::Toes, &["toe", "toes", "toebase", "ball"]),
    (BodyPart::Finger(0), &["thumb"]),
    (BodyPart::Finger(1), &["index"]),
    (MIDDLE_FINGER, &["middle", "mid"]),
    (BodyPart::Finger(3), &["ring"]),
    (BodyPart::Finger(4), &["little", "pinky", "pinkie"]),
    (BodyPart::AnyFinger, &["finger"]),
];

/// Any of these words in a name makes the bone a helper, whatever else the name says.
const HELPER_WORDS: &[&str] = &[
    "ik", "fk", "pole", "target", "control", "ctrl", "mch", "twist", "roll", "end", "tip", "nub", "top", "site", "sec",
    "slot", "socket", "hipjoint", "hair", "skirt", "sleeve",
];
const PALM_WORDS: &[&str] = &["palm", "metacarpal", "carpal", "inhand"];
const UPPER_WORDS: &[&str] = &["upper", "up"];
const LOWER_WORDS: &[&str] = &["lower", "low", "lo", "fore"];

/// MMD's bone names, with their translations. They are replaced in order, so a word comes before any that it contains.
const JAPANESE_WORDS: &[(&str, &str)] = &[
    ("左", "left"),
    ("右", "right"),
    ("下半身", "hips"),
    ("上半身", "spine"),
    ("手首", "wrist"),
    ("足首", "ankle"),
    ("つま先", "toes"),
    ("足先", "toes"),
    ("首", "neck"),
    ("頭", "head"),
    ("目", "eye"),
    ("あご", "jaw"),
    ("顎", "jaw"),
    ("肩", "shoulder"),
    ("腕", "arm"),
    ("ひじ", "elbow"),
    ("肘", "elbow"),
    ("足", "leg"),
    ("ひざ", "knee"),
    ("膝", "knee"),
    ("親指", "thumb"),
    ("人差指", "index"),
    ("人指", "index"),
    ("中指", "middle"),
    ("薬指", "ring"),
    ("小指", "little"),
    ("捩", "twist"),
    ("ＩＫ", "ik"),
    ("先", "tip"),
    ("髪", "hair"),
];

/// Splits a name into lower-case words, at separators, digits and changes of case.
fn tokenize(name: &str) -> Vec<String> {
    let letters: Vec<char> = name.chars().collect();
    let mut tokens = vec![String::new()];
    for (index, &letter) in letters.iter().enumerate() {
        let after_lower = index > 0 && letters[index - 1].is_ascii_lowercase();
        let before_lower = letters.get(index + 1).is_some_and(char::is_ascii_lowercase);
        let starts_word = letter.is_ascii_uppercase() && (after_lower || before_lower);
        if !letter.is_ascii_alphabetic() || starts_word {
            tokens.push(String::new());
        }
        if letter.is_ascii_alphabetic()
            && let Some(token) = tokens.last_mut()
        {
            token.push(letter.to_ascii_lowercase());
        }
    }
    tokens.retain(|token| !token.is_empty());
    tokens
}

/// The body part that is exactly this word.
fn plain_part(word: &str) -> Option<BodyPart> {
    if HELPER_WORDS.contains(&word) {
        return Some(BodyPart::Helper);
    }
    PART_WORDS.iter().find(|(_, words)| words.contains(&word)).map(|&(part, _)| part)
}

/// The body part that `word` means next to a `qualifier` such as "upper". Any other qualifier is ignored.
fn qualified_part(qualifier: &str, word: &str) -> Option<BodyPart> {
    let is_upper = UPPER_WORDS.contains(&qualifier);
    let is_lower = LOWER_WORDS.contains(&qualifier);
    match plain_part(word) {
        Some(BodyPart::Arm) if is_upper => Some(BodyPart::UpperArm),
        Some(BodyPart::Arm) if is_lower => Some(BodyPart::Forearm),
        Some(BodyPart::Leg) if is_upper => Some(BodyPart::Thigh),
        Some(BodyPart::Leg) if is_lower => Some(BodyPart::Shin),
        // "Back" alone is where hair or a ribbon hangs.
        None if word == "back" && (is_upper || is_lower) => Some(BodyPart::Spine),
        part => part,
    }
}

/// The body part in a word, which may be run together with a prefix: `upperarm`, `handindex`.
fn compound_part(word: &str) -> Option<BodyPart> {
    let prefixes = UPPER_WORDS.iter().chain(LOWER_WORDS).chain(&["hand", "inhand", "mixamorig"]);
    let compound = || prefixes.into_iter().find_map(|prefix| qualified_part(prefix, word.strip_prefix(prefix)?));
    plain_part(word).or_else(compound)
}

/// Reads one token, in which a side may be run together with the part: `leftupleg`, `mixamorigleftarm`, `lfoot`.
fn read_token(token: &str) -> (Option<Side>, Option<BodyPart>) {
    if let Some(part) = compound_part(token) {
        return (None, Some(part));
    }
    for (side, long, short) in [(Side::Left, "left", 'l'), (Side::Right, "right", 'r')] {
        if let Some((before, after)) = token.split_once(long) {
            return (Some(side), compound_part(after).or_else(|| compound_part(before)));
        }
        if let Some(rest) = token.strip_prefix(short).filter(|rest| rest.is_empty() || compound_part(rest).is_some()) {
            return (Some(side), compound_part(rest));
        }
    }
    (None, None)
}

/// The words of a name, in English and without its namespace.
fn english_tokens(name: &str) -> Vec<String> {
    // A namespace is the character's name, which may hold any word.
    let mut name = name.rsplit([':', '|', '/']).next().unwrap_or(name).to_owned();
    if !name.is_ascii() {
        for (japanese, english) in JAPANESE_WORDS {
            name = name.replace(japanese, &format!(" {english} "));
        }
    }
    tokenize(&name)
}

fn label(name: &str) -> Label {
    let tokens = english_tokens(name);
    let joined = tokens.concat();
    let mut label = Label { is_in_palm: PALM_WORDS.iter().any(|word| joined.contains(word)), ..Label::default() };
    for (index, token) in tokens.iter().enumerate() {
        let (side, part_alone) = read_token(token);
        // A qualifier may come before or after its word, as in `UpperArm` and `ArmUpper`.
        let with_previous = index.checked_sub(1).and_then(|previous| qualified_part(&tokens[previous], token));
        let with_next = tokens.get(index + 1).and_then(|next| qualified_part(next, token));
        let part = with_next.filter(|&part| Some(part) != part_alone).or(with_previous).or(part_alone);
        label.side = side.or(label.side);
        // `IndexFinger` is the index.
        let is_vaguer = part == Some(BodyPart::AnyFinger) && matches!(label.part, Some(BodyPart::Finger(_)));
        // `SpineMid` is no finger.
        let is_middle_of_other_part =
            part == Some(MIDDLE_FINGER) && !matches!(label.part, None | Some(BodyPart::Hand | BodyPart::AnyFinger));
        if label.part != Some(BodyPart::Helper) && !is_vaguer && !is_middle_of_other_part {
            label.part = part.or(label.part);
        }
    }
    label
}

/// Labels each bone by its name.
pub(super) fn labels(hierarchy: &Hierarchy) -> Vec<Label> {
    let prefix = character_prefix(hierarchy);
    let name = |bone: u32| hierarchy.bones[bone as usize].name.as_str();
    let bones = 0..hierarchy.len() as u32;
    let mut labels: Vec<Label> =
        bones.clone().map(|bone| label(name(bone).strip_prefix(prefix).unwrap_or(name(bone)))).collect();
    for child in bones {
        let Some(bone) = hierarchy.parent(child) else { continue };
        if is_connector(name(bone), hierarchy.parent(bone).map_or("", name), name(child)) {
            labels[bone as usize].part = Some(BodyPart::Helper);
        }
    }
    labels
}

/// Whether a bone only bridges the gap between two joints. Exporters name it after them: `Hips_Thigh`, or `__Thigh`.
fn is_connector(name: &str, parent_name: &str, child_name: &str) -> bool {
    let start = name.strip_suffix(child_name).and_then(|start| start.strip_suffix('_'));
    !child_name.is_empty() && start.is_some_and(|start| start == "_" || start == parent_name)
}

/// The text before "hips" or "pelvis" in the hips' name. It names the character, but may look like a side or a part.
fn character_prefix(hierarchy: &Hierarchy) -> &str {
    /// The hips carry a whole body. A bone with a smaller subtree than this is only one side of a pelvis.
    const MIN_BODY_BONES: usize = 4;
    let prefixes = (0..).zip(&hierarchy.bones).filter_map(|(index, bone)| {
        let lowercase = bone.name.to_ascii_lowercase();
        let prefix = lowercase.strip_suffix("hips").or_else(|| lowercase.strip_suffix("pelvis"))?;
        Some((hierarchy.subtree(index).len(), &bone.name[..prefix.len()]))
    });
    match prefixes.max() {
        Some((subtree_size, prefix)) if subtree_size >= MIN_BODY_BONES => prefix,
        _ => "",
    }
}
