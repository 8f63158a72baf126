"""Trains the lip-sync model: python tools/train_lipsync.py FOLDER src/lipsync/speech.weights

The folder holds 16 kHz clips from LibriSpeech, each with a .tsv of model-labelled phones and visemes. The features
mirror src/lipsync/spectrum.rs, and the network src/lipsync/recogniser.rs.
"""

import argparse
from pathlib import Path

import numpy as np
import soundfile
import torch
from torch import Tensor, nn
from torch.nn.functional import cross_entropy

from training import DEVICE, Layer, dense, recurrent, save, train, uniform

VISEMES = "sil PP FF TH DD kk CH SS nn RR aa E ih oh ou".split()
FIRST_VOWEL = VISEMES.index("aa")
RATE, HOP, WINDOW, FFT = 16_000, 160, 400, 512
BANDS, LOWEST_HZ, HIGHEST_HZ = 40, 60, 7_400
POWER_FLOOR = 1e-12
#: The frames that the network sees at once, and those by which its answer trails the audio.
CONTEXT, LAG = 3, 3


class Speech:
    """Every clip end to end, with a phone and a viseme for each hop."""

    def __init__(self, folder: Path) -> None:
        clips, labels = [], []
        self.phones = {"SIL": 0}
        for table in sorted(folder.glob("*.tsv")):
            sound = next(path for path in folder.glob(table.stem + ".*") if path != table)
            audio = soundfile.read(sound, dtype="float32")[0]
            own = np.zeros((len(audio) // HOP, 2), np.int64)
            for line in table.read_text().splitlines()[1:]:
                start, end, phone, viseme = line.split("\t")
                pair = self.phones.setdefault(phone, len(self.phones)), VISEMES.index(viseme)
                own[round(float(start) * 100) : round(float(end) * 100)] = pair
            clips.append(audio[: len(own) * HOP] / audio.std())
            labels.append(own)
        self.audio = torch.from_numpy(np.concatenate(clips)).to(DEVICE)
        self.labels = torch.from_numpy(np.concatenate(labels)).to(DEVICE)

    def sample(self, count: int, frames: int) -> tuple[Tensor, Tensor, Tensor]:
        """Spectra of speech at random pitches and paces, their labels, and each one's change of pitch."""
        pitch = uniform(-0.17, 0.3, count, 1).exp()
        hops = uniform(-0.2, 0.2, count, 1).exp() * torch.arange(frames, device=DEVICE)
        first = uniform(10, len(self.labels) - 2 * frames, count, 1).long()

        # Some stop on a vowel and hold it, as singers do.
        vowel = self.labels[first + hops.long(), 1]
        steady = (vowel >= FIRST_VOWEL) & (vowel == vowel.roll(3, 1)) & (vowel == vowel.roll(-3, 1))
        score, chosen = (steady * uniform(0, 1, count, frames))[:, : frames // 2].max(1, keepdim=True)
        held = hops.gather(1, chosen) + 1.5
        waver = uniform(0, 1.2, count, 1) * (hops * uniform(0.1, 0.5, count, 1)).sin()
        hops = torch.where((score > 0) & (uniform(0, 1, count, 1) < 0.06), hops.minimum(held + waver), hops)

        place = (hops[..., None] + 1) * HOP + pitch[..., None] * torch.arange(-WINDOW, 0, device=DEVICE)
        index, along = first[..., None] * HOP + place.floor().long(), place - place.floor()
        a, b, c, d = (self.audio[index + step] for step in (-1, 0, 1, 2))
        cubic = b + 0.5 * along * (c - a + along * (2 * a - 5 * b + 4 * c - d + along * (3 * (b - c) + d - a)))
        window = torch.hann_window(WINDOW, device=DEVICE)
        spectra = torch.fft.rfft(cubic * window, FFT) / (FFT * window.square().sum()).sqrt()
        labels = self.labels[first + hops.round().long()]
        return spectra, torch.cat([labels[:, :1].expand(-1, LAG, -1), labels[:, :-LAG]], 1), pitch


def mel(hertz: Tensor) -> Tensor:
    return (1 + hertz / 700).log()


def record(spectra: Tensor, labels: Tensor, pitch: Tensor) -> tuple[Tensor, Tensor]:
    """Band powers of the speech through another throat, room and microphone, and their labels."""
    count, frames, bins = spectra.shape
    hertz = torch.arange(bins, device=DEVICE) * RATE / FFT

    def sometimes(share: float) -> Tensor:
        return (uniform(0, 1, count, 1, 1) < share).float()

    def colour(strength: float) -> Tensor:
        waves = (torch.arange(1, 6, device=DEVICE)[:, None] * mel(hertz) * 1.25 + uniform(0, 7, count, 5, 1)).cos()
        return (strength * waves * uniform(0, 1, count, 5, 1)).sum(1, keepdim=True).exp()

    speaks = sometimes(0.96)
    hiss = (hertz + 20) ** -uniform(0, 1, count, 1, 1) * colour(0.4)
    hiss = hiss / hiss.norm(dim=-1, keepdim=True) * 10 ** -(uniform(0.4, 2, count, 1, 1) + 3 * sometimes(0.55))
    heard = spectra * speaks * colour(0.22) + torch.randn_like(spectra) * hiss
    # A telephone's band, or a codec's.
    heard = heard * (hertz < RATE - sometimes(0.12) * uniform(9_000, 12_400, count, 1, 1))

    # Formants move about half as far as the pitch does.
    warp = pitch[..., None] ** -0.5 * uniform(-0.07, 0.07, count, 1, 1).exp()
    low, high = (float(np.log1p(edge / 700)) for edge in (LOWEST_HZ, HIGHEST_HZ))
    places = (mel(hertz[:, None] * warp) - low) / (high - low) * (BANDS + 1)
    power = heard.abs().square() @ (1 - (places - torch.arange(1, BANDS + 1, device=DEVICE)).abs()).clamp(min=0)

    age = torch.arange(frames, device=DEVICE)[:, None] - torch.arange(frames, device=DEVICE)
    echoes = (age > 1) * uniform(0.6, 0.87, count, 1, 1) ** age.abs() * uniform(0, 0.06, count, 1, 1) * sometimes(0.25)
    gain = 10 ** uniform(-5.6, -1.4, count, 1, 1)
    return (power + echoes @ power) * gain, labels * speaks.long()


def features(power: Tensor) -> Tensor:
    """Each frame's shape and level, with those of the frames before it."""
    bands = (power + POWER_FLOOR).log()
    level = bands.mean(-1, keepdim=True)
    # A stretch of bands is hidden, so that no one band is leant on.
    band = torch.arange(BANDS, device=DEVICE) - uniform(0, BANDS, len(power), 1, 1)
    shape = (bands - level) * (band.abs() > uniform(-2, 3, len(power), 1, 1))
    frames = torch.cat([shape / 2.5, (level + 16) / 2.5], -1)
    return torch.cat([frames.roll(age, 1) for age in reversed(range(CONTEXT))], -1)


class Network(nn.Module):
    def __init__(self, phones: int, count: int, dropout: float) -> None:
        super().__init__()
        self.first = nn.Linear(CONTEXT * (BANDS + 1), 128)
        self.lower, self.upper = nn.GRU(128, 128, batch_first=True), nn.GRU(128, 128, batch_first=True)
        self.visemes, self.phones = nn.Linear(256, len(VISEMES)), nn.Linear(256, phones)
        self.drop = nn.Dropout(dropout)
        self.states = torch.zeros(2, 1, count, 128, device=DEVICE)

    def forward(self, inputs: Tensor) -> tuple[Tensor, Tensor]:
        # Half go on from the last batch, so that it learns to run for hours.
        states = self.states * (uniform(0, 1, len(inputs), 1) < 0.5)
        lower, first = self.lower(self.drop(self.first(inputs).relu()), states[0])
        upper, second = self.upper(self.drop(lower), states[1])
        self.states.copy_(torch.stack([first, second]).detach())
        both = self.drop(torch.cat([lower, upper], -1))
        return self.visemes(both), self.phones(both)

    def layers(self) -> list[Layer]:
        return dense(self.first) + recurrent(self.lower) + recurrent(self.upper) + dense(self.visemes)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("out", type=Path)
    parser.add_argument("--steps", type=int, default=7000)
    parser.add_argument("--decay", type=float, default=0.15)
    parser.add_argument("--dropout", type=float, default=0.2)
    options = parser.parse_args()
    torch.manual_seed(1)
    speech, count, frames = Speech(options.folder), 192, 150
    network = Network(len(speech.phones), count, options.dropout).to(DEVICE)

    def loss() -> Tensor:
        power, labels = record(*speech.sample(count, frames))
        # The first frames have wrapped round. Phones are learnt only as a help to the visemes.
        visemes, phones = (found[:, LAG:].flatten(0, 1) for found in network(features(power)[:, CONTEXT:]))
        labels = labels[:, CONTEXT + LAG :].flatten(0, 1)
        return cross_entropy(visemes, labels[:, 1]) + 0.5 * cross_entropy(phones, labels[:, 0])

    train(network, loss, options.steps, 5e-3, options.decay)
    save(options.out, network.layers())


if __name__ == "__main__":
    main()
