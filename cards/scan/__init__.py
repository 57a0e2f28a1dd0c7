"""Reading a punched card from a scan or a photograph.

outline proposes where the card lies, view straightens it, marks finds some holes, grid fits rows
and columns to them, holes judges every site, and facing settles which way round the card is.
"""

from itertools import islice

from PIL import Image

from cards.card import Card
from cards.errors import InputError
from cards.scan.facing import face
from cards.scan.grid import Grid, fit_grid
from cards.scan.holes import read_holes
from cards.scan.lattice import shows_holes
from cards.scan.marks import find_marks
from cards.scan.outline import outlines
from cards.scan.view import View

LEAST_DPI = 55
MOST_OUTLINES = 4


def scan_card(image: Image.Image) -> Card | None:
    """The card in an RGB or L picture, as seen from its front; None if it is no punched card.

    Raises InputError for a punched card that cannot be read beyond doubt.
    """
    refusals: list[tuple[int, InputError]] = []
    for corners, slack in islice(outlines(image), MOST_OUTLINES):
        view = View(image, corners, slack)
        for marks in find_marks(view):
            # A few marks are holes only if they show the ground; many are proof by themselves.
            enough = 3 if marks.like_ground else 6
            grid = fit_grid(view, marks)
            found = len(grid.rows) if grid else 0
            if grid and (found >= enough or marks.like_ground):
                try:
                    return _read(grid)
                except InputError as refusal:
                    if found >= enough:
                        refusals.append((found, refusal))
            if marks.smears >= 6:
                refusals.append((0, _indistinct(view)))
    if refusals:
        raise max(refusals, key=lambda pair: pair[0])[1]
    if shows_holes(image):
        raise InputError(
            "this looks like a punched card, but its edges cannot be made out; "
            "show one whole card on a plain ground of another colour"
        )
    return None


def _read(grid: Grid) -> Card:
    if grid.view.dpi < LEAST_DPI:
        raise _indistinct(grid.view)
    grid.require_certain()
    reading = read_holes(grid)
    (down, across), settled = face(grid, reading)
    reading.require_sure(mirrored=across < 0)
    if not settled:
        raise InputError(
            "nothing settles which way this card faces; show its printed side and its cut corner"
        )
    return Card.from_holes(reading.holes[::down, ::across])


def _indistinct(view: View) -> InputError:
    fault = "small in the picture" if view.dpi < LEAST_DPI else "blurred or bent"
    return InputError(f"this punched card is too {fault} for its columns to be told apart")
