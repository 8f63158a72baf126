//! Visemes for a mouth that has only ARKit's shapes, or only a jaw.

use super::Viseme::{self, *};

/// Each viseme as a mix of ARKit shapes. A name that ends in `*` stands for its left and its right. A mix that has
/// `jawOpen` lists it first, where `Mouth::jaw_angle` looks for it.
#[rustfmt::skip]
pub(super) const ARKIT_MIXES: [(Viseme, &[(&str, f32)]); 14] = [
    (Pp, &[("mouthPress*", 0.45), ("mouthRollLower", 0.35), ("mouthRollUpper", 0.3)]),
    (Ff, &[("jawOpen", 0.08), ("mouthRollLower", 0.65), ("mouthUpperUp*", 0.3)]),
    (Th, &[("jawOpen", 0.2), ("tongueOut", 0.3), ("mouthUpperUp*", 0.15)]),
    (Dd, &[("jawOpen", 0.17), ("mouthLowerDown*", 0.2), ("mouthUpperUp*", 0.1)]),
    (Kk, &[("jawOpen", 0.25), ("mouthStretch*", 0.15), ("mouthLowerDown*", 0.15)]),
    (Ch, &[("jawOpen", 0.06), ("mouthFunnel", 0.55), ("mouthUpperUp*", 0.2)]),
    (Ss, &[("jawOpen", 0.04), ("mouthSmile*", 0.2), ("mouthLowerDown*", 0.35), ("mouthUpperUp*", 0.2)]),
    (Nn, &[("jawOpen", 0.15), ("mouthLowerDown*", 0.2)]),
    (Rr, &[("jawOpen", 0.12), ("mouthFunnel", 0.35), ("mouthPucker", 0.2)]),
    (Aa, &[("jawOpen", 0.6), ("mouthLowerDown*", 0.2), ("mouthUpperUp*", 0.1)]),
    (E,  &[("jawOpen", 0.35), ("mouthStretch*", 0.25), ("mouthLowerDown*", 0.25), ("mouthUpperUp*", 0.15)]),
    (Ih, &[("jawOpen", 0.16), ("mouthSmile*", 0.3), ("mouthLowerDown*", 0.3), ("mouthUpperUp*", 0.15)]),
    (Oh, &[("jawOpen", 0.4), ("mouthFunnel", 0.5), ("mouthPucker", 0.35)]),
    (Ou, &[("jawOpen", 0.12), ("mouthFunnel", 0.3), ("mouthPucker", 0.85)]),
];

/// The radians by which a jaw bone opens at the full weight of `jawOpen`.
pub(super) const MAX_JAW_ANGLE: f32 = 0.45;
