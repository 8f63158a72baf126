//! The distances at which an avatar's fingers, face and springs stop.

use crate::error::{Result, ensure};

/// Metres, as the tiers' distances are. What stops keeps the state that it has. A billboard or a dot moves none of them.
///
/// With `None`, the default, a part stops where the full mesh ends. So it does for an avatar whose tier is pinned, or has
/// been lowered by the crowd's budget.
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

/// For each of those, whether an avatar is near enough. `None` leaves it to the tier.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Details {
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

    /// A part that moves stops only `hysteresis` metres past its distance.
    pub(crate) fn at(&self, distance: f32, last: Details, hysteresis: f32) -> Details {
        let is_near = |limit: Option<f32>, was_near: Option<bool>| {
            limit.map(|limit| distance < limit + if was_near == Some(true) { hysteresis } else { 0.0 })
        };
        Details {
            fingers: is_near(self.fingers, last.fingers),
            face: is_near(self.face, last.face),
            springs: is_near(self.springs, last.springs),
        }
    }
}
