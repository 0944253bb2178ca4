"""The statistic error of docs/statistics.md in PyTorch, for square crops that are whole cells wide."""

import math
from dataclasses import dataclass
from functools import cache
from typing import Any

import torch
from torch.nn import functional

Tensor = Any

CELL_PX = 8
OCTAVES = 4
ORIENTATIONS = 4
LEAST_PADDING_PX = 64
PADDED_STEP_PX = 32
PIXEL_FLOOR, BAND_FLOOR, HIGHPASS_FLOOR = 0.02, 0.01, 0.005
MAGNITUDE_EPSILON = 1e-7
HUBER_DELTA = 0.5
MAGNITUDE_LAGS = ((2, 0), (0, 2), (2, 2), (-2, 2), (4, 0), (0, 4))
LOWPASS_LAGS = ((1, 0), (0, 1), (1, 1), (-1, 1), (2, 0), (0, 2), (2, 2), (-2, 2), (3, 0), (0, 3))
OPPONENT_AXES = ((1.0, 1, 1), (1, 0, -1), (1, -2, 1))

POOLING_RATE = 0.5
SPOKES = 40
RING_SPACING, SPOKE_SPACING = 0.55, 0.625
FIRST_RING_FOVEAS = 0.9


@dataclass(frozen=True)
class Windows:
    weights: Tensor  # cells, windows
    shares: Tensor

    def of_cells(self, cells: Tensor) -> Tensor:
        return cells.flatten(-2) @ self.weights

    def mean(self, maps: Tensor) -> Tensor:
        """From (crop, map, y, x) to (crop, map, window)."""
        return self.of_cells(functional.avg_pool2d(maps, maps.shape[-1] // math.isqrt(len(self.weights))))

    def products(self, first: Tensor, second: Tensor) -> Tensor:
        """Of every map with every other, as (crop, first, second, window)."""
        cells = math.isqrt(len(self.weights))
        split = [maps.unflatten(3, (cells, -1)).unflatten(2, (cells, -1)) for maps in (first, second)]
        return self.of_cells(torch.einsum("naYyXx,nbYyXx->nabYX", *split)) / split[0].shape[-1] ** 2


def lay_out_windows(side: int, gaze: tuple[float, float], fovea: float) -> Windows:
    def flat_top(offset: Tensor) -> Tensor:
        return 0.5 + 0.5 * torch.cos(2 * math.pi * (offset.abs() - 0.25).clamp(0, 0.5))

    dx, dy = torch.meshgrid(*(torch.arange(side) + 0.5 - centre for centre in gaze), indexing="xy")
    outward = torch.log(torch.hypot(dx, dy) / (FIRST_RING_FOVEAS * fovea)) / POOLING_RATE
    around = torch.atan2(dy, dx) / (2 * math.pi) * SPOKES - torch.arange(SPOKES)[:, None, None]
    rings = []
    for ring in range(int(outward.max() / RING_SPACING) + 3):
        across = (around - ring % 2 / 2 + SPOKES / 2) % SPOKES - SPOKES / 2
        profile = flat_top(outward - ring * RING_SPACING) * flat_top(across * SPOKE_SPACING)
        rings.append(functional.avg_pool2d(profile, CELL_PX).flatten(1))
    weights = torch.cat(rings)
    weights = weights[weights.sum(1) > 0]
    return Windows((weights / weights.sum(1, keepdim=True)).T.contiguous(), weights.sum(1) / weights.sum())


@dataclass(frozen=True)
class Filters:
    highpass: Tensor
    lowpass: Tensor
    unoriented: Tensor
    oriented: Tensor  # the bands, then their parents


@cache
def filters(size: int, device: str) -> Filters:
    u, v = torch.meshgrid(*[2 * torch.fft.fftfreq(size, device=device)] * 2, indexing="xy")

    def handover(edge: float) -> Tensor:
        return math.pi / 2 * torch.log2(torch.hypot(u, v) / edge).clamp(0, 1)

    turns = torch.arange(ORIENTATIONS)[:, None, None] * math.pi / ORIENTATIONS
    lobes = 1.79 * torch.cos(torch.atan2(v, u) - turns).clamp_min(0) ** 3
    band, parent = (handover(peak).cos() * handover(peak / 2).sin() for peak in (0.5, 0.25))
    return Filters(handover(0.5).sin(), handover(0.5).cos(), band, torch.cat([lobes * band, lobes * parent]))


def padded(maps: Tensor) -> Tensor:
    """Past the end of each axis, the last pixel fades to the first."""
    side = maps.shape[-1]
    size = side + LEAST_PADDING_PX
    while size % PADDED_STEP_PX or 30**10 % size:
        size += 1
    share = (torch.arange(size - side) + 0.5) / (size - side)
    for _ in range(2):
        fade = torch.lerp(maps[..., -1:], maps[..., :1], share * share * (3 - 2 * share))
        maps = torch.cat([maps, fade], -1).transpose(-1, -2)
    return maps


def halved(spectrum: Tensor) -> Tensor:
    kept = spectrum.shape[-1] // 4
    for _ in range(2):
        spectrum = torch.cat([spectrum[..., :kept], spectrum[..., -kept:]], -1).transpose(-1, -2)
    return spectrum


def lagged(maps: Tensor, lag: tuple[int, int]) -> Tensor:
    return functional.pad(maps, (lag[0], -lag[0], lag[1], -lag[1]))


def rms(mean_square: Tensor, floor: float) -> Tensor:
    return (mean_square.detach() + floor**2).sqrt()


def outer(first: Tensor, second: Tensor) -> Tensor:
    return first[:, :, None] * second[:, None]


def upper(pairs: Tensor) -> Tensor:
    """Leaves out the pairs that are there twice."""
    rows, columns = torch.triu_indices(pairs.shape[1], pairs.shape[2])
    return pairs[:, rows, columns]


def central_moments(luminance: Tensor, windows: Windows) -> tuple[Tensor, Tensor]:
    """The third and the fourth."""
    square = luminance * luminance
    m1, m2, m3, m4 = windows.mean(torch.cat([luminance, square, square * luminance, square**2], 1)).split(
        1, 1
    )
    return m3 - 3 * m1 * m2 + 2 * m1**3, m4 - 4 * m1 * m3 + 6 * m1**2 * m2 - 3 * m1**4


def oriented_statistics(responses: Tensor, windows: Windows) -> list[tuple[Tensor, Tensor]]:
    real, imaginary = responses.real, responses.imag
    magnitudes = (real**2 + imaginary**2 + MAGNITUDE_EPSILON).sqrt()
    own, parents = slice(ORIENTATIONS), slice(ORIENTATIONS, None)
    x, y, length = real[:, parents], imaginary[:, parents], magnitudes[:, parents]
    phases = torch.cat([real[:, own], (x * x - y * y) / length, 2 * x * y / length], 1)
    means = windows.mean(magnitudes)
    size, phase_size = (rms(windows.mean(maps.detach() ** 2), BAND_FLOOR) for maps in (magnitudes, phases))
    covariances = windows.products(magnitudes[:, own], magnitudes) - outer(means[:, own], means)
    found = [
        (means[:, own], 0.4 * size[:, own]),
        (upper(covariances), upper(outer(size[:, own], size))),
        (upper(windows.products(real[:, own], phases)), 1.5 * upper(outer(phase_size[:, own], phase_size))),
    ]
    for lag in MAGNITUDE_LAGS:
        moved = lagged(magnitudes[:, own], lag)
        covariance = windows.mean(magnitudes[:, own] * moved) - means[:, own] * windows.mean(moved)
        found.append((covariance, size[:, own] ** 2))
    return found


def statistics(crops: Tensor, windows: Windows) -> tuple[Tensor, Tensor]:
    """The values and their scales, as (crop, statistic, window), of (crop, RGB, y, x) in [0, 1]."""
    side = crops.shape[-1]
    axes = functional.normalize(torch.tensor(OPPONENT_AXES)) / math.sqrt(3)
    opponents = torch.einsum("oc,ncyx->noyx", axes, crops - 0.5)
    spectrum = torch.fft.fft2(padded(opponents), norm="forward")

    def filtered(gains: Tensor, channels: int = 1) -> Tensor:
        return torch.fft.ifft2(spectrum[:, :channels] * gains, norm="forward")[..., :side, :side]

    means = windows.mean(opponents)
    variances = windows.mean(opponents**2) - means**2
    covariances = windows.mean(opponents * opponents.roll(1, 1)) - means * means.roll(1, 1)
    deviations = rms(variances, PIXEL_FLOOR)
    third, fourth = central_moments(opponents[:, :1], windows)
    peak = fourth.detach() + (2 * PIXEL_FLOOR) ** 4
    grain = windows.mean(filtered(filters(spectrum.shape[-1], crops.device).highpass).real ** 2)
    found = [
        (means, 0.3 * deviations),
        (variances, 0.5 * deviations**2),
        (covariances, 0.7 * deviations * deviations.roll(1, 1)),
        (third, 0.5 * peak**0.75),
        (fourth, 0.8 * peak),
        (grain, 0.5 * rms(grain, HIGHPASS_FLOOR) ** 2),
    ]
    for _ in range(OCTAVES):
        gains = filters(spectrum.shape[-1], crops.device)
        found += oriented_statistics(filtered(gains.oriented), windows)
        low = filtered(gains.lowpass).real
        inside = torch.ones_like(low[:1])
        steps = torch.cat([low * lagged(inside, lag) - lagged(low, lag) for lag in LOWPASS_LAGS], 1)
        squares = windows.mean(steps**2)
        bands = filtered(gains.unoriented, 3).real
        size = rms(windows.mean(bands.detach() ** 2), BAND_FLOOR)
        found += [
            (squares, rms(squares, PIXEL_FLOOR) ** 2),
            (central_moments(low, windows)[0], peak**0.75),
            (upper(windows.products(bands, bands))[:, 1:], upper(outer(size, size))[:, 1:]),
        ]
        spectrum, side = halved(spectrum), side // 2
    values, scales = zip(*found, strict=True)
    return torch.cat(values, 1), torch.cat(scales, 1)


def squared_error(crops: Tensor, targets: Tensor, windows: Windows) -> Tensor:
    with torch.no_grad():
        wanted, scales = statistics(targets, windows)
    mismatch = (statistics(crops, windows)[0] - wanted) / scales
    costs = 2 * functional.huber_loss(
        mismatch, torch.zeros_like(mismatch), reduction="none", delta=HUBER_DELTA
    )
    return costs.mean(1) @ windows.shares
