"""Labelled clips of speech and other sounds, and which of them are held out of training.

    python tools/speech.py HELD_OUT FOLDER...

writes the held-out clips of the folders as FLAC, in a folder for each set.

A clip is 16 kHz mono Ogg Opus. A .tsv of the same name has a header, and then `start_s end_s phone viseme` for each
phone. Its name starts with its set and a hyphen; LibriSpeech's training clips start with their reader's number instead.
"""

import argparse
import shutil
from dataclasses import dataclass, replace
from pathlib import Path
from typing import NamedTuple

import numpy as np
import soundfile

#: Samples per second.
RATE = 16_000
FRAMES_PER_SECOND = 100
#: The samples from one frame to the next.
HOP = RATE // FRAMES_PER_SECOND

#: The phones are ARPAbet's, with a tapped r (DX), a uvular r (RH), Japanese ts, and two rounded front vowels.
PHONES_OF_VISEME = {
    "sil": "SIL",
    "PP": "P B M",
    "FF": "F V",
    "TH": "TH DH",
    "DD": "T D DX",
    "kk": "K G NG HH RH",
    "CH": "CH JH SH ZH",
    "SS": "S Z TS",
    "nn": "N L",
    "RR": "R ER",
    "aa": "AA AH AY AW",
    "E": "EH AE EY",
    "ih": "IH IY Y",
    "oh": "AO OW OY OE",
    "ou": "UW UH W UE",
}
VISEMES = list(PHONES_OF_VISEME)
VISEME_OF_PHONE = {phone: viseme for viseme, phones in PHONES_OF_VISEME.items() for phone in phones.split()}
PHONES = list(VISEME_OF_PHONE)
VOWELS = {phone for viseme in VISEMES[-5:] for phone in PHONES_OF_VISEME[viseme].split()} - {"W", "Y"}

#: One in this many speakers or sounds of a set is held out. The small sets hold out a larger fraction.
HELD_OUT_PERIOD = 8
SMALL_SET_PERIODS = {"ja_singing": 2, "ja_common_voice": 3, "noise_ambient": 5, "noise_keyboard": 5, "noise_room": 4}
#: Kanji alive's names do not tell its two speakers apart, and LibriSpeech has other readers to hold out.
NEVER_HELD_OUT = {"ja_kanji_alive", "en_librispeech_train"}
#: Common Voice names no speakers, but one sitting's clips have close numbers. So each run of this many numbers counts
#: as one speaker.
SITTING_CLIPS = 10_000


class Phone(NamedTuple):
    """`start` and `end` are in seconds."""

    start: float
    end: float
    name: str


@dataclass(frozen=True)
class Clip:
    path: Path
    is_held_out: bool = False

    @property
    def set(self) -> str:
        """The name of the data set that the clip is from."""
        prefix = self.path.stem.split("-")[0]
        return "en_librispeech_train" if prefix.isdigit() else prefix

    @property
    def is_speech(self) -> bool:
        return not self.set.startswith("noise")

    @property
    def source(self) -> str:
        """What is held out as a whole: the speaker, as nearly as the clip's name tells, or else the clip itself."""
        name = self.path.stem.removeprefix(f"{self.set}-")
        if "librispeech" in self.set:
            return name.split("-")[0]
        if self.set == "speechocean":
            return name[1:5]
        if self.set.endswith("common_voice"):
            return str(int(name.rsplit("_")[-1]) // SITTING_CLIPS)
        return name

    def audio(self) -> np.ndarray:
        return soundfile.read(self.path, dtype="float32")[0]

    def phones(self) -> list[Phone]:
        rows = (line.split("\t") for line in self.path.with_suffix(".tsv").read_text().splitlines()[1:])
        return [Phone(float(start), float(end), name) for start, end, name, _ in rows]

    def labels(self, frames: int) -> np.ndarray:
        """Each frame's index in `PHONES`."""
        labels = np.zeros(frames, np.int64)
        for start, end, name in self.phones():
            labels[round(start * FRAMES_PER_SECOND) : round(end * FRAMES_PER_SECOND)] = PHONES.index(name)
        return labels


def held_out_sources(set_name: str, clips: list[Clip]) -> list[str]:
    """Returns the sources of a set that are held out. A synthetic set marks those in their names."""
    sources = sorted({clip.source for clip in clips if clip.set == set_name})
    if set_name.endswith("synthetic"):
        return [source for source in sources if source.startswith("held_out")]
    return [] if set_name in NEVER_HELD_OUT else sources[1 :: SMALL_SET_PERIODS.get(set_name, HELD_OUT_PERIOD)]


def find_clips(folders: list[Path]) -> list[Clip]:
    """Returns every clip in the folders, with `is_held_out` set."""
    clips = [Clip(path) for folder in folders for path in sorted(folder.glob("*.ogg"))]
    held_out = {name: held_out_sources(name, clips) for name in {clip.set for clip in clips}}
    return [replace(clip, is_held_out=clip.source in held_out[clip.set]) for clip in clips]


def write_opus(file: object, audio: np.ndarray, kilobits: float) -> None:
    """Writes Ogg Opus at `kilobits` per second. libsndfile's compression level runs from 256 kbit/s down to 6."""
    soundfile.write(file, audio, RATE, "OPUS", format="OGG", compression_level=(256 - kilobits) / 250)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("out", type=Path)
    parser.add_argument("folders", type=Path, nargs="+")
    options = parser.parse_args()
    for clip in find_clips(options.folders):
        if clip.is_held_out:
            folder = options.out / clip.set
            folder.mkdir(parents=True, exist_ok=True)
            soundfile.write(folder / f"{clip.path.stem}.flac", clip.audio().clip(-1, 1), RATE)
            shutil.copy(clip.path.with_suffix(".tsv"), folder)


if __name__ == "__main__":
    main()
