"""Telling marks from uneven light.

The edge of a mark is sharp, while light changes gradually. So the gradual changes, added up
again without the sharp ones, are the light. Unlike a blur, this leaves a large mark solid.
"""

import numpy as np
from numpy.typing import NDArray
from PIL import Image

Levels = NDArray[np.float32]

_PEDESTAL = 40
"""Added before taking logarithms, so that noise among the blacks is no edge."""
_SAME_SHADE = 0.1
_PAPER_BIAS = 0.4
"""The lightest shade counts this much extra, so that half black and half white is ink on paper."""


def separate(image: Image.Image) -> tuple[Levels, Levels]:
    """The light, and the surface as if evenly lit, as logarithms by row, column and colour."""
    logs = np.log(np.asarray(image, np.float32) + _PEDESTAL)
    surface = _add_up(_sharp_steps(logs), _sharp_steps(logs.swapaxes(0, 1)).swapaxes(0, 1))
    return logs - surface, surface


def bare_ground(image: Image.Image) -> Levels:
    """The paper or board as it would look, in this light, with nothing drawn on it."""
    light, surface = separate(image)
    shade = surface.mean(axis=2)
    # The ground is the commonest shade. The picture's rim has as many votes as all the rest.
    votes = np.full(shade.shape, len(shade) / 4)
    votes[1:-1, 1:-1] = 0
    shades = np.quantile(shade, np.linspace(0, 1, 41)).astype(np.float32)
    alike = abs(shade - shades[:, None, None]) < _SAME_SHADE
    lightness = (shades - shades[0]) / (np.ptp(shades) or 1)
    scores = (alike * (votes + 1)).sum(axis=(1, 2)) * (1 + _PAPER_BIAS * lightness)
    level = np.median(surface[alike[scores.argmax()]], axis=0)
    return np.asarray(np.exp(light + level) - _PEDESTAL, np.float32)


def _sharp_steps(logs: Levels) -> Levels:
    """The changes from row to row that are large, or stand out from those near them."""
    steps = np.diff(logs, axis=0)
    wide = np.pad(steps, ((4, 4), (0, 0), (0, 0)), mode="reflect")
    trend = np.mean([wide[start : start + len(steps)] for start in range(9)], axis=0)
    sharp = ((abs(steps) > 0.03 + 1.5 * abs(trend)) | (abs(steps) > 0.15)).any(axis=2)
    sharp = np.pad(sharp, ((1, 1), (0, 0)))
    return np.asarray(steps * (sharp[:-2] | sharp[1:-1] | sharp[2:])[..., None])


def _add_up(down: Levels, across: Levels) -> Levels:
    """The picture whose steps come nearest to these: Poisson's equation, solved in cosines."""
    sources = np.diff(down, axis=0, prepend=0, append=0) + np.diff(across, 1, 1, 0, 0)
    (rows, row_rates), (columns, column_rates) = map(_cosines, sources.shape[:2])
    rates = row_rates[:, None] + column_rates
    rates[0, 0] = np.inf
    waves = rows @ sources.transpose(2, 0, 1) @ columns.T / rates
    return np.asarray((rows.T @ waves @ columns).transpose(1, 2, 0), np.float32)


def _cosines(size: int) -> tuple[NDArray[np.float64], NDArray[np.float64]]:
    """Cosines of unit length, and the factor by which a second difference multiplies each."""
    angles = np.pi * np.arange(size) / size
    waves = np.cos(np.outer(angles, np.arange(size) + 0.5))
    return waves / np.linalg.norm(waves, axis=1, keepdims=True), 2 * np.cos(angles) - 2
