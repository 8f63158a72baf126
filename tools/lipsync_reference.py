"""Records what the training script's network gives for a weights file, for a test that holds the library to it.

    python tools/lipsync_reference.py src/lipsync/speech.weights tests/lipsync_network.json

The audio is synthetic: two vowels and a hiss, on a constant offset.
"""

import argparse
import json
from pathlib import Path

import torch
from torch import Tensor

from lipsync_network import Network
from speech import RATE
from training import DEVICE, load

#: The first three formants of "ah" and "ee", and their bandwidth, in hertz.
VOWELS = ([750, 1_200, 2_600], [300, 2_300, 3_000])
BANDWIDTH = 100
#: The vowels' starting pitch in hertz, and the length of each sound.
PITCH = 130
SOUND_SECONDS = 0.15
#: The samples are stored as 16-bit integers, of which this is full scale.
FULL_SCALE = 32_768


def vowel(formants: list[int], seconds: Tensor) -> Tensor:
    """Returns samples at the times `seconds`: the harmonics of a rising pitch, which are louder near the formants."""
    harmonics = PITCH * torch.arange(1, RATE // 2 // PITCH)[:, None]
    gains = (1 / (1 + ((harmonics - torch.tensor(formants)) / BANDWIDTH) ** 2)).sum(1, keepdim=True)
    return (gains * (2 * torch.pi * harmonics * seconds * (1 + 0.2 * seconds)).sin()).sum(0)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("weights", type=Path)
    parser.add_argument("out", type=Path)
    options = parser.parse_args()
    torch.manual_seed(1)
    network = Network(dropout=0).to(DEVICE)
    load(options.weights, network.layers())

    seconds = torch.arange(round(SOUND_SECONDS * RATE)) / RATE
    # Differencing leaves mostly the high frequencies of the noise.
    hiss = 0.1 * torch.randn(len(seconds) + 3).diff(n=3)
    sound = torch.cat([vowel(formants, seconds) for formants in VOWELS] + [hiss])
    samples = (1_000 * sound + 200 + 5 * torch.randn(len(sound))).round()
    likelihoods = network.visemes(network.encode_audio(samples[None].to(DEVICE) / FULL_SCALE))[0].softmax(-1)
    rows = [[round(value, 4) for value in row] for row in likelihoods.tolist()]
    reference = {"samples": samples.long().tolist(), "likelihoods": rows}
    options.out.write_text(json.dumps(reference, separators=(",", ":")) + "\n")


if __name__ == "__main__":
    main()
