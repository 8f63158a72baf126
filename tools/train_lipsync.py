"""Trains the lip-sync model: python tools/train_lipsync.py src/lipsync/speech.weights FOLDER...

The folders hold the clips that speech.py describes, with those of synthesise_speech.py. Their phones are
model-labelled, and often wrong by a frame or by a dictionary's pronunciation. So a larger teacher, which also hears
what follows, is trained first, and the library's network learns from a mix of its likelihoods and the labels.
"""

import argparse
from pathlib import Path

import torch
from torch import Tensor, nn
from torch.nn.functional import cross_entropy, one_hot, pad

from lipsync_network import BANDS, LAG, Network
from lipsync_streams import FRAMES, Batch, Corpus, Streams
from speech import HOP, PHONES, VISEME_OF_PHONE, VISEMES, find_clips
from training import DEVICE, save, train, uniform

#: The chance that a stream that restarts keeps the network's state, so that it learns to run for hours.
KEPT_STATE_CHANCE = 0.3
#: The weight of the loss on phones, which are only an auxiliary task.
PHONE_WEIGHT = 0.5
#: Up to this fraction of the bands is masked in each batch of a stream, so that the network relies on no one band.
MAX_MASKED = 0.15
LEARNING_RATE, WEIGHT_DECAY = 5e-3, 0.05
TEACHER_WIDTH, TEACHER_DROPOUT = 384, 0.2
#: The RMS level at which the teacher hears the clips when it labels them.
TEACHING_LEVEL = 0.03
#: The number of spans of audio that the teacher labels at once.
TEACHING_BATCH = 1024


def mask_bands(features: Tensor) -> Tensor:
    """Zeroes a random run of bands in each stream. A negative width, drawn half of the time, masks nothing."""
    middles, widths = uniform(0, 1, len(features), 1, 1), uniform(-MAX_MASKED, MAX_MASKED, len(features), 1, 1)
    is_kept = (torch.linspace(0, 1, BANDS, device=DEVICE) - middles).abs() > widths / 2
    return features * pad(is_kept, (0, 1), value=True)


class Learner(nn.Module):
    """A network with what it needs only in training: a layer that predicts phones, and its state between batches.

    `targets` has the phones' likelihoods for each frame of the corpus.
    """

    def __init__(self, network: Network, targets: Tensor, streams: int) -> None:
        super().__init__()
        self.network = network
        self.phones = nn.Linear(network.visemes.in_features, len(PHONES))
        self.targets = targets
        self.states = network.initial_states(streams)
        visemes = [VISEMES.index(VISEME_OF_PHONE[phone]) for phone in PHONES]
        self.viseme_of_phone = one_hot(torch.tensor(visemes, device=DEVICE)).float()
        self.to(DEVICE)

    def loss(self, batch: Batch) -> Tensor:
        keeps_state = ~batch.restarts | (uniform(0, 1, len(batch.restarts)) < KEPT_STATE_CHANCE)
        hidden, states = self.network(mask_bands(batch.features), self.states * keeps_state[:, None])
        if self.network.directions == 1:
            self.states.copy_(states.detach())
        hidden, phones = hidden.flatten(0, 1), self.targets[batch.labelled_frames.flatten()]
        viseme_loss = cross_entropy(self.network.visemes(hidden), phones @ self.viseme_of_phone)
        return viseme_loss + PHONE_WEIGHT * cross_entropy(self.phones(hidden), phones)

    def hidden_matrices(self) -> list[Tensor]:
        """Returns the weight matrices that Muon trains, which are all but the output layers."""
        named = self.network.named_parameters()
        return [weights for name, weights in named if weights.ndim == 2 and not name.startswith("visemes")]

    def learn(self, streams: Streams, steps: int) -> None:
        train(self, lambda: self.loss(streams.next()), steps, LEARNING_RATE, WEIGHT_DECAY, self.hidden_matrices())


@torch.no_grad()
def relabel(teacher: Learner, corpus: Corpus) -> Tensor:
    """Returns the teacher's likelihoods of the phones for each frame of the corpus.

    The audio is cut into spans that overlap by half, and only the middle of each is used, where the teacher has
    context on both sides. The frames at the corpus's ends keep their labels.
    """
    teacher.eval()
    middle = slice(FRAMES // 4 + LAG, 3 * FRAMES // 4 + LAG)
    spans = corpus.audio.unfold(0, FRAMES * HOP, FRAMES // 2 * HOP).split(TEACHING_BATCH)
    logits = [teacher.phones(teacher.network.encode_audio(TEACHING_LEVEL * audio)[:, middle]) for audio in spans]
    likelihoods = torch.cat(logits).flatten(0, 1).softmax(-1)
    return teacher.targets.slice_scatter(likelihoods, 0, FRAMES // 4, FRAMES // 4 + len(likelihoods))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("out", type=Path)
    parser.add_argument("folders", type=Path, nargs="+")
    parser.add_argument("--streams", type=int, default=512)
    parser.add_argument("--steps", type=int, default=26_000)
    parser.add_argument("--dropout", type=float, default=0.04)
    parser.add_argument("--teacher-steps", type=int, default=1_300)
    parser.add_argument("--teacher-weight", type=float, default=0.6, help="its share of the targets")
    options = parser.parse_args()
    torch.manual_seed(1)
    torch.set_float32_matmul_precision("high")
    streams = Streams([clip for clip in find_clips(options.folders) if not clip.is_held_out], options.streams)
    labels = one_hot(streams.speech.corpus.phones, len(PHONES)).float()

    teacher = Learner(Network(TEACHER_DROPOUT, TEACHER_WIDTH, directions=2), labels, options.streams)
    teacher.learn(streams, options.teacher_steps)
    targets = labels.lerp(relabel(teacher, streams.speech.corpus), options.teacher_weight)
    student = Learner(Network(options.dropout), targets, options.streams)
    student.learn(streams, options.steps)
    save(options.out, student.network.layers())


if __name__ == "__main__":
    main()
