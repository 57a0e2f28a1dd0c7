import struct
import zlib
from contextlib import suppress

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from PIL import Image

from cards.errors import InputError
from cards.images import open_image
from retina.camera import photograph
from tests.retina.photos import drawing, extent, saved

BOX = (0.1, 0.2, 0.35, 0.6)
PLAIN = drawing("block", BOX, (120, 80), "white", "black")
MARK = np.asarray(PLAIN.convert("L")) < 128


def transparent(ink, hidden):
    return Image.fromarray(np.where(MARK[..., None], (*ink, 255), (*hidden, 0)).astype(np.uint8))


def deep(paper, ink, kind):
    return Image.fromarray(np.where(MARK, ink, paper).astype(kind))


FILES = {
    "1-bit": saved(PLAIN.convert("1"), "PNG"),
    "palette": saved(PLAIN.convert("P"), "GIF"),
    "palette with a clear colour": saved(transparent((0, 0, 0), (0, 0, 0)).quantize(), "PNG"),
    "black on clear black": saved(transparent((0, 0, 0), (0, 0, 0)), "PNG"),
    "white on clear white": saved(transparent((255,) * 3, (255,) * 3), "PNG"),
    "grey with alpha": saved(transparent((0, 0, 0), (0, 0, 0)).convert("LA"), "PNG"),
    "16-bit": saved(deep(60000, 9000, np.uint16), "PNG"),
    "12 bits in 16, big-endian": saved(deep(4000, 600, ">u2"), "TIFF"),
    "floating point": saved(deep(0.9, 0.1, np.float32), "TIFF"),
    "CMYK JPEG": saved(PLAIN.convert("CMYK")),
    "CMYK TIFF": saved(PLAIN.convert("CMYK"), "TIFF"),
    "BMP": saved(PLAIN, "BMP"),
    "WebP": saved(PLAIN, "WEBP"),
    "PBM": saved(PLAIN.convert("1"), "PPM"),
}


@pytest.mark.parametrize("kind", FILES)
def test_every_kind_of_file_gives_what_a_person_sees(kind):
    assert extent(photograph(open_image(FILES[kind], kind))) == pytest.approx(BOX)


@pytest.mark.parametrize("kind", ["JPEG", "PNG", "TIFF", "WEBP"])
@pytest.mark.parametrize(
    ("orientation", "stored"),
    [(2, "FLIP_LEFT_RIGHT"), (3, "ROTATE_180"), (6, "ROTATE_90"), (8, "ROTATE_270")],
)
def test_exif_orientation_is_undone(kind, orientation, stored):
    exif = Image.Exif()
    exif[0x0112] = orientation
    image = open_image(saved(PLAIN.transpose(Image.Transpose[stored]), kind, exif=exif), "photo")
    assert np.array_equal(np.asarray(image.convert("L")) < 128, MARK)


def test_a_large_jpeg_is_decoded_at_half_size():
    assert open_image(saved(Image.new("L", (4032, 3024))), "photo").size == (2016, 1512)


def png_claiming(side):
    data = bytearray(FILES["1-bit"])
    data[16:24] = struct.pack(">II", side, side)
    data[29:33] = struct.pack(">I", zlib.crc32(data[12:29]))
    return bytes(data)


@pytest.mark.parametrize(
    ("name", "data", "message"),
    [
        ("a.png", b"", "empty"),
        ("a.png", b"hello", "not an image"),
        ("a.HEIC", b"\0\0\0\x18ftypheic" + bytes(40), "HEIC files cannot be read"),
        ("a.png", saved(PLAIN, "EPS"), "not an image"),
        ("a.jpg", saved(PLAIN)[:-200], "cut short"),
        ("a.png", png_claiming(12_000), "120 megapixels"),
        ("a.png", png_claiming(100_000), "120 megapixels"),
        ("a.tif", saved(PLAIN, "TIFF", save_all=True, append_images=[PLAIN]), "several pages"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_refusals_name_the_file_and_the_cause(name, data, message):
    with pytest.raises(InputError, match=f"^{name}: .*{message}"):
        open_image(data, name)


@given(st.sampled_from(list(FILES)), st.integers(8, 120), st.integers(0, 255), st.floats(0.3, 1))
def test_damage_gives_a_picture_or_a_refusal(kind, place, byte, kept):
    data = bytearray(FILES[kind])
    data[place % len(data)] = byte
    with suppress(InputError):
        assert open_image(bytes(data[: int(len(data) * kept)]), kind).mode in ("L", "RGB")
