"""The IBM card: 80 columns of 12 rows.

From the top the rows are 12, 11, 0, 1 ... 9. A column is a 12-bit number with row 12 as its
highest bit, which is how SIMH's deck files count it too.
"""

from dataclasses import dataclass
from typing import Self

import numpy as np
from numpy.typing import NDArray

COLUMNS = 80
ROW_NAMES = (12, 11, 0, 1, 2, 3, 4, 5, 6, 7, 8, 9)
ROWS = len(ROW_NAMES)
ROW_BITS = 1 << np.arange(ROWS - 1, -1, -1)

Holes = NDArray[np.bool_]
"""12 rows by 80 columns, as seen from the front; true where there is a hole."""


@dataclass(frozen=True, slots=True)
class Card:
    columns: tuple[int, ...] = (0,) * COLUMNS

    def __post_init__(self) -> None:
        if len(self.columns) != COLUMNS or min(self.columns) < 0 or max(self.columns) >> ROWS:
            raise ValueError("a card is 80 columns of 12 bits")

    @classmethod
    def from_holes(cls, holes: Holes) -> Self:
        return cls(tuple((ROW_BITS @ holes).tolist()))

    @property
    def holes(self) -> Holes:
        return np.asarray(np.array(self.columns) & ROW_BITS[:, None], np.bool_)
