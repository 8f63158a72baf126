//! The 55 bones of VRM 1.0's humanoid.

use std::ops::{Index, IndexMut};

/// Each line gives a variant, its VRM name and its parent. Packets store the bones in this order, so it must not
/// change.
macro_rules! human_bones {
    ($($bone:ident $name:literal $parent:ident,)+) => {
        /// A bone of the VRM 1.0 humanoid. Left and right are as the avatar sees them.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord, serde::Serialize, serde::Deserialize)]
        #[serde(rename_all = "camelCase")]
        #[non_exhaustive]
        pub enum HumanBone {
            $(#[doc = concat!("VRM's `", $name, "`.")] $bone,)+
        }

        impl HumanBone {
            /// Every bone, parents before children.
            pub const ALL: &[Self] = &[$(Self::$bone),+];
            const NAMES: &[&str] = &[$($name),+];
            /// Each bone's parent. The hips' entry is the hips.
            pub(super) const PARENTS: &[Self] = &[$(Self::$parent),+];
        }
    };
}

human_bones! {
    Hips "hips" Hips,
    Spine "spine" Hips,
    Chest "chest" Spine,
    UpperChest "upperChest" Chest,
    Neck "neck" UpperChest,
    Head "head" Neck,
    LeftEye "leftEye" Head,
    RightEye "rightEye" Head,
    Jaw "jaw" Head,
    LeftUpperLeg "leftUpperLeg" Hips,
    LeftLowerLeg "leftLowerLeg" LeftUpperLeg,
    LeftFoot "leftFoot" LeftLowerLeg,
    LeftToes "leftToes" LeftFoot,
    RightUpperLeg "rightUpperLeg" Hips,
    RightLowerLeg "rightLowerLeg" RightUpperLeg,
    RightFoot "rightFoot" RightLowerLeg,
    RightToes "rightToes" RightFoot,
    LeftShoulder "leftShoulder" UpperChest,
    LeftUpperArm "leftUpperArm" LeftShoulder,
    LeftLowerArm "leftLowerArm" LeftUpperArm,
    LeftHand "leftHand" LeftLowerArm,
    RightShoulder "rightShoulder" UpperChest,
    RightUpperArm "rightUpperArm" RightShoulder,
    RightLowerArm "rightLowerArm" RightUpperArm,
    RightHand "rightHand" RightLowerArm,
    LeftThumbMetacarpal "leftThumbMetacarpal" LeftHand,
    LeftThumbProximal "leftThumbProximal" LeftThumbMetacarpal,
    LeftThumbDistal "leftThumbDistal" LeftThumbProximal,
    LeftIndexProximal "leftIndexProximal" LeftHand,
    LeftIndexIntermediate "leftIndexIntermediate" LeftIndexProximal,
    LeftIndexDistal "leftIndexDistal" LeftIndexIntermediate,
    LeftMiddleProximal "leftMiddleProximal" LeftHand,
    LeftMiddleIntermediate "leftMiddleIntermediate" LeftMiddleProximal,
    LeftMiddleDistal "leftMiddleDistal" LeftMiddleIntermediate,
    LeftRingProximal "leftRingProximal" LeftHand,
    LeftRingIntermediate "leftRingIntermediate" LeftRingProximal,
    LeftRingDistal "leftRingDistal" LeftRingIntermediate,
    LeftLittleProximal "leftLittleProximal" LeftHand,
    LeftLittleIntermediate "leftLittleIntermediate" LeftLittleProximal,
    LeftLittleDistal "leftLittleDistal" LeftLittleIntermediate,
    RightThumbMetacarpal "rightThumbMetacarpal" RightHand,
    RightThumbProximal "rightThumbProximal" RightThumbMetacarpal,
    RightThumbDistal "rightThumbDistal" RightThumbProximal,
    RightIndexProximal "rightIndexProximal" RightHand,
    RightIndexIntermediate "rightIndexIntermediate" RightIndexProximal,
    RightIndexDistal "rightIndexDistal" RightIndexIntermediate,
    RightMiddleProximal "rightMiddleProximal" RightHand,
    RightMiddleIntermediate "rightMiddleIntermediate" RightMiddleProximal,
    RightMiddleDistal "rightMiddleDistal" RightMiddleIntermediate,
    RightRingProximal "rightRingProximal" RightHand,
    RightRingIntermediate "rightRingIntermediate" RightRingProximal,
    RightRingDistal "rightRingDistal" RightRingIntermediate,
    RightLittleProximal "rightLittleProximal" RightHand,
    RightLittleIntermediate "rightLittleIntermediate" RightLittleProximal,
    RightLittleDistal "rightLittleDistal" RightLittleIntermediate,
}

const COUNT: usize = HumanBone::ALL.len();

impl HumanBone {
    /// The indices of the eyes and the jaw.
    pub(crate) const FACE: std::ops::Range<usize> = Self::LeftEye as usize..Self::Jaw as usize + 1;
    /// The indices of the fingers, which come last.
    pub(crate) const FINGERS: std::ops::Range<usize> = Self::LeftThumbMetacarpal as usize..COUNT;

    /// The name that VRM 1.0 uses, such as `leftUpperArm`.
    pub fn name(self) -> &'static str {
        Self::NAMES[self as usize]
    }

    /// The bone with this VRM 1.0 name, in any letter case, or `None` if there is none.
    pub fn from_name(name: &str) -> Option<Self> {
        Self::ALL.iter().copied().find(|bone| bone.name().eq_ignore_ascii_case(name))
    }

    /// The parent in a humanoid that has every bone. `None` for the hips.
    pub(crate) fn parent(self) -> Option<Self> {
        (self != Self::Hips).then(|| Self::PARENTS[self as usize])
    }

    /// Parent, grandparent and so on, up to the hips.
    pub(crate) fn ancestors(self) -> impl Iterator<Item = Self> {
        std::iter::successors(self.parent(), |bone| bone.parent())
    }

    pub(crate) fn is_trunk_or_limb(self) -> bool {
        !self.is_finger() && !self.is_face()
    }

    pub(crate) fn is_face(self) -> bool {
        Self::FACE.contains(&(self as usize))
    }

    /// For an elbow or a wrist, the side of its arm. Those joints' offsets grow when the arm is stretched.
    pub(crate) fn stretched_arm_side(self) -> Option<Side> {
        match self {
            Self::LeftLowerArm | Self::LeftHand => Some(Side::Left),
            Self::RightLowerArm | Self::RightHand => Some(Side::Right),
            _ => None,
        }
    }

    pub(crate) fn is_finger(self) -> bool {
        self >= Self::LeftThumbMetacarpal
    }
}

/// One half of the body.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Side {
    /// The avatar's left.
    Left,
    /// The avatar's right.
    Right,
}

impl Side {
    pub(crate) const BOTH: [Self; 2] = [Self::Left, Self::Right];

    /// The sign of X on this side.
    pub(crate) fn sign(self) -> f32 {
        [1.0, -1.0][self as usize]
    }

    /// The factors that take a vector of the left side to this one, and back.
    pub(crate) fn mirror(self) -> glam::Vec3 {
        glam::Vec3::new(self.sign(), 1.0, 1.0)
    }

    /// Shoulder, upper arm, lower arm and hand.
    pub(crate) fn arm(self) -> [HumanBone; 4] {
        consecutive_bones([HumanBone::LeftShoulder, HumanBone::RightShoulder][self as usize] as usize)
    }

    /// Upper leg, lower leg, foot and toes.
    pub(crate) fn leg(self) -> [HumanBone; 4] {
        consecutive_bones([HumanBone::LeftUpperLeg, HumanBone::RightUpperLeg][self as usize] as usize)
    }

    /// The three bones of a finger, from 0 for the thumb to 4 for the little finger.
    pub(crate) fn finger(self, finger: usize) -> [HumanBone; 3] {
        let thumb = [HumanBone::LeftThumbMetacarpal, HumanBone::RightThumbMetacarpal][self as usize];
        consecutive_bones(thumb as usize + 3 * finger)
    }

    pub(crate) fn eye(self) -> HumanBone {
        [HumanBone::LeftEye, HumanBone::RightEye][self as usize]
    }
}

fn consecutive_bones<const N: usize>(first: usize) -> [HumanBone; N] {
    std::array::from_fn(|offset| HumanBone::ALL[first + offset])
}

/// One value for each human bone.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct PerBone<T>(pub [T; COUNT]);

impl<T> PerBone<T> {
    pub fn from_fn(mut value: impl FnMut(HumanBone) -> T) -> Self {
        Self(std::array::from_fn(|index| value(HumanBone::ALL[index])))
    }
}

impl<T: Default> Default for PerBone<T> {
    fn default() -> Self {
        Self::from_fn(|_| T::default())
    }
}

impl<T> Index<HumanBone> for PerBone<T> {
    type Output = T;

    fn index(&self, bone: HumanBone) -> &T {
        &self.0[bone as usize]
    }
}

impl<T> IndexMut<HumanBone> for PerBone<T> {
    fn index_mut(&mut self, bone: HumanBone) -> &mut T {
        &mut self.0[bone as usize]
    }
}
