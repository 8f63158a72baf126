"""Endless training audio: speech, augmented with another voice, room, codec and microphone, over music and noise.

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

#: The relative chance that a stream plays each set. A speech set that is not named here is Common Voice in
#: another language.
SPEECH_WEIGHTS = {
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
OTHER_LANGUAGE_WEIGHT = 1.4
NOISE_WEIGHTS: dict[str, float] = {
    "noise_music": 35,
    "noise_instrument_synthetic": 25,
    "noise_ambient": 15,
    "noise_room": 14,
    "noise_keyboard": 8,
    "noise_tone_synthetic": 3,
}
#: One speech clip in this many also gets a copy that is encoded with Opus again, at each of these kbit/s in turn.
CODEC_PERIOD = 6
CODEC_KILOBITS = (6, 8, 10, 12)

#: The frames of each stream in a batch.
FRAMES = 128
#: The chance in each batch that a stream restarts.
RESTART_CHANCE = 0.2
#: The chance in each batch that the speaker of a noisy stream says nothing, while the noise goes on.
PAUSE_CHANCE = 0.12

# The fractions of the streams that have no speech, noise under the speech, an echo, hiss, a narrow band, and clipping.
NOISE_ONLY = 0.12
NOISY = 0.25
ECHOING = 0.15
HISSING = 0.3
NARROW = 0.08
CLIPPED = 0.04
#: The fraction of the streams with no speech whose noise is as loud as speech. The rest are quieter.
LOUD_NOISE = 0.95

# The natural logarithms of the greatest changes to the speech's pitch, pace and formants, and to the noise's speed.
LOWER_PITCH, HIGHER_PITCH = -0.2, 0.3
PACE_CHANGE = 0.25
FORMANT_CHANGE = 0.1
NOISE_SPEED_CHANGE = 0.35

# Ranges in decibels against the speech: of noise, of hiss, and of the faint hiss that every other stream has.
NOISE_LEVELS = (-28, -3)
HISS_LEVELS = (-40, -10)
FAINT_HISS_LEVELS = (-110, -50)
#: The range of the speech's final level, in decibels against full scale.
SPEECH_LEVELS = (-56, -12)

#: The range of seconds in which an echo falls by 60 dB.
REVERBERATION_TIMES = (0.15, 0.7)
#: The range of an echo's decibels against the direct sound.
ECHO_LEVELS = (-18, -2)
#: The seconds from the direct sound to the first reflection.
ECHO_DELAY = 0.003
#: The length of an echo's impulse response.
ECHO_SAMPLES = 4096

#: The range of hertz at which a narrow band ends.
NARROW_EDGES = (3_400, 7_000)
#: The range of decibels of what is left above a narrow band, and the fraction of the streams in which anything is.
STOP_BAND_LEVELS = (-100, -20)
LEAKY_STOP_BAND = 0.7

#: The samples that one batch can take of a stream, at the fastest pace and lowest pitch. Its factors are small, for the
#: FFT.
SPAN = 40_960
#: The frames of zeros at each end of a corpus. A read may pass a set's end by this much, into the next set or these.
MARGIN = 512


def load_clip(clip: Clip, kilobits: int | None) -> tuple[np.ndarray, np.ndarray]:
    """Returns a clip's audio, cut to whole frames and scaled to an RMS of 1, and each frame's phone.

    With `kilobits`, the audio first goes through Opus at that rate.
    """
    audio = clip.audio()
    if kilobits:
        file = io.BytesIO()
        write_opus(file, audio, kilobits)
        audio = soundfile.read(io.BytesIO(file.getvalue()), dtype="float32")[0]
    frames = len(audio) // HOP
    return audio[: frames * HOP] / audio.std(), clip.labels(frames)


class Corpus:
    """The audio and phones of clips, end to end on the device, grouped by set.

    `starts` and `lengths` give each set's range of frames.
    """

    def __init__(self, clips: list[Clip], set_weights: dict[str, float]) -> None:
        self.sets = sorted({clip.set for clip in clips})
        recoded = [clip for clip in clips if clip.is_speech][::CODEC_PERIOD]
        takes: list[tuple[Clip, int | None]] = [(clip, None) for clip in clips]
        takes += [(clip, CODEC_KILOBITS[index % len(CODEC_KILOBITS)]) for index, clip in enumerate(recoded)]
        takes.sort(key=lambda take: take[0].set)
        with ThreadPoolExecutor() as pool:
            audio, phones = zip(*pool.map(lambda take: load_clip(*take), takes), strict=True)
        lengths = np.bincount([self.sets.index(clip.set) for clip, _ in takes], [len(labels) for labels in phones])
        self.lengths = torch.tensor(lengths, device=DEVICE).long()
        self.starts = self.lengths.cumsum(0) - self.lengths + MARGIN
        self.set_weights = torch.tensor(
            [set_weights.get(name, OTHER_LANGUAGE_WEIGHT) for name in self.sets], device=DEVICE
        )
        self.audio = torch.from_numpy(np.pad(np.concatenate(audio), MARGIN * HOP)).to(DEVICE)
        self.phones = torch.from_numpy(np.pad(np.concatenate(phones), MARGIN)).to(DEVICE)


class Playheads:
    """Each stream's position in a corpus: a set, and a frame within that set."""

    def __init__(self, corpus: Corpus, count: int) -> None:
        self.corpus = corpus
        self.sets = torch.zeros(count, dtype=torch.long, device=DEVICE)
        self.offsets = torch.zeros(count, dtype=torch.long, device=DEVICE)

    def advance(self, frames: Tensor, restarts: Tensor) -> Tensor:
        """Moves each stream on by `frames`, and returns the frame of the corpus at which it was.

        A stream that restarts first jumps to a random frame of a random set.
        """
        self.sets.copy_(draw(self.corpus.set_weights, len(self.sets)).where(restarts, self.sets))
        lengths = self.corpus.lengths[self.sets]
        offsets = (uniform(0, 1, len(lengths)) * lengths).long().where(restarts, self.offsets)
        self.offsets.copy_((offsets + frames.round().long()) % lengths)
        return self.corpus.starts[self.sets] + offsets

    def play(self, first: Tensor, speed: Tensor, lead: int) -> Tensor:
        """Returns `SPAN` samples of each stream, resampled at `speed`, in which frame `first` ends at sample `lead`."""
        chunk_samples = 3 * SPAN // 2
        chunks = self.corpus.audio.unfold(0, chunk_samples, 1)[(first + 1) * HOP - 2 * lead]
        positions = 2 * lead + speed * torch.arange(-lead, SPAN - lead, device=DEVICE)
        grid = torch.stack([positions * (2 / (chunk_samples - 1)) - 1, torch.zeros_like(positions)], -1)
        return grid_sample(chunks[:, None, None], grid[:, None], "bicubic", align_corners=True)[:, 0, 0]


class StreamRandom:
    """Random numbers that stay the same for each stream until it restarts.

    Each call takes the next columns of a table that has a row for each stream. So every batch must make the same calls
    in the same order.
    """

    COLUMNS = 64

    def __init__(self, count: int) -> None:
        self.table = uniform(0, 1, count, self.COLUMNS)
        self.used_columns = 0

    def begin_batch(self, restarts: Tensor) -> None:
        """Draws new rows for the streams that restart, and goes back to the first column."""
        self.table.copy_(torch.rand_like(self.table).where(restarts[:, None], self.table))
        self.used_columns = 0

    def uniform(self, low: float, high: float, columns: int = 1) -> Tensor:
        self.used_columns += columns
        return low + (high - low) * self.table[:, self.used_columns - columns : self.used_columns]

    def triangular(self, low: float, high: float) -> Tensor:
        return self.uniform(low, high, 2).mean(1, keepdim=True)

    def amplitude(self, low_decibels: float, high_decibels: float) -> Tensor:
        return 10 ** (self.uniform(low_decibels, high_decibels) / 20)

    def sometimes(self, chance: float) -> Tensor:
        return self.uniform(0, 1) < chance


def coloured_noise() -> Tensor:
    """Returns stretches of noise with an RMS of 1, end to end, whose colours run from white to brown."""
    hertz = torch.fft.rfftfreq(4 * SPAN, 1 / RATE, device=DEVICE)
    slopes = torch.linspace(0, 1, 64, device=DEVICE)[:, None]
    white = torch.randn(len(slopes), len(hertz), dtype=torch.cfloat, device=DEVICE)
    noise = torch.fft.irfft(white / (hertz + 20) ** slopes)
    return (noise / noise.std(1, keepdim=True)).flatten()


def add_echo(audio: Tensor, random: StreamRandom) -> None:
    """Adds reverberation to the first streams, by convolving them with decaying noise.

    The convolution is circular, so it spoils the first `ECHO_SAMPLES` samples.
    """
    rows = round(ECHOING * len(audio))
    seconds = torch.arange(ECHO_SAMPLES, device=DEVICE) / RATE
    reverberation_time, level = random.uniform(*REVERBERATION_TIMES)[:rows], random.amplitude(*ECHO_LEVELS)[:rows]
    tail = (
        torch.randn(rows, ECHO_SAMPLES, device=DEVICE)
        * 1000 ** (-seconds / reverberation_time)
        * (seconds > ECHO_DELAY)
    )
    tail = tail * level / tail.norm(dim=1, keepdim=True)
    audio[:rows] += torch.fft.irfft(torch.fft.rfft(audio[:rows]) * torch.fft.rfft(tail, SPAN))


class Microphone:
    """Each stream's gain, frequency response and bandwidth. It also shifts the formants, by stretching the bands."""

    def __init__(self, random: StreamRandom, pitch: Tensor) -> None:
        self.gain = random.amplitude(*SPEECH_LEVELS)
        # The log of the frequency response is a sum of five cosines over the mel scale.
        self.ripples = random.uniform(0, 0.2, 5)[..., None]
        self.phases = random.uniform(0, 2 * torch.pi, 5)[..., None]
        self.highest_hz = random.uniform(*NARROW_EDGES) + RATE * ~random.sometimes(NARROW)
        self.stop_band = random.amplitude(*STOP_BAND_LEVELS) * random.sometimes(LEAKY_STOP_BAND)
        # Resampling moved the formants as far as the pitch. Between people, they move about half as far.
        self.warp = pitch**-0.5 * random.triangular(-FORMANT_CHANGE, FORMANT_CHANGE).exp()

    def bands(self, frames: Tensor) -> Tensor:
        """Returns each frame's power in each mel band."""
        hertz = bin_frequencies() * self.warp
        orders = torch.arange(1, self.ripples.shape[1] + 1, device=DEVICE)[:, None]
        colour = (self.ripples * (1.25 * orders * mel(hertz)[:, None] + self.phases).cos()).sum(1).exp()
        response = self.gain * torch.where(hertz < self.highest_hz, colour, self.stop_band)
        return bin_powers(frames) @ (mel_filters(hertz) * response.square()[..., None])


class Batch(NamedTuple):
    #: Each stream's features for `FRAMES` frames, preceded by the `CONTEXT - 1` frames that are only context.
    features: Tensor
    #: For each frame, the index in the corpus of its label, which is `LAG` frames earlier. Where nobody speaks, the
    #: index is 0, which is silence.
    labelled_frames: Tensor
    #: Whether each stream restarted with this batch.
    restarts: Tensor


class Streams:
    """Makes batches from `count` streams."""

    def __init__(self, clips: list[Clip], count: int) -> None:
        self.speech = Playheads(Corpus([clip for clip in clips if clip.is_speech], SPEECH_WEIGHTS), count)
        self.noise = Playheads(Corpus([clip for clip in clips if not clip.is_speech], NOISE_WEIGHTS), count)
        self.hiss = coloured_noise().unfold(0, SPAN, 1)
        self.random = StreamRandom(count)
        self.count = count

    def background(self, restarts: Tensor, is_under_speech: Tensor, is_alone: Tensor) -> Tensor:
        """Returns frames of noise and hiss, for speech whose level is 1. The flags say which streams have noise."""
        random = self.random
        speed = random.triangular(-NOISE_SPEED_CHANGE, NOISE_SPEED_CHANGE).exp()
        lead = WINDOW + (CONTEXT - 1) * HOP
        noise = self.noise.play(self.noise.advance(FRAMES * speed[:, 0], restarts), speed, lead)
        level = torch.where(is_alone, 1, random.amplitude(*NOISE_LEVELS) * is_under_speech)
        hiss_level = torch.where(
            random.sometimes(HISSING), random.amplitude(*HISS_LEVELS), random.amplitude(*FAINT_HISS_LEVELS)
        )
        # A stream keeps its colour of hiss, but starts at another sample in each batch.
        hiss_starts = (random.uniform(0, 0.97)[:, 0] + uniform(0, 0.02, self.count)) * len(self.hiss)
        frames = (noise * level + self.hiss[hiss_starts.long()] * hiss_level).unfold(1, WINDOW, HOP)
        return frames[:, : FRAMES + CONTEXT - 1]

    def next(self) -> Batch:
        random, restarts = self.random, uniform(0, 1, self.count) < RESTART_CHANCE
        random.begin_batch(restarts)
        pitch = random.triangular(LOWER_PITCH, HIGHER_PITCH).exp()
        # Round the pace so that a batch covers whole frames of the corpus, and the next batch follows on exactly.
        pace = (FRAMES * random.triangular(-PACE_CHANGE, PACE_CHANGE).exp()).round() / FRAMES
        first = self.speech.advance(FRAMES * pace[:, 0], restarts)
        lead = ECHO_SAMPLES + 3 * WINDOW
        audio = self.speech.play(first, pitch, lead)
        add_echo(audio, random)

        # Resampling changed the pitch and the pace together. The distance between frames sets the pace again.
        ends = lead + torch.arange(1 - CONTEXT, FRAMES, device=DEVICE) * HOP * pace / pitch
        streams = torch.arange(self.count, device=DEVICE)[:, None]
        frames = audio.unfold(1, WINDOW, 1)[streams, ends.round().long() - WINDOW]
        # A frame takes the label at its middle.
        labelled = pace * (torch.arange(FRAMES, device=DEVICE) - LAG - 0.5) + 1
        labelled_frames = first[:, None] + labelled.floor().long()

        is_noise_only, is_noisy = random.sometimes(NOISE_ONLY), random.sometimes(NOISY)
        speaks = ~is_noise_only & ~(is_noisy & (uniform(0, 1, self.count, 1) < PAUSE_CHANCE))
        frames = frames * speaks[..., None] + self.background(
            restarts, is_noisy, is_noise_only & random.sometimes(LOUD_NOISE)
        )
        peak = torch.where(random.sometimes(CLIPPED), random.uniform(1, 4), torch.inf)[..., None]
        frames = frames.clamp(-peak, peak)
        return Batch(features(Microphone(random, pitch).bands(frames)), labelled_frames * speaks, restarts)
