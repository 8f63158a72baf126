"""What the training scripts share: the training loop, and the format of the weights file."""

from collections.abc import Callable, Iterable, Sequence
from functools import cache
from pathlib import Path

import numpy as np
import torch
from torch import Tensor, nn

DEVICE = "cuda" if torch.cuda.is_available() else "cpu"
#: The weights file pads each layer's outputs to a multiple of this, for the library's SIMD code.
LANES = 16
#: Gradients are clipped to this norm, so that one odd batch cannot throw the weights far.
MAX_GRADIENT_NORM = 0.3
#: The steps over which each printed loss is averaged.
REPORT_STEPS = 200

#: A weight matrix, with a row for each output, and its biases.
Layer = tuple[Tensor, Tensor]


@cache
def constant(*values: float) -> Tensor:
    """Returns a tensor on the device. It is cached, because a CUDA graph cannot capture a copy from the host."""
    return torch.tensor(values, device=DEVICE)


def uniform(low: float, high: float, *shape: int) -> Tensor:
    return low + (high - low) * torch.rand(shape, device=DEVICE)


def draw(chances: Tensor, count: int) -> Tensor:
    """Returns `count` random indices into `chances`, each with a probability in proportion to its chance."""
    bounds = chances.cumsum(0)
    return torch.searchsorted(bounds, uniform(0, 0.99999, count) * bounds[-1])


def train(
    network: nn.Module,
    loss: Callable[[], Tensor],
    steps: int,
    learning_rate: float,
    weight_decay: float,
    muon_matrices: Sequence[Tensor] = (),
) -> None:
    """Trains with Muon for `muon_matrices`, and with AdamW for the other parameters.

    The learning rate rises for about a tenth of the steps, and then falls linearly to zero. On a GPU, the step is
    captured once as a CUDA graph and replayed. Muon cannot be captured, so it runs after each replay.
    """
    # AdamW's learning rate is a tensor, so that it can change between replays.
    rate_tensor = torch.tensor(0.0, device=DEVICE)
    adamw_parameters = [
        weights for weights in network.parameters() if all(weights is not matrix for matrix in muon_matrices)
    ]
    adamw = torch.optim.AdamW(adamw_parameters, rate_tensor, weight_decay=weight_decay, fused=True, capturable=True)
    muon = torch.optim.Muon([{"params": muon_matrices}], weight_decay=weight_decay, adjust_lr_fn="match_rms_adamw")
    loss_sum = torch.tensor(0.0, device=DEVICE)

    def step() -> None:
        network.zero_grad()
        value = loss()
        value.backward()
        nn.utils.clip_grad_norm_(network.parameters(), MAX_GRADIENT_NORM)
        adamw.step()
        loss_sum.add_(value.detach())

    run_step: Callable[[], None] = step
    if DEVICE == "cuda":
        graph, stream = torch.cuda.CUDAGraph(), torch.cuda.Stream()
        torch.cuda.synchronize()
        # Warm up before the capture, so that lazily made state exists. The learning rate is still 0.
        with torch.cuda.stream(stream):
            step()
            step()
        with torch.cuda.graph(graph, stream=stream):
            step()
        run_step = graph.replay
    for index in range(steps):
        scheduled_rate = learning_rate * min(10 * (index + 1) / steps, 1.1 * (1 - index / steps))
        rate_tensor.fill_(scheduled_rate)
        muon.param_groups[0]["lr"] = scheduled_rate
        run_step()
        muon.step()
        if (index + 1) % REPORT_STEPS == 0:
            print(f"step {index + 1}: loss {loss_sum.item() / REPORT_STEPS:.4f}", flush=True)
            loss_sum.zero_()


def dense(layer: nn.Linear) -> list[Layer]:
    return [(layer.weight, layer.bias)]


def recurrent(layer: nn.GRU) -> list[Layer]:
    """Returns a GRU's weights as two layers: from its input, and from its hidden state."""
    gates = dict(layer.named_parameters())
    return [(gates[f"weight_{part}_l0"], gates[f"bias_{part}_l0"]) for part in ("ih", "hh")]


def save(path: Path, layers: Iterable[Layer]) -> None:
    """Writes layers as src/math/dense.rs reads them.

    A layer is its counts of inputs and of padded outputs as u16, and then rows of f16: one of biases, and one of
    weights for each input.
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
