//! What each output holds from the last plan, and so whether it needs skinning again.

use super::GpuAddress;

/// The shader's flags for previous positions.
const SHIFT: u32 = 2;
const RESET: u32 = 4;

/// Which vertices an avatar has.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct Stamp {
    /// The same while the same avatar shows the same meshes.
    pub subject: [u64; 4],
    /// The same while its palette and weights are.
    pub revision: u64,
    /// The same for a whole update and its late ones.
    pub frame: u64,
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Held {
    pub output: GpuAddress,
    pub stamp: Stamp,
    /// Whether its previous positions are its present ones.
    pub is_still: bool,
}

impl Held {
    /// What the output will hold, and unless it needs no skinning, the shader's flags.
    pub fn after(before: Option<&Self>, output: GpuAddress, stamp: Stamp, has_previous: bool) -> (Self, Option<u32>) {
        let (is_still, flags) = match before.filter(|before| before.stamp.subject == stamp.subject) {
            None => (true, Some(RESET)),
            Some(before) => match (before.stamp.revision == stamp.revision, before.stamp.frame == stamp.frame) {
                (true, is_late) if is_late || before.is_still || !has_previous => (before.is_still, None),
                (_, true) => (false, Some(0)),
                (is_same, false) => (is_same, Some(SHIFT)),
            },
        };
        (Self { output, stamp, is_still }, flags.map(|flags| if has_previous { flags } else { 0 }))
    }
}
