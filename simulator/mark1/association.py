"""The A-units: each fires when its lit excitatory wires outnumber its lit inhibitory ones by at
least the threshold (Rosenblatt 1958, pp. 389-392).

Counting wires is most of a sweep's work, so it is done for many cards at once: a photocell's
state on 64 cards is one 64-bit word, and the counting is done with logic gates on whole words.
"""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from retina.field import PHOTOCELLS, Retina
from simulator.mark1.memory import Active
from simulator.mark1.plugboard import Plugboard

Words = NDArray[np.uint64]

_BITS = (1 << np.arange(8, dtype=np.uint8))[:, None]


def fire(plugboard: Plugboard, retinas: Retina) -> Active:
    """Which units fire. [card, 20, 20] gives [card, A-unit], and for many machines,
    [card, machine, 20, 20] gives [card, machine, A-unit]."""
    lit = _pack(retinas.reshape(len(retinas), -1))
    machines = len(lit) // PHOTOCELLS
    wires = plugboard.wires.reshape(machines, -1, plugboard.units)
    first_photocell = PHOTOCELLS * np.arange(machines)[:, None]
    dark = ~lit
    # A dark inhibitory wire counts one in favour, which raises the threshold by one a wire.
    in_favour = [
        (lit if wire < plugboard.excitatory else dark).take(wires[:, wire] + first_photocell, 0)
        for wire in range(wires.shape[1])
    ]
    needed = plugboard.threshold + len(in_favour) - plugboard.excitatory
    fired = _at_least(_count(in_favour), needed)
    fired[plugboard.pulled.reshape(machines, -1)] = 0
    return _unpack(fired)[: len(retinas)].reshape(*retinas.shape[:-2], plugboard.units)


def _count(ones: list[Words]) -> list[Words]:
    """Add up bits with a chain of full adders. Gives the binary digits, lowest first."""
    digits = []
    while ones:
        total, carries = ones.pop(), []
        while ones:
            other = ones.pop()
            carry = total & other
            total ^= other
            if ones:
                other = ones.pop()
                carry |= total & other
                total ^= other
            carries.append(carry)
        digits.append(total)
        ones = carries
    return digits


def _at_least(digits: list[Words], needed: int) -> Words:
    """Compare binary numbers with a constant, from the lowest digit up."""
    enough = np.zeros_like(digits[0])
    if needed >= 1 << len(digits):
        return enough
    enough = ~enough
    for place, digit in enumerate(digits):
        if max(needed, 0) >> place & 1:
            enough &= digit
        else:
            enough |= digit
    return enough


def _pack(lit: NDArray[np.bool_]) -> Words:
    """[card, photocell] to [photocell, word]. Whole rows at a time is far quicker than packbits."""
    cards, photocells = lit.shape
    rows = np.zeros((-(-cards // 64) * 8, photocells), np.uint8)
    for bit in range(8):
        every_eighth = lit[bit::8].view(np.uint8)
        rows[: len(every_eighth)] |= every_eighth * _BITS[bit]
    return np.ascontiguousarray(rows.T).view(np.uint64)


def _unpack(words: Words) -> NDArray[Any]:
    """[machine, A-unit, word] to [card, every machine's A-units]."""
    rows = np.ascontiguousarray(words.view(np.uint8).reshape(-1, 8 * words.shape[-1]).T)
    bits: NDArray[Any] = (rows[:, None] & _BITS) != 0
    return bits.reshape(-1, rows.shape[1])
