"""The blank card that visitors mark with a pen. Its design is ours.

Four targets tell the camera where the box is. The black bar, which runs along only the left half
of the top, tells it which way the card faces, even in a mirror.
"""

import numpy as np
from PIL import Image, ImageDraw

from cards.geometry import HEIGHT, OUTLINE, WIDTH
from cards.typeface import DOTS

# All in inches. A rectangle is left, top, right, bottom.
TARGETS = np.array([(0.55, 0.5), (WIDTH - 0.55, 0.5), (WIDTH - 0.55, 2.75), (0.55, 2.75)])
"""Centres, clockwise from the top left. They are symmetrical, so only the bar tells them apart."""
TARGET_SQUARES = (0.49, 0.35, 0.21)
"""The sides of three squares, one on another: black, white, black."""
BOX = (1.0, 0.47, WIDTH - 1.0, 3.08)
_BAR = (1.0, 0.12, WIDTH / 2, 0.39)


def draw_blank(dpi: int) -> Image.Image:
    """Black on white, exactly the size of the card."""
    picture = Image.new("L", (round(WIDTH * dpi), round(HEIGHT * dpi)), 255)
    pen = ImageDraw.Draw(picture)
    corners = np.array(OUTLINE) / (WIDTH, HEIGHT) * np.subtract(picture.size, 1)
    pen.polygon(corners.ravel().tolist(), outline=150, width=round(dpi / 150))
    for centre in TARGETS:
        for side, ink in zip(TARGET_SQUARES, (0, 255, 0), strict=True):
            pen.rectangle((np.r_[centre - side / 2, centre + side / 2] * dpi).tolist(), ink)
    pen.rounded_rectangle([edge * dpi for edge in BOX], dpi / 25, None, 130, round(dpi / 100))
    pen.rectangle([edge * dpi for edge in _BAR], 0)
    _letter(picture, "PERCEPTRON", 255, ((_BAR[0] + _BAR[2]) / 2, 0.255), dpi)
    _letter(picture, "DRAW IN THE BOX", 0, ((_BAR[2] + BOX[2]) / 2, 0.255), dpi)
    _letter(picture, "LEFT", 0, (TARGETS[0, 0], HEIGHT / 2), dpi)
    _letter(picture, "RIGHT", 0, (TARGETS[1, 0], HEIGHT / 2), dpi)
    return picture


def _letter(
    picture: Image.Image, text: str, ink: int, centre: tuple[float, float], dpi: int
) -> None:
    dots = np.hstack([np.pad(DOTS[char], ((0, 0), (1, 0))) for char in text])[:, 1:]
    dot = max(1, round(0.02 * dpi))
    mask = Image.fromarray(dots.repeat(dot, 0).repeat(dot, 1))
    left, top = (np.multiply(centre, dpi) - np.divide(mask.size, 2)).round().astype(int).tolist()
    picture.paste(ink, (left, top), mask)
