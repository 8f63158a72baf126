"""Records what the training script's network gives for a weights file, for a test that holds the library to it.

    python tools/body_reference.py src/ik/body.weights tests/body_network.json

The motion is synthetic. Lengths are in hip heights.
"""

import argparse
import json
from pathlib import Path

import torch
from torch import Tensor

from motion import ANKLE, ARM, ELBOW, HEAD, HIPS, NAMES, WRIST, Batch, rotation_matrix
from train_body import TICK_RATE, TRACKERS, Network, observe
from training import DEVICE, load

TICKS = 16
#: The T-pose's joints that the network's inputs depend on, by their names in VRM. A pair is given by its left joint.
REST = {
    "hips": (HIPS, [0.0, 1.0, 0.0]),
    "head": (HEAD, [0.0, 1.62, 0.02]),
    "UpperArm": (ARM.start, [0.19, 1.47, 0.0]),
    "LowerArm": (ELBOW.start, [0.48, 1.47, 0.0]),
    "Hand": (WRIST.start, [0.75, 1.47, 0.0]),
    "Foot": (ANKLE.start, [0.1, 0.08, 0.0]),
}


def rest_pose() -> tuple[Tensor, dict[str, list[float]]]:
    """Returns the T-pose's positions twice: by the training script's joint indices, and by VRM's bone names."""
    joints, by_name = torch.zeros(len(NAMES), 3), {}
    for name, (index, (x, y, z)) in REST.items():
        copies = {name: x} if name.islower() else {f"left{name}": x, f"right{name}": -x}
        for offset, (full_name, sideways) in enumerate(copies.items()):
            by_name[full_name] = [sideways, y, z]
            joints[index + offset] = torch.tensor(by_name[full_name])
    return joints, by_name


def rounded(values: Tensor) -> list[list[float]]:
    return [[round(value, 5) for value in row] for row in values.flatten(1).tolist()]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("weights", type=Path)
    parser.add_argument("out", type=Path)
    options = parser.parse_args()
    torch.manual_seed(1)
    network = Network(dropout=0).to(DEVICE)
    load(options.weights, network.layers())

    # Every joint moves and rotates along independent sine waves, while the whole body drifts forward.
    rest, by_name = rest_pose()
    seconds = torch.arange(TICKS)[:, None, None] / TICK_RATE
    waves = (4 * torch.rand(2, 1, len(NAMES), 3) * seconds + 7 * torch.rand(2, 1, len(NAMES), 3)).sin()
    positions, rotations = rest + 0.1 * waves[0] + seconds * torch.tensor([0.2, 0.0, 0.7]), 0.5 * waves[1]
    parts = (rest[None, None], positions[None], rotation_matrix(rotations)[None], torch.ones(1, TICKS))
    batch = Batch(*(part.to(DEVICE) for part in parts))

    runs = []
    for points in (3, 6):
        present = (torch.arange(len(TRACKERS), device=DEVICE) < points).float().expand(1, TICKS, -1)
        inputs, heading = observe(batch, present, noise=0)
        facing = heading[0, :, 0, 2].atan2(heading[0, :, 2, 2])
        runs.append({"points": points, "facing": facing.tolist(), "outputs": rounded(network(inputs)[0])})
    trackers = rounded(torch.cat([positions, rotations], -1)[:, TRACKERS])
    options.out.write_text(
        json.dumps({"rest": by_name, "trackers": trackers, "runs": runs}, separators=(",", ":")) + "\n"
    )


if __name__ == "__main__":
    main()
