"""Endless training audio: speech through another throat, room, codec and microphone, over music and noise.

Each row of a batch is a stream that goes on in the next batch, until it restarts with another speaker and scene. So the
network learns to use all that it has heard of a speaker, although its gradients reach back only one batch.
"""

import io
from concurrent.futures import ThreadPoolExecutor
from typing import NamedTuple

import numpy as np
import soundfile
import torch
from torch import Tensor
from torch.nn.functional import grid_sample

from lipsync_network import CONTEXT, LAG, WINDOW, bin_frequencies, bin_powers, features, mel, mel_filters
from speech import HOP, RATE, Clip, write_opus
from training import DEVICE, draw, uniform

#: How often each set is heard. Each set of speech that is not named is Common Voice in one more language.
SPEECH_SHARES = {
    "en_librispeech_test_clean": 29,
    "en_librispeech_train": 21,
    "en_common_voice": 5,
    "speechocean": 12,
    "ja_common_voice": 1.5,
    "ja_kanji_alive": 4,
    "ja_synthetic": 4,
    "ja_singing": 0.5,
    "singing_synthetic": 3.5,
    "held_vowel_synthetic": 2.5,
    "formant_synthetic": 2,
    "zh_common_voice": 3,
}
OTHER_LANGUAGE_SHARE = 1.4
NOISE_SHARES: dict[str, float] = {
    "noise_music": 35,
    "noise_instrument_synthetic": 25,
    "noise_ambient": 15,
    "noise_room": 14,
    "noise_keyboard": 8,
    "noise_tone_synthetic": 3,
}
#: Every so many clips of speech go through Opus again, at these kbit/s by turns.
CODEC_PERIOD = 6
CODEC_KILOBITS = (6, 8, 10, 12)

FRAMES = 128
#: The chance in each batch that a stream restarts.
RESTART_CHANCE = 0.2
#: The shares of streams that have no speech, that have noise under it, an echo, hiss, a narrow band, and clipping.
NOISE_ONLY, NOISY, ECHOING, HISSING, NARROW, CLIPPED = 0.12, 0.25, 0.15, 0.3, 0.08, 0.04
#: The chance in each batch that the speaker of a noisy stream says nothing, while the noise goes on.
PAUSE_CHANCE = 0.12
#: Natural logarithms of the greatest changes of the speech's pitch and pace, and of the noise's speed.
LOWER_PITCH, HIGHER_PITCH, PACE_CHANGE, NOISE_SPEED_CHANGE = -0.2, 0.3, 0.25, 0.35
#: Decibels: of noise and of hiss against the speech, of the hiss that every stream has, and of the speech at the end.
NOISE_LEVELS, HISS_LEVELS, FAINT_HISS_LEVELS, SPEECH_LEVELS = (-28, -3), (-40, -10), (-110, -50), (-56, -12)
#: The seconds in which an echo falls by 60 dB, and its decibels against the direct sound.
REVERBERATION_TIMES, ECHO_LEVELS = (0.15, 0.7), (-18, -2)
#: The hertz at which a narrow band ends, and the decibels of what is left above that.
NARROW_EDGES, STOP_BAND_LEVELS = (3_400, 7_000), (-100, -20)
ECHO_SAMPLES = 4096
#: What one batch can take of a stream, at the fastest pace and lowest pitch. It has small factors, for the FFT.
SPAN = 40_960
#: Reading may pass a set's end by so many frames, of the next set or of zeros.
MARGIN = 512


def load_clip(clip: Clip, kilobits: int | None) -> tuple[np.ndarray, np.ndarray]:
    """Whole frames of audio at unit level, and their phones."""
    audio = clip.audio()
    if kilobits:
        file = io.BytesIO()
        write_opus(file, audio, kilobits)
        audio = soundfile.read(io.BytesIO(file.getvalue()), dtype="float32")[0]
    frames = len(audio) // HOP
    return audio[: frames * HOP] / audio.std(), clip.labels(frames)


class Tape:
    """Clips end to end, set after set."""

    def __init__(self, clips: list[Clip], shares: dict[str, float]) -> None:
        self.sets = sorted({clip.set for clip in clips})
        coded = [clip for clip in clips if clip.is_speech][::CODEC_PERIOD]
        takes: list[tuple[Clip, int | None]] = [(clip, None) for clip in clips]
        takes += [(clip, CODEC_KILOBITS[index % len(CODEC_KILOBITS)]) for index, clip in enumerate(coded)]
        takes.sort(key=lambda take: take[0].set)
        with ThreadPoolExecutor() as pool:
            audio, phones = zip(*pool.map(lambda take: load_clip(*take), takes), strict=True)
        lengths = np.bincount([self.sets.index(clip.set) for clip, _ in takes], [len(own) for own in phones])
        self.lengths = torch.tensor(lengths, device=DEVICE).long()
        self.starts = self.lengths.cumsum(0) - self.lengths + MARGIN
        self.shares = torch.tensor([shares.get(name, OTHER_LANGUAGE_SHARE) for name in self.sets], device=DEVICE)
        self.audio = torch.from_numpy(np.pad(np.concatenate(audio), MARGIN * HOP)).to(DEVICE)
        self.phones = torch.from_numpy(np.pad(np.concatenate(phones), MARGIN)).to(DEVICE)


class Players:
    """For each stream, a set of a tape and a frame within that."""

    def __init__(self, tape: Tape, count: int) -> None:
        self.tape = tape
        self.sets = torch.zeros(count, dtype=torch.long, device=DEVICE)
        self.offsets = torch.zeros(count, dtype=torch.long, device=DEVICE)

    def advance(self, frames: Tensor, restarts: Tensor) -> Tensor:
        """Returns each one's frame of the tape before it moved on."""
        self.sets.copy_(draw(self.tape.shares, len(self.sets)).where(restarts, self.sets))
        lengths = self.tape.lengths[self.sets]
        offsets = (uniform(0, 1, len(lengths)) * lengths).long().where(restarts, self.offsets)
        self.offsets.copy_((offsets + frames.round().long()) % lengths)
        return self.tape.starts[self.sets] + offsets

    def play(self, first: Tensor, speed: Tensor, lead: int) -> Tensor:
        """`SPAN` samples at this speed, in which frame `first` ends at sample `lead`."""
        reach = 3 * SPAN // 2
        chunks = self.tape.audio.unfold(0, reach, 1)[(first + 1) * HOP - 2 * lead]
        places = 2 * lead + speed * torch.arange(-lead, SPAN - lead, device=DEVICE)
        grid = torch.stack([places * (2 / (reach - 1)) - 1, torch.zeros_like(places)], -1)
        return grid_sample(chunks[:, None, None], grid[:, None], "bicubic", align_corners=True)[:, 0, 0]


class Dice:
    """Random columns, with a row for each stream. The n-th of a batch is the same until the stream restarts."""

    COLUMNS = 64

    def __init__(self, count: int) -> None:
        self.table = uniform(0, 1, count, self.COLUMNS)
        self.used = 0

    def begin(self, restarts: Tensor) -> None:
        self.table.copy_(torch.rand_like(self.table).where(restarts[:, None], self.table))
        self.used = 0

    def uniform(self, low: float, high: float, columns: int = 1) -> Tensor:
        self.used += columns
        return low + (high - low) * self.table[:, self.used - columns : self.used]

    def peaked(self, low: float, high: float) -> Tensor:
        return self.uniform(low, high, 2).mean(1, keepdim=True)

    def amplitude(self, low_decibels: float, high_decibels: float) -> Tensor:
        return 10 ** (self.uniform(low_decibels, high_decibels) / 20)

    def sometimes(self, share: float) -> Tensor:
        return self.uniform(0, 1) < share


def hiss_tape() -> Tensor:
    """Unit noise of many colours, from white to brown."""
    hertz = torch.fft.rfftfreq(4 * SPAN, 1 / RATE, device=DEVICE)
    slopes = torch.linspace(0, 1, 64, device=DEVICE)[:, None]
    white = torch.randn(len(slopes), len(hertz), dtype=torch.cfloat, device=DEVICE)
    noise = torch.fft.irfft(white / (hertz + 20) ** slopes)
    return (noise / noise.std(1, keepdim=True)).flatten()


def add_echo(audio: Tensor, dice: Dice) -> None:
    """A room's, as decaying noise after the direct sound. It spoils the first `ECHO_SAMPLES`."""
    rows = round(ECHOING * len(audio))
    seconds = torch.arange(ECHO_SAMPLES, device=DEVICE) / RATE
    reverberation_time, level = dice.uniform(*REVERBERATION_TIMES)[:rows], dice.amplitude(*ECHO_LEVELS)[:rows]
    tail = torch.randn(rows, ECHO_SAMPLES, device=DEVICE) * 1000 ** (-seconds / reverberation_time) * (seconds > 0.003)
    tail = tail * level / tail.norm(dim=1, keepdim=True)
    audio[:rows] += torch.fft.irfft(torch.fft.rfft(audio[:rows]) * torch.fft.rfft(tail, SPAN))


class Microphone:
    """Each stream's gain, colour and bandwidth. It also moves the formants, which are only a stretch of the bands."""

    def __init__(self, dice: Dice, pitch: Tensor) -> None:
        self.gain = dice.amplitude(*SPEECH_LEVELS)
        self.ripples = dice.uniform(0, 0.2, 5)[..., None]
        self.phases = dice.uniform(0, 2 * torch.pi, 5)[..., None]
        self.highest_hz = dice.uniform(*NARROW_EDGES) + RATE * ~dice.sometimes(NARROW)
        self.stop_band = dice.amplitude(*STOP_BAND_LEVELS) * dice.sometimes(0.7)
        # Resampling moved them as far as the pitch. In people they move about half as far.
        self.warp = pitch**-0.5 * dice.peaked(-0.1, 0.1).exp()

    def bands(self, frames: Tensor) -> Tensor:
        hertz = bin_frequencies() * self.warp
        orders = torch.arange(1, self.ripples.shape[1] + 1, device=DEVICE)[:, None]
        colour = (self.ripples * (1.25 * orders * mel(hertz)[:, None] + self.phases).cos()).sum(1).exp()
        response = self.gain * torch.where(hertz < self.highest_hz, colour, self.stop_band)
        return bin_powers(frames) @ (mel_filters(hertz) * response.square()[..., None])


class Batch(NamedTuple):
    #: `FRAMES` for each stream, after those that are only context.
    features: Tensor
    #: For each, the frame of the tape that was `LAG` before it. Where nobody speaks it is the first, which is silent.
    labelled_frames: Tensor
    restarts: Tensor


class Streams:
    def __init__(self, clips: list[Clip], count: int) -> None:
        self.speech = Players(Tape([clip for clip in clips if clip.is_speech], SPEECH_SHARES), count)
        self.noise = Players(Tape([clip for clip in clips if not clip.is_speech], NOISE_SHARES), count)
        self.hiss = hiss_tape().unfold(0, SPAN, 1)
        self.dice = Dice(count)
        self.count = count

    def background(self, restarts: Tensor, is_heard: Tensor, is_alone: Tensor) -> Tensor:
        """Frames of noise and hiss. The speech's level is 1."""
        dice = self.dice
        speed = dice.peaked(-NOISE_SPEED_CHANGE, NOISE_SPEED_CHANGE).exp()
        lead = WINDOW + (CONTEXT - 1) * HOP
        noise = self.noise.play(self.noise.advance(FRAMES * speed[:, 0], restarts), speed, lead)
        level = torch.where(is_alone, 1, dice.amplitude(*NOISE_LEVELS) * is_heard)
        hiss_level = torch.where(
            dice.sometimes(HISSING), dice.amplitude(*HISS_LEVELS), dice.amplitude(*FAINT_HISS_LEVELS)
        )
        colours = (dice.uniform(0, 0.97)[:, 0] + uniform(0, 0.02, self.count)) * len(self.hiss)
        frames = (noise * level + self.hiss[colours.long()] * hiss_level).unfold(1, WINDOW, HOP)
        return frames[:, : FRAMES + CONTEXT - 1]

    def next(self) -> Batch:
        dice, restarts = self.dice, uniform(0, 1, self.count) < RESTART_CHANCE
        dice.begin(restarts)
        pitch = dice.peaked(LOWER_PITCH, HIGHER_PITCH).exp()
        # Whole frames pass in a batch, so that the next one follows on.
        pace = (FRAMES * dice.peaked(-PACE_CHANGE, PACE_CHANGE).exp()).round() / FRAMES
        first = self.speech.advance(FRAMES * pace[:, 0], restarts)
        lead = ECHO_SAMPLES + 3 * WINDOW
        audio = self.speech.play(first, pitch, lead)
        add_echo(audio, dice)

        # Resampling changed the pitch and the pace together. The distance between frames sets the pace again.
        ends = lead + torch.arange(1 - CONTEXT, FRAMES, device=DEVICE) * HOP * pace / pitch
        streams = torch.arange(self.count, device=DEVICE)[:, None]
        frames = audio.unfold(1, WINDOW, 1)[streams, ends.round().long() - WINDOW]
        # A label is of the middle of its frame.
        labelled = pace * (torch.arange(FRAMES, device=DEVICE) - LAG - 0.5) + 1
        labelled_frames = first[:, None] + labelled.floor().long()

        is_noise_only, is_noisy = dice.sometimes(NOISE_ONLY), dice.sometimes(NOISY)
        speaks = ~is_noise_only & ~(is_noisy & (uniform(0, 1, self.count, 1) < PAUSE_CHANCE))
        frames = frames * speaks[..., None] + self.background(restarts, is_noisy, is_noise_only & dice.sometimes(0.95))
        peak = torch.where(dice.sometimes(CLIPPED), dice.uniform(1, 4), torch.inf)[..., None]
        frames = frames.clamp(-peak, peak)
        return Batch(features(Microphone(dice, pitch).bands(frames)), labelled_frames * speaks, restarts)
