"""The plugboard: the wires from photocells to A-units."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray


@dataclass(frozen=True, slots=True, eq=False)
class Plugboard:
    wires: NDArray[np.integer]
    """The photocell (20 * row + column) of each wire, as [wire, A-unit]; excitatory ones first."""
    excitatory: int
    threshold: int
    pulled: NDArray[np.bool_]
    """The A-units that have been unplugged. They never fire; their potentiometers stay."""
