"""Further rows for a table that has been read: to validate on, or to predict.

They are typed as the first table was. On their own, a few rows could be read differently.
"""

import csv
import re
from collections.abc import Iterator
from typing import Any

import pandas as pd

from slm.tables.files import Source, read_sheet
from slm.tables.header import find_body
from slm.tables.numerals import parse_number
from slm.tables.reading import MISSING, as_names
from slm.tables.table import READING


def read_like(source: Source, like: pd.DataFrame, missing: Any = ()) -> pd.DataFrame:
    """The columns of ``like``, from another file."""
    cells = find_body(read_sheet(source, None, None, None), None).cells
    if absent := [name for name in like.columns if name not in cells]:
        raise ValueError(f"It has no column {absent[0]!r}.")
    rows = [
        {
            name: _value(row[name], like, name, as_names(missing), f"row {number}")
            for name in like.columns
        }
        for number, row in cells.iterrows()
    ]
    return pd.DataFrame(rows, index=cells.index, dtype=object)


def typed_row(text: str, like: pd.DataFrame) -> dict[str, Any]:
    """A row typed as ``sunny, 21`` or as ``weather=sunny, heat=21``.

    Semicolons may stand for the commas, and must if the numbers have decimal commas. So may
    Chinese punctuation, and the whole row may be in brackets, as a textbook prints it.

    >>> like = pd.DataFrame({"weather": ["rain"], "heat": [3]})
    >>> typed_row("heat=21, weather=?", like)
    {'weather': None, 'heat': 21}
    """
    names = list(like.columns)
    cells = next((cells for cells in _partings(text) if len(cells) == len(names)), None)
    if cells is None:
        raise ValueError(
            f"The row {text!r} needs {len(names)} values, one for each of {', '.join(names)}. "
            "Put commas between them, and write ? for one that is missing."
        )
    cells = _unbracketed(cells, like)
    pairs = {key.strip(): value.strip() for key, _, value in (c.partition("=") for c in cells)}
    named = all("=" in cell for cell in cells) and any(key in names for key in pairs)
    if named and set(pairs) != set(names):
        raise ValueError(f"The row {text!r} must name each of {', '.join(names)} once.")
    row = pairs if named else dict(zip(names, cells, strict=True))
    return {name: _value(row[name], like, name, [], "the row") for name in names}


def _partings(text: str) -> Iterator[list[str]]:
    """The ways to read a row as cells, the most literal first."""
    for sep in ";,，；、":
        cells = next(csv.reader([text], delimiter=sep, skipinitialspace=True), [])
        yield [cell.strip() for cell in cells]
    yield [cell.strip() for cell in re.split("[,，、]", text)]


def _unbracketed(cells: list[str], like: pd.DataFrame) -> list[str]:
    """Without the brackets round a row, unless they belong to its values, as in (0, 5]."""
    first, last = cells[0], cells[-1]
    if not (first.startswith(("(", "（", "[")) and last.endswith((")", "）", "]"))):
        return cells
    if first in set(like.iloc[:, 0].dropna()) or last in set(like.iloc[:, -1].dropna()):
        return cells
    inner = [first[1:].strip(), *cells[1:]]
    return [*inner[:-1], inner[-1][:-1].strip()]


def _value(cell: str, like: pd.DataFrame, name: str, missing: list[str], place: str) -> Any:
    if cell in (*MISSING, *missing):
        return None
    if isinstance(like[name].dropna().iloc[0], str):
        return cell
    usual = like.attrs.get(READING, {}).get("decimal", ".")
    readings = {parse_number(cell, mark) for mark in {usual, "."}} - {None}
    if len(readings) != 1:
        problem = "which is not a number" if not readings else "whose mark could be for thousands"
        raise ValueError(f"Column {name!r} holds numbers, but {place} has {cell!r}, {problem}.")
    return readings.pop()
