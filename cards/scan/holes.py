"""Judging each of the 960 sites: a hole, plain card, or doubtful."""

from dataclasses import dataclass
from itertools import groupby

import numpy as np

from cards.card import Holes
from cards.errors import InputError
from cards.geometry import COLUMN_CENTRES, HEIGHT, ROW_CENTRES, WIDTH
from cards.scan.grid import Grid
from cards.scan.regions import Floats, Mask, Regions, erode, ranked
from cards.scan.view import distance

# Each site is sampled at these offsets, in inches. The middle 5 by 3 lie within a hole; the rest
# lie on the card that surrounds it.
_ACROSS = (-0.0435, -0.014, 0, 0.014, 0.0435)
_DOWN = (-0.12, -0.092, -0.042, -0.021, 0, 0.021, 0.042, 0.092, 0.12)
_INNER = np.zeros((9, 5), np.bool_)
_INNER[2:7, 1:4] = True

OPEN = 0.62
"""A hole differs from the card by at least this share of what the typical hole does."""


@dataclass(frozen=True)
class Reading:
    holes: Holes
    doubts: dict[str, Mask]
    """For each reason, the sites that it puts in doubt."""
    paper: Floats
    """The colour of the card around each site."""
    printed: bool
    """Whether this face of the card carries print."""

    def require_sure(self, mirrored: bool) -> None:
        for reason, sites in self.doubts.items():
            if sites.any():
                columns = sites.any(0)[:: -1 if mirrored else 1]
                raise InputError(f"{_name_columns(columns)}: {reason}")


def read_holes(grid: Grid) -> Reading:
    samples = grid.around_sites(_ACROSS, _DOWN)
    around = samples[:, ~_INNER]
    known = (grid.rows, grid.columns)
    light = samples[:, 4, 2][:, *known].mean() > around[:, :, *known].mean()
    # Print darkens some of the surroundings, and neighbouring holes darken or lighten others.
    paper = ranked(around, 0.55 if light else 0.7, axis=1)
    brightness = np.maximum(samples.max(0), paper.max(0)) + 8
    change = (samples - paper[:, None, None]) / brightness
    typical = ranked(change[:, 3:6, 2].mean(1)[:, *known])
    strength = float(np.abs(typical).max())
    # 0 for the card's own colour and 1 for a hole's.
    openness = np.einsum("c...,c->...", change, typical / (typical @ typical + 1e-9))
    fill = ranked(openness[_INNER], 0.15, axis=0)
    usual = max(0.3, float(ranked(fill[known])))
    fill, openness = fill / usual, openness / usual

    above, below = openness[1, 1:4].mean(0), openness[7, 1:4].mean(0)
    beside = np.minimum(openness[2:7, 0].mean(0), openness[2:7, 4].mean(0))
    spill = ranked(openness[~_INNER], 0.6, axis=0)
    bounded = (np.minimum(above, below) < 0.6 * fill) & (spill < 0.6 * fill) & (beside < 0.9 * fill)
    holes = (fill > OPEN) & bounded
    weakest = float(fill[holes].min(initial=1))
    half_open = np.maximum(
        erode(openness[2:7, 1:4].min(1).reshape(5, -1), 3, 1).max(0).reshape(fill.shape),
        np.minimum(openness[2:7, 2].min(0), openness[2:7, 1:4:2].min(0).max(0)),
    )
    clean = ranked(openness[~_INNER], 0.85, axis=0) < 0.3
    unclear = (fill > min(OPEN, weakest - 0.25)) | (clean & (half_open > 0.8))
    unclear |= _stands_out(change, holes, strength)
    washed_out = (255 - paper.min(0) < 0.4 * strength * 255) if light else paper.max(0) < 14
    x, y = grid.seen_at(COLUMN_CENTRES, ROW_CENTRES[:, None])
    doubts = {
        "the card runs off the edge of the picture": ~grid.view.in_frame(x, y),
        "something covers the card, or it is lost against the ground": ~holes
        & (_covered_from_edge(grid, paper) | _covered_within(paper, holes)),
        "glare or deep shadow could hide a hole": ~holes & washed_out,
        "a mark may be a hole or may be ink, a shadow or a blocked hole": ~holes & unclear,
    }
    inked = (change.mean(0) < -0.15)[:, :, ~holes].any((0, 1))
    return Reading(holes, doubts, paper, printed=bool(inked.sum() > 0.12 * inked.size))


def _stands_out(change: Floats, holes: Holes, strength: float) -> Mask:
    """Sites that hold a rectangle of any colour, as a hole over a patterned ground does."""
    inner = np.sort(change[:, _INNER], 1)
    around = np.sort(change[:, ~_INNER], 1)
    gap = np.maximum(inner[:, 1] - around[:, -7], around[:, 6] - inner[:, -2]).max(0)
    # Blurred digits stand out a little too, but all along their row.
    digits = ranked(np.where(holes, 0, gap), 0.85).clip(0)[:, None]
    return np.asarray(gap > 1.5 * digits + max(0.05, 0.12 * strength))


def _covered_from_edge(grid: Grid, paper: Floats) -> Mask:
    """Outermost sites under a finger or clip, which hides the card's edge as no shadow does."""
    covered = np.zeros(paper.shape[1:], np.bool_)
    usual = ranked(paper.reshape(3, -1))[:, None]
    depths = np.array([-0.06, 0.06])[:, None]
    for sites, x, y in (
        (np.s_[0, :], COLUMN_CENTRES, depths),
        (np.s_[-1, :], COLUMN_CENTRES, HEIGHT - depths),
        (np.s_[:, 0], depths, ROW_CENTRES),
        (np.s_[:, -1], WIDTH - depths, ROW_CENTRES),
    ):
        outside, inside = grid.colours(x, y).swapaxes(0, 1)
        site = paper[:, *sites]
        alike = 0.07 * site.max(0) + 3
        edgeless = distance(outside, inside) < alike
        strange = distance(site, usual) > 0.12 * usual.max()
        continuous = distance(site, outside) < alike
        nearer = distance(site, outside) < distance(site, usual)
        seen = grid.view.in_frame(*grid.seen_at(x, y))[0]
        hidden = edgeless & np.where(seen, continuous | (strange & nearer), False)
        covered[sites] |= erode(hidden[None], 1, 3)[0] if len(hidden) > 12 else hidden
    return covered


def _covered_within(paper: Floats, holes: Holes) -> Mask:
    """Patches of another colour, clear of the edges and without a hole: a coin, say, or a label."""
    # Stripes run the length of a card, so each row is compared with itself.
    usual = ranked(paper)[..., None]
    regions = Regions.of(distance(paper, usual) > 0.25 * usual.max(0) + 8)
    covered = np.zeros_like(holes)
    for region in np.flatnonzero(regions.areas() >= 4):
        patch = regions.mask(region)
        at_edge = patch[[0, -1]].any() or patch[:, [0, -1]].any()
        if not at_edge and not (patch & holes).any():
            covered |= patch
    return covered


def _name_columns(columns: Mask) -> str:
    """Such as "columns 3, 10-14"."""
    spans = []
    for chosen, group in groupby(range(1, len(columns) + 1), lambda number: columns[number - 1]):
        first, *rest = group
        if chosen:
            spans.append(f"{first}-{rest[-1]}" if rest else str(first))
    listed = ", ".join(spans[:8]) + " and more" * (len(spans) > 8)
    return f"column{'s' * bool(columns.sum() > 1)} {listed}"
