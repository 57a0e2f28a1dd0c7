"""Recognising a punched card by its holes alone, when its outline cannot be found.

Such a card cannot be read, since columns are counted from the edge. But it must be refused, and
not passed on as if it were a drawing.
"""

import numpy as np
from PIL import Image

from cards.geometry import COLUMN_PITCH, HOLE_HEIGHT, ROW_PITCH
from cards.scan.regions import Floats, Mask, Regions, dilate, erode, relief

FEWEST = 10
"""Fewer holes than this might fall on a grid by chance."""


def shows_holes(image: Image.Image) -> bool:
    """Whether some part of the picture holds like rectangles at the pitches of a card."""
    grey = image.reduce(max(1, round(max(image.size) / 1200))).convert("L")
    for picture in (grey, grey.reduce(3)):
        if min(picture.size) < 24:
            break
        signal = relief(np.asarray(picture), 40, 40)
        for mask in (signal < -0.5, signal < -0.2, signal > 0.4, signal > 0.07):
            solid = erode(mask)
            if solid.any() and _on_grid(*_slots(dilate(solid))):
                return True
    return False


def _slots(mask: Mask) -> tuple[Floats, Floats, Floats]:
    """The centres (as complex numbers), lengths and directions of the regions shaped like holes."""
    shapes = Regions.of(mask).shapes()
    mean, lean = (shapes.xx + shapes.yy) / 2, (shapes.xx - shapes.yy) / 2 + 1j * shapes.xy
    length, width = np.sqrt(12 * (mean + abs(lean))), np.sqrt(12 * (mean - abs(lean)))
    slot = (length > 1.5 * width) & (length < 3.3 * width) & (shapes.solidity > 0.94) & (length > 6)
    return (shapes.x + 1j * shapes.y)[slot], length[slot], lean[slot] / abs(lean[slot])


def _on_grid(centres: Floats, lengths: Floats, leans: Floats) -> bool:
    if len(centres) < FEWEST:
        return False
    seeds = np.arange(len(centres))[:: 1 + len(centres) // 100, None]
    apart = np.abs(centres - centres[seeds]) / lengths[seeds]
    alike = (np.abs(lengths / lengths[seeds] - 1) < 0.18) & (np.abs(leans - leans[seeds]) < 0.35)
    groups = alike & (apart < 16)
    for seed in np.argsort(-groups.sum(1))[:12]:
        group = np.flatnonzero(groups[seed])
        if len(group) < FEWEST:
            break
        group = group[np.argsort(apart[seed, group])[:24]]
        inch = np.median(lengths[group]) / HOLE_HEIGHT
        # Turned so that the real axis runs down the columns.
        places = (centres[group] - centres[group].mean()) / np.sqrt(leans[group].mean()) / inch
        if (
            np.ptp(places.real) > 1.5 * ROW_PITCH
            and np.ptp(places.imag) > 4 * COLUMN_PITCH
            and _in_step(places / ROW_PITCH, 0.16) > 0.93
            and _in_step(places * 1j / COLUMN_PITCH, 0.25) > 1 - len(group) / 100
        ):
            return True
    return False


def _in_step(places: Floats, latitude: float) -> float:
    """How nearly, from 0 to 1, the real parts are whole numbers, at the best scale and slant."""
    scales = np.linspace(1 - latitude, 1 + latitude, 81)[:, None]
    slants = np.linspace(-0.2, 0.2, 61)[:, None]
    along, across = (
        np.exp(2j * np.pi * scales * places.real),
        np.exp(2j * np.pi * slants * places.imag),
    )
    return float(np.abs(np.einsum("am,bm->ab", along, across)).max() / len(places))
