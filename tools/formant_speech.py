"""Makes babble by cascade formant synthesis, and renders it with the WORLD vocoder.

Without these clips, the lip-sync model takes simple speech synthesisers for instruments.
"""

import random

import numpy as np
import pyworld
from scipy.ndimage import gaussian_filter1d

from speech import RATE, Phone

FRAMES_PER_SECOND = 200
#: The bins of a spectral envelope, from 0 Hz to half the sample rate.
BINS = 513
#: The least length of a clip.
SECONDS = 5
#: Each voiced phone's first three formants in hertz, as a man has them, and its amplitude.
VOICED_PHONES = {
    "AA": (720, 1_150, 2_450, 1.0),
    "EH": (530, 1_820, 2_480, 1.0),
    "IY": (280, 2_250, 2_950, 0.9),
    "OW": (470, 800, 2_450, 1.0),
    "UW": (310, 830, 2_250, 0.9),
    "M": (250, 950, 2_150, 0.3),
    "N": (250, 1_550, 2_550, 0.3),
}
#: The centre of each fricative's noise, in hertz.
FRICATIVES = {"S": 5_800, "SH": 3_000}
VOWELS, CONSONANTS = list(VOICED_PHONES)[:5], ["M", "N", *FRICATIVES]
#: The formants above the third, which are the same for every phone. A speaker has one to three of them.
HIGHER_FORMANTS = (3_450, 4_400, 5_400)
#: The formants of a relaxed vocal tract, to which they return in silence and fricatives.
NEUTRAL_FORMANTS = [500, 1_500, 2_500]
#: The bandwidth of a fricative's noise, and the typical pitch of the deepest voice, in hertz.
FRICATIVE_BANDWIDTH = 1_500
DEEPEST_PITCH = 90


def babble(rng: random.Random) -> list[Phone]:
    """Returns the phones of random syllables, of which some are held and some follow a pause."""
    phones = [Phone(0, 0.2, "SIL")]
    while phones[-1].end < SECONDS:
        onset = rng.choice([*CONSONANTS, "SIL", "SIL"])
        lengths = (
            rng.uniform(0.1, 0.5) if onset == "SIL" else rng.uniform(0.07, 0.14),
            0.08 * 25 ** (rng.random() ** 2),
        )
        for name, length in zip((onset, rng.choice(VOWELS)), lengths, strict=True):
            phones.append(Phone(phones[-1].end, phones[-1].end + length, name))
    return phones


def resonance(centres: np.ndarray, bandwidth: float) -> np.ndarray:
    """Returns each frame's power gain in each bin, for a two-pole filter at `centres` hertz. It is 1 at 0 Hz."""
    delay = np.exp(-1j * np.linspace(0, np.pi, BINS))
    pole = np.exp((-np.pi * bandwidth + 2j * np.pi * centres[:, None]) / RATE)
    return np.abs((1 - pole) * (1 - pole.conj()) / ((1 - pole * delay) * (1 - pole.conj() * delay))) ** 2


def formant_speech(rng: random.Random) -> tuple[np.ndarray, list[Phone]]:
    """Returns the audio and phones of one random speaker, whose `youth` runs from 0 for a man to 1 for a child."""
    phones, youth = babble(rng), rng.random()
    seconds = np.arange(0, phones[-1].end, 1 / FRAMES_PER_SECOND)
    names = [phones[index].name for index in np.searchsorted([phone.end for phone in phones], seconds, "right")]
    speaker_formants = {name: [hertz * rng.gauss(1, 0.04) for hertz in row[:3]] for name, row in VOICED_PHONES.items()}
    targets = np.array([speaker_formants.get(name, NEUTRAL_FORMANTS) for name in names])
    formant_tracks = list(gaussian_filter1d(targets, rng.uniform(1, 4), axis=0).T)
    formant_tracks += [np.full(len(names), hertz) for hertz in HIGHER_FORMANTS[: rng.randint(1, 3)]]

    hertz = np.linspace(0, RATE / 2, BINS)
    # Start from the falling spectrum of the glottal source, and multiply in each formant.
    voiced_spectrum = (1 + (hertz / rng.uniform(100, 500)) ** 2) ** -rng.uniform(0.6, 1.5)
    formant_scale, bandwidth_scale = 0.95 + 0.3 * youth, rng.uniform(0.7, 1.6)
    for order, track in enumerate(formant_tracks):
        voiced_spectrum = voiced_spectrum * resonance(formant_scale * track, bandwidth_scale * (60 + 45 * order))
    hiss_spectrum = (
        resonance(
            np.array([FRICATIVES.get(name, FRICATIVES["S"]) * formant_scale**0.5 for name in names]),
            FRICATIVE_BANDWIDTH,
        )
        * hertz**2
    )
    voicing = gaussian_filter1d([VOICED_PHONES[name][3] if name in VOICED_PHONES else 0.0 for name in names], 1)
    hissing = gaussian_filter1d([float(name in FRICATIVES) for name in names], 1) * rng.uniform(0.05, 0.4)
    envelope = (
        voiced_spectrum / voiced_spectrum.mean() * voicing[:, None] ** 2
        + hiss_spectrum / hiss_spectrum.mean() * hissing[:, None] ** 2
        + 1e-9
    )

    # The changes of pitch are in octaves. A pitch of 0 tells WORLD that a frame is unvoiced.
    melody = rng.uniform(0, 0.25) * np.sin(rng.uniform(1, 5) * seconds + rng.uniform(0, 7))
    vibrato = rng.choice([0, 0.015, 0.04]) * np.sin(rng.uniform(28, 40) * seconds)
    pitch = DEEPEST_PITCH * 2 ** (1.5 * youth + rng.gauss(0, 0.15) + melody + vibrato) * (voicing > hissing)
    breathiness = np.full_like(envelope, 0.003 * 60 ** rng.random())
    return pyworld.synthesize(pitch, envelope, breathiness, RATE, 1000 / FRAMES_PER_SECOND), phones
