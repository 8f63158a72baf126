//! The distances at which an avatar's fingers, face and springs stop.

use crate::error::{Result, ensure};

/// The distances past which parts of an avatar stop moving, in metres as the tiers' thresholds are.
///
/// A part that stops keeps its state. A billboard or a dot moves none of the parts. With `None`, the default, a part
/// stops where the full mesh ends. An avatar whose tier is pinned, or has been lowered by the crowd's budget, takes
/// each distance as `None`.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct DetailDistances {
    /// Tracked, animated and replicated fingers.
    pub fingers: Option<f32>,
    /// Gaze, blinks, speech and face tracking. With `None`, only gaze stops. Expressions and morphs never do.
    pub face: Option<f32>,
    /// Spring bones. Other avatars' hands push them only within the full mesh's distance.
    pub springs: Option<f32>,
}

/// For each of the [`DetailDistances`], whether an avatar is near enough for that part to move. `None` leaves it to the
/// tier.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct ActiveDetails {
    pub fingers: Option<bool>,
    pub face: Option<bool>,
    pub springs: Option<bool>,
}

impl DetailDistances {
    pub(crate) fn validate(&self) -> Result<()> {
        let is_usable = [self.fingers, self.face, self.springs].into_iter().flatten().all(|distance| distance >= 0.0);
        ensure!(is_usable, InvalidArgument, "the distances at which fingers, face and springs stop must be 0 or more");
        Ok(())
    }

    /// Which parts move at `distance` metres. A part that was moving in `last` stops only `hysteresis` metres past its
    /// limit.
    pub(crate) fn at(&self, distance: f32, last: ActiveDetails, hysteresis: f32) -> ActiveDetails {
        let is_near = |limit: Option<f32>, was_near: Option<bool>| {
            let margin = if was_near == Some(true) { hysteresis } else { 0.0 };
            limit.map(|limit| distance < limit + margin)
        };
        ActiveDetails {
            fingers: is_near(self.fingers, last.fingers),
            face: is_near(self.face, last.face),
            springs: is_near(self.springs, last.springs),
        }
    }
}
