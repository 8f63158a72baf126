"""Motion capture for training the body model, and the random variations that stand in for other people."""

import re
import tarfile
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import torch
from torch import Tensor

from training import DEVICE, constant, draw, uniform

TRUNK = ["Hips", "LowerBack", "Spine", "Spine1", "Neck", "Neck1", "Head"]
LIMBS = ["Shoulder", "Arm", "ForeArm", "Hand", "UpLeg", "Leg", "Foot", "ToeBase"]
NAMES = TRUNK + [side + name for name in LIMBS for side in ("Left", "Right")]
HIPS, CHEST, NECK, HEAD = 0, 3, 4, 6
SHOULDER, ARM, ELBOW, WRIST, THIGH, KNEE, ANKLE, TOE = (slice(7 + 2 * pair, 9 + 2 * pair) for pair in range(8))
ARMS = slice(SHOULDER.start, WRIST.stop)
PARENTS = [0, 0, 1, 2, 3, 4, 5, 3, 3, 7, 8, 9, 10, 11, 12, 0, 0, 15, 16, 17, 18, 19, 20]
MIRRORED = list(range(7)) + [7 + (index ^ 1) for index in range(16)]
CAPTURE_RATE = 60
REVERSED = 0.2


def turn(vector: Tensor) -> Tensor:
    """The matrices of rotation vectors."""
    x, y, z = vector.unbind(-1)
    zero = torch.zeros_like(x)
    cross = torch.stack([zero, -z, y, z, zero, -x, -y, x, zero], -1).unflatten(-1, (3, 3))
    angle = (vector.square().sum(-1) + 1e-8).sqrt()[..., None, None]
    square = vector[..., :, None] * vector[..., None, :]
    identity = torch.eye(3, device=vector.device)
    return angle.cos() * identity + angle.sin() / angle * cross + 2 * ((angle / 2).sin() / angle) ** 2 * square


def about(axis: int, angle: Tensor) -> Tensor:
    return turn(angle[..., None] * torch.eye(3, device=angle.device)[axis])


def rotate(matrix: Tensor, vector: Tensor) -> Tensor:
    return (matrix * vector[..., None, :]).sum(-1)


def compose(first: Tensor, second: Tensor) -> Tensor:
    """`first @ second`, which is slow for many tiny matrices."""
    return (first[..., :, :, None] * second[..., None, :, :]).sum(-2)


def parse(text: str) -> tuple[Tensor, Tensor, Tensor]:
    """Offsets, root positions and model-space rotations of a BVH with ZYX channels, whose first frame is at rest."""
    header, motion = text.split("MOTION")
    joints = re.findall(r"(?:ROOT|JOINT) (\S+)\s*{\s*OFFSET (.*)", header)
    order = [[name for name, _ in joints].index(name) for name in NAMES]
    offsets = torch.tensor([[float(word) for word in offset.split()] for _, offset in joints])[order]
    values = torch.from_numpy(np.array(motion.split()[5:], np.float32)).reshape(-1, 1 + len(NAMES), 3)
    z, y, x = values[1:, 1:][:, order].deg2rad().unbind(-1)
    turns = about(2, z) @ about(1, y) @ about(0, x)
    for joint, parent in list(enumerate(PARENTS))[1:]:
        turns[:, joint] = turns[:, parent] @ turns[:, joint]
    offsets[HIPS] = values[0, 0]
    unit = values[0, 0, 1]
    return offsets / unit, values[1:, 0] / unit, turns


@dataclass
class Batch:
    """Lengths are in resting hip heights. Axes are sequence, tick and joint."""

    rest: Tensor
    positions: Tensor
    turns: Tensor
    #: 0 past the end of a take.
    valid: Tensor


class Library:
    """Every take and its mirror image, end to end."""

    def __init__(self, archive: Path, held_out: list[str]) -> None:
        takes, flip = [], torch.tensor([-1.0, 1.0, 1.0])
        with tarfile.open(archive) as files:
            for member in files:
                performer, file = Path(member.name).name.split("_")[0], files.extractfile(member)
                if file and member.name.endswith(".bvh") and performer not in held_out:
                    offsets, roots, turns = parse(file.read().decode())
                    mirror = offsets[MIRRORED] * flip, roots * flip, turns[:, MIRRORED] * flip * flip[:, None]
                    takes += [(performer, offsets, roots, turns), (performer, *mirror)]
        lengths = torch.tensor([len(take[2]) for take in takes])
        totals = torch.tensor([sum(len(other[2]) for other in takes if other[0] == take[0]) for take in takes])
        # Two performers made most of the recordings, and must not drown out the rest.
        self.chances = (lengths**0.8 / totals**0.4).to(DEVICE)
        self.lengths, self.starts = lengths.to(DEVICE), (lengths.cumsum(0) - lengths).to(DEVICE)
        self.offsets = torch.stack([take[1] for take in takes]).to(DEVICE)
        self.roots = torch.cat([take[2] for take in takes]).to(DEVICE)
        self.turns = torch.cat([take[3] for take in takes]).to(DEVICE)
        # Row j marks the bones from the root down to joint j.
        self.chains = torch.eye(len(NAMES), device=DEVICE)
        for joint, parent in list(enumerate(PARENTS))[1:]:
            self.chains[joint] += self.chains[parent]

    def stretches(self, count: int, ticks: int, rate: float) -> tuple[Tensor, Tensor, Tensor, Tensor]:
        """Takes, roots, rotations and validity of random stretches, played at random speeds."""
        take = draw(self.chances, count)
        last = (self.lengths[take] - 1.001)[:, None]
        step = uniform(-0.25, 0.2, count, 1).exp() * CAPTURE_RATE / rate
        first = uniform(0, 1, count, 1) * (last - 0.6 * ticks * step).clamp(min=0.25 * last)
        time = first + step * torch.arange(ticks, device=step.device)
        valid, time = (time < last).float(), time.minimum(last)
        # Played backward, a take stands in for the backward steps that few performers took.
        time = torch.where(uniform(0, 1, count, 1) < REVERSED, last - time, time)
        frame, along = self.starts[take][:, None] + time.long(), time.frac()[..., None]
        turns = self.turns[frame].lerp(self.turns[frame + 1], along[..., None, None])
        return take, self.roots[frame].lerp(self.roots[frame + 1], along), turns, valid

    def sample(self, count: int, ticks: int, rate: float) -> Batch:
        take, roots, turns, valid = self.stretches(count, ticks, rate)
        other, _, other_turns, _ = self.stretches(count, ticks, rate)

        # Some get another take's arms, since players hold things while they walk.
        few = count // 8
        carried = compose(turns[:few, :, CHEST], other_turns[:few, :, CHEST].mT)[:, :, None]
        turns[:few, :, ARMS] = compose(carried, other_turns[:few, :, ARMS])
        # Some glance about, as people in headsets do.
        seconds = torch.arange(ticks, device=roots.device) / rate
        waves = (uniform(0.5, 3, few, 2, 1) * seconds + uniform(0, 7, few, 2, 1)).sin()
        glance = (3 * waves).tanh().mean(1) * uniform(0.3, 1, few, 1)
        turns[-few:, :, HEAD] = compose(about(1, glance), turns[-few:, :, HEAD])

        # All get another build above the hips.
        offsets = self.offsets[take]
        offsets[:, 1 : ARMS.stop] = self.offsets[other, 1 : ARMS.stop] * uniform(0.88, 1.15, count, 1, 1)
        offsets[:, ELBOW.start : ARMS.stop] *= uniform(0.9, 1.1, count, 1, 1)
        bones = rotate(turns[:, :, constant(*PARENTS)], offsets[:, None])
        bones[:, :, HIPS] = roots
        bones[:, :, HIPS, 1] += uniform(-0.01, 0.01, count, 1)
        positions = torch.einsum("jb,stbx->stjx", self.chains, bones)
        return Batch((self.chains @ offsets)[:, None], positions, turns, valid)
