//! Finds an avatar's stance: where its body is, and whether it stands, sits or lies. Only the hips are sampled, so this
//! is cheap enough for avatars that are not posed.

use glam::{Quat, Vec3};

use crate::animation::GraphPlayer;
use crate::ik::TargetKind;
use crate::lod::Stance;
use crate::math::{MIN_LENGTH, are_bounded, heading_vector, yaw};
use crate::skeleton::{HumanBone, Humanoid};
use crate::world::inputs::AvatarInputs;
use crate::world::inputs::source::{AnimationSource, scaled_hips};

/// A stance cannot be blended, so a target or a seat takes over once its weight is above this.
const DECIDING_WEIGHT: f32 = 0.5;

/// Returns the stance from the first of these that the avatar has: a target for the hips, a seat, an emote that moves
/// the hips, packets, a tracked head, or another source of animation.
#[inline]
pub(in crate::world) fn stance(inputs: &mut AvatarInputs, graph: Option<&GraphPlayer>) -> Stance {
    let stance = base_stance(inputs, graph);
    if inputs.has_active_actions() { stance_from_actions(inputs, stance).unwrap_or(stance) } else { stance }
}

/// The stance from packets, the tracked head or the source of animation, before any action.
#[inline]
fn base_stance(inputs: &mut AvatarInputs, graph: Option<&GraphPlayer>) -> Stance {
    if let AnimationSource::Packets(packets) = &inputs.source {
        let placement = &packets.placement;
        let eye_height = inputs.scale() * inputs.model.prepared.measurements.nominal_height;
        let mut stance = Stance::new(placement.hips * eye_height, placement.hips.y, placement.hips_rotation);
        stance.is_seated = packets.receiver.is_seated();
        return stance;
    }
    let rig = &inputs.model.prepared.rig;
    let tracking = &inputs.tracking;
    let scale = || tracking.scale(rig.humanoid.as_ref());
    if tracking.is_in_use
        && let Some((head, humanoid)) = tracking.last_head.zip(rig.humanoid.as_ref())
    {
        let position = (head.point() + Vec3::Y * tracking.lift()) / tracking.user_scale();
        // A calibrated head is a headset, and any other is the head's joint.
        let standing_height = if tracking.fit.is_some() {
            tracking.model_eye_height(humanoid)
        } else {
            humanoid.positions[HumanBone::Head].y
        };
        let [height, leg] =
            [position.y, humanoid.proportions.leg_length].map(|length| length / standing_height.max(MIN_LENGTH));
        return Stance::under_head(position * scale(), head.quat().unwrap_or_default(), height, leg);
    }
    let hips = match (&mut inputs.source, graph) {
        (AnimationSource::Graph(_), Some(player)) => {
            return player
                .dominant_hips()
                .map_or_else(Stance::default, |(rise, rotation)| Stance::new(Vec3::ZERO, rise, rotation));
        }
        (AnimationSource::Clip(clip), _) => {
            let (player, instant) = clip.playback();
            player.hips(instant, rig)
        }
        (AnimationSource::Host(locals), _) => {
            rig.humanoid.as_ref().map(|humanoid| humanoid.hips(&rig.hierarchy, locals))
        }
        (AnimationSource::Humanoid(pose), _) => rig
            .humanoid
            .as_ref()
            .map(|humanoid| (scaled_hips(pose, humanoid, scale()), pose.rotations[HumanBone::Hips])),
        _ => return Stance::default(),
    };
    match (hips, &rig.humanoid) {
        (Some((position, rotation)), Some(humanoid)) if are_bounded(&position.to_array()) => {
            stance_from_hips(position, rotation, humanoid, scale())
        }
        _ => Stance::default(),
    }
}

/// The stance of a body with these hips. `position` is in the metres of the model before `scale` enlarges it.
fn stance_from_hips(position: Vec3, rotation: Quat, humanoid: &Humanoid, scale: f32) -> Stance {
    let rise = (position.y - humanoid.positions[HumanBone::Hips].y) / humanoid.proportions.leg_length;
    Stance::new(position * scale, rise, rotation)
}

/// The stance from a target, a seat or an emote, or `None` if none of those moves the hips.
fn stance_from_actions(inputs: &mut AvatarInputs, base: Stance) -> Option<Stance> {
    let scale = inputs.scale();
    let rig = &inputs.model.prepared.rig;
    let humanoid = rig.humanoid.as_ref()?;
    let actions = inputs.actions.as_deref_mut()?;
    let hips = actions.targets[TargetKind::Hips as usize].get();
    if let Some(hips) = hips.filter(|hips| hips.weight * hips.settings.position_weight > DECIDING_WEIGHT) {
        let rotation = base.rotation().slerp(hips.pose.quat(), hips.settings.rotation_weight);
        return Some(stance_from_hips(hips.pose.position() / scale, rotation, humanoid, scale));
    }
    if let Some(seat) = actions.seat.get().filter(|seat| seat.weight > DECIDING_WEIGHT) {
        let mut stance = stance_from_hips(seat.pose.position() / scale, seat.pose.quat(), humanoid, scale);
        stance.is_seated = true;
        return Some(stance);
    }
    let emotes = actions.playing_emotes().filter_map(|emote| {
        let (player, clip) = emote.playback();
        player.hips(clip, rig)
    });
    let (position, rotation) = emotes.last().filter(|(position, _)| are_bounded(&position.to_array()))?;
    let heading = Quat::from_rotation_y(yaw(heading_vector(base.rotation())));
    Some(stance_from_hips((base.position / scale).with_y(position.y), heading * rotation, humanoid, scale))
}
