//! What a sender chooses to put in a packet.

/// The most bytes that the body, the fingers and the root may take. Each packet is as exact as its pose allows in that
/// many.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum PacketQuality {
    /// 48 bytes, with no fingers or toes.
    Lowest,
    /// 64 bytes, with no fingers.
    Low,
    /// 96 bytes.
    Medium,
    /// 128 bytes.
    #[default]
    Top,
}

impl PacketQuality {
    pub(super) fn byte_budget(self) -> usize {
        match self {
            Self::Lowest => 48,
            Self::Low => 64,
            Self::Medium => 96,
            Self::Top => 128,
        }
    }
}

/// What goes into a packet. The optional parts are off by default, and their bytes are added to the quality's.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct PacketOptions {
    /// The size, and so the precision, of the body, the fingers and the root.
    pub quality: PacketQuality,
    /// Whether to send where the eyes look: about 4 bytes.
    pub gaze: bool,
    /// Whether to send the first 15 expressions that the host or a clip has on: 3 bytes each.
    pub expressions: bool,
    /// Whether to send ARKit's weights, while they are being set: 39 bytes.
    pub face_tracking: bool,
}

impl PacketOptions {
    /// The most bytes in a packet, whatever its options.
    pub const MAX_BYTES: usize = 256;
}
