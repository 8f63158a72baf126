"""Makes what the recordings lack, as clips for train_lipsync.py.

    python tools/synthesise_speech.py OUT FOLDER... --voice mei_normal.htsvoice

That is Japanese sentences, singing, lone held vowels, formant synthesis, solo instruments and tones.
It runs `open_jtalk` and `fluidsynth`. The defaults are where Debian puts their dictionary and sound fonts.
"""

import argparse
import random
import subprocess
import tempfile
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

import mido
import numpy as np
import pyworld
import soundfile
from scipy.ndimage import gaussian_filter1d
from scipy.signal import chirp, resample_poly, sawtooth, square

from formant_speech import formant_speech
from japanese_text import sentence
from speech import HELD_OUT_PERIOD, RATE, VISEME_OF_PHONE, VOWELS, Clip, Phone, find_clips, write_opus

#: A name, its audio and its phones.
Made = tuple[str, np.ndarray, list[Phone]]

#: As the recordings have, so that the codec does not tell the two apart.
KILOBITS = 16
SENTENCES = 600
SONGS = 220
HELD_VOWELS = 360
FORMANT_SPEAKERS = 120
TONES = 60
SOUND_SECONDS = 10

#: Open JTalk's phonemes, as the recordings' labels name them. A palatal consonant such as `ky` is its first letter.
JAPANESE_PHONES = dict(
    pair.split(":")
    for pair in """a:AA i:IY u:UW e:EH o:OW k:K g:G s:S sh:SH z:Z j:JH t:T d:D ch:CH ts:TS n:N h:HH f:F b:B p:P m:M y:Y
    r:DX w:W v:V sil:SIL pau:SIL""".split()
)
MORAIC_NASALS = {"P": "M", "B": "M", "M": "M", "K": "NG", "G": "NG"}
WHISPERED_VOWELS = set("AIUEO")
#: Open JTalk's times are in units of 100 ns.
TICKS_A_SECOND = 1e7
LONGEST_SILENCE = 0.25
#: The recordings' labels put a boundary so many seconds later than Open JTalk does, for the same change of loudness.
LABEL_DELAY = 0.008

#: WORLD's frames a second, and the range of sung notes in hertz.
VOCODER_RATE = 200
LOWEST_NOTE, HIGHEST_NOTE = 90, 750
#: Vowels that keep one quality, and the seconds that one must have lasted to be drawn out.
PURE_VOWELS = ["AA", "EH", "IY", "OW", "UW"]
SHORTEST_VOWEL = 0.09
#: General MIDI's choirs and voices, which would teach that singing is not speech.
VOCAL_PROGRAMS = {52, 53, 54, 85, 91}
#: Solo strings, brass, reeds, pipes and leads. They are the most like a singer, so each gets more tunes.
SINGING_PROGRAMS = [22, 40, 41, 42, *range(56, 85), 109, 110, 111]


class Manner(NamedTuple):
    """The key's most height above the speaking pitch, a note's least and most seconds, and the most vibrato."""

    octaves_up: float
    shortest: float
    longest: float
    vibrato: float

    def note_seconds(self, dice: random.Random) -> float:
        return self.shortest * (self.longest / self.shortest) ** (dice.random() ** 1.5)


SUNG, HELD = Manner(1, 0.1, 2, 0.05), Manner(0.4, 0.5, 4, 0.015)


def read_at_16k(path: Path) -> np.ndarray:
    audio, rate = soundfile.read(path, always_2d=True)
    return resample_poly(audio.mean(1), RATE, rate)


def japanese_phones(trace: str) -> list[Phone]:
    """From Open JTalk's trace, whose lines are `start end a^b-phoneme+c=...`."""
    rows = [line.split() for line in trace.split("[Output label]\n")[1].split("\n\n")[0].splitlines()]
    phonemes = [context.split("-")[1].split("+")[0] for _, _, context in rows]
    names = [JAPANESE_PHONES.get(phoneme) or JAPANESE_PHONES.get(phoneme[0], "") for phoneme in phonemes]
    for index, phoneme in enumerate(phonemes):
        if phoneme in WHISPERED_VOWELS:
            names[index] = names[index - 1]
        elif phoneme == "cl":
            names[index] = names[index + 1]
        elif phoneme == "N":
            names[index] = MORAIC_NASALS.get(names[index + 1], "N")
    times = [(int(start) / TICKS_A_SECOND, int(end) / TICKS_A_SECOND) for start, end, _ in rows]
    return [Phone(start, end, name or "SIL") for (start, end), name in zip(times, names, strict=True)]


def japanese_sentences(voice: Path, dictionary: Path, scratch: Path, dice: random.Random) -> Iterator[Made]:
    """One voice, with its throat and pitch changed together from a man's to a girl's."""
    wav, trace = scratch / "speech.wav", scratch / "trace.txt"
    for index in range(SENTENCES):
        size = dice.random()
        all_pass, semitones = 0.53 + 0.08 * size + dice.gauss(0, 0.01), 1 - 17 * size + dice.gauss(0, 1.5)
        manner = ["-a", all_pass, "-fm", semitones, "-r", dice.uniform(0.85, 1.35), "-jf", dice.uniform(0.5, 1.2)]
        command = ["open_jtalk", "-x", dictionary, "-m", voice, "-g", -10, "-ow", wav, "-ot", trace, *manner]
        subprocess.run(list(map(str, command)), input=sentence(dice), text=True, check=True)
        phones = japanese_phones(trace.read_text())
        first, last = max(phones[0].end - LONGEST_SILENCE, 0), min(phones[-1].start + LONGEST_SILENCE, phones[-1].end)
        zero = first - LABEL_DELAY
        trimmed = [Phone(max(start, first) - zero, min(end, last) - zero, name) for start, end, name in phones]
        yield f"ja_synthetic-{index}", read_at_16k(wav)[round(first * RATE) : round(last * RATE)], trimmed


def sing(audio: np.ndarray, spoken: list[Phone], manner: Manner, dice: random.Random) -> tuple[np.ndarray, list[Phone]]:
    """Analyses speech with WORLD, draws out the middle of each vowel, and gives it a note with vibrato."""
    audio = audio.astype(np.float64)
    pitch, times = pyworld.dio(audio, RATE, frame_period=1000 / VOCODER_RATE)
    pitch = pyworld.stonemask(audio, pitch, times, RATE)
    envelope, noisiness = pyworld.cheaptrick(audio, pitch, times, RATE), pyworld.d4c(audio, pitch, times, RATE)
    key = np.log2(np.median(pitch[pitch > 0]) if pitch.any() else LOWEST_NOTE) + dice.uniform(0, manner.octaves_up)

    sources: list[float] = []
    notes: list[float] = []
    phones, note = [], key
    for start, end, name in spoken:
        first, last = start * VOCODER_RATE, end * VOCODER_RATE
        frames = np.arange(first, last)
        middle = frames[len(frames) * 2 // 5 : len(frames) * 3 // 5 + 1]
        if name in VOWELS and pitch.take(middle.astype(int), mode="clip").all():
            note = key + dice.randint(-5, 7) / 12
            held = np.linspace(middle[0], middle[-1], round(manner.note_seconds(dice) * VOCODER_RATE))
            frames = np.concatenate([frames[frames < middle[0]], held, frames[frames > middle[-1]]])
        phones.append(Phone(len(sources) / VOCODER_RATE, (len(sources) + len(frames)) / VOCODER_RATE, name))
        sources.extend(frames)
        notes += [note] * len(frames)
        if phones[-1].end > SOUND_SECONDS - 2:
            break

    def stretched(values: np.ndarray) -> np.ndarray:
        return np.stack([np.interp(sources, np.arange(len(values)), column) for column in values.T], 1)

    seconds = np.arange(len(sources)) / VOCODER_RATE
    vibrato = dice.uniform(0, manner.vibrato) * np.sin(2 * np.pi * dice.uniform(4.5, 6.5) * seconds)
    rng = np.random.default_rng(dice.getrandbits(32))
    drift, jitter, swell = (gaussian_filter1d(rng.standard_normal(len(seconds)), width) for width in (20, 1, 15))
    tune = 2 ** (gaussian_filter1d(notes, dice.uniform(2, 8)) + vibrato + 0.08 * drift + 0.004 * jitter)
    is_voiced = stretched((pitch > 0)[:, None])[:, 0] > 0.4
    sung_envelope = np.exp(stretched(np.log(envelope)) + 2 * swell[:, None])
    sung_noisiness = stretched(noisiness) ** dice.uniform(1, 2)
    sung_pitch = tune.clip(LOWEST_NOTE, HIGHEST_NOTE) * is_voiced
    return pyworld.synthesize(sung_pitch, sung_envelope, sung_noisiness, RATE, 1000 / VOCODER_RATE), phones


def singing(clips: list[Clip], dice: random.Random) -> Iterator[Made]:
    """From clean speech, of which a third is Japanese. A held-out speaker's songs are held out."""
    english = [clip for clip in clips if "librispeech" in clip.set]
    japanese = [clip for clip in clips if clip.set in ("ja_kanji_alive", "ja_common_voice")]
    for index, clip in enumerate(dice.sample(english, 2 * SONGS // 3) + dice.sample(japanese, SONGS // 3)):
        yield (
            f"singing_synthetic-{'held_out_' * clip.is_held_out}{index}",
            *sing(clip.audio(), clip.phones(), SUNG, dice),
        )


def held_vowels(clips: list[Clip], dice: random.Random) -> Iterator[Made]:
    """One vowel out of silence, as people say to try a mirror. Half are Japanese. English OW and UW glide too far."""
    english, japanese = [], []
    for clip in clips:
        long_ones = [(clip, phone) for phone in clip.phones() if phone.end - phone.start >= SHORTEST_VOWEL]
        if "librispeech" in clip.set:
            english += [pair for pair in long_ones if pair[1].name in PURE_VOWELS[:3]]
        elif clip.set in ("ja_kanji_alive", "ja_common_voice"):
            japanese += [pair for pair in long_ones if pair[1].name in PURE_VOWELS]
    chosen = dice.sample(english, HELD_VOWELS // 2) + dice.sample(japanese, HELD_VOWELS // 2)
    for index, (clip, (start, end, name)) in enumerate(chosen):
        quarter = (end - start) / 4
        audio, _ = sing(clip.audio(), [Phone(start + quarter, end - quarter, name)], HELD, dice)
        fade = np.minimum(np.arange(len(audio)) / (dice.uniform(0.01, 0.06) * RATE), 1)
        pause, length = dice.uniform(0.1, 0.4), len(audio) / RATE
        phones = [Phone(0, pause, "SIL"), Phone(pause, pause + length, name)]
        padded = np.pad(audio * fade * fade[::-1], round(pause * RATE))
        yield f"held_vowel_synthetic-{'held_out_' * clip.is_held_out}{index}", padded, phones


def formant_speakers(dice: random.Random) -> Iterator[Made]:
    for index in range(FORMANT_SPEAKERS):
        yield f"formant_synthetic-{'held_out_' * (index % HELD_OUT_PERIOD == 0)}{index}", *formant_speech(dice)


def melody(program: int, dice: random.Random) -> mido.MidiFile:
    """One line of notes. A tick is a millisecond."""
    track = mido.MidiTrack([mido.Message("program_change", program=program)])
    track.append(mido.Message("control_change", control=1, value=dice.choice([0, 0, 40, 90])))
    key, beat, elapsed = dice.randint(48, 74), dice.randint(120, 400), 0
    while elapsed < 1000 * SOUND_SECONDS:
        note, rest, length = (
            key + dice.randint(-7, 9),
            dice.choice([0, 0, 0, 20, beat]),
            beat * dice.choice([1, 1, 2, 4]),
        )
        track.append(mido.Message("note_on", note=note, velocity=dice.randint(60, 127), time=rest))
        track.append(mido.Message("note_off", note=note, time=length))
        elapsed += rest + length
    return mido.MidiFile(ticks_per_beat=500, tracks=[track])


def instruments(name: str, font: Path, programs: list[int], scratch: Path, dice: random.Random) -> Iterator[Made]:
    score, wav = scratch / "tune.mid", scratch / "tune.wav"
    for index, program in enumerate(programs):
        melody(program, dice).save(score)
        flags = ["-qni", "-o", "synth.dynamic-sample-loading=1", "-C0", f"-R{index % 2}", "-g1", "-r32000"]
        subprocess.run(["fluidsynth", *flags, "-F", wav, font, score], check=True)
        audio = read_at_16k(wav)[: SOUND_SECONDS * RATE]
        yield f"noise_instrument_synthetic-{name}{index}_{program}", audio, [Phone(0, len(audio) / RATE, "SIL")]


def tones(dice: random.Random) -> Iterator[Made]:
    """Hum, beeps and sweeps."""
    seconds = np.arange(3 * RATE) / RATE
    for index in range(TONES):
        hertz = 40 * 80 ** dice.random()
        phase = 2 * np.pi * hertz * seconds
        sweep = chirp(seconds, hertz, seconds[-1], 40 * 80 ** dice.random(), "logarithmic")
        audio = dice.choice([np.sin(phase), square(phase), sawtooth(phase), sweep])
        yield f"noise_tone_synthetic-{index}", audio, [Phone(0, len(audio) / RATE, "SIL")]


def write(folder: Path, made: Iterator[Made]) -> None:
    for name, audio, phones in made:
        write_opus(folder / f"{name}.ogg", 0.5 * audio / np.abs(audio).max(), KILOBITS)
        rows = [f"{start:.3f}\t{end:.3f}\t{phone}\t{VISEME_OF_PHONE[phone]}\n" for start, end, phone in phones]
        (folder / f"{name}.tsv").write_text("".join(["start_s\tend_s\tphone\tviseme\n", *rows]))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("out", type=Path)
    parser.add_argument("folders", type=Path, nargs="+", help="recorded speech, to be turned into singing")
    parser.add_argument("--voice", type=Path, required=True, help="an HTS voice for Open JTalk")
    parser.add_argument("--dictionary", type=Path, default="/var/lib/mecab/dic/open-jtalk/naist-jdic")
    parser.add_argument("--font", type=Path, default="/usr/share/sounds/sf2/FluidR3_GM.sf2")
    parser.add_argument("--held-out-font", type=Path, default="/usr/share/sounds/sf2/TimGM6mb.sf2")
    options = parser.parse_args()
    options.out.mkdir(parents=True, exist_ok=True)
    programs = [program for program in range(128) if program not in VOCAL_PROGRAMS] + 2 * SINGING_PROGRAMS
    with tempfile.TemporaryDirectory() as folder:
        scratch = Path(folder)
        write(options.out, tones(random.Random(1)))
        write(options.out, instruments("", options.font, programs, scratch, random.Random(2)))
        write(options.out, instruments("held_out_", options.held_out_font, SINGING_PROGRAMS, scratch, random.Random(3)))
        write(options.out, singing(find_clips(options.folders), random.Random(4)))
        write(options.out, held_vowels(find_clips(options.folders), random.Random(6)))
        write(options.out, formant_speakers(random.Random(7)))
        write(options.out, japanese_sentences(options.voice, options.dictionary, scratch, random.Random(5)))


if __name__ == "__main__":
    main()
