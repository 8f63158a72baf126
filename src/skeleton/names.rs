//! Reads a side and a body part from a bone's name, whatever its convention, letter case or prefix.

use super::Side;

/// What a name says that a bone is. Topology settles the rest: `leg` is a thigh in some rigs and a shin in others.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Part {
    Hips,
    Spine,
    Neck,
    Head,
    Eye,
    Jaw,
    Shoulder,
    Arm,
    Hand,
    Leg,
    Foot,
    Toes,
    /// From 0 for the thumb.
    Finger(usize),
    /// A control, twist, tip or accessory, which is never a human bone.
    Helper,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Label {
    pub side: Option<Side>,
    pub part: Option<Part>,
}

/// The last of these words in a name wins, so `LeftHandIndex1` is a finger.
const WORDS: &[(Part, &[&str])] = &[
    (Part::Hips, &["hips", "hip", "pelvis"]),
    (Part::Spine, &["spine", "chest", "upperchest", "torso", "lowerback", "abdomen", "tospine"]),
    (Part::Neck, &["neck"]),
    (Part::Head, &["head"]),
    (Part::Eye, &["eye", "faceeye"]),
    (Part::Jaw, &["jaw"]),
    (Part::Shoulder, &["shoulder", "clavicle", "collar"]),
    (Part::Arm, &["arm", "upperarm", "uparm", "lowerarm", "lowarm", "forearm", "elbow", "shldr"]),
    (Part::Hand, &["hand", "wrist"]),
    (Part::Leg, &["leg", "upleg", "upperleg", "lowerleg", "lowleg", "thigh", "calf", "shin", "knee"]),
    (Part::Foot, &["foot", "ankle"]),
    (Part::Toes, &["toe", "toes", "toebase", "ball"]),
    (Part::Finger(0), &["thumb", "handthumb"]),
    (Part::Finger(1), &["index", "handindex"]),
    (Part::Finger(2), &["middle", "mid", "handmiddle"]),
    (Part::Finger(3), &["ring", "handring"]),
    (Part::Finger(4), &["little", "pinky", "handpinky"]),
];

const HELPERS: &[&str] = &[
    "ik", "fk", "pole", "target", "control", "ctrl", "mch", "twist", "roll", "end", "tip", "nub", "top", "site", "sec",
    "slot", "socket", "hipjoint", "hair", "skirt", "sleeve", "palm",
];

/// Lower-case runs of letters, split at separators, digits and changes of case.
fn tokens(name: &str) -> Vec<String> {
    let letters: Vec<char> = name.chars().collect();
    let mut tokens = vec![String::new()];
    for (index, &letter) in letters.iter().enumerate() {
        let after_lower = index > 0 && letters[index - 1].is_lowercase();
        let before_lower = letters.get(index + 1).is_some_and(|next| next.is_lowercase());
        if !letter.is_alphabetic() || (letter.is_uppercase() && (after_lower || before_lower)) {
            tokens.push(String::new());
        }
        if let Some(token) = tokens.last_mut().filter(|_| letter.is_alphabetic()) {
            token.push(letter.to_ascii_lowercase());
        }
    }
    tokens.retain(|token| !token.is_empty());
    tokens
}

fn part(word: &str) -> Option<Part> {
    if HELPERS.contains(&word) {
        return Some(Part::Helper);
    }
    WORDS.iter().find(|(_, words)| words.contains(&word)).map(|entry| entry.0)
}

/// Reads one token, in which a side may be run together with the part: `leftupleg`, `mixamorigleftarm`, `lfoot`.
fn read_token(token: &str) -> Label {
    if let Some(part) = part(token) {
        return Label { side: None, part: Some(part) };
    }
    for (side, long, short) in [(Side::Left, "left", 'l'), (Side::Right, "right", 'r')] {
        if let Some((before, after)) = token.split_once(long) {
            return Label { side: Some(side), part: part(after).or_else(|| part(before)) };
        }
        if let Some(rest) = token.strip_prefix(short).filter(|rest| rest.is_empty() || part(rest).is_some()) {
            return Label { side: Some(side), part: part(rest) };
        }
    }
    Label { side: None, part: token.strip_prefix("mixamorig").and_then(part) }
}

pub(super) fn label(name: &str) -> Label {
    // A namespace is the character's name, which may hold any word.
    let name = name.rsplit([':', '|', '/']).next().unwrap_or(name);
    let mut label = Label { side: None, part: None };
    // "Back" alone is where hair or a ribbon hangs.
    let name = name.replace("LowerBack", "Lowerback").replace("lower_back", "lowerback");
    for found in tokens(&name).iter().map(|token| read_token(token)) {
        label.side = found.side.or(label.side);
        if label.part != Some(Part::Helper) {
            label.part = found.part.or(label.part);
        }
    }
    label
}
