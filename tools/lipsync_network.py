"""The lip-sync model. Its bands mirror src/lipsync/spectrum.rs, and its features and layers recogniser.rs beside it."""

from math import log1p

import torch
from torch import Tensor, nn

from speech import HOP, RATE, VISEMES
from training import DEVICE, Layer, dense, recurrent

#: In samples: 25 ms under a Hann window, padded to 32.
WINDOW, TRANSFORM = 400, 512
BANDS = 48
LOWEST_HZ, HIGHEST_HZ = 60, 7_400
MEL_BREAK_HZ = 700
POWER_FLOOR = 1e-12
#: They bring the logarithms of power to about zero mean and unit spread.
LEVEL_OFFSET, LOG_SPREAD = 16, 2.5
#: The frames that the network sees at once, and those by which its answer trails the audio.
CONTEXT, LAG = 3, 3
INPUTS = CONTEXT * (BANDS + 1)
CELLS = 128


def mel(hertz: Tensor) -> Tensor:
    return (hertz / MEL_BREAK_HZ).log1p()


def bin_frequencies() -> Tensor:
    return torch.arange(TRANSFORM // 2 + 1, device=DEVICE) * (RATE / TRANSFORM)


def bin_powers(frames: Tensor) -> Tensor:
    window = torch.hann_window(WINDOW, device=DEVICE)
    window = window / (TRANSFORM * window.square().sum()).sqrt()
    return torch.fft.rfft((frames - frames.mean(-1, keepdim=True)) * window, TRANSFORM).abs().square()


def mel_filters(hertz: Tensor) -> Tensor:
    """For bins at these frequencies, the share that each band takes."""
    low, high = (log1p(edge / MEL_BREAK_HZ) for edge in (LOWEST_HZ, HIGHEST_HZ))
    places = (mel(hertz)[..., None] - low) / (high - low) * (BANDS + 1)
    return (1 - (places - torch.arange(1, BANDS + 1, device=DEVICE)).abs()).clamp(min=0)


def features(band_powers: Tensor) -> Tensor:
    """The spectrum's shape, and then its level."""
    logs = (band_powers + POWER_FLOOR).log()
    level = logs.mean(-1, keepdim=True)
    return torch.cat([logs - level, level + LEVEL_OFFSET], -1) / LOG_SPREAD


def stream_features(audio: Tensor) -> Tensor:
    """Those of a stream from its start, after the zeros that the first frames have for context."""
    frames = nn.functional.pad(audio, (WINDOW - HOP, 0)).unfold(-1, WINDOW, HOP)
    heard = features(bin_powers(frames) @ mel_filters(bin_frequencies()))
    return nn.functional.pad(heard, (0, 0, CONTEXT - 1, 0))


class Network(nn.Module):
    """Two dense layers, of which the second adds to the first, and two GRUs. The visemes are read from both GRUs.

    The library runs the default shape. A teacher is wider, and also reads backward in time.
    """

    def __init__(self, dropout: float, width: int = CELLS, directions: int = 1) -> None:
        super().__init__()
        self.first = nn.Linear(INPUTS, width)
        self.second = nn.Linear(width, width)
        self.lower = nn.GRU(width, width // directions, batch_first=True, bidirectional=directions == 2)
        self.upper = nn.GRU(width, width // directions, batch_first=True, bidirectional=directions == 2)
        self.visemes = nn.Linear(2 * width, len(VISEMES))
        self.drop = nn.Dropout(dropout)
        self.directions = directions

    def start(self, count: int) -> Tensor:
        return torch.zeros(2, self.directions, count, self.lower.hidden_size, device=DEVICE)

    def forward(self, frames: Tensor, states: Tensor) -> tuple[Tensor, Tensor]:
        """What `visemes` takes, for each frame that has its context, and the states after the last."""
        oldest_first = frames.unfold(1, CONTEXT, 1).transpose(2, 3).flatten(2)
        first = self.first(oldest_first).relu()
        second = first + self.second(self.drop(first)).relu()
        lower, lower_state = self.lower(self.drop(second), states[0])
        upper, upper_state = self.upper(self.drop(lower), states[1])
        return self.drop(torch.cat([lower, upper], -1)), torch.stack([lower_state, upper_state])

    def hear(self, audio: Tensor) -> Tensor:
        """What `visemes` takes, after each 10 ms of each row of `audio`."""
        return self(stream_features(audio), self.start(len(audio)))[0]

    def layers(self) -> list[Layer]:
        memories = recurrent(self.lower) + recurrent(self.upper)
        return dense(self.first) + dense(self.second) + memories + dense(self.visemes)
