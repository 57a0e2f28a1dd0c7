"""The measures of an IBM card, in inches from the top left corner of its front.

The card, its holes and their pitches are the standard ones. We centre the grid on the card, and
the size of the corner cut is our own estimate from scans.
"""

import numpy as np

from cards.card import COLUMNS, ROWS

WIDTH = 7.375
HEIGHT = 3.25
HOLE_WIDTH = 0.055
HOLE_HEIGHT = 0.125
COLUMN_PITCH = 0.087
ROW_PITCH = 0.25
CUT_WIDTH = 0.24
CUT_HEIGHT = 0.43

COLUMN_CENTRES = WIDTH / 2 + COLUMN_PITCH * (np.arange(COLUMNS) - (COLUMNS - 1) / 2)
ROW_CENTRES = HEIGHT / 2 + ROW_PITCH * (np.arange(ROWS) - (ROWS - 1) / 2)

OUTLINE = ((CUT_WIDTH, 0.0), (WIDTH, 0.0), (WIDTH, HEIGHT), (0.0, HEIGHT), (0.0, CUT_HEIGHT))
"""The corners of a card whose upper left corner is cut off, clockwise."""
