"""The camera: any picture onto 20x20 photocells."""

import numpy as np
from PIL import Image

from retina.field import SIDE, Retina


def photograph(image: Image.Image) -> Retina:
    grey = np.asarray(image.convert("L").resize((SIDE, SIDE), Image.Resampling.BOX), float)
    return np.asarray(abs(grey - np.median(grey)) > 40)
