//! Reads a side and a body part from a bone's name, whatever its convention, letter case or prefix.

use crate::skeleton::{Hierarchy, Side};

/// What a name says that a bone is. The tree and the proportions settle the rest.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Part {
    /// With a side, it is a thigh in some rigs and half of the pelvis in others.
    Hips,
    Spine,
    Neck,
    Head,
    Eye,
    Jaw,
    /// A collarbone in most rigs, and an upper arm in some.
    Shoulder,
    /// Either half of one.
    Arm,
    UpperArm,
    Forearm,
    Hand,
    /// Either half of one.
    Leg,
    Thigh,
    Shin,
    Foot,
    Toes,
    /// From 0 for the thumb.
    Finger(usize),
    /// Its number, if any, says which.
    AnyFinger,
    /// A control, twist, tip or accessory.
    Helper,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) struct Label {
    pub side: Option<Side>,
    pub part: Option<Part>,
    /// Whether it is named as a bone within the palm.
    pub is_in_palm: bool,
}

const MIDDLE_FINGER: Part = Part::Finger(2);

/// The last of these words in a name wins, so `LeftHandIndex1` is a finger.
const WORDS: &[(Part, &[&str])] = &[
    (Part::Hips, &["hips", "hip", "pelvis"]),
    (
        Part::Spine,
        &["spine", "chest", "torso", "abdomen", "tospine", "waist", "thorax", "lumbar", "belly", "ribs", "ribcage"],
    ),
    (Part::Neck, &["neck"]),
    (Part::Head, &["head", "skull"]),
    (Part::Eye, &["eye", "faceeye"]),
    (Part::Jaw, &["jaw"]),
    (Part::Shoulder, &["shoulder", "clavicle", "collar", "scapula", "clav"]),
    (Part::Arm, &["arm"]),
    (Part::UpperArm, &["shldr", "humerus", "bicep"]),
    (Part::Forearm, &["forearm", "elbow", "radius", "ulna"]),
    (Part::Hand, &["hand", "wrist"]),
    (Part::Leg, &["leg"]),
    (Part::Thigh, &["thigh", "femur"]),
    (Part::Shin, &["calf", "shin", "knee", "tibia", "shank"]),
    (Part::Foot, &["foot", "ankle"]),
    (Part::Toes, &["toe", "toes", "toebase", "ball"]),
    (Part::Finger(0), &["thumb"]),
    (Part::Finger(1), &["index"]),
    (MIDDLE_FINGER, &["middle", "mid"]),
    (Part::Finger(3), &["ring"]),
    (Part::Finger(4), &["little", "pinky", "pinkie"]),
    (Part::AnyFinger, &["finger"]),
];

const HELPERS: &[&str] = &[
    "ik", "fk", "pole", "target", "control", "ctrl", "mch", "twist", "roll", "end", "tip", "nub", "top", "site", "sec",
    "slot", "socket", "hipjoint", "hair", "skirt", "sleeve",
];
const PALM_WORDS: &[&str] = &["palm", "metacarpal", "carpal", "inhand"];
const UPPER: &[&str] = &["upper", "up"];
const LOWER: &[&str] = &["lower", "low", "lo", "fore"];

/// MMD's words. One that holds another comes first.
const JAPANESE: &[(&str, &str)] = &[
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

/// Lower-case runs of letters, split at separators, digits and changes of case.
fn tokens(name: &str) -> Vec<String> {
    let letters: Vec<char> = name.chars().collect();
    let mut tokens = vec![String::new()];
    for (index, &letter) in letters.iter().enumerate() {
        let after_lower = index > 0 && letters[index - 1].is_ascii_lowercase();
        let before_lower = letters.get(index + 1).is_some_and(char::is_ascii_lowercase);
        if !letter.is_ascii_alphabetic() || (letter.is_ascii_uppercase() && (after_lower || before_lower)) {
            tokens.push(String::new());
        }
        if let Some(token) = tokens.last_mut().filter(|_| letter.is_ascii_alphabetic()) {
            token.push(letter.to_ascii_lowercase());
        }
    }
    tokens.retain(|token| !token.is_empty());
    tokens
}

fn plain_part(word: &str) -> Option<Part> {
    if HELPERS.contains(&word) {
        return Some(Part::Helper);
    }
    WORDS.iter().find(|(_, words)| words.contains(&word)).map(|entry| entry.0)
}

/// What `word` is after a `qualifier` such as "upper".
fn qualified_part(qualifier: &str, word: &str) -> Option<Part> {
    let (is_upper, is_lower) = (UPPER.contains(&qualifier), LOWER.contains(&qualifier));
    match plain_part(word) {
        Some(Part::Arm) if is_upper => Some(Part::UpperArm),
        Some(Part::Arm) if is_lower => Some(Part::Forearm),
        Some(Part::Leg) if is_upper => Some(Part::Thigh),
        Some(Part::Leg) if is_lower => Some(Part::Shin),
        // "Back" alone is where hair or a ribbon hangs.
        None if word == "back" && (is_upper || is_lower) => Some(Part::Spine),
        part => part,
    }
}

/// A word, which may be run together with one before it: `upperarm`, `handindex`.
fn part(word: &str) -> Option<Part> {
    let prefixes = UPPER.iter().chain(LOWER).chain(&["hand", "inhand", "mixamorig"]);
    let compound = || prefixes.into_iter().find_map(|prefix| qualified_part(prefix, word.strip_prefix(prefix)?));
    plain_part(word).or_else(compound)
}

/// Reads one token, in which a side may be run together with the part: `leftupleg`, `mixamorigleftarm`, `lfoot`.
fn read_token(token: &str) -> (Option<Side>, Option<Part>) {
    if let Some(part) = part(token) {
        return (None, Some(part));
    }
    for (side, long, short) in [(Side::Left, "left", 'l'), (Side::Right, "right", 'r')] {
        if let Some((before, after)) = token.split_once(long) {
            return (Some(side), part(after).or_else(|| part(before)));
        }
        if let Some(rest) = token.strip_prefix(short).filter(|rest| rest.is_empty() || part(rest).is_some()) {
            return (Some(side), part(rest));
        }
    }
    (None, None)
}

fn label(name: &str) -> Label {
    // A namespace is the character's name, which may hold any word.
    let mut name = name.rsplit([':', '|', '/']).next().unwrap_or(name).to_owned();
    if !name.is_ascii() {
        for (japanese, english) in JAPANESE {
            name = name.replace(japanese, &format!(" {english} "));
        }
    }
    let tokens = tokens(&name);
    let joined = tokens.concat();
    let mut label = Label { is_in_palm: PALM_WORDS.iter().any(|word| joined.contains(word)), ..Label::default() };
    for (index, token) in tokens.iter().enumerate() {
        let (side, part) = read_token(token);
        let before = index.checked_sub(1).and_then(|before| qualified_part(&tokens[before], token));
        let after =
            tokens.get(index + 1).and_then(|after| qualified_part(after, token)).filter(|&after| Some(after) != part);
        let part = after.or(before).or(part);
        label.side = side.or(label.side);
        // `IndexFinger` is the index.
        let is_vaguer = part == Some(Part::AnyFinger) && matches!(label.part, Some(Part::Finger(_)));
        // `SpineMid` is no finger.
        let is_position =
            part == Some(MIDDLE_FINGER) && !matches!(label.part, None | Some(Part::Hand | Part::AnyFinger));
        if label.part != Some(Part::Helper) && !is_vaguer && !is_position {
            label.part = part.or(label.part);
        }
    }
    label
}

/// One for each bone.
pub(super) fn labels(hierarchy: &Hierarchy) -> Vec<Label> {
    let prefix = prefix(hierarchy);
    let name = |bone: u32| hierarchy.bones[bone as usize].name.as_str();
    let bones = 0..hierarchy.len() as u32;
    let mut labels: Vec<Label> =
        bones.clone().map(|bone| label(name(bone).strip_prefix(prefix).unwrap_or(name(bone)))).collect();
    for bone in bones {
        let Some(parent) = hierarchy.parent(bone) else { continue };
        if is_link(name(parent), hierarchy.parent(parent).map_or("", name), name(bone)) {
            labels[parent as usize].part = Some(Part::Helper);
        }
    }
    labels
}

/// Exporters bridge the gap between two joints with a bone that is named after them: `Hips_Thigh`, or `__Thigh`.
fn is_link(name: &str, parent: &str, child: &str) -> bool {
    let before = name.strip_suffix(child).and_then(|before| before.strip_suffix('_'));
    !child.is_empty() && before.is_some_and(|before| before == "_" || before == parent)
}

/// What stands before the hips' name. It is the character's own, and may look like a side or a part.
fn prefix(hierarchy: &Hierarchy) -> &str {
    let prefixes = (0..).zip(&hierarchy.bones).filter_map(|(index, bone)| {
        let lower = bone.name.to_ascii_lowercase();
        let prefix = lower.strip_suffix("hips").or_else(|| lower.strip_suffix("pelvis"))?;
        Some((hierarchy.subtree(index).len(), &bone.name[..prefix.len()]))
    });
    // Hips carry a whole body. A side's own pelvis bone does not.
    prefixes.max().filter(|found| found.0 > 3).map_or("", |found| found.1)
}
