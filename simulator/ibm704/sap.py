"""The vocabulary of SAP: mnemonics, expressions, and the three ways to write data."""

import difflib
import re
from collections.abc import Mapping
from fractions import Fraction

from cards.code import CODE_026
from cards.errors import InputError
from simulator.ibm704 import floating, processor  # noqa: F401  (the processor fills the table)
from simulator.ibm704.input_output import (
    BCD_TAPES,
    BINARY_TAPES,
    CRT,
    DELAY,
    DRUMS,
    PRINTER,
    PUNCH,
    READER,
)
from simulator.ibm704.operations import OPERATIONS, SENSES, is_type_a, operation_of
from simulator.ibm704.word import ADDRESS, MAGNITUDE, SIGN, WORD, fields

_CODES = {operation.name: code << 24 for code, operation in OPERATIONS.items()}
_RDS, _WRS = _CODES["RDS"], _CODES["WRS"]
_PREFIXES = ("PZE", "PON", "PTW", "PTH", "MZE", "MON", "MTW", "MTH")

COMPLETE = {"RCD": _RDS | READER, "RPR": _RDS | PRINTER, "WPR": _WRS | PRINTER}
"""Mnemonics that bring their own address."""
COMPLETE |= {"WPU": _WRS | PUNCH, "IOD": _WRS | DELAY, "WTV": _WRS | CRT}
NUMBERED = {"RTD": _RDS | BCD_TAPES, "RTB": _RDS | BINARY_TAPES, "RDR": _RDS | DRUMS}
"""Mnemonics whose address is added to their own: the number of a unit, light, switch or hub."""
NUMBERED |= {"WTD": _WRS | BCD_TAPES, "WTB": _WRS | BINARY_TAPES, "WDR": _WRS | DRUMS}
NUMBERED |= {name: _CODES[name] | BCD_TAPES for name in ("BST", "WEF", "REW")}
_COUNTS = {"SLN": 4, "SLT": 4, "SWT": 6, "SPU": 2, "SPR": 10}
for (_code, _address), (_name, _) in SENSES.items():
    if _name in _COUNTS:
        NUMBERED.setdefault(_name, (_code << 24 | _address) - 1)
    else:
        COMPLETE[_name] = _code << 24 | _address

MNEMONICS = _CODES | {"CAC": _CODES["CAD"]} | COMPLETE | NUMBERED
MNEMONICS |= {name: prefix << 33 for prefix, name in enumerate(_PREFIXES)}
DATA = ("DEC", "OCT", "BCD")
PSEUDO_OPERATIONS = ("ORG", "END", "EQU", "SYN", "BSS", "BES", "REM", "ABS", *DATA)
ADDRESS_OPTIONAL = {"HTR", "HPR", "NOP", "PXD", "END", *_PREFIXES}

_LATER = """
    AXT AXC SXA PXA LAC LDC PAC PDC XCA XCL XEC ERA LAS ZET NZT LGR STT STL STR ENK FRN FAM FSM
    UAM USM VLM VDH VDP CVR CRQ CAQ LDI STI PAI PIA OAI OSI RIA RIS RIR RIL SIR SIL IIA IIS IIR
    IIL OFT ONT RFT RNT LFT LNT TIO TIF ENB RCT IOT BSR BSF RUN SDN EFTM LFTM
"""
_LATER_CHANNEL = re.compile(r"(RCH|LCH|SCH|TCO|TCN|TEF|TRC|BTT|ETT|RDC)[A-H]|IO[CRS][DPT]N?|TCH")

_SYMBOL = re.compile(r"[A-Z0-9.$]{1,6}")
_FACTOR = re.compile(r"\*\*(?![A-Z0-9.$])|\*|[A-Z0-9.$]+")
_DECIMAL = re.compile(
    r"([+-]?)([0-9]{1,30}\.?[0-9]{0,30}|\.[0-9]{1,30})(E[+-]?[0-9]{1,2})?(?:B([+-]?[0-9]{1,2}))?"
)
_CORE_CODE = "0123456789?='???+ABCDEFGHI?.)???-JKLMNOPQR?$*??? /STUVWXYZ?,("
"""Each character at the place of its six-bit code."""


def is_operation(name: str) -> bool:
    return name in MNEMONICS or name in PSEUDO_OPERATIONS


def takes_variable(operation: str, gap: int) -> bool:
    """Whether text that follows the operation after `gap` blanks is its address, not a remark."""
    if operation in COMPLETE:
        return gap == 1
    return gap <= 5 or operation not in ADDRESS_OPTIONAL


def is_later(name: str) -> bool:
    return name in _LATER.split() or bool(_LATER_CHANNEL.fullmatch(name))


def check_operation(name: str) -> None:
    if is_operation(name):
        return
    if not name:
        raise InputError("there is a symbol but no operation")
    if is_later(name):
        raise InputError(f"{name} is an instruction of the 709 or later; the 704 does not have it")
    if name.endswith("*") and name[:-1] in MNEMONICS:
        raise InputError(f"{name}: indirect addressing came with the 709; the 704 has none")
    if name in ("FUL", "REL"):
        raise InputError(f"{name} is not supported: this assembler punches absolute cards (ABS)")
    near = difflib.get_close_matches(name[:9], [*MNEMONICS, *PSEUDO_OPERATIONS], n=1)
    raise InputError(f"no operation {name[:20]}" + (f"; did you mean {near[0]}?" if near else ""))


def check_symbol(name: str) -> None:
    if not _SYMBOL.fullmatch(name) or name.isdigit():
        raise InputError(
            f"{name[:20]} cannot be a symbol: use up to six letters and digits, not digits alone"
        )


def evaluate(
    text: str, symbols: Mapping[str, int], here: int, unknown: str = "is not defined"
) -> int:
    """Decimal numbers, symbols and * (here), joined by + - * /. ** is a zero to be filled in."""
    total = term = 0
    operator, rest = ("-", text[1:]) if text[:1] == "-" else ("+", text.removeprefix("+"))
    while True:
        found = _FACTOR.match(rest)
        if not found or operator not in "+-*/":
            raise InputError(f"cannot make sense of {text[:40]!r}" if text else "needs an address")
        name, rest = found[0], rest[found.end() :]
        value = _factor(name, symbols, here, unknown)
        if operator in "+-":
            total, term = total + term, value if operator == "+" else -value
        elif operator == "*":
            term *= value
        elif value:
            term = int(Fraction(term, value))
        else:
            raise InputError(f"{text[:40]} divides by zero")
        if abs(term) > MAGNITUDE:
            raise InputError(f"{text[:40]} is too large for a word")
        if not rest:
            return total + term
        operator, rest = rest[0], rest[1:]


def _factor(name: str, symbols: Mapping[str, int], here: int, unknown: str) -> int:
    if name in ("*", "**"):
        return here if name == "*" else 0
    if name.isdigit():
        return int(name.lstrip("0")[:20] or "0")
    if name not in symbols:
        raise InputError(f"the symbol {name[:20]} {unknown}")
    return symbols[name]


def address(text: str, symbols: Mapping[str, int], here: int) -> int:
    value = evaluate(text, symbols, here)
    if abs(value) > ADDRESS + 1 or (abs(value) > ADDRESS and text.lstrip("+-").isdigit()):
        raise InputError(f"{text[:40]} comes to {value}, which does not fit in 15 bits")
    return value & ADDRESS


def instruction(name: str, variable: str, symbols: Mapping[str, int], here: int) -> int:
    word = MNEMONICS[name]
    if name in COMPLETE and not variable.startswith(("0,", ",")):
        return word
    if not variable and name not in ADDRESS_OPTIONAL:
        raise InputError(f"{name} needs an address")
    if variable.endswith(","):
        raise InputError(f"nothing follows the comma in {variable[:40]}; a blank ends the field")
    parts = [address(part, symbols, here) if part else 0 for part in variable.split(",")]
    most = 3 if is_type_a(word >> 24) or name in _PREFIXES or name == "HTR" else 2
    if len(parts) > most:
        takes = "an address, a tag and a decrement" if most == 3 else "an address and a tag"
        raise InputError(f"{name} takes only {takes}")
    y, tag, decrement = [*parts, 0, 0][:3]
    if tag > 7:
        raise InputError("a tag is a number from 0 to 7")
    if name in _COUNTS and not tag and not 1 <= y <= _COUNTS[name]:
        raise InputError(f"{name} takes a number from 1 to {_COUNTS[name]}")
    # A tape's whole address may be given in place of its number.
    base = 0 if name in ("BST", "WEF", "REW") and y > BCD_TAPES else word & ADDRESS
    return word & ~ADDRESS | fields(base + y, tag, decrement)


def disassemble(word: int) -> str:
    """An instruction as SAP would have it, but with addresses in octal as on the console."""
    operation = operation_of(word)
    y, tag, decrement = word & ADDRESS, word >> 15 & 7, word >> 18 & ADDRESS
    for name, complete in COMPLETE.items():
        if word == complete:
            return name
    if operation is None:
        return f"OCT {word:012o}"
    if is_type_a(operation.code):
        return f"{operation.name} {y:05o},{tag},{decrement:o}"
    return f"{operation.name} {y:05o}" + (f",{tag}" if tag else "")


def data(operation: str, variable: str) -> list[int]:
    if operation == "BCD":
        return _text(variable)
    return [(_octal if operation == "OCT" else _decimal)(item) for item in variable.split(",")]


def _octal(text: str) -> int:
    if not re.fullmatch(r"[+-]?[0-7]{1,12}", text):
        raise InputError(f"{text[:40]!r} is not a number of up to 12 octal digits")
    return int(text.lstrip("+-"), 8) | (SIGN if text[0] == "-" else 0)


def _decimal(text: str) -> int:
    """An integer; with a point or E, floating; with B, fixed, the point following that bit."""
    found = _DECIMAL.fullmatch(text)
    if not found:
        raise InputError(f"{text[:40]!r} is not a decimal number")
    sign, digits, exponent, point = found.groups()
    value = Fraction(digits + (exponent or ""))
    if point is not None:
        magnitude = int(value * Fraction(2) ** (35 - int(point)))
    else:
        magnitude = _floating(value) if exponent or "." in digits else int(value)
    if not 0 <= magnitude <= MAGNITUDE:
        raise InputError(f"{text} does not fit in a word")
    return magnitude | (SIGN if sign == "-" else 0)


def _floating(value: Fraction) -> int:
    if not value:
        return 0
    power = value.numerator.bit_length() - value.denominator.bit_length()
    power += value >= Fraction(2) ** power
    fraction = int(value * Fraction(2) ** (floating.BITS - power))
    return power + floating.EXCESS << floating.BITS | fraction


def _text(variable: str) -> list[int]:
    """A count of words (blank for ten), then six characters to each."""
    count = variable[:1].strip() or "10"
    if count not in [str(words) for words in range(1, 11)]:
        raise InputError("BCD needs a count of words, 1 to 9, just before its text")
    packed = 0
    for char in variable[1:].ljust(60)[: 6 * int(count)]:
        if char not in CODE_026:
            raise InputError(f"the keypunch has no {char!r}")
        packed = packed << 6 | _CORE_CODE.index(char)
    return [packed >> 36 * place & WORD for place in reversed(range(int(count)))]
