//! Where an avatar's body is and how it holds itself, with no bone sampled but the hips.

use glam::{Quat, Vec3};

use crate::animation::GraphPlayer;
use crate::ik::TargetKind;
use crate::lod::Stance;
use crate::math::{TINY, ahead, bounded, yaw};
use crate::skeleton::{HumanBone, Humanoid};
use crate::world::inputs::AvatarInputs;
use crate::world::inputs::source::{Source, given_hips};

/// A target for the hips decides, or else a seat, or else an emote that moves the hips, or else a tracked head, or else the source.
#[inline]
pub(in crate::world) fn stance(inputs: &mut AvatarInputs, graph: Option<&GraphPlayer>) -> Stance {
    let stance = under_actions(inputs, graph);
    if inputs.is_acting() { with_actions(inputs, stance).unwrap_or(stance) } else { stance }
}

#[inline]
fn under_actions(inputs: &mut AvatarInputs, graph: Option<&GraphPlayer>) -> Stance {
    if let Source::Packets(packets) = &inputs.source {
        let placement = &packets.placement;
        let eye_height = inputs.scale() * inputs.model.0.figure.nominal_height;
        let mut stance = Stance::new(placement.hips * eye_height, placement.hips.y, placement.hips_rotation);
        stance.is_seated = packets.receiver.is_seated();
        return stance;
    }
    let (rig, tracking) = (&inputs.model.0.rig, &inputs.tracking);
    let scale = || tracking.scale(rig.humanoid.as_ref());
    if tracking.is_in_use
        && let Some((head, humanoid)) = tracking.last_head.zip(rig.humanoid.as_ref())
    {
        let position = (head.point() + Vec3::Y * tracking.lift()) / tracking.user_scale();
        // A calibrated head is a headset, and any other is the head's joint.
        let standing = if tracking.fit.is_some() {
            tracking.model_eye_height(humanoid)
        } else {
            humanoid.positions[HumanBone::Head].y
        };
        let [height, leg] = [position.y, humanoid.build.leg].map(|length| length / standing.max(TINY));
        return Stance::under_head(position * scale(), head.quat().unwrap_or_default(), height, leg);
    }
    let hips = match (&mut inputs.source, graph) {
        (Source::Graph(_), Some(player)) => {
            return player
                .low_hips()
                .map_or_else(Stance::default, |(rise, rotation)| Stance::new(Vec3::ZERO, rise, rotation));
        }
        (Source::Clip(clip), _) => {
            let (player, instant) = clip.open();
            player.hips(instant, rig)
        }
        (Source::Host(locals), _) => rig.humanoid.as_ref().map(|humanoid| humanoid.hips(&rig.hierarchy, locals)),
        (Source::Humanoid(pose), _) => {
            rig.humanoid.as_ref().map(|humanoid| (given_hips(pose, humanoid, scale()), pose.rotations[HumanBone::Hips]))
        }
        _ => return Stance::default(),
    };
    let hips = hips.filter(|(position, _)| bounded(&position.to_array())).zip(rig.humanoid.as_ref());
    hips.map_or_else(Stance::default, |(hips, humanoid)| of_hips(hips, humanoid, scale()))
}

/// `position` is in the model's own size, which `scale` enlarges.
fn of_hips((position, rotation): (Vec3, Quat), humanoid: &Humanoid, scale: f32) -> Stance {
    Stance::new(position * scale, (position.y - humanoid.positions[HumanBone::Hips].y) / humanoid.build.leg, rotation)
}

/// `None` if they leave the hips as they are.
fn with_actions(inputs: &mut AvatarInputs, under: Stance) -> Option<Stance> {
    let (scale, rig) = (inputs.scale(), &inputs.model.0.rig);
    let (humanoid, actions) = (rig.humanoid.as_ref()?, inputs.actions.as_deref_mut()?);
    let hips = actions.targets[TargetKind::Hips as usize].get();
    if let Some(hips) = hips.filter(|hips| hips.weight * hips.settings.position_weight > 0.5) {
        let rotation = under.rotation().slerp(hips.pose.quat(), hips.settings.rotation_weight);
        return Some(of_hips((hips.pose.position() / scale, rotation), humanoid, scale));
    }
    if let Some(seat) = actions.seat.get().filter(|seat| seat.weight > 0.5) {
        let mut stance = of_hips((seat.pose.position() / scale, seat.pose.quat()), humanoid, scale);
        stance.is_seated = true;
        return Some(stance);
    }
    let emotes = actions.playing_emotes().filter_map(|emote| {
        let (player, clip) = emote.open();
        player.hips(clip, rig)
    });
    let (position, rotation) = emotes.last().filter(|(position, _)| bounded(&position.to_array()))?;
    let heading = Quat::from_rotation_y(yaw(ahead(under.rotation())));
    Some(of_hips(((under.position / scale).with_y(position.y), heading * rotation), humanoid, scale))
}
