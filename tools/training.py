"""What the training scripts share: the loop, and the weights' file."""

from collections.abc import Callable, Iterable, Sequence
from functools import cache
from pathlib import Path

import numpy as np
import torch
from torch import Tensor, nn

DEVICE = "cuda" if torch.cuda.is_available() else "cpu"
#: Outputs are padded to a multiple of this.
LANES = 16

Layer = tuple[Tensor, Tensor]


@cache
def constant(*values: float) -> Tensor:
    """Made once, since a recorded step may copy nothing to the device."""
    return torch.tensor(values, device=DEVICE)


def uniform(low: float, high: float, *shape: int) -> Tensor:
    return low + (high - low) * torch.rand(shape, device=DEVICE)


def draw(chances: Tensor, count: int) -> Tensor:
    """Random indices, each as likely as its share of the chances."""
    bounds = chances.cumsum(0)
    return torch.searchsorted(bounds, uniform(0, 0.99999, count) * bounds[-1])


def train(
    network: nn.Module,
    loss: Callable[[], Tensor],
    steps: int,
    rate: float,
    decay: float,
    muon_matrices: Sequence[Tensor] = (),
) -> None:
    """AdamW, or Muon for some matrices, with a short warm-up and a linear decline.

    On a GPU the step is recorded once and replayed. Muon cannot be recorded, so it follows each replay.
    """
    current = torch.tensor(0.0, device=DEVICE)
    others = [weights for weights in network.parameters() if all(weights is not matrix for matrix in muon_matrices)]
    optimiser = torch.optim.AdamW(others, current, weight_decay=decay, fused=True, capturable=True)
    muon = torch.optim.Muon([{"params": muon_matrices}], weight_decay=decay, adjust_lr_fn="match_rms_adamw")
    total = torch.tensor(0.0, device=DEVICE)

    def step() -> None:
        network.zero_grad()
        value = loss()
        value.backward()
        nn.utils.clip_grad_norm_(network.parameters(), 0.3)
        optimiser.step()
        total.add_(value.detach())

    run: Callable[[], None] = step
    if DEVICE == "cuda":
        graph, stream = torch.cuda.CUDAGraph(), torch.cuda.Stream()
        torch.cuda.synchronize()
        with torch.cuda.stream(stream):
            step()
            step()
        with torch.cuda.graph(graph, stream=stream):
            step()
        run = graph.replay
    for index in range(steps):
        scheduled_rate = rate * min(10 * (index + 1) / steps, 1.1 * (1 - index / steps))
        current.fill_(scheduled_rate)
        muon.param_groups[0]["lr"] = scheduled_rate
        run()
        muon.step()
        if (index + 1) % 200 == 0:
            print(f"step {index + 1}: loss {total.item() / 200:.4f}", flush=True)
            total.zero_()


def dense(layer: nn.Linear) -> list[Layer]:
    return [(layer.weight, layer.bias)]


def recurrent(layer: nn.GRU) -> list[Layer]:
    gates = dict(layer.named_parameters())
    return [(gates[f"weight_{part}_l0"], gates[f"bias_{part}_l0"]) for part in ("ih", "hh")]


def save(path: Path, layers: Iterable[Layer]) -> None:
    """Writes layers as src/math/dense.rs reads them.

    Each is its counts of inputs and of padded outputs as u16, then rows of f16: the biases, and one for each input.
    """
    parts = []
    for weight, bias in layers:
        rows = np.vstack([bias.detach().cpu().numpy(), weight.detach().cpu().numpy().T])
        rows = np.pad(rows, [(0, 0), (0, -rows.shape[1] % LANES)])
        parts += [np.array([len(rows) - 1, rows.shape[1]], "<u2").tobytes(), rows.astype("<f2").tobytes()]
    unfinished = path.with_suffix(".part")
    unfinished.write_bytes(b"".join(parts))
    unfinished.replace(path)


def load(path: Path, layers: Iterable[Layer]) -> None:
    """Reads what `save` wrote into the same layers."""
    words = np.fromfile(path, "<u2")
    for weight, bias in layers:
        inputs, padded_outputs = map(int, words[:2])
        end = 2 + (inputs + 1) * padded_outputs
        rows = torch.from_numpy(words[2:end].view("<f2").astype(np.float32)).reshape(-1, padded_outputs)[:, : len(bias)]
        bias.data.copy_(rows[0])
        weight.data.copy_(rows[1:].T)
        words = words[end:]
