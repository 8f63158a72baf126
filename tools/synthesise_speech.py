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

#: A clip's name, its audio and its phones.
SyntheticClip = tuple[str, np.ndarray, list[Phone]]

#: The bit rate of the recordings, so that the network cannot tell synthetic clips from them by the codec.
KILOBITS = 16
# The number of clips of each kind.
SENTENCES = 600
SONGS = 220
HELD_VOWELS = 360
FORMANT_SPEAKERS = 120
TONES = 60
#: The approximate length of a song or an instrument's tune.
SOUND_SECONDS = 10

#: Open JTalk's phonemes, as the recordings' labels name them. A palatal consonant such as `ky` is its first letter.
JAPANESE_PHONES = dict(
    pair.split(":")
    for pair in """a:AA i:IY u:UW e:EH o:OW k:K g:G s:S sh:SH z:Z j:JH t:T d:D ch:CH ts:TS n:N h:HH f:F b:B p:P m:M y:Y
    r:DX w:W v:V sil:SIL pau:SIL""".split()
)
#: The phone that the moraic nasal becomes before each of these phones. Before any other, it is N.
MORAIC_NASALS = {"P": "M", "B": "M", "M": "M", "K": "NG", "G": "NG"}
WHISPERED_VOWELS = set("AIUEO")
#: Open JTalk's times are in units of 100 ns.
TICKS_PER_SECOND = 1e7
#: The seconds of silence that are kept at each end of a sentence.
LONGEST_SILENCE = 0.25
#: The recordings' labels put a boundary this many seconds later than Open JTalk does, for the same change of loudness.
LABEL_DELAY = 0.008

#: The WORLD vocoder's frames per second.
VOCODER_RATE = 200
#: The range of sung notes, in hertz.
LOWEST_NOTE, HIGHEST_NOTE = 90, 750
#: Vowels that keep one quality, and the seconds that one must have lasted to be drawn out.
PURE_VOWELS = ["AA", "EH", "IY", "OW", "UW"]
SHORTEST_VOWEL = 0.09
#: General MIDI's choirs and voices, which would teach that singing is not speech.
VOCAL_PROGRAMS = {52, 53, 54, 85, 91}
#: Solo strings, brass, reeds, pipes and leads. They are the most like a singer, so each gets more tunes.
SINGING_PROGRAMS = [22, 40, 41, 42, *range(56, 85), 109, 110, 111]


class SingingStyle(NamedTuple):
    """The limits within which `sing` chooses at random."""

    #: The most octaves by which the key is above the speaking pitch.
    octaves_up: float
    #: The range of a note's length, in seconds.
    shortest: float
    longest: float
    #: The greatest depth of vibrato, in octaves.
    vibrato: float

    def note_seconds(self, rng: random.Random) -> float:
        """Returns a random note's length. Short notes are the most likely."""
        return self.shortest * (self.longest / self.shortest) ** (rng.random() ** 1.5)


SUNG, HELD = SingingStyle(1, 0.1, 2, 0.05), SingingStyle(0.4, 0.5, 4, 0.015)


def read_at_16k(path: Path) -> np.ndarray:
    audio, rate = soundfile.read(path, always_2d=True)
    return resample_poly(audio.mean(1), RATE, rate)


def japanese_phones(trace: str) -> list[Phone]:
    """Reads the phones from Open JTalk's trace, whose lines are `start end a^b-phoneme+c=...`.

    A whispered vowel counts as the consonant before it, and a closure (`cl`) as the consonant after it.
    """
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
    times = [(int(start) / TICKS_PER_SECOND, int(end) / TICKS_PER_SECOND) for start, end, _ in rows]
    return [Phone(start, end, name or "SIL") for (start, end), name in zip(times, names, strict=True)]


def japanese_sentences(voice: Path, dictionary: Path, scratch: Path, rng: random.Random) -> Iterator[SyntheticClip]:
    """Speaks random sentences in one voice, whose formants and pitch are changed together from a man's to a girl's."""
    wav, trace = scratch / "speech.wav", scratch / "trace.txt"
    for index in range(SENTENCES):
        speaker_size = rng.random()
        all_pass, semitones = 0.53 + 0.08 * speaker_size + rng.gauss(0, 0.01), 1 - 17 * speaker_size + rng.gauss(0, 1.5)
        voice_flags = ["-a", all_pass, "-fm", semitones, "-r", rng.uniform(0.85, 1.35), "-jf", rng.uniform(0.5, 1.2)]
        command = ["open_jtalk", "-x", dictionary, "-m", voice, "-g", -10, "-ow", wav, "-ot", trace, *voice_flags]
        subprocess.run(list(map(str, command)), input=sentence(rng), text=True, check=True)
        phones = japanese_phones(trace.read_text())
        first, last = max(phones[0].end - LONGEST_SILENCE, 0), min(phones[-1].start + LONGEST_SILENCE, phones[-1].end)
        label_origin = first - LABEL_DELAY
        trimmed = [
            Phone(max(start, first) - label_origin, min(end, last) - label_origin, name) for start, end, name in phones
        ]
        yield f"ja_synthetic-{index}", read_at_16k(wav)[round(first * RATE) : round(last * RATE)], trimmed


def sing(
    audio: np.ndarray, spoken_phones: list[Phone], style: SingingStyle, rng: random.Random
) -> tuple[np.ndarray, list[Phone]]:
    """Analyses speech with WORLD, draws out the middle of each vowel, and gives it a note with vibrato."""
    audio = audio.astype(np.float64)
    pitch, times = pyworld.dio(audio, RATE, frame_period=1000 / VOCODER_RATE)
    pitch = pyworld.stonemask(audio, pitch, times, RATE)
    envelope, aperiodicity = pyworld.cheaptrick(audio, pitch, times, RATE), pyworld.d4c(audio, pitch, times, RATE)
    key = np.log2(np.median(pitch[pitch > 0]) if pitch.any() else LOWEST_NOTE) + rng.uniform(0, style.octaves_up)

    # For each frame of the song: the frame of the speech that it comes from, and its note as log2 of hertz.
    source_frames: list[float] = []
    notes: list[float] = []
    phones, note = [], key
    for start, end, name in spoken_phones:
        first, last = start * VOCODER_RATE, end * VOCODER_RATE
        frames = np.arange(first, last)
        middle = frames[len(frames) * 2 // 5 : len(frames) * 3 // 5 + 1]
        if name in VOWELS and pitch.take(middle.astype(int), mode="clip").all():
            note = key + rng.randint(-5, 7) / 12
            held = np.linspace(middle[0], middle[-1], round(style.note_seconds(rng) * VOCODER_RATE))
            frames = np.concatenate([frames[frames < middle[0]], held, frames[frames > middle[-1]]])
        phones.append(Phone(len(source_frames) / VOCODER_RATE, (len(source_frames) + len(frames)) / VOCODER_RATE, name))
        source_frames.extend(frames)
        notes += [note] * len(frames)
        if phones[-1].end > SOUND_SECONDS - 2:
            break

    def stretched(values: np.ndarray) -> np.ndarray:
        return np.stack([np.interp(source_frames, np.arange(len(values)), column) for column in values.T], 1)

    seconds = np.arange(len(source_frames)) / VOCODER_RATE
    vibrato = rng.uniform(0, style.vibrato) * np.sin(2 * np.pi * rng.uniform(4.5, 6.5) * seconds)
    noise = np.random.default_rng(rng.getrandbits(32))
    # Smoothed noise makes the pitch wander slowly and quickly, and the loudness swell.
    drift, jitter, swell = (gaussian_filter1d(noise.standard_normal(len(seconds)), width) for width in (20, 1, 15))
    tune = 2 ** (gaussian_filter1d(notes, rng.uniform(2, 8)) + vibrato + 0.08 * drift + 0.004 * jitter)
    is_voiced = stretched((pitch > 0)[:, None])[:, 0] > 0.4
    sung_envelope = np.exp(stretched(np.log(envelope)) + 2 * swell[:, None])
    sung_aperiodicity = stretched(aperiodicity) ** rng.uniform(1, 2)
    sung_pitch = tune.clip(LOWEST_NOTE, HIGHEST_NOTE) * is_voiced
    return pyworld.synthesize(sung_pitch, sung_envelope, sung_aperiodicity, RATE, 1000 / VOCODER_RATE), phones


def singing(clips: list[Clip], rng: random.Random) -> Iterator[SyntheticClip]:
    """Makes songs from clean speech, of which a third is Japanese. A held-out speaker's songs are held out."""
    english = [clip for clip in clips if "librispeech" in clip.set]
    japanese = [clip for clip in clips if clip.set in ("ja_kanji_alive", "ja_common_voice")]
    for index, clip in enumerate(rng.sample(english, 2 * SONGS // 3) + rng.sample(japanese, SONGS // 3)):
        yield (
            f"singing_synthetic-{'held_out_' * clip.is_held_out}{index}",
            *sing(clip.audio(), clip.phones(), SUNG, rng),
        )


def held_vowels(clips: list[Clip], rng: random.Random) -> Iterator[SyntheticClip]:
    """Makes single vowels between silences, such as people say to test an avatar in a mirror.

    Half are Japanese. English OW and UW are left out, because they glide too far.
    """
    english, japanese = [], []
    for clip in clips:
        long_phones = [(clip, phone) for phone in clip.phones() if phone.end - phone.start >= SHORTEST_VOWEL]
        if "librispeech" in clip.set:
            english += [pair for pair in long_phones if pair[1].name in PURE_VOWELS[:3]]
        elif clip.set in ("ja_kanji_alive", "ja_common_voice"):
            japanese += [pair for pair in long_phones if pair[1].name in PURE_VOWELS]
    chosen = rng.sample(english, HELD_VOWELS // 2) + rng.sample(japanese, HELD_VOWELS // 2)
    for index, (clip, (start, end, name)) in enumerate(chosen):
        quarter = (end - start) / 4
        audio, _ = sing(clip.audio(), [Phone(start + quarter, end - quarter, name)], HELD, rng)
        fade = np.minimum(np.arange(len(audio)) / (rng.uniform(0.01, 0.06) * RATE), 1)
        pause, length = rng.uniform(0.1, 0.4), len(audio) / RATE
        phones = [Phone(0, pause, "SIL"), Phone(pause, pause + length, name)]
        padded = np.pad(audio * fade * fade[::-1], round(pause * RATE))
        yield f"held_vowel_synthetic-{'held_out_' * clip.is_held_out}{index}", padded, phones


def formant_speakers(rng: random.Random) -> Iterator[SyntheticClip]:
    for index in range(FORMANT_SPEAKERS):
        yield f"formant_synthetic-{'held_out_' * (index % HELD_OUT_PERIOD == 0)}{index}", *formant_speech(rng)


def melody(program: int, rng: random.Random) -> mido.MidiFile:
    """Returns a random tune for a General MIDI instrument. A tick is a millisecond."""
    track = mido.MidiTrack([mido.Message("program_change", program=program)])
    # Controller 1 is the modulation wheel, which adds vibrato.
    track.append(mido.Message("control_change", control=1, value=rng.choice([0, 0, 40, 90])))
    key, beat, elapsed = rng.randint(48, 74), rng.randint(120, 400), 0
    while elapsed < 1000 * SOUND_SECONDS:
        note, rest, length = (
            key + rng.randint(-7, 9),
            rng.choice([0, 0, 0, 20, beat]),
            beat * rng.choice([1, 1, 2, 4]),
        )
        track.append(mido.Message("note_on", note=note, velocity=rng.randint(60, 127), time=rest))
        track.append(mido.Message("note_off", note=note, time=length))
        elapsed += rest + length
    return mido.MidiFile(ticks_per_beat=500, tracks=[track])


def instruments(
    name: str, font: Path, programs: list[int], scratch: Path, rng: random.Random
) -> Iterator[SyntheticClip]:
    """Plays a tune on each of `programs` with FluidSynth. Every other tune has reverberation."""
    score, wav = scratch / "tune.mid", scratch / "tune.wav"
    for index, program in enumerate(programs):
        melody(program, rng).save(score)
        flags = ["-qni", "-o", "synth.dynamic-sample-loading=1", "-C0", f"-R{index % 2}", "-g1", "-r32000"]
        subprocess.run(["fluidsynth", *flags, "-F", wav, font, score], check=True)
        audio = read_at_16k(wav)[: SOUND_SECONDS * RATE]
        yield f"noise_instrument_synthetic-{name}{index}_{program}", audio, [Phone(0, len(audio) / RATE, "SIL")]


def tones(rng: random.Random) -> Iterator[SyntheticClip]:
    """Makes hum, beeps and sweeps, from 40 to 3,200 Hz."""
    seconds = np.arange(3 * RATE) / RATE
    for index in range(TONES):
        hertz = 40 * 80 ** rng.random()
        phase = 2 * np.pi * hertz * seconds
        sweep = chirp(seconds, hertz, seconds[-1], 40 * 80 ** rng.random(), "logarithmic")
        audio = rng.choice([np.sin(phase), square(phase), sawtooth(phase), sweep])
        yield f"noise_tone_synthetic-{index}", audio, [Phone(0, len(audio) / RATE, "SIL")]


def write_clips(folder: Path, clips: Iterator[SyntheticClip]) -> None:
    """Writes each clip as Opus that peaks at half of full scale, with its .tsv of phones."""
    for name, audio, phones in clips:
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
        write_clips(options.out, tones(random.Random(1)))
        write_clips(options.out, instruments("", options.font, programs, scratch, random.Random(2)))
        write_clips(
            options.out, instruments("held_out_", options.held_out_font, SINGING_PROGRAMS, scratch, random.Random(3))
        )
        write_clips(options.out, singing(find_clips(options.folders), random.Random(4)))
        write_clips(options.out, held_vowels(find_clips(options.folders), random.Random(6)))
        write_clips(options.out, formant_speakers(random.Random(7)))
        write_clips(options.out, japanese_sentences(options.voice, options.dictionary, scratch, random.Random(5)))


if __name__ == "__main__":
    main()
