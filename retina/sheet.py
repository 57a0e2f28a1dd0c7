"""Finding the sheet in a photograph: a card on a table, a slate on a wall, the face of a die.

The camera frames the sheet and never the mark, and a square mark is four-sided too. So a patch
counts as a sheet only on evidence: straight sides, a clean surface, and something drawn on it.
The proportions here are our own, and lean toward leaving the picture whole.
"""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
from PIL import Image

from cards.scan.outline import line_through, meeting_points
from cards.scan.regions import Floats, Mask, Regions, dilate, erode
from retina.light import separate

_THUMBNAIL = 160
_SMALLEST = 0.03
"""As a share of the picture."""
_ANGLES = np.radians(np.arange(0, 360, 1.5))
_NORMALS = np.column_stack([np.cos(_ANGLES), np.sin(_ANGLES)])
SQUARE = np.array([(0.0, 0.0), (1.0, 0.0), (1.0, 1.0), (0.0, 1.0)])


@dataclass(frozen=True)
class Sheet:
    corners: Floats
    """Clockwise from the top left, as shares of the picture's width and height."""
    face: Mask
    """A thumbnail that is true on the sheet, clear of its edges."""


def find_sheet(image: Image.Image) -> Sheet | None:
    """The sheet in an RGB picture, if something else shows around it."""
    scale = _THUMBNAIL / max(image.size)
    size = (round(image.width * scale), round(image.height * scale))
    if scale > 2 or min(size) < 20:
        return None
    surface = separate(image.resize(size, Image.Resampling.BOX))[1]
    samples = np.asarray(image.resize(size, Image.Resampling.NEAREST))
    is_photo = bool((samples[1:] != samples[:-1]).mean() > 0.15)
    # Paper is sought first, so that a card on a dark mat is not taken for a mark on the mat.
    for light in (True, False):
        for patch in _patches(surface if light else -surface):
            face = _between(patch, 0) | _between(patch, 1)
            if _is_sheet(surface, patch, face, light, is_photo) and (
                (corners := _corners(face)) is not None
            ):
                return Sheet(corners / size, erode(face))
    return None


def straighten(image: Image.Image, corners: Floats, size: tuple[int, int]) -> Image.Image:
    """What lies within four corners, given as shares of the picture, seen from straight above."""
    sides = np.hypot(*((np.roll(corners, -1, 0) - corners) * image.size).T)
    image = image.reduce(max(1, int((sides / (size * 2)).min() + 0.3)))
    matrix = (np.diag([*image.size, 1]) @ perspective(corners)) / (*size, 1)
    return image.transform(
        size, Image.Transform.PERSPECTIVE, matrix.ravel()[:8].tolist(), Image.Resampling.BILINEAR
    )


def perspective(corners: Floats) -> Floats:
    """The matrix that takes SQUARE to these corners."""
    first, second, third, fourth = np.column_stack([corners, np.ones(4)])
    across, down, _ = np.linalg.lstsq(np.column_stack([second, fourth, -third]), first)[0]
    return np.column_stack([across * second - first, down * fourth - first, first])


def _patches(surface: Floats) -> list[Mask]:
    """Parts of the picture that are lighter than what adjoins them, the largest first."""
    found: dict[int, Mask] = {}
    for mask in _splits(surface):
        # Closing keeps a pen line from cutting the sheet in two; opening sheds the table's grain.
        regions = Regions.of(dilate(erode(erode(dilate(mask)))))
        areas = regions.areas()
        parts = [regions.mask(n) for n in np.argsort(-areas)[:3] if areas[n] > mask.size / 100]
        # A broad stroke does cut it, so the two largest parts are also tried as one.
        for patch in [*parts, *([parts[0] | parts[1]] if len(parts) > 1 else [])]:
            if (share := patch.mean()) > _SMALLEST / 2:
                found.setdefault(round(np.log(share) * 50), patch)
    return [found[size] for size in sorted(found, reverse=True)]


def _splits(surface: Floats) -> Iterator[Mask]:
    """By shade, and by blue alone, in which white paper differs most from pale wood."""
    for shade in (surface.mean(axis=2), surface[..., 2]):
        darkest, usual, lightest = np.quantile(shade, (0.02, 0.5, 0.98))
        for level in (darkest + lightest, usual + lightest, usual + darkest):
            if min(level / 2 - darkest, lightest - level / 2) > 0.025:
                yield shade > level / 2


def _between(patch: Mask, axis: int) -> Mask:
    onward = np.logical_or.accumulate(patch, axis)
    return np.asarray(onward & np.flip(np.logical_or.accumulate(np.flip(patch, axis), axis), axis))


def _is_sheet(surface: Floats, patch: Mask, face: Mask, light: bool, is_photo: bool) -> bool:
    area, inner, around = face.mean(), erode(face, 5, 5), ~dilate(face)
    if area < _SMALLEST or around.mean() < 0.005 or not (patch & inner).any():
        return False
    paper, table = np.median(surface[patch & inner], axis=0), np.median(surface[around], axis=0)
    departure = abs(surface[inner] - paper).max(axis=1)
    clean = (departure < 0.1).mean()
    if abs(paper - table).max() < 0.06 or clean < 0.45:
        return False
    rows, columns = face.any(axis=1), face.any(axis=0)
    touches = sum(int(line[end]) for line in (rows, columns) for end in (0, -1))
    central = face[len(rows) // 2, len(columns) // 2]
    if (departure > 0.08).sum() < 6:
        # With nothing on it, a sheet differs from a white mark only in its size, shape and place.
        oblong = 1.25 < max(rows.sum(), columns.sum()) / min(rows.sum(), columns.sum()) < 2.6
        on_black = not is_photo and (paper - table).min() > 1.8
        return bool(light and touches < 2 and not on_black and central and area > 0.5 - oblong / 4)
    ink = surface[inner][departure.argmax()]
    if light and (ink < table - 0.2).any():
        return bool(touches < 3 or area > 0.55)  # Ink darker than the table is no gap in a mark.
    if touches >= 3:
        return bool(is_photo and light and area > 0.65)
    if area > 0.25:
        return bool(central and clean > (0.5 if is_photo else 0.7))
    has_pips = erode(inner & ~patch).sum() > 0.01 * inner.sum()
    return bool(clean > 0.65 and ((central and has_pips) or (light and area > 0.08)))


def _corners(face: Mask) -> Floats | None:
    """Where the four longest straight stretches of the rim meet, if they account for most of it."""
    framed = np.pad(face, 1)
    rim = np.argwhere(framed & ~erode(framed))[:, ::-1] - 0.5
    centre = rim.mean(axis=0)
    # Hough's transform: each point of the rim votes for every line through it.
    reach = _NORMALS @ (rim - centre).T
    width = 2 * _THUMBNAIL
    bins = reach.clip(0).astype(int) + width * np.arange(len(_ANGLES))[:, None]
    votes = np.bincount(bins[reach > 2], minlength=width * len(_ANGLES)).reshape(-1, width)
    votes = votes[:, 1:] + votes[:, :-1]
    lines, on_a_side = {}, np.zeros(len(rim), np.bool_)
    for _ in range(4):
        angle, offset = divmod(int(votes.argmax()), width - 1)
        members = abs(reach[angle] - offset - 1) < 1.2
        if members.sum() < 8:
            return None
        votes[np.cos(_ANGLES - _ANGLES[angle]) > 0.65] = 0
        on_a_side |= members
        lines[angle] = line_through(rim[members])
    corners = meeting_points(np.array([lines[angle] for angle in sorted(lines)]))
    (ax, ay), (bx, by) = corners[2] - corners[0], corners[3] - corners[1]
    if on_a_side.mean() < 0.62 or not 0.85 < (ax * by - ay * bx) / 2 / face.sum() < 1.25:
        return None
    sides = np.roll(corners, -1, axis=0) - corners
    top = (sides[:, 0] / np.hypot(*sides.T)).argmax()
    return np.roll(corners, -top, axis=0)
