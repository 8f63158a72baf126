"""Trains the body model: python tools/train_body.py train.tar src/ik/body.weights

The archive holds BVH takes, as docs/contributing.md describes. The inputs, outputs and their timing mirror
src/ik/learned. The loss is the distance from the true joints, through a plain form of the solver's geometry.
After training, run body_reference.py.
"""

import argparse
import math
from pathlib import Path

import torch
from torch import Tensor, nn
from torch.nn.functional import binary_cross_entropy_with_logits, leaky_relu, normalize

from motion import (
    ANKLE,
    ARM,
    ELBOW,
    HEAD,
    HIPS,
    KNEE,
    NECK,
    SHOULDER,
    THIGH,
    TOE,
    WRIST,
    Batch,
    MotionLibrary,
    axis_rotation,
    compose,
    rotate,
    rotation_matrix,
)
from training import DEVICE, Layer, constant, dense, recurrent, save, train, uniform

#: The network's ticks per second.
TICK_RATE = 30
#: The time constant in seconds of the heading that the inputs are measured against.
HEADING_SECONDS = 0.25
#: The joints that can have trackers: head, hands, hips and feet.
TRACKERS = [HEAD, WRIST.start, WRIST.start + 1, HIPS, ANKLE.start, ANKLE.start + 1]
#: For each tracker: 1 if it is present, and its position, velocity, up axis and forward axis. Then the heading's rate.
INPUTS = 13 * len(TRACKERS) + 1
#: The factors on the positions, the velocities relative to the head's, and the heading's rate, which bring the inputs
#: to about the same range.
POSITION_GAINS = (5, 2, 2, 5, 3, 3)
RELATIVE_VELOCITY_GAIN = 0.5
TURNING_GAIN = 0.5
#: The limit on each input's magnitude.
MAX_INPUT = 6
#: The standard deviation in radians of each tracker's misalignment with its joint.
MISALIGNMENTS = (0.1, 0.3, 0.3, 0.04, 0.02, 0.02)

#: The limit on each output's magnitude. The outputs are rotation vectors for the hips, four spine bones and two
#: clavicles, the swivels of the elbows and the knees, and each foot's x, z, lift, yaw, pitch and contact logit.
BOUNDS = [1.6] * 3 + [1.3] * 12 + [0.7] * 6 + [1.7] * 2 + [0.9] * 2 + [1.3, 1.3, 0.8, 1.6, 1.5, 8.0] * 2
#: The index of the feet's first output.
FEET_OUTPUT = 25

#: A typical direction of a left limb and where its middle joint then points, as in src/ik/limb.rs.
ARM_POLE = [0.55, -0.25, 0.8], [0.35, -0.8, -0.5]
LEG_POLE = [0.1, -0.85, 0.5], [0.12, 0.5, 0.85]
#: The fraction of a foot's toe-in angle by which its knee swivels, as in src/ik/leg.rs.
KNEE_FOLLOWS_FOOT = 0.9
#: The most radians by which a tracked foot's roll swivels its knee.
MAX_ROLL_SWIVEL = 0.7
#: The gain from the sine of that roll to a straight knee's swivel, and how much less it is for a folded knee.
STRAIGHT_ROLL_GAIN, ROLL_GAIN_DROP = 4.4, 4.1

#: A foot whose ankle and toe are both faster than this, in hip heights per second, is off the floor. Its contact is
#: full at a speed that is lower by the second number.
LIFTED_SPEED, CONTACT_SPEED_RANGE = 0.45, 0.3
#: The divisor of the joints' summed distances. It counts the 16 that are solved, and the tracked head and hands.
SCORED_JOINTS = 19
# The weights of the other terms of the loss, against the joints' mean distance.
ROTATION_WEIGHT = 0.05
CONTACT_WEIGHT = 0.04
ROUGHNESS_WEIGHT = 0.04
HEAD_GAP_WEIGHT = 0.15
LEARNING_RATE = 5e-3


class Network(nn.Module):
    """A dense layer, a GRU, and two dense layers. The first of those reads both the GRU and its input."""

    def __init__(self, dropout: float) -> None:
        super().__init__()
        self.first, self.memory = nn.Linear(INPUTS, 128), nn.GRU(128, 128, batch_first=True)
        self.second, self.last = nn.Linear(256, 192), nn.Linear(192, len(BOUNDS))
        self.drop = nn.Dropout(dropout)
        # Small outputs at first keep tanh from saturating.
        self.last.weight.data *= 0.1

    def forward(self, inputs: Tensor) -> Tensor:
        now = self.drop(self.first(inputs).relu())
        both = torch.cat([self.drop(self.memory(now)[0]), now], -1)
        ticks = self.last(self.second(both).relu()).tanh() * constant(*BOUNDS)
        # At the time of a tick, the solver's quadratic B-spline gives the mean of the two ticks before.
        return (delayed(ticks) + delayed(delayed(ticks))) / 2

    def layers(self) -> list[Layer]:
        return dense(self.first) + recurrent(self.memory) + dense(self.second) + dense(self.last)


def delayed(values: Tensor) -> Tensor:
    """Returns each tick's previous value. The first tick keeps its value."""
    return torch.cat([values[:, :1], values[:, :-1]], 1)


def magnitude(vectors: Tensor) -> Tensor:
    """Returns the lengths of vectors, softened so that the gradient is finite at zero."""
    return (vectors.square().sum(-1) + 1e-6).sqrt()


def heading(head: Tensor) -> Tensor:
    """Returns the head's rotation about the vertical, as matrices, after an exponential moving average."""
    ahead = torch.stack([head[..., 0, 2] - head[..., 2, 0], head[..., 2, 2] + head[..., 0, 0]], -1)
    tick = torch.arange(head.shape[1], device=head.device)
    retention = math.exp(-1 / (TICK_RATE * HEADING_SECONDS))
    weights = (retention ** (tick[:, None] - tick).clamp(min=0) * torch.where(tick > 0, 1 - retention, 1)).tril()
    smooth = weights @ ((ahead + delayed(ahead)) / 2)
    return axis_rotation(1, smooth[..., 0].atan2(smooth[..., 1]))


def choose_trackers(count: int, ticks: int) -> Tensor:
    """Returns 1 or 0 for whether each tracker is present in each tick. The head always is.

    A sequence mostly has three or six trackers, and sometimes a random set. One in six changes its set midway.
    """
    kind, subsets = uniform(0, 1, 2, count, 1, 1), uniform(0, 1, 2, count, 1, 6) < 0.6
    head_and_hands = torch.arange(6, device=kind.device) < 3
    sets = torch.where(kind < 0.58, head_and_hands, (kind < 0.85) | subsets)
    has_changed = torch.arange(ticks, device=kind.device)[:, None] > ticks * uniform(0, 6, count, 1, 1)
    present = torch.where(has_changed, sets[1], sets[0]).float()
    present[..., 0].fill_(1)
    return present


def observe(batch: Batch, present: Tensor, noise: float = 1) -> tuple[Tensor, Tensor]:
    """Returns the network's inputs, and the heading that they are relative to.

    `noise` scales the trackers' simulated jitter and misalignment.
    """
    count, rest = len(present), batch.rest
    positions = batch.positions[:, :, constant(*TRACKERS)]
    positions = positions + noise * torch.randn_like(positions) * uniform(0, 0.055, count, 1, 1, 1) ** 2
    misalignment = noise * constant(*MISALIGNMENTS)[:, None] * torch.randn_like(positions[:, :1])
    rotations = compose(batch.rotations[:, :, constant(*TRACKERS)], rotation_matrix(misalignment))
    facing = heading(rotations[:, :, 0])
    into_heading = facing.mT[:, :, None]

    # Each position is relative to the head, less its anchor's offset from the head in the T-pose. A hand's anchor is
    # its shoulder, and its unit is the arm's length. The head gives only its change of height.
    anchors = (
        torch.cat([rest[:, :, HEAD, None], rest[:, :, ARM], rest[:, :, constant(*TRACKERS[3:])]], 2)
        - rest[:, :, HEAD, None]
    )
    arm_lengths = magnitude(rest[:, :, WRIST] - rest[:, :, ELBOW]) + magnitude(rest[:, :, ELBOW] - rest[:, :, ARM])
    units = torch.ones_like(anchors[..., :1])
    units[:, :, 1:3, 0] = arm_lengths
    offsets = (rotate(into_heading, positions - positions[:, :, :1]) - anchors) / units
    offsets[:, :, 0, 1] = positions[:, :, 0, 1] - rest[:, :, HEAD, 1]
    velocities = rotate(into_heading, positions - delayed(positions)) * TICK_RATE
    velocities[:, :, 1:] = (
        (velocities[:, :, 1:] - velocities[:, :, :1]) * RELATIVE_VELOCITY_GAIN * delayed(present)[:, :, 1:, None]
    )
    offsets = offsets * constant(*POSITION_GAINS)[:, None]
    axes = compose(into_heading, rotations)
    tracker_inputs = torch.cat(
        [torch.ones_like(units.expand_as(offsets[..., :1])), offsets, velocities, axes[..., 1], axes[..., 2]], -1
    )
    heading_rate = compose(delayed(facing).mT, facing)[..., 0, 2:] * TICK_RATE * TURNING_GAIN
    return torch.cat([(tracker_inputs * present[..., None]).flatten(2), heading_rate], -1).clamp(
        -MAX_INPUT, MAX_INPUT
    ), facing


def middle_joint(bone_lengths: Tensor, reach: Tensor, pole: Tensor, swivel: Tensor) -> Tensor:
    """Solves two-bone IK, and returns the middle joint's position relative to the limb's root.

    `reach` runs from the root to the end. The joint points toward `pole`, rotated by `swivel` radians about `reach`.
    """
    axis, upper, lower = normalize(reach, dim=-1), bone_lengths[0], bone_lengths[1]
    outward = normalize(pole - axis * (pole * axis).sum(-1, keepdim=True), dim=-1)
    outward = outward * swivel.cos()[..., None] + axis.cross(outward, -1) * swivel.sin()[..., None]
    length = magnitude(reach).clamp(min=0.1).minimum(upper + lower)
    along = (length + (upper**2 - lower**2) / length) / 2
    return axis * along[..., None] + outward * ((upper**2 - along**2).clamp(min=0) + 3e-4).sqrt()[..., None]


def natural_pole(reference: tuple[list[float], list[float]], trunk: Tensor, reach: Tensor) -> Tensor:
    """Returns where each limb's middle joint points with no swivel.

    That is the reference pole, carried along the shortest arc from the reference direction to `reach`.
    """
    mirror = constant(1, 1, 1, -1, 1, 1).view(2, 3)
    direction, pole = (rotate(trunk[:, :, None], constant(*vector) * mirror) for vector in reference)
    direction, axis = normalize(direction, dim=-1), normalize(reach, dim=-1)
    # The shortest arc between two directions is two reflections.
    for normal in (direction, normalize(direction + axis, dim=-1)):
        pole = pole - 2 * normal * (pole * normal).sum(-1, keepdim=True)
    return normalize(pole - axis * (pole * axis).sum(-1, keepdim=True), dim=-1)


def losses(batch: Batch, present: Tensor, facing: Tensor, outputs: Tensor) -> Tensor:
    """Poses the body from the network's outputs, and returns each tick's loss.

    The loss is the mean distance from the true joints, plus penalties on rotations, foot contacts and jitter.
    """
    rest, true_positions, true_rotations = batch.rest, batch.positions, batch.rotations
    hips, spine, shoulders, elbow_swivels, knee_swivels, feet = outputs.split([3, 12, 6, 2, 2, 12], -1)
    has_hips, has_feet, side_signs = present[..., 3:4, None], present[..., 4:, None], constant(1, -1)

    # The trunk. A tracker, where there is one, replaces the output.
    hips = compose(facing, rotation_matrix(hips)).lerp(true_rotations[:, :, HIPS], has_hips)
    spine = compose(hips[:, :, None], rotation_matrix(spine.unflatten(-1, (4, 3))))
    shoulders = compose(spine[:, :, 2:3], rotation_matrix(shoulders.unflatten(-1, (2, 3))))
    spine_positions = rotate(spine, rest[:, :, constant(2, 3, NECK, HEAD)] - rest[:, :, 1 : NECK + 1]).cumsum(2)
    # The spine must end at the head. Untracked hips move to close the gap. With tracked hips, the spine spreads it.
    head_gap = true_positions[:, :, HEAD, None] - true_positions[:, :, HIPS, None] - spine_positions[:, :, 3:]
    hips_position = true_positions[:, :, HIPS, None] + head_gap * (1 - has_hips)
    spine_positions = (
        hips_position + spine_positions[:, :, :3] + head_gap * has_hips * constant(0.25, 0.5, 0.75)[:, None]
    )
    arm_roots = spine_positions[:, :, 2:] + rotate(shoulders, rest[:, :, ARM] - rest[:, :, SHOULDER])
    thighs = hips_position + rotate(hips[:, :, None], rest[:, :, THIGH] - rest[:, :, HIPS, None])

    # The feet, which are placed relative to the floor below the head.
    x, z, lift, yaw, pitch, contact = feet.unflatten(-1, (2, 6)).unbind(-1)
    flat_foot, toe_offset = compose(facing[:, :, None], axis_rotation(1, yaw)), rest[:, :, TOE] - rest[:, :, ANKLE]
    foot_rotations = compose(flat_foot, axis_rotation(0, pitch))
    ankles = rotate(facing[:, :, None], torch.stack([x, leaky_relu(lift, 0.2) + rest[:, :, ANKLE, 1], z], -1))
    ankles = ankles + true_positions[:, :, HEAD, None] * constant(1, 0, 1)
    # A foot that pitches forward pivots on its toe.
    ankles = ankles + (pitch > 0)[..., None] * rotate(flat_foot - foot_rotations, toe_offset)
    ankles, foot_rotations = (
        ankles.lerp(true_positions[:, :, ANKLE], has_feet),
        foot_rotations.lerp(true_rotations[:, :, ANKLE], has_feet[..., None]),
    )

    def bone_lengths(root: slice, middle: slice, end: slice) -> Tensor:
        return torch.stack(
            [magnitude(rest[:, :, middle] - rest[:, :, root]), magnitude(rest[:, :, end] - rest[:, :, middle])]
        )

    # The elbows.
    reach = true_positions[:, :, WRIST] - arm_roots
    pole = natural_pole(ARM_POLE, spine[:, :, 2], reach)
    elbow = arm_roots + middle_joint(bone_lengths(ARM, ELBOW, WRIST), reach, pole, elbow_swivels * side_signs)

    # The knees, which also swivel with the foot's toe-in and with a tracked foot's roll.
    reach = ankles - thighs
    axis, pole, leg_bones = (
        normalize(reach, dim=-1),
        natural_pole(LEG_POLE, hips, reach),
        bone_lengths(THIGH, KNEE, ANKLE),
    )
    hinge = foot_rotations[..., 0].detach()
    toe_in = (hinge * pole).sum(-1).atan2((hinge * pole.cross(axis, -1)).sum(-1)).clamp(-1.5, 1.5)
    bend = (1 - (magnitude(reach) / leg_bones.sum(0)).square()).clamp(min=0).sqrt().detach()
    roll = (
        -MAX_ROLL_SWIVEL
        * ((hinge * axis).sum(-1) * (STRAIGHT_ROLL_GAIN - ROLL_GAIN_DROP * bend)).tanh()
        * has_feet[..., 0]
    )
    knee = thighs + middle_joint(leg_bones, reach, pole, knee_swivels * side_signs + KNEE_FOLLOWS_FOOT * toe_in + roll)

    # The errors of position, and their change from tick to tick.
    solved = torch.cat(
        [
            hips_position,
            spine_positions,
            arm_roots,
            elbow,
            thighs,
            knee,
            ankles,
            ankles + rotate(foot_rotations, toe_offset),
        ],
        2,
    )
    pairs = [true_positions[:, :, joints] for joints in (ARM, ELBOW, THIGH, KNEE, ANKLE, TOE)]
    error = solved - torch.cat([true_positions[:, :, constant(HIPS, 2, 3, NECK)], *pairs], 2)
    error_change = error - delayed(error)

    # The other penalties.
    rotations = torch.cat([hips[:, :, None], spine, shoulders, foot_rotations], 2)
    rotation_error = magnitude(
        (rotations - true_rotations[:, :, constant(0, 1, 2, 3, NECK, 7, 8, 19, 20)]).flatten(-2)
    ).mean(-1)
    foot_step = (
        magnitude(true_positions[:, :, ANKLE.start :] - delayed(true_positions[:, :, ANKLE.start :]))
        .unflatten(-1, (2, 2))
        .amin(2)
    )
    true_contact = ((LIFTED_SPEED - foot_step * TICK_RATE) / CONTACT_SPEED_RANGE).clamp(0, 1)
    contact_error = binary_cross_entropy_with_logits(contact, true_contact, reduction="none").mean(-1)
    output_change = (outputs - delayed(outputs))[..., :FEET_OUTPUT]
    roughness = magnitude(output_change - delayed(output_change))
    penalties = (
        ROTATION_WEIGHT * rotation_error
        + CONTACT_WEIGHT * contact_error
        + magnitude(error_change).mean(-1)
        + ROUGHNESS_WEIGHT * roughness
    )
    return (
        magnitude(error).sum(-1) / SCORED_JOINTS
        + penalties
        + HEAD_GAP_WEIGHT * (magnitude(head_gap) * has_hips[..., 0])[..., 0]
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("archive", type=Path)
    parser.add_argument("out", type=Path)
    parser.add_argument("--hold-out", nargs="*", default=[], metavar="PERFORMER")
    parser.add_argument("--steps", type=int, default=9000)
    parser.add_argument("--decay", type=float, default=0.5)
    parser.add_argument("--dropout", type=float, default=0.3)
    options = parser.parse_args()
    torch.manual_seed(1)
    library, network = MotionLibrary(options.archive, options.hold_out), Network(options.dropout).to(DEVICE)
    count, ticks = 256, 80

    def loss() -> Tensor:
        batch, present = library.sample(count, ticks, TICK_RATE), choose_trackers(count, ticks)
        inputs, facing = observe(batch, present)
        return (losses(batch, present, facing, network(inputs)) * batch.valid).mean()

    train(network, loss, options.steps, LEARNING_RATE, options.decay)
    save(options.out, network.layers())


if __name__ == "__main__":
    main()
