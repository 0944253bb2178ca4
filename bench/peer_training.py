"""A training step of `fast` or `fgn` in PyTorch: the network, its loss, the gradients and Adam."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
import torch
from libsideeye import Array
from peer_networks import Peer, Weights, arrange, planar, torch_name, torch_network
from peer_statistics import Tensor, Windows, lay_out_windows, squared_error
from torch.nn import functional

# As docs/training.md gives them.
SQUARED_ERROR_FLOOR = 1e-3
PIXEL_LOSS_SOFTNESS = 1 / 255
PIXEL_WEIGHT, FOVEA_WEIGHT, STATISTIC_WEIGHT = 8, 40, 1.25
MAX_GRADIENT_NORM = 0.5
BETAS = (0.9, 0.99)
LEARNING_RATE = 1e-6

TYPICAL_CONTRAST = 0.1


@dataclass(frozen=True)
class Example:
    """Arrays are rows, columns, channels. Every crop of a batch is this one."""

    inputs: list[Array]
    target: Array  # in [0, 1]
    gaze: tuple[float, float]
    fovea: float
    batch: int


Loss = Callable[[Tensor, list[Tensor], Tensor, Windows], Tensor]


def statistic_loss(seen: Tensor, target: Tensor, windows: Windows) -> Tensor:
    return (squared_error(seen, target, windows) + SQUARED_ERROR_FLOOR).sqrt().mean()


def fast_loss(changes: Tensor, _inputs: list[Tensor], target: Tensor, windows: Windows) -> Tensor:
    """The crop stands in for its own disarray, which PyTorch is spared."""
    seen = target + TYPICAL_CONTRAST * functional.pixel_shuffle(changes, 2)[:, :3]
    return statistic_loss(seen.clamp(0, 1), target, windows)


def fgn_loss(
    output_gain: float, output: Tensor, inputs: list[Tensor], target: Tensor, windows: Windows
) -> Tensor:
    seen = (0.5 + output_gain * output).clamp(0, 1)
    apart = ((seen - target) ** 2 + PIXEL_LOSS_SOFTNESS**2).sqrt() - PIXEL_LOSS_SOFTNESS
    pixel_loss = (apart * (PIXEL_WEIGHT + FOVEA_WEIGHT * (inputs[1] == 0))).mean()
    return pixel_loss + STATISTIC_WEIGHT * statistic_loss(seen, target, windows)


def training_peer(weights: Weights, example: Example, loss: Loss, device: str, channels_last: bool) -> Peer:
    """Each run takes a step, and returns the loss before it."""

    def batched(array: Array) -> Tensor:
        return arrange(np.repeat(planar(array), example.batch, 0), channels_last).to(device)

    parameters = {
        name: arrange(array, channels_last).to(device).requires_grad_()
        for name, array in weights.tensors.items()
    }
    inputs = {
        spec["name"]: batched(array) for spec, array in zip(weights.inputs, example.inputs, strict=True)
    }
    target = batched(example.target)
    with torch.device(device):
        windows = lay_out_windows(len(example.target), example.gaze, example.fovea)
    adam = torch.optim.Adam(parameters.values(), LEARNING_RATE, BETAS, fused=True)

    def run() -> Array:
        adam.zero_grad()
        with torch.device(device):
            value = loss(torch_network(weights, parameters | inputs), [*inputs.values()], target, windows)
        value.backward()
        torch.nn.utils.clip_grad_norm_(parameters.values(), MAX_GRADIENT_NORM)
        adam.step()
        return np.array(value.item(), np.float32)

    return Peer(torch_name(device, channels_last), run)
