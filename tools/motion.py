"""Motion capture for training the body model, and the random variations that stand in for other people."""

import re
import tarfile
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import torch
from torch import Tensor

from training import DEVICE, constant, draw, uniform

# The joints' names in the BVH files. The trunk comes first, and then each limb joint as a left and right pair.
TRUNK = ["Hips", "LowerBack", "Spine", "Spine1", "Neck", "Neck1", "Head"]
LIMBS = ["Shoulder", "Arm", "ForeArm", "Hand", "UpLeg", "Leg", "Foot", "ToeBase"]
NAMES = TRUNK + [side + name for name in LIMBS for side in ("Left", "Right")]
HIPS, CHEST, NECK, HEAD = 0, 3, 4, 6
#: Each slice selects a left and right pair. SHOULDER is the clavicle, and ARM is the root of the upper arm.
SHOULDER, ARM, ELBOW, WRIST, THIGH, KNEE, ANKLE, TOE = (slice(7 + 2 * pair, 9 + 2 * pair) for pair in range(8))
ARMS = slice(SHOULDER.start, WRIST.stop)
#: Each joint's parent. The hips are their own.
PARENTS = [0, 0, 1, 2, 3, 4, 5, 3, 3, 7, 8, 9, 10, 11, 12, 0, 0, 15, 16, 17, 18, 19, 20]
#: Each joint's counterpart on the other side.
MIRRORED = list(range(7)) + [7 + (index ^ 1) for index in range(16)]
#: The takes' frames per second.
CAPTURE_RATE = 60
#: The chance that an excerpt is played backward.
REVERSED_CHANCE = 0.2
#: The natural logarithms of the slowest and the fastest speed at which an excerpt is played.
SLOWEST, FASTEST = -0.25, 0.2
#: A take's chance is its length to the first power, over its performer's total length to the second.
TAKE_LENGTH_POWER, PERFORMER_LENGTH_POWER = 0.8, 0.4
#: One sequence in this many gets another take's arms, and as many others get glances.
VARIATION_PERIOD = 8


def rotation_matrix(vector: Tensor) -> Tensor:
    """Converts rotation vectors to matrices, by Rodrigues' formula."""
    x, y, z = vector.unbind(-1)
    zero = torch.zeros_like(x)
    cross = torch.stack([zero, -z, y, z, zero, -x, -y, x, zero], -1).unflatten(-1, (3, 3))
    angle = (vector.square().sum(-1) + 1e-8).sqrt()[..., None, None]
    outer = vector[..., :, None] * vector[..., None, :]
    identity = torch.eye(3, device=vector.device)
    return angle.cos() * identity + angle.sin() / angle * cross + 2 * ((angle / 2).sin() / angle) ** 2 * outer


def axis_rotation(axis: int, angle: Tensor) -> Tensor:
    """Returns the matrices that rotate by `angle` radians about an axis: 0 for X, 1 for Y or 2 for Z."""
    return rotation_matrix(angle[..., None] * torch.eye(3, device=angle.device)[axis])


def rotate(matrix: Tensor, vector: Tensor) -> Tensor:
    return (matrix * vector[..., None, :]).sum(-1)


def compose(first: Tensor, second: Tensor) -> Tensor:
    """Returns `first @ second`. This form is faster than `@` for many tiny matrices."""
    return (first[..., :, :, None] * second[..., None, :, :]).sum(-2)


def parse_bvh(text: str) -> tuple[Tensor, Tensor, Tensor]:
    """Returns a BVH's offsets, root positions and model-space rotations. Lengths are in resting hip heights.

    The BVH must have ZYX channels. Its first frame must be the rest pose, and is left out of the motion.
    """
    header, motion = text.split("MOTION")
    joints = re.findall(r"(?:ROOT|JOINT) (\S+)\s*{\s*OFFSET (.*)", header)
    order = [[name for name, _ in joints].index(name) for name in NAMES]
    offsets = torch.tensor([[float(word) for word in offset.split()] for _, offset in joints])[order]
    values = torch.from_numpy(np.array(motion.split()[5:], np.float32)).reshape(-1, 1 + len(NAMES), 3)
    z, y, x = values[1:, 1:][:, order].deg2rad().unbind(-1)
    rotations = axis_rotation(2, z) @ axis_rotation(1, y) @ axis_rotation(0, x)
    for joint, parent in list(enumerate(PARENTS))[1:]:
        rotations[:, joint] = rotations[:, parent] @ rotations[:, joint]
    offsets[HIPS] = values[0, 0]
    hip_height = values[0, 0, 1]
    return offsets / hip_height, values[1:, 0] / hip_height, rotations


@dataclass
class Batch:
    """Sequences of poses in model space. Lengths are in resting hip heights.

    The tensors' first dimensions are sequence, tick and joint.
    """

    #: The joints' positions in the T-pose. Its dimension of ticks has one element.
    rest: Tensor
    positions: Tensor
    rotations: Tensor
    #: 1 for each tick, or 0 past the end of its take.
    valid: Tensor


class MotionLibrary:
    """Every take and its mirror image, end to end."""

    def __init__(self, archive: Path, held_out: list[str]) -> None:
        takes, flip = [], torch.tensor([-1.0, 1.0, 1.0])
        with tarfile.open(archive) as files:
            for member in files:
                performer, file = Path(member.name).name.split("_")[0], files.extractfile(member)
                if file and member.name.endswith(".bvh") and performer not in held_out:
                    offsets, roots, rotations = parse_bvh(file.read().decode())
                    mirror = offsets[MIRRORED] * flip, roots * flip, rotations[:, MIRRORED] * flip * flip[:, None]
                    takes += [(performer, offsets, roots, rotations), (performer, *mirror)]
        lengths = torch.tensor([len(take[2]) for take in takes])
        performer_lengths = torch.tensor(
            [sum(len(other[2]) for other in takes if other[0] == take[0]) for take in takes]
        )
        # Two performers made most of the recordings, and must not drown out the rest.
        self.chances = (lengths**TAKE_LENGTH_POWER / performer_lengths**PERFORMER_LENGTH_POWER).to(DEVICE)
        self.lengths, self.starts = lengths.to(DEVICE), (lengths.cumsum(0) - lengths).to(DEVICE)
        self.offsets = torch.stack([take[1] for take in takes]).to(DEVICE)
        self.roots = torch.cat([take[2] for take in takes]).to(DEVICE)
        self.rotations = torch.cat([take[3] for take in takes]).to(DEVICE)
        # Row j marks the bones from the root down to joint j, so a product with it sums their vectors.
        self.ancestry = torch.eye(len(NAMES), device=DEVICE)
        for joint, parent in list(enumerate(PARENTS))[1:]:
            self.ancestry[joint] += self.ancestry[parent]

    def excerpts(self, count: int, ticks: int, rate: float) -> tuple[Tensor, Tensor, Tensor, Tensor]:
        """Picks `count` random excerpts, at random speeds, of `ticks` ticks at `rate` per second.

        Returns their takes, root positions, rotations, and which ticks are valid.
        """
        take = draw(self.chances, count)
        last = (self.lengths[take] - 1.001)[:, None]
        step = uniform(SLOWEST, FASTEST, count, 1).exp() * CAPTURE_RATE / rate
        first = uniform(0, 1, count, 1) * (last - 0.6 * ticks * step).clamp(min=0.25 * last)
        time = first + step * torch.arange(ticks, device=step.device)
        valid, time = (time < last).float(), time.minimum(last)
        # Played backward, a take stands in for the backward steps that few performers took.
        time = torch.where(uniform(0, 1, count, 1) < REVERSED_CHANCE, last - time, time)
        frame, t = self.starts[take][:, None] + time.long(), time.frac()[..., None]
        rotations = self.rotations[frame].lerp(self.rotations[frame + 1], t[..., None, None])
        return take, self.roots[frame].lerp(self.roots[frame + 1], t), rotations, valid

    def sample(self, count: int, ticks: int, rate: float) -> Batch:
        """Returns a batch of random excerpts, varied to stand in for other people."""
        take, roots, rotations, valid = self.excerpts(count, ticks, rate)
        other, _, other_rotations, _ = self.excerpts(count, ticks, rate)

        # The first few sequences get another take's arms, since players hold things while they walk.
        subset = count // VARIATION_PERIOD
        into_this_chest = compose(rotations[:subset, :, CHEST], other_rotations[:subset, :, CHEST].mT)[:, :, None]
        rotations[:subset, :, ARMS] = compose(into_this_chest, other_rotations[:subset, :, ARMS])
        # The last few glance about, as people in headsets do.
        seconds = torch.arange(ticks, device=roots.device) / rate
        waves = (uniform(0.5, 3, subset, 2, 1) * seconds + uniform(0, 7, subset, 2, 1)).sin()
        glance = (3 * waves).tanh().mean(1) * uniform(0.3, 1, subset, 1)
        rotations[-subset:, :, HEAD] = compose(axis_rotation(1, glance), rotations[-subset:, :, HEAD])

        # Every sequence gets another take's proportions above the hips, randomly scaled.
        offsets = self.offsets[take]
        offsets[:, 1 : ARMS.stop] = self.offsets[other, 1 : ARMS.stop] * uniform(0.88, 1.15, count, 1, 1)
        offsets[:, ELBOW.start : ARMS.stop] *= uniform(0.9, 1.1, count, 1, 1)
        bones = rotate(rotations[:, :, constant(*PARENTS)], offsets[:, None])
        bones[:, :, HIPS] = roots
        bones[:, :, HIPS, 1] += uniform(-0.01, 0.01, count, 1)
        positions = torch.einsum("jb,stbx->stjx", self.ancestry, bones)
        return Batch((self.ancestry @ offsets)[:, None], positions, rotations, valid)
