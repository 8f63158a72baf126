//! Tracks what each output buffer holds, to decide whether it needs skinning again and how to update its previous
//! positions.

use super::GpuAddress;

// The shader's flags for previous positions. With neither, the previous positions are left as they are.
/// The positions that are in the output become the previous ones.
const SHIFT: u32 = 2;
/// The new positions are also written as the previous ones.
const RESET: u32 = 4;

/// Identifies a version of an avatar's skinned vertices.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct VertexStamp {
    /// Identifies the avatar and the meshes that it shows. Vertices with different subjects are unrelated.
    pub subject: [u64; 4],
    /// Changes whenever the palette or the morph weights do.
    pub revision: u64,
    /// The number of the update. Late updates share the number of the update that they follow.
    pub frame: u64,
}

/// What a plan leaves in one output.
#[derive(Clone, Copy, Debug)]
pub(super) struct OutputContents {
    pub output: GpuAddress,
    pub stamp: VertexStamp,
    /// Whether the previous positions equal the current ones.
    pub is_at_rest: bool,
}

impl OutputContents {
    /// Decides how to bring an output from `before` to `stamp`. Returns its new contents, and the shader's flags for
    /// previous positions, or `None` if it needs no skinning. `has_previous` says whether the format has previous
    /// positions.
    pub fn after(
        before: Option<&Self>,
        output: GpuAddress,
        stamp: VertexStamp,
        has_previous: bool,
    ) -> (Self, Option<u32>) {
        let (is_at_rest, flags) = match before.filter(|before| before.stamp.subject == stamp.subject) {
            // Unknown or unrelated contents have no motion to show.
            None => (true, Some(RESET)),
            Some(before) => {
                let is_same_pose = before.stamp.revision == stamp.revision;
                let is_late_update = before.stamp.frame == stamp.frame;
                if is_same_pose && (is_late_update || before.is_at_rest || !has_previous) {
                    (before.is_at_rest, None)
                } else if is_late_update {
                    // The previous positions are still those of the frame before.
                    (false, Some(0))
                } else {
                    // A pose that has just stopped changing comes here once, so that its motion vectors become zero.
                    (is_same_pose, Some(SHIFT))
                }
            }
        };
        (Self { output, stamp, is_at_rest }, flags.map(|flags| if has_previous { flags } else { 0 }))
    }
}
