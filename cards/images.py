"""Opening an image file as a person sees it: upright, opaque, eight bits deep."""

import io
import warnings
from pathlib import PurePath

import numpy as np
from PIL import Image, ImageOps, UnidentifiedImageError

from cards.errors import InputError
from cards.files import MEGABYTE

LARGEST_IMAGE_FILE = 200 * MEGABYTE
MOST_PIXELS = 120_000_000
ENOUGH_PIXELS = 2000
"""Along the longer side. The card reader needs no more, and JPEG can skip the rest cheaply."""

# Plain rasters only: Pillow would hand an EPS file to Ghostscript.
_FORMATS = ("PNG", "JPEG", "GIF", "BMP", "TIFF", "WEBP", "PPM")
_OTHER_PICTURES = {
    ".heic",
    ".heif",
    ".avif",
    ".jxl",
    ".jp2",
    ".dng",
    ".svg",
    ".eps",
    ".pdf",
    ".psd",
}


def open_image(data: bytes, name: str) -> Image.Image:
    """The picture in mode L or RGB."""
    too_large = f"{name}: larger than the limit of {MOST_PIXELS // 1_000_000} megapixels"
    try:
        # Pillow warns of odd metadata and of sizes that we check ourselves.
        with warnings.catch_warnings(action="ignore"):
            image = Image.open(io.BytesIO(data), formats=_FORMATS)
            if image.width * image.height > MOST_PIXELS:
                raise InputError(too_large)
            if image.format == "TIFF" and getattr(image, "is_animated", False):
                raise InputError(f"{name}: has several pages; save each as a file of its own")
            scale = ENOUGH_PIXELS / max(image.size)
            image.draft(None, (max(1, int(image.width * scale)), max(1, int(image.height * scale))))
            ImageOps.exif_transpose(image, in_place=True)
            return _as_seen(image)
    except InputError:
        raise
    except Image.DecompressionBombError as error:
        raise InputError(too_large) from error
    except UnidentifiedImageError as error:
        raise InputError(f"{name}: {_why_unknown(data, name)}") from error
    except Exception as error:  # Pillow's decoders raise errors of a dozen kinds on bad data.
        raise InputError(f"{name}: the image is damaged or cut short ({error})") from error


def _why_unknown(data: bytes, name: str) -> str:
    suffix = PurePath(name).suffix.lower()
    if not data:
        return "the file is empty"
    if suffix in _OTHER_PICTURES:
        return f"{suffix[1:].upper()} files cannot be read; save the picture as JPEG or PNG"
    return "not an image (PNG, JPEG, GIF, BMP, TIFF, WebP or PNM), or a damaged one"


def _as_seen(image: Image.Image) -> Image.Image:
    if image.mode.startswith(("I", "F")):
        return _eight_bits(image)
    if image.has_transparency_data:
        return _on_a_ground(image.convert("RGBA"))
    if image.mode in ("L", "RGB"):
        return image
    return image.convert("L" if image.mode == "1" else "RGB")


def _eight_bits(image: Image.Image) -> Image.Image:
    """Pillow's own conversion clips deep greys at 255, which turns nearly all of them white."""
    levels = np.nan_to_num(np.asarray(image, np.float32)).clip(0)
    # Scientific cameras fill only the low bits, so the brightest pixel stands for white.
    levels *= 255 / (levels.max() or 1)
    return Image.fromarray(levels.round().astype(np.uint8))


def _on_a_ground(image: Image.Image) -> Image.Image:
    """White paper shows through, unless what is drawn is so pale that it would vanish on it."""
    alpha = image.getchannel("A")
    greys = np.array(image.convert("L").histogram(alpha))
    visible, dark = greys.sum(), greys[:160].sum()
    is_sheet = visible > image.width * image.height / 2 and dark < visible / 2
    ground = Image.new("RGB", image.size, "#505050" if is_sheet or not dark else "white")
    ground.paste(image, mask=alpha)
    return ground
