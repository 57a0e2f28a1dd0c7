"""Make-believe photographs of cards, for trying the scanner."""

import io

import numpy as np
from PIL import Image, ImageDraw, ImageFilter, ImageOps

from cards.card import Card
from cards.code import punch_text
from cards.drawing import MANILA, MARGIN, TABLE, draw_card
from cards.errors import InputError
from cards.geometry import HEIGHT, WIDTH
from cards.scan import scan_card
from retina.field import punch_stimulus

DPI = 150
GROUNDS = {
    "black": (12, 12, 14),
    "white": (253, 253, 253),
    "grey": (120, 122, 125),
    "baize": (30, 105, 60),
    "red": (170, 40, 45),
    "sky": (150, 200, 250),
    "wood": (135, 88, 50),
}


def outcome(picture):
    """A Card, None, or the words of the refusal."""
    try:
        return scan_card(picture)
    except InputError as error:
        return str(error)


def stimulus_card(rng):
    retina = rng.random((20, 20)) < rng.choice([0, 0, 0.05, 0.5, 1])
    top, left = rng.integers(0, 14, 2)
    retina[top : top + rng.integers(0, 9), left : left + rng.integers(1, 9)] = True
    label = rng.choice(["left", "right", "", "3", "not three", "otto"])
    return punch_stimulus(retina, label, rng.choice(["CARD", "LEFT", "X"]), rng.integers(1, 9999))


def text_card(rng):
    line = "".join(rng.choice(list("ABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789+-=(),.*/$     "), 80))
    return punch_text(line[: rng.choice([5, 20, 50, 80])])


def binary_card(rng):
    return Card.from_holes((rng.random((12, 80)) < 0.45) & (np.arange(80) < rng.choice([72, 80])))


def cut_out(card, back=False):
    """A drawn card with the table made transparent. Its back is unprinted."""
    picture = draw_card(card, DPI)
    stock = Image.fromarray((np.asarray(picture) != TABLE).any(-1)).convert("L")
    picture = Image.new("RGB", picture.size, MANILA) if back else picture
    picture.putalpha(stock)
    return ImageOps.mirror(picture) if back else picture


def at(x, y):
    """The pixel of a drawn card that lies x and y inches from its corner."""
    return (x + MARGIN) * DPI, (y + MARGIN) * DPI


def lay(cutout, ground="black"):
    picture = Image.new("RGB", cutout.size, GROUNDS[ground])
    picture.paste(cutout, mask=cutout)
    return picture


def in_jig(cutout, left=0.0, top=0.0, right=0.0, bottom=0.0, colour=(70, 75, 90)):
    """Rails that cover strips of the given widths, in inches."""
    cutout = cutout.copy()
    pen = ImageDraw.Draw(cutout)
    for cover, corner, opposite in (
        (left, (-1, -1), (left, 9)),
        (top, (-1, -1), (9, top)),
        (right, (WIDTH - right, -1), (9, 9)),
        (bottom, (-1, HEIGHT - bottom), (9, 9)),
    ):
        if cover:
            pen.rectangle([at(*corner), at(*opposite)], colour)
    return cutout


def with_finger(cutout, x, y):
    """A fingertip that comes up from below and reaches (x, y)."""
    cutout = cutout.copy()
    box = [at(x - 0.3, y), at(x + 0.3, y + 6)]
    ImageDraw.Draw(cutout).rounded_rectangle(box, 0.29 * DPI, (205, 150, 125))
    return cutout


def clouds(rng, size, cells):
    """Smooth noise from -1 to 1."""
    coarse = Image.fromarray(rng.uniform(-1, 1, cells[::-1]).astype(np.float32))
    return np.asarray(coarse.resize(size, Image.Resampling.BILINEAR))[..., None]


def photograph(cutout, rng, ground, tilt=0.06, zoom=1.0, blur=0.6, shadow=0.0):
    """The card at any angle and in perspective, unevenly lit, with grain and JPEG's blocks."""
    corners = np.array([0, cutout.width, complex(*cutout.size), cutout.height * 1j])
    moved = corners + tilt * cutout.height * (rng.uniform(-1, 1, (4, 2)) @ (1, 1j))
    moved *= zoom * np.exp(2j * np.pi * rng.random())
    moved -= complex(moved.real.min(), moved.imag.min()) - complex(*rng.uniform(0, 120, 2))
    size = (
        int(moved.real.max() + rng.uniform(0, 120)),
        int(moved.imag.max() + rng.uniform(0, 120)),
    )
    equations = []
    for (x, y), (u, v) in zip(moved.view("2f8"), corners.view("2f8"), strict=True):
        equations += [[x, y, 1, 0, 0, 0, -u * x, -u * y], [0, 0, 0, x, y, 1, -v * x, -v * y]]
    weights = np.linalg.solve(equations, corners.view(float)).tolist()
    card = cutout.transform(size, Image.Transform.PERSPECTIVE, weights, Image.Resampling.BILINEAR)

    grain = clouds(rng, size, (9, 150)) * (0.3 if ground == "wood" else 0.01)
    scene = Image.fromarray((np.float32(GROUNDS[ground]) * (1 + grain)).clip(0, 255).astype("u1"))
    scene.paste(card, mask=card)
    light = 0.87 + 0.13 * clouds(rng, size, (3, 3))
    if shadow:
        light = light * (1 - shadow * (clouds(rng, size, (3, 3)) * 12).clip(0, 1))
    lit = np.asarray(scene.filter(ImageFilter.GaussianBlur(float(blur)))) * light
    lit += 3 * rng.standard_normal(light.shape, np.float32)
    jpeg = io.BytesIO()
    Image.fromarray(lit.clip(0, 255).astype("u1")).save(
        jpeg, "JPEG", quality=int(rng.integers(55, 95))
    )
    return Image.open(jpeg)
