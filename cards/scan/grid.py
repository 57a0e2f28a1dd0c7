"""Fitting the 12 by 80 grid to the holes.

The outline is only a first guess: a jig or the frame of the picture may hide a strip of the card,
and cards curl. Along each axis we weigh every likely width of hidden strip by how well the holes
then fall on the grid. A rival fit that numbers the holes differently must lose clearly.
"""

from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from cards import geometry
from cards.errors import InputError
from cards.geometry import COLUMN_CENTRES, HEIGHT, ROW_CENTRES, WIDTH
from cards.scan.marks import Marks
from cards.scan.regions import Floats, Integers, Mask, ranked
from cards.scan.view import View, beside_edges, distance

CLEAR_LEAD = 2.5
"""The best fit must lead by this much, in natural logarithms of the odds."""


@dataclass(frozen=True)
class Axis:
    length: float
    pitch: float
    centres: Floats
    hidden: Floats
    """The widths of hidden strip to try. Below zero, a shadow was taken for part of the card."""
    bows: Floats
    """How far curl or a lens may have moved the middle of the card."""
    play: float
    """How far from its true place an edge in plain view is apt to be found."""


ACROSS = Axis(
    WIDTH,
    geometry.COLUMN_PITCH,
    COLUMN_CENTRES,
    np.arange(-6, 24) / 100,
    np.arange(-3, 4) / 60,
    0.014,
)
DOWN = Axis(HEIGHT, geometry.ROW_PITCH, ROW_CENTRES, np.arange(-4, 22) / 40, np.zeros(1), 0.03)


@dataclass(frozen=True)
class Grid:
    """A view corrected so that holes lie where `cards.geometry` has them."""

    view: View
    correction: Floats
    rows: Integers
    columns: Integers
    """The places of the marks that fell on the grid."""
    certain: bool
    """False if the marks could as well be numbered another way."""

    def seen_at(self, x: ArrayLike, y: ArrayLike) -> tuple[Floats, Floats]:
        shift = _terms(x, y) @ self.correction
        return x + shift[..., 0], y + shift[..., 1]

    def colours(self, x: ArrayLike, y: ArrayLike) -> Floats:
        return self.view.colours(*self.seen_at(x, y))

    def around_sites(self, across: ArrayLike, down: ArrayLike) -> Floats:
        """Colours at these offsets from every hole site: by colour, down, across, row, column."""
        x, y = (v.astype(np.float32) for v in self.seen_at(COLUMN_CENTRES, ROW_CENTRES[:, None]))
        across, down = np.asarray(across, np.float32), np.asarray(down, np.float32)
        return self.view.colours(x + across[:, None, None], y + down[:, None, None, None])

    def require_certain(self) -> None:
        if not self.certain:
            raise InputError(
                "the columns and rows cannot be counted for certain; "
                "lay the card flat with all its edges showing"
            )


def fit_grid(view: View, marks: Marks) -> Grid | None:
    """The grid on which most of the marks lie, if there is one."""
    if not len(marks.x):
        return None
    top, right, bottom, left = _open_sides(view, marks)
    rows, fits_down = _number(DOWN, marks.y, top, bottom)
    columns, fits_across = _number(ACROSS, marks.x, left, right)
    if len(fits_across) > 1:
        columns, fits_across = _by_printed_columns(view, marks, fits_across)
    seen = np.column_stack([marks.x, marks.y])
    true = np.column_stack([COLUMN_CENTRES[columns], ROW_CENTRES[rows]])
    terms = _terms(*true.T)
    correction = np.column_stack(
        [_as_terms(ACROSS, fits_across[0], (0, 1, 4)), _as_terms(DOWN, fits_down[0], (0, 2, 6))]
    )
    for tolerance in ((0.035, 0.08), (0.025, 0.05), (0.016, 0.03)):
        misses = seen - true - terms @ correction
        good = (np.abs(misses) < tolerance).all(1)
        used = terms[good]
        # The ridge leaves the outline in charge wherever there are no holes to say otherwise.
        correction += np.linalg.solve(used.T @ used + 0.3 * np.eye(7), used.T @ misses[good])
    if good.mean() < 0.7:
        return None
    certain = len(fits_across) == len(fits_down) == 1
    return Grid(view, correction, rows[good], columns[good], certain)


def _terms(x: ArrayLike, y: ArrayLike) -> Floats:
    u, v = np.broadcast_arrays(np.asarray(x) * 2 / WIDTH - 1, np.asarray(y) * 2 / HEIGHT - 1)
    return np.stack([np.ones_like(u), u, v, u * v, 1 - u * u, (1 - u * u) * v, 1 - v * v], -1)


def _open_sides(view: View, marks: Marks) -> Mask:
    """Which sides have beyond them what shows through the holes, and so are true edges."""
    through = ranked(view.colours(marks.x, marks.y))[:, None]
    paper = ranked(view.colours(marks.x, marks.y + geometry.ROW_PITCH / 2))[:, None]
    x, y = beside_edges([-0.03, -0.06])
    beyond = ranked(view.colours(x, y).reshape(3, 4, -1))
    alike = distance(beyond, through) < 0.35 * distance(paper, through)
    return np.asarray(alike & (view.in_frame(x, y)[..., 0].mean(1) > 0.5))


def _true_places(axis: Axis, seen: Floats, fit: Floats) -> Floats:
    """Where marks lie on the card, given the strips hidden at each end and the bow."""
    near, far, bow = np.moveaxis(fit[..., None], -2, 0)
    share = seen / axis.length
    return np.asarray(seen + near * (1 - share) - far * share + bow * 4 * share * (1 - share))


def _as_terms(axis: Axis, fit: Floats, terms: tuple[int, int, int]) -> Floats:
    """The reverse of `_true_places`, as weights of the constant, linear and square terms."""
    near, far, bow = fit
    stretch = axis.length / (axis.length - near - far)
    weights = np.zeros(7)
    weights[list(terms)] = (far - near) / 2, (near + far) / 2, -bow
    return weights * stretch


def _numbers(axis: Axis, seen: Floats, fit: Floats) -> Integers:
    return np.rint((_true_places(axis, seen, fit) - axis.centres[0]) / axis.pitch).astype(int)


def _number(axis: Axis, seen: Floats, near_open: bool, far_open: bool) -> tuple[Integers, Floats]:
    """Each mark's row or column; and the best fit, followed by any rivals that it cannot beat."""
    some = np.sort(seen)[np.linspace(0, len(seen) - 1, min(len(seen), 40)).astype(int)]
    share, turn = some / axis.length, 2j * np.pi / axis.pitch
    near = np.exp(turn * (some - axis.centres[0] + axis.hidden[:, None] * (1 - share)))
    far = np.exp(-turn * axis.hidden[:, None] * share)
    bow = np.exp(turn * axis.bows[:, None] * 4 * share * (1 - share))
    in_step = np.einsum("nbm,fm->nfb", near[:, None] * bow, far).real / len(some)
    # Neighbouring holes share their errors, so many holes are not much surer than a few.
    odds = in_step * min(25, 6 * len(some)) - (axis.bows / 0.02) ** 2 / 2
    odds -= _cost(axis, near_open)[:, None, None] + _cost(axis, far_open)[:, None]
    order = np.flatnonzero(odds.ravel() > odds.max() - 15)
    order = order[np.argsort(-odds.ravel()[order])]
    a, b, c = np.unravel_index(order, odds.shape)
    fits = np.column_stack([axis.hidden[a], axis.hidden[b], axis.bows[c]])
    numbers = _numbers(axis, some, fits)
    off_card = ((numbers < 0) | (numbers >= len(axis.centres))).sum(1)
    scores = odds.ravel()[order] - 6 * off_card
    leaders = []
    close = scores > scores.max() - CLEAR_LEAD
    while close.any():
        leaders.append(leader := np.where(close, scores, -np.inf).argmax())
        close &= (numbers != numbers[leader]).mean(1) > 0.1
    return _numbers(axis, seen, fits[leaders[0]]).clip(0, len(axis.centres) - 1), fits[leaders]


def _cost(axis: Axis, is_open: bool) -> Floats:
    """How unlikely each width of hidden strip is."""
    covered = np.where(axis.hidden > 0, 7 if is_open else 1, 9)
    return np.asarray(np.minimum((axis.hidden / axis.play) ** 2 / 2, covered))


def _by_printed_columns(view: View, marks: Marks, fits: Floats) -> tuple[Integers, Floats]:
    """Of rival fits, the one whose 80 columns hold all the printed digits, if there are any."""
    x = np.arange(0, WIDTH, 0.005)
    grey = view.colours(x, np.arange(0.7, 2.6, 0.02)[:, None]).mean((0, 1))
    ripple = np.convolve(np.pad(grey, 8, "edge"), np.ones(17) / 17, "valid") - grey
    at_digits = np.array(
        [np.interp(COLUMN_CENTRES, _true_places(ACROSS, x, fit), ripple) for fit in fits]
    )
    usual = ranked(at_digits)[:, None]
    regular = (usual[:, 0] > 0.01 * grey.mean()) & ((at_digits > 0.3 * usual).mean(1) > 0.9)
    whole = regular & (at_digits[:, [0, -1]] > 0.5 * usual).all(1)
    fits = fits[whole] if whole.sum() == 1 else fits
    return _numbers(ACROSS, marks.x, fits[0]).clip(0, len(COLUMN_CENTRES) - 1), fits
