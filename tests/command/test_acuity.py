"""The period at which a grating loses half its contrast, against the limits that docs/models.md cites."""

import numpy as np
import pytest
from glances import LUMA, glance, open_viewer

WIDTH, HEIGHT = 1100, 96
PERIODS = HEIGHT / np.array([44, 38, 32, 27, 22, 18, 15, 12, 10, 8, 6, 5, 4, 3])
NEAR, FAR = (130, 190, 260), (340, 490, 700, 980)  # within the sharp part of the first ring, and beyond it
AMPLITUDE = 40

# Each direction changes one of luma, red less luma and blue less luma.
BRIGHTNESS, RED_GREEN, YELLOW_VIOLET = DIRECTIONS = np.array(
    [(1, 1, 1), (1, -LUMA[0] / LUMA[1], 0), (0, -LUMA[2] / LUMA[1], 1)]
)
# The study's medians, in pixels a degree: at 0, 10 and 20 degrees, for each direction.
MEDIANS = np.array([(94.3, 40.8, 20.7), (88.7, 17.5, 7.1), (53.2, 11.3, 4.5)])


def published_periods(eccentricities, pixels_per_degree):
    degrees = np.array(eccentricities) / pixels_per_degree
    return np.array([np.interp(degrees, (0, 10, 20), 2 * pixels_per_degree / row) for row in MEDIANS])


def contrasts(viewer, direction, period):
    wave = np.exp(2j * np.pi * np.arange(HEIGHT) / period)
    column = np.round(128 + AMPLITUDE * wave.real[:, None, None] * direction).astype(np.uint8)
    seen = glance(viewer, column.repeat(WIDTH, axis=1), (0, HEIGHT / 2)) @ direction / (direction @ direction)
    kept = abs(wave @ seen) * 2 / HEIGHT / AMPLITUDE
    return [kept[x - 8 : x + 8].mean() for x in NEAR + FAR]


def measured_periods(viewer, direction):
    kept = np.array([contrasts(viewer, direction, period) for period in PERIODS])
    return [np.interp(0.5, np.maximum.accumulate(rising), PERIODS) for rising in kept.T]


@pytest.mark.parametrize("pixels_per_degree", [49, 90, 150])
def test_cut_offs_follow_the_published_limits(pixels_per_degree):
    with open_viewer(WIDTH, HEIGHT) as viewer:
        viewer.view.pixels_per_degree = pixels_per_degree
        measured = np.array([measured_periods(viewer, direction) for direction in DIRECTIONS])
    published = published_periods(NEAR + FAR, pixels_per_degree)
    near, far = np.s_[:, : len(NEAR)], np.s_[:, len(NEAR) :]
    assert measured[near] == pytest.approx(np.maximum(published, PERIODS[0])[near], rel=0.25)
    # The rings' own loss comes on top, and is about what Geisler and Perry's curve gives.
    assert (measured[far] > 0.8 * published[far]).all()
    assert (measured[far] < 1.2 * np.hypot(published[far], np.array(FAR) / 70)).all()
    assert (np.diff(measured) >= 0).all()
    assert (measured[1:, 1:] > 1.1 * measured[0, 1:]).all()
