"""Babble from a cascade of formants, as simple speech synthesisers make. Without it, they are heard as instruments."""

import random

import numpy as np
import pyworld
from scipy.ndimage import gaussian_filter1d

from speech import RATE, Phone

FRAMES_A_SECOND = 200
BINS = 513
SECONDS = 5
#: A man's first three formants in hertz, and the sound's amplitude.
VOICED = {
    "AA": (720, 1_150, 2_450, 1.0),
    "EH": (530, 1_820, 2_480, 1.0),
    "IY": (280, 2_250, 2_950, 0.9),
    "OW": (470, 800, 2_450, 1.0),
    "UW": (310, 830, 2_250, 0.9),
    "M": (250, 950, 2_150, 0.3),
    "N": (250, 1_550, 2_550, 0.3),
}
#: The middle of each hiss, in hertz.
HISSED = {"S": 5_800, "SH": 3_000}
VOWELS, CONSONANTS = list(VOICED)[:5], ["M", "N", *HISSED]
HIGHER_FORMANTS = (3_450, 4_400, 5_400)


def babble(dice: random.Random) -> list[Phone]:
    """Syllables, of which some are held and some follow a pause."""
    phones = [Phone(0, 0.2, "SIL")]
    while phones[-1].end < SECONDS:
        onset = dice.choice([*CONSONANTS, "SIL", "SIL"])
        lengths = (
            dice.uniform(0.1, 0.5) if onset == "SIL" else dice.uniform(0.07, 0.14),
            0.08 * 25 ** (dice.random() ** 2),
        )
        for name, length in zip((onset, dice.choice(VOWELS)), lengths, strict=True):
            phones.append(Phone(phones[-1].end, phones[-1].end + length, name))
    return phones


def resonance(centres: np.ndarray, bandwidth: float) -> np.ndarray:
    """The power gain of a two-pole filter at each frame's centre. It is 1 at 0 Hz."""
    delay = np.exp(-1j * np.linspace(0, np.pi, BINS))
    pole = np.exp((-np.pi * bandwidth + 2j * np.pi * centres[:, None]) / RATE)
    return np.abs((1 - pole) * (1 - pole.conj()) / ((1 - pole * delay) * (1 - pole.conj() * delay))) ** 2


def formant_speech(dice: random.Random) -> tuple[np.ndarray, list[Phone]]:
    """One random speaker, from a man to a child."""
    phones, youth = babble(dice), dice.random()
    seconds = np.arange(0, phones[-1].end, 1 / FRAMES_A_SECOND)
    names = [phones[index].name for index in np.searchsorted([phone.end for phone in phones], seconds, "right")]
    own = {name: [hertz * dice.gauss(1, 0.04) for hertz in row[:3]] for name, row in VOICED.items()}
    targets = np.array([own.get(name, [500, 1_500, 2_500]) for name in names])
    tracks = list(gaussian_filter1d(targets, dice.uniform(1, 4), axis=0).T)
    tracks += [np.full(len(names), hertz) for hertz in HIGHER_FORMANTS[: dice.randint(1, 3)]]

    hertz = np.linspace(0, RATE / 2, BINS)
    voiced = (1 + (hertz / dice.uniform(100, 500)) ** 2) ** -dice.uniform(0.6, 1.5)
    size, damping = 0.95 + 0.3 * youth, dice.uniform(0.7, 1.6)
    for order, track in enumerate(tracks):
        voiced = voiced * resonance(size * track, damping * (60 + 45 * order))
    hissed = resonance(np.array([HISSED.get(name, HISSED["S"]) * size**0.5 for name in names]), 1_500) * hertz**2
    voicing = gaussian_filter1d([VOICED[name][3] if name in VOICED else 0.0 for name in names], 1)
    hissing = gaussian_filter1d([float(name in HISSED) for name in names], 1) * dice.uniform(0.05, 0.4)
    envelope = voiced / voiced.mean() * voicing[:, None] ** 2 + hissed / hissed.mean() * hissing[:, None] ** 2 + 1e-9

    melody = dice.uniform(0, 0.25) * np.sin(dice.uniform(1, 5) * seconds + dice.uniform(0, 7))
    vibrato = dice.choice([0, 0.015, 0.04]) * np.sin(dice.uniform(28, 40) * seconds)
    pitch = 90 * 2 ** (1.5 * youth + dice.gauss(0, 0.15) + melody + vibrato) * (voicing > hissing)
    breathiness = np.full_like(envelope, 0.003 * 60 ** dice.random())
    return pyworld.synthesize(pitch, envelope, breathiness, RATE, 1000 / FRAMES_A_SECOND), phones
