//! The avatar's bones, in a T-pose facing +Z. Human bones have their VRM names.

use glam::{Vec3, vec3};

/// Each side's prefix for bone names, and the sign of its X coordinates.
pub const SIDES: [(&str, f32); 2] = [("left", 1.0), ("right", -1.0)];

pub const SHOULDER_HEIGHT: f32 = 1.06;
pub const KNEE_HEIGHT: f32 = 0.39;
/// The X coordinate of the left leg.
pub const LEG_X: f32 = 0.068;

/// Each finger's name, its left knuckle, and the step from one joint to the next.
pub const FINGERS: [(&str, Vec3, Vec3); 5] = [
    ("Thumb", vec3(0.558, 1.054, 0.018), vec3(0.0165, -0.003, 0.0195)),
    ("Index", vec3(0.612, 1.061, 0.028), vec3(0.0215, 0.0, 0.003)),
    ("Middle", vec3(0.616, 1.062, 0.009), vec3(0.0235, 0.0, 0.0005)),
    ("Ring", vec3(0.614, 1.061, -0.010), vec3(0.0215, 0.0, -0.002)),
    ("Little", vec3(0.608, 1.060, -0.027), vec3(0.0175, 0.0, -0.004)),
];

/// Each spring chain's name, the bone that it hangs from, and its joints' positions. The last joint only marks the tip.
/// The first three chains are hair, and the fourth is the scarf's end.
pub const SPRING_CHAINS: [(&str, &str, [Vec3; 4]); 4] = [
    (
        "leftPigtail",
        "head",
        [vec3(0.15, 1.40, -0.07), vec3(0.235, 1.385, -0.10), vec3(0.265, 1.28, -0.105), vec3(0.235, 1.15, -0.09)],
    ),
    (
        "rightPigtail",
        "head",
        [vec3(-0.15, 1.40, -0.07), vec3(-0.235, 1.385, -0.10), vec3(-0.265, 1.28, -0.105), vec3(-0.235, 1.15, -0.09)],
    ),
    (
        "tuft",
        "head",
        [vec3(0.0, 1.485, 0.02), vec3(0.005, 1.53, 0.03), vec3(0.03, 1.555, 0.04), vec3(0.068, 1.54, 0.045)],
    ),
    (
        "scarf",
        "upperChest",
        [vec3(0.045, 1.10, 0.075), vec3(0.058, 1.03, 0.112), vec3(0.066, 0.95, 0.122), vec3(0.072, 0.865, 0.126)],
    ),
];

pub struct Bone {
    pub name: String,
    pub parent: Option<usize>,
    /// The position in model space. No bone is rotated.
    pub position: Vec3,
    pub is_human: bool,
}

pub struct Skeleton {
    pub bones: Vec<Bone>,
}

/// The VRM names of a finger's three bones, from the palm outward.
pub fn finger_bones(side: &str, finger: &str) -> [String; 3] {
    let joints =
        if finger == "Thumb" { ["Metacarpal", "Proximal", "Distal"] } else { ["Proximal", "Intermediate", "Distal"] };
    joints.map(|joint| format!("{side}{finger}{joint}"))
}

impl Skeleton {
    pub fn new() -> Self {
        let mut skeleton = Self { bones: Vec::new() };
        let trunk =
            [("hips", 0.73), ("spine", 0.80), ("chest", 0.90), ("upperChest", 0.99), ("neck", 1.10), ("head", 1.17)];
        skeleton.add_chain(None, true, trunk.map(|(name, height)| (name.to_owned(), Vec3::Y * height)));
        for (side, sign) in SIDES {
            let mirror = vec3(sign, 1.0, 1.0);
            let on_this_side = |(name, position): (&str, Vec3)| (format!("{side}{name}"), position * mirror);
            skeleton.add_chain(Some("head"), true, [on_this_side(("Eye", vec3(0.02, 1.30, 0.02)))]);

            let arm = [("Shoulder", 0.03), ("UpperArm", 0.125), ("LowerArm", 0.34), ("Hand", 0.54)];
            let arm = arm.map(|(name, x)| (name, vec3(x, SHOULDER_HEIGHT, 0.0)));
            skeleton.add_chain(Some("upperChest"), true, arm.map(on_this_side));

            let leg =
                [("UpperLeg", 0.69, 0.0), ("LowerLeg", KNEE_HEIGHT, 0.0), ("Foot", 0.09, 0.0), ("Toes", 0.025, 0.075)];
            let leg = leg.map(|(name, y, z)| (name, vec3(LEG_X, y, z)));
            skeleton.add_chain(Some("hips"), true, leg.map(on_this_side));

            for (finger, knuckle, step) in FINGERS {
                let positions = [0.0, 1.0, 2.0].map(|joint| (knuckle + step * joint) * mirror);
                let joints = finger_bones(side, finger).into_iter().zip(positions);
                skeleton.add_chain(Some(&format!("{side}Hand")), true, joints);
            }
        }
        for (name, parent, positions) in SPRING_CHAINS {
            let joints =
                positions.into_iter().enumerate().map(|(joint, position)| (format!("{name}{joint}"), position));
            skeleton.add_chain(Some(parent), false, joints);
        }
        skeleton
    }

    /// Adds bones by name and position. The first is a child of `parent`, and each other is a child of the one before.
    fn add_chain(&mut self, parent: Option<&str>, is_human: bool, joints: impl IntoIterator<Item = (String, Vec3)>) {
        let mut parent = parent.map(|name| self.index(name));
        for (name, position) in joints {
            self.bones.push(Bone { name, parent, position, is_human });
            parent = Some(self.bones.len() - 1);
        }
    }

    /// The index of the bone with this name. Panics if there is none.
    pub fn index(&self, name: &str) -> usize {
        self.bones.iter().position(|bone| bone.name == name).expect("the avatar's parts name only its own bones")
    }
}
