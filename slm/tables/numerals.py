"""Which cells are numbers, when a comma may be either a decimal mark or a thousands mark."""

import re
import unicodedata
from collections.abc import Iterable
from fractions import Fraction
from functools import cache


@cache
def _pattern(decimal: str) -> re.Pattern[str]:
    mark, group = re.escape(decimal), "[ '’" + ("," if decimal == "." else ".") + "]"
    # A leading zero, as in 007, or more digits than a float holds, makes a code and not a number.
    whole = rf"(?:0|[1-9]\d{{0,14}}|[1-9]\d{{0,2}}(?:{group}\d{{3}}){{1,4}})"
    return re.compile(rf"[-+]?(?:{whole}(?:{mark}\d*)?|{mark}\d+)(?:[eE][-+]?\d{{1,3}})?", re.ASCII)


def parse_number(cell: str, decimal: str = ".") -> int | float | None:
    """The number that a cell spells, or None.

    >>> parse_number("1.234,5", ","), parse_number("−３"), parse_number("007")
    (1234.5, -3, None)
    """
    if not cell.isascii():
        # Full-width digits are digits, but the 2 of 10² is not.
        wide = (unicodedata.normalize("NFKC", c) if "！" <= c <= "～" else c for c in cell)
        cell = "".join(wide).replace("−", "-")
    if not _pattern(decimal).fullmatch(cell):
        return None
    plain = re.sub(rf"[^-+\deE{decimal}]", "", cell).replace(",", ".")
    return int(plain) if plain.lstrip("+-").isdigit() else float(plain)


def looks_numeric(cell: str) -> bool:
    """Whether a cell is a number under either decimal mark."""
    return parse_number(cell, ".") is not None or parse_number(cell, ",") is not None


def decimal_mark(cells: Iterable[tuple[str, str]], separator: str | None) -> str:
    """The one decimal mark under which all these numbers, each with its place, make sense."""
    certain: dict[str, str] = {}
    doubtful: dict[str, str] = {}
    for cell, place in cells:
        with_point, with_comma = parse_number(cell, "."), parse_number(cell, ",")
        if with_point is None or with_comma is None:
            certain.setdefault("," if with_point is None else ".", f"{cell!r} in {place}")
        elif with_point != with_comma:
            doubtful.setdefault("," if "," in cell else ".", f"{cell!r} in {place}")
    if len(certain) == 2:
        raise ValueError(
            f"{certain['.']} has a decimal point, but {certain[',']} a decimal comma. Make them "
            "alike, or list a column that holds names in categorical=."
        )
    if certain:
        return next(iter(certain))
    # Spreadsheets part columns by semicolons in just those countries that write decimal commas.
    usual, other = (",", ".") if separator == ";" else (".", ",")
    if other in doubtful:
        raise ValueError(
            f"{doubtful[other]} could have a decimal mark or a thousands mark. Say which character "
            "marks decimals, with decimal='.' or decimal=','."
        )
    return usual


def typed_number(text: str) -> int | float:
    """A setting: a whole number, a decimal, a fraction such as 1/3, a percentage, or inf."""
    if text.endswith("%"):
        return float(Fraction(str(float(text[:-1]))) / 100)
    if re.fullmatch(r"[-+]?\d+", text):
        return int(text)
    return float(Fraction(text)) if re.fullmatch(r"\d+/0*[1-9]\d*", text) else float(text)
