"""The lip-sync model: log-mel features, two dense layers and two GRUs.

The mel bands mirror src/lipsync/spectrum.rs, and the features and layers mirror src/lipsync/recogniser.rs.
"""

from math import log1p

import torch
from torch import Tensor, nn

from speech import HOP, RATE, VISEMES
from training import DEVICE, Layer, dense, recurrent

#: The samples of a frame, which is 25 ms under a Hann window.
WINDOW = 400
#: The samples of the FFT, to which a frame is padded.
FFT_SIZE = 512
#: The number of mel bands, and the range that they cover.
BANDS = 48
LOWEST_HZ, HIGHEST_HZ = 60, 7_400
#: The mel scale is about linear below this frequency, and logarithmic above.
MEL_BREAK_HZ = 700
#: Added to each band's power, so that silence has a finite logarithm.
POWER_FLOOR = 1e-12
#: The offset and divisor that bring the logarithms of power to about zero mean and unit spread.
LEVEL_OFFSET, LOG_SPREAD = 16, 2.5
#: The number of frames that the network sees at once.
CONTEXT = 3
#: The number of frames by which the network's answer trails the audio.
LAG = 3
INPUTS = CONTEXT * (BANDS + 1)
#: The width of each layer in the library's network.
CELLS = 128


def mel(hertz: Tensor) -> Tensor:
    return (hertz / MEL_BREAK_HZ).log1p()


def bin_frequencies() -> Tensor:
    return torch.arange(FFT_SIZE // 2 + 1, device=DEVICE) * (RATE / FFT_SIZE)


def bin_powers(frames: Tensor) -> Tensor:
    """Returns each frame's power in each FFT bin, after removing the frame's mean."""
    window = torch.hann_window(WINDOW, device=DEVICE)
    window = window / (FFT_SIZE * window.square().sum()).sqrt()
    return torch.fft.rfft((frames - frames.mean(-1, keepdim=True)) * window, FFT_SIZE).abs().square()


def mel_filters(hertz: Tensor) -> Tensor:
    """Returns triangular mel filters: the weight in each band of a bin at each of the frequencies `hertz`."""
    low, high = (log1p(edge / MEL_BREAK_HZ) for edge in (LOWEST_HZ, HIGHEST_HZ))
    band_positions = (mel(hertz)[..., None] - low) / (high - low) * (BANDS + 1)
    return (1 - (band_positions - torch.arange(1, BANDS + 1, device=DEVICE)).abs()).clamp(min=0)


def features(band_powers: Tensor) -> Tensor:
    """Returns each frame's features: the log of each band's power less their mean, and then that mean as the level."""
    logs = (band_powers + POWER_FLOOR).log()
    level = logs.mean(-1, keepdim=True)
    return torch.cat([logs - level, level + LEVEL_OFFSET], -1) / LOG_SPREAD


def stream_features(audio: Tensor) -> Tensor:
    """Returns the features of audio from its start, preceded by zeros as the first frames' context."""
    frames = nn.functional.pad(audio, (WINDOW - HOP, 0)).unfold(-1, WINDOW, HOP)
    frame_features = features(bin_powers(frames) @ mel_filters(bin_frequencies()))
    return nn.functional.pad(frame_features, (0, 0, CONTEXT - 1, 0))


class Network(nn.Module):
    """Two dense layers, of which the second is residual, and two GRUs. The `visemes` layer reads both GRUs.

    The library runs the default shape. A teacher is wider and bidirectional.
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

    def initial_states(self, count: int) -> Tensor:
        """Returns both GRUs' states for `count` streams that are starting."""
        return torch.zeros(2, self.directions, count, self.lower.hidden_size, device=DEVICE)

    def forward(self, frames: Tensor, states: Tensor) -> tuple[Tensor, Tensor]:
        """Returns the input of `visemes` for each frame that has its context, and the GRUs' states after the last."""
        oldest_first = frames.unfold(1, CONTEXT, 1).transpose(2, 3).flatten(2)
        first = self.first(oldest_first).relu()
        second = first + self.second(self.drop(first)).relu()
        lower, lower_state = self.lower(self.drop(second), states[0])
        upper, upper_state = self.upper(self.drop(lower), states[1])
        return self.drop(torch.cat([lower, upper], -1)), torch.stack([lower_state, upper_state])

    def encode_audio(self, audio: Tensor) -> Tensor:
        """Returns the input of `visemes` after each 10 ms of each row of `audio`."""
        return self(stream_features(audio), self.initial_states(len(audio)))[0]

    def layers(self) -> list[Layer]:
        """Returns the layers in the order of the weights file."""
        memories = recurrent(self.lower) + recurrent(self.upper)
        return dense(self.first) + dense(self.second) + memories + dense(self.visemes)
