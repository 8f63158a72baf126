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
    Library,
    about,
    compose,
    rotate,
    turn,
)
from training import DEVICE, Layer, constant, dense, recurrent, save, train, uniform

TICK_RATE = 30
HEADING_SECONDS = 0.25
TRACKERS = [HEAD, WRIST.start, WRIST.start + 1, HIPS, ANKLE.start, ANKLE.start + 1]
INPUTS = 13 * len(TRACKERS) + 1
#: Hips, four spine bones, shoulders, elbows, knees, and for each foot x, z, lift, yaw, pitch and contact.
BOUNDS = [1.6] * 3 + [1.3] * 12 + [0.7] * 6 + [1.7] * 2 + [0.9] * 2 + [1.3, 1.3, 0.8, 1.6, 1.5, 8.0] * 2
#: A typical direction of a left limb and where its middle joint then points, as in src/ik/limb.rs.
ARM_POLE = [0.55, -0.25, 0.8], [0.35, -0.8, -0.5]
LEG_POLE = [0.1, -0.85, 0.5], [0.12, 0.5, 0.85]
KNEE_FOLLOWS_FOOT = 0.9


class Network(nn.Module):
    def __init__(self, dropout: float) -> None:
        super().__init__()
        self.first, self.memory = nn.Linear(INPUTS, 128), nn.GRU(128, 128, batch_first=True)
        self.second, self.last = nn.Linear(256, 192), nn.Linear(192, len(BOUNDS))
        self.drop = nn.Dropout(dropout)
        self.last.weight.data *= 0.1

    def forward(self, inputs: Tensor) -> Tensor:
        now = self.drop(self.first(inputs).relu())
        both = torch.cat([self.drop(self.memory(now)[0]), now], -1)
        ticks = self.last(self.second(both).relu()).tanh() * constant(*BOUNDS)
        # What the solver's spline gives at the time of each tick.
        return (delayed(ticks) + delayed(delayed(ticks))) / 2

    def layers(self) -> list[Layer]:
        return dense(self.first) + recurrent(self.memory) + dense(self.second) + dense(self.last)


def delayed(values: Tensor) -> Tensor:
    return torch.cat([values[:, :1], values[:, :-1]], 1)


def size(vectors: Tensor) -> Tensor:
    return (vectors.square().sum(-1) + 1e-6).sqrt()


def heading(head: Tensor) -> Tensor:
    """The head's turn about the vertical, smoothed."""
    ahead = torch.stack([head[..., 0, 2] - head[..., 2, 0], head[..., 2, 2] + head[..., 0, 0]], -1)
    tick = torch.arange(head.shape[1], device=head.device)
    keep = math.exp(-1 / (TICK_RATE * HEADING_SECONDS))
    shares = (keep ** (tick[:, None] - tick).clamp(min=0) * torch.where(tick > 0, 1 - keep, 1)).tril()
    smooth = shares @ ((ahead + delayed(ahead)) / 2)
    return about(1, smooth[..., 0].atan2(smooth[..., 1]))


def choose_trackers(count: int, ticks: int) -> Tensor:
    """Mostly three or six points, and sometimes any set, which may change midway."""
    kind, subsets = uniform(0, 1, 2, count, 1, 1), uniform(0, 1, 2, count, 1, 6) < 0.6
    three = torch.arange(6, device=kind.device) < 3
    sets = torch.where(kind < 0.58, three, (kind < 0.85) | subsets)
    changed = torch.arange(ticks, device=kind.device)[:, None] > ticks * uniform(0, 6, count, 1, 1)
    present = torch.where(changed, sets[1], sets[0]).float()
    present[..., 0].fill_(1)
    return present


def observe(batch: Batch, present: Tensor, noise: float = 1) -> tuple[Tensor, Tensor]:
    """The network's inputs from trackers that shake and sit askew, and the heading that they are relative to."""
    count, rest = len(present), batch.rest
    positions = batch.positions[:, :, constant(*TRACKERS)]
    positions = positions + noise * torch.randn_like(positions) * uniform(0, 0.055, count, 1, 1, 1) ** 2
    askew = noise * constant(0.1, 0.3, 0.3, 0.04, 0.02, 0.02)[:, None] * torch.randn_like(positions[:, :1])
    turns = compose(batch.turns[:, :, constant(*TRACKERS)], turn(askew))
    facing = heading(turns[:, :, 0])
    inward = facing.mT[:, :, None]

    anchors = (
        torch.cat([rest[:, :, HEAD, None], rest[:, :, ARM], rest[:, :, constant(*TRACKERS[3:])]], 2)
        - rest[:, :, HEAD, None]
    )
    arms = size(rest[:, :, WRIST] - rest[:, :, ELBOW]) + size(rest[:, :, ELBOW] - rest[:, :, ARM])
    units = torch.ones_like(anchors[..., :1])
    units[:, :, 1:3, 0] = arms
    places = (rotate(inward, positions - positions[:, :, :1]) - anchors) / units
    places[:, :, 0, 1] = positions[:, :, 0, 1] - rest[:, :, HEAD, 1]
    speeds = rotate(inward, positions - delayed(positions)) * TICK_RATE
    speeds[:, :, 1:] = (speeds[:, :, 1:] - speeds[:, :, :1]) * 0.5 * delayed(present)[:, :, 1:, None]
    places = places * constant(5, 2, 2, 5, 3, 3)[:, None]
    axes = compose(inward, turns)
    each = torch.cat(
        [torch.ones_like(units.expand_as(places[..., :1])), places, speeds, axes[..., 1], axes[..., 2]], -1
    )
    turning = compose(delayed(facing).mT, facing)[..., 0, 2:] * TICK_RATE * 0.5
    return torch.cat([(each * present[..., None]).flatten(2), turning], -1).clamp(-6, 6), facing


def middle_joint(spans: Tensor, reach: Tensor, pole: Tensor, swivel: Tensor) -> Tensor:
    """Of a limb whose two bones have the lengths `spans`, relative to its root."""
    axis, upper, lower = normalize(reach, dim=-1), spans[0], spans[1]
    outward = normalize(pole - axis * (pole * axis).sum(-1, keepdim=True), dim=-1)
    outward = outward * swivel.cos()[..., None] + axis.cross(outward, -1) * swivel.sin()[..., None]
    length = size(reach).clamp(min=0.1).minimum(upper + lower)
    along = (length + (upper**2 - lower**2) / length) / 2
    return axis * along[..., None] + outward * ((upper**2 - along**2).clamp(min=0) + 3e-4).sqrt()[..., None]


def natural_pole(posture: tuple[list[float], list[float]], trunk: Tensor, reach: Tensor) -> Tensor:
    sides = constant(1, 1, 1, -1, 1, 1).view(2, 3)
    direction, pole = (rotate(trunk[:, :, None], constant(*vector) * sides) for vector in posture)
    direction, axis = normalize(direction, dim=-1), normalize(reach, dim=-1)
    # The shortest arc between two directions is two reflections.
    for normal in (direction, normalize(direction + axis, dim=-1)):
        pole = pole - 2 * normal * (pole * normal).sum(-1, keepdim=True)
    return normalize(pole - axis * (pole * axis).sum(-1, keepdim=True), dim=-1)


def losses(batch: Batch, present: Tensor, facing: Tensor, outputs: Tensor) -> Tensor:
    """For each tick, the mean distance from the true joints, with what else is penalised."""
    rest, true, true_turns = batch.rest, batch.positions, batch.turns
    hips, spine, shoulders, elbows, knees, feet = outputs.split([3, 12, 6, 2, 2, 12], -1)
    has_hips, has_feet, sides = present[..., 3:4, None], present[..., 4:, None], constant(1, -1)

    hips = compose(facing, turn(hips)).lerp(true_turns[:, :, HIPS], has_hips)
    spine = compose(hips[:, :, None], turn(spine.unflatten(-1, (4, 3))))
    shoulders = compose(spine[:, :, 2:3], turn(shoulders.unflatten(-1, (2, 3))))
    back = rotate(spine, rest[:, :, constant(2, 3, NECK, HEAD)] - rest[:, :, 1 : NECK + 1]).cumsum(2)
    gap = true[:, :, HEAD, None] - true[:, :, HIPS, None] - back[:, :, 3:]
    base = true[:, :, HIPS, None] + gap * (1 - has_hips)
    back = base + back[:, :, :3] + gap * has_hips * constant(0.25, 0.5, 0.75)[:, None]
    arms = back[:, :, 2:] + rotate(shoulders, rest[:, :, ARM] - rest[:, :, SHOULDER])
    thighs = base + rotate(hips[:, :, None], rest[:, :, THIGH] - rest[:, :, HIPS, None])

    x, z, lift, yaw, pitch, contact = feet.unflatten(-1, (2, 6)).unbind(-1)
    flat, toe = compose(facing[:, :, None], about(1, yaw)), rest[:, :, TOE] - rest[:, :, ANKLE]
    foot_turns = compose(flat, about(0, pitch))
    ankles = rotate(facing[:, :, None], torch.stack([x, leaky_relu(lift, 0.2) + rest[:, :, ANKLE, 1], z], -1))
    ankles = ankles + true[:, :, HEAD, None] * constant(1, 0, 1)
    ankles = ankles + (pitch > 0)[..., None] * rotate(flat - foot_turns, toe)
    ankles, foot_turns = (
        ankles.lerp(true[:, :, ANKLE], has_feet),
        foot_turns.lerp(true_turns[:, :, ANKLE], has_feet[..., None]),
    )

    def spans(root: slice, middle: slice, end: slice) -> Tensor:
        return torch.stack([size(rest[:, :, middle] - rest[:, :, root]), size(rest[:, :, end] - rest[:, :, middle])])

    reach = true[:, :, WRIST] - arms
    pole = natural_pole(ARM_POLE, spine[:, :, 2], reach)
    elbow = arms + middle_joint(spans(ARM, ELBOW, WRIST), reach, pole, elbows * sides)
    reach = ankles - thighs
    axis, pole, legs = normalize(reach, dim=-1), natural_pole(LEG_POLE, hips, reach), spans(THIGH, KNEE, ANKLE)
    hinge = foot_turns[..., 0].detach()
    toe_in = (hinge * pole).sum(-1).atan2((hinge * pole.cross(axis, -1)).sum(-1)).clamp(-1.5, 1.5)
    bend = (1 - (size(reach) / legs.sum(0)).square()).clamp(min=0).sqrt().detach()
    roll = -0.7 * ((hinge * axis).sum(-1) * (4.4 - 4.1 * bend)).tanh() * has_feet[..., 0]
    knee = thighs + middle_joint(legs, reach, pole, knees * sides + KNEE_FOLLOWS_FOOT * toe_in + roll)

    found = torch.cat([base, back, arms, elbow, thighs, knee, ankles, ankles + rotate(foot_turns, toe)], 2)
    pairs = [true[:, :, joints] for joints in (ARM, ELBOW, THIGH, KNEE, ANKLE, TOE)]
    error = found - torch.cat([true[:, :, constant(HIPS, 2, 3, NECK)], *pairs], 2)
    change = error - delayed(error)

    turns = torch.cat([hips[:, :, None], spine, shoulders, foot_turns], 2)
    turn_error = size((turns - true_turns[:, :, constant(0, 1, 2, 3, NECK, 7, 8, 19, 20)]).flatten(-2)).mean(-1)
    step = size(true[:, :, ANKLE.start :] - delayed(true[:, :, ANKLE.start :])).unflatten(-1, (2, 2)).amin(2)
    down = ((0.45 - step * TICK_RATE) / 0.3).clamp(0, 1)
    contact_error = binary_cross_entropy_with_logits(contact, down, reduction="none").mean(-1)
    moved = (outputs - delayed(outputs))[..., :25]
    rough = size(moved - delayed(moved))
    others = 0.05 * turn_error + 0.04 * contact_error + size(change).mean(-1) + 0.04 * rough
    return size(error).sum(-1) / 19 + others + 0.15 * (size(gap) * has_hips[..., 0])[..., 0]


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
    library, network = Library(options.archive, options.hold_out), Network(options.dropout).to(DEVICE)
    count, ticks = 256, 80

    def loss() -> Tensor:
        batch, present = library.sample(count, ticks, TICK_RATE), choose_trackers(count, ticks)
        inputs, facing = observe(batch, present)
        return (losses(batch, present, facing, network(inputs)) * batch.valid).mean()

    train(network, loss, options.steps, 5e-3, options.decay)
    save(options.out, network.layers())


if __name__ == "__main__":
    main()
