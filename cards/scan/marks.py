"""A first look at a straightened card, for marks with the size and shape of holes."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from cards.geometry import HEIGHT, ROW_CENTRES, ROW_PITCH, WIDTH
from cards.scan.regions import Floats, Regions, dilate, erode, ranked, relief
from cards.scan.view import View, beside_edges

ACROSS, DOWN = 88, 48
"""Samples to the inch."""
FAINTEST = 0.035
"""The least contrast, as a share of the paper's brightness, that can be a hole."""

_X = (np.arange(round(WIDTH * ACROSS)) + 0.5) / ACROSS
_Y = (np.arange(round(HEIGHT * DOWN)) + 0.5) / DOWN


@dataclass(frozen=True)
class Marks:
    x: Floats
    y: Floats
    """Centres, in inches, of the marks that are shaped like holes."""
    smears: int
    """How many marks lie along the rows as blurred holes would; 0 if most marks do not."""
    like_ground: bool
    """Whether they differ from the card in the same way as the ground does."""


def find_marks(view: View) -> Iterator[Marks]:
    """Holes mostly show the ground, so that look comes first. Shadow or a lamp can reverse it."""
    raster = view.pixels(_X, _Y[:, None])
    paper = ranked(raster[:, 10::9, 10::23].reshape(3, -1))
    contrast = ranked(view.colours(*beside_edges([-0.06])).reshape(3, -1)) - paper
    channel = int(np.abs(contrast).argmax())
    sign = 1 if contrast[channel] > 0 else -1
    signal = sign * relief(np.ascontiguousarray(raster[channel]), DOWN // 4, ACROSS // 3)
    yield _marks(signal, like_ground=True)
    yield _marks(-signal, like_ground=False)


def _marks(signal: Floats, like_ground: bool) -> Marks:
    # Thin strokes of print or pen do not survive this, and holes do.
    solid = erode(signal)
    strongest = float(solid[8:-8, 16:-16].max())
    floor = max(FAINTEST, _print_level(solid))
    best = Marks(np.empty(0), np.empty(0), 0, like_ground)
    for level in (0.62 * strongest, 0.4 * strongest, 0.2 * strongest):
        if max(level, floor) > 0.9 * strongest:
            break
        marks = _shaped(dilate(solid > max(level, floor)), like_ground)
        best = max(best, marks, key=lambda marks: (len(marks.x), marks.smears))
        if len(best.x) >= 8 or level < floor:
            break
    return best


def _print_level(solid: Floats) -> float:
    """A level above that of the printed digits, which blur into marks on the same grid."""
    rows = solid[(ROW_CENTRES * DOWN).astype(int), 20:628].reshape(12, -1, 8).max(-1)
    levels = np.sort(ranked(rows, 0.25))
    # The zone rows carry no digits, so if they look the same, this is a card full of holes.
    return 0.0 if levels[0] > 0.6 * levels[-1] > 0.2 else min(0.6, 1.25 * float(levels[-3]))


def _shaped(mask: np.typing.NDArray[np.bool_], like_ground: bool) -> Marks:
    shapes = Regions.of(mask).shapes()
    x, y = shapes.x / ACROSS, shapes.y / DOWN
    width, height = np.sqrt(12 * shapes.xx) / ACROSS, np.sqrt(12 * shapes.yy) / DOWN
    inside = (np.abs(x - WIDTH / 2) < WIDTH / 2 - 0.03) & (
        np.abs(y - HEIGHT / 2) < HEIGHT / 2 - 0.06
    )
    upright = np.abs(shapes.xy) < 0.3 * np.sqrt(shapes.xx * shapes.yy)
    level = inside & upright & (height > 0.08) & (height < 0.2) & (shapes.solidity > 0.9)
    holes = level & (height > 0.095) & (height < 0.17) & (width < 0.085)
    off_row = np.abs((y - ROW_CENTRES[0]) / ROW_PITCH % 1 - 0.5) < 0.35
    smears = int((level & ~off_row).sum())
    return Marks(x[holes], y[holes], smears * (smears > 0.7 * inside.sum()), like_ground)
