"""A reader's own table, from the file as they saved it."""

import math
import re
import unicodedata
import warnings
from collections.abc import Collection, Iterable
from typing import Any

import numpy as np
import pandas as pd

from slm.tables.files import Source, read_sheet
from slm.tables.header import find_body
from slm.tables.numerals import decimal_mark, looks_numeric, parse_number
from slm.tables.table import READING

MISSING = ("", "?", "？")

_ROW_NAME = re.compile(r"(?i)id|no\.?|nr\.?|#|index|row|number|.*[ _]id|.*(编号|序号|学号)")


def read_table(
    source: Source,
    target: str | None = None,
    drop: str | Iterable[str] = (),
    categorical: str | Iterable[str] = "auto",
    encoding: str | None = None,
    *,
    sep: str | None = None,
    decimal: str | None = None,
    missing: str | Iterable[str] = (),
    header_row: int | None = None,
    sheet: str | None = None,
) -> tuple[pd.DataFrame, pd.Series]:
    """Read a CSV, TSV or xlsx table of at most 5 MB, 100,000 rows and 1,000 columns.

    Titles above the header, empty rows and columns, and stray spaces are passed over. A column
    of numbers becomes integers or floats, and any other becomes categories, in order of first
    appearance. An empty cell or ``?`` is missing; ``NA`` and ``None`` are words. Whatever is in
    doubt raises an error that names the row or column, and the argument that settles it.

    Parameters
    ----------
    source : path or open file
        The file to read.
    target : str, optional
        The column to predict. By default it is the last.
    drop : str or list of str
        Columns to leave out, such as a row number.
    categorical : "auto", str or list of str
        Columns whose numbers are mere names. Columns of text are discrete in any case.
    encoding : str, optional
        Needed only if the file is not in UTF-8, UTF-16, GBK or cp1252, or is misread.
    sep, decimal : str, optional
        The character between columns, and the decimal mark, where the file leaves doubt.
    missing : str or list of str
        Further spellings of a missing value, such as ``"NA"``.
    header_row : int, optional
        The row of the file that holds the column names, counting from 1.
    sheet : str, optional
        Which sheet to read, if a workbook has several.

    Returns
    -------
    X : DataFrame
        The features, with the rows numbered from 1.
    y : Series
        The target.

    Examples
    --------
    >>> import slm
    >>> import io
    >>> file = io.BytesIO("天气;气温;出门\\r\\n晴;21,5;是\\r\\n雨;?;否\\r\\n".encode("gbk"))
    >>> X, y = slm.read_table(file)
    >>> X["气温"].tolist(), y.tolist()
    ([21.5, nan], ['是', '否'])
    """
    if decimal not in (None, ".", ","):
        raise ValueError(f"decimal= must be '.' or ',', not {decimal!r}.")
    found = read_sheet(source, encoding, sep, sheet)
    body = find_body(found, header_row)
    cells = body.cells.mask(body.cells.isin([*MISSING, *as_names(missing)]))
    empty = [name for name in cells if cells[name].isna().all()]
    categorical = [] if isinstance(categorical, str) and categorical == "auto" else categorical
    discrete = known_columns("categorical", categorical, cells)
    features, target, dropped = choose_columns(cells, target, drop)
    features = [name for name in features if name not in empty]
    if not features:
        raise ValueError(f"No feature is left beside the target {target!r}.")
    cells = cells[[*features, target]]
    if cells[target].isna().any():
        raise ValueError(
            f"Row {cells.index[cells[target].isna()][0]} has no value for the target {target!r}. "
            "Fill it in, delete the row, or name another column as target=. A row that is to be "
            "classified goes in predict=, and not in the table."
        )

    decimal = decimal or decimal_mark(_numbers_with_places(cells, discrete), found.separator)
    frame = pd.concat([_typed(cells[name], decimal, name in discrete) for name in cells], axis=1)
    frame.index = pd.RangeIndex(1, len(frame) + 1)
    X, y = frame[features], frame[target]
    doubts = dict(_doubts(X, y))
    for message in doubts.values():
        warnings.warn(message, stacklevel=2)
    X.attrs[READING] = {
        "sheet": found.name,
        "titles": body.titles,
        "dropped": dropped,
        "doubts": doubts,
        "empty": [name for name in empty if name not in dropped],
        "decimal": decimal if (frame.dtypes == "float64").any() else ".",
    }
    return X, y


def as_names(names: str | Iterable[str]) -> list[str]:
    """One name or several, as a list."""
    return [str(name).strip() for name in ([names] if isinstance(names, str) else names)]


def known_columns(argument: str, names: str | Iterable[str], frame: pd.DataFrame) -> list[str]:
    """The ``names`` as a list, each of which must be a column. "a,b" stands for two."""
    listed = [
        part
        for name in as_names(names)
        for part in ([name] if name in frame else as_names(re.split("[,，、]", name)))
    ]
    for name in listed:
        if name not in frame:
            shown = ", ".join(map(repr, frame.columns[:30])) + ", …" * (frame.shape[1] > 30)
            raise ValueError(f"{argument}= names {name!r}, but the columns are {shown}.")
    return listed


def choose_columns(
    frame: pd.DataFrame, target: str | None, drop: str | Iterable[str]
) -> tuple[list[str], str, list[str]]:
    """The features, the target and the dropped columns."""
    dropped = known_columns("drop", drop, frame)
    kept = [name for name in frame.columns if name not in dropped]
    if len(kept) < 2:
        raise ValueError(
            "drop= leaves fewer than two columns, but a feature and a target are needed."
        )
    target, *others = [kept[-1]] if target is None else known_columns("target", str(target), frame)
    if others:
        raise ValueError("target= must name one column.")
    if target in dropped:
        raise ValueError(f"{target!r} is both the target and in drop=.")
    return [name for name in kept if name != target], target, dropped


def _mostly_numbers(known: pd.Series, is_number: pd.Series) -> bool:
    """Whether the words in a column look like slips: they are outnumbered, or all one word."""
    words, numbers = known[~is_number], known[is_number]
    return len(numbers) >= len(words) or (words.nunique() == 1 and numbers.nunique() > 1)


def _numbers_with_places(
    cells: pd.DataFrame, discrete: Collection[str]
) -> Iterable[tuple[str, str]]:
    for name in cells.columns.drop(list(discrete), errors="ignore"):
        known = cells[name].dropna()
        is_number = known.map({cell: looks_numeric(cell) for cell in known.unique()})
        if _mostly_numbers(known, is_number):
            for row, cell in known[is_number].drop_duplicates().items():
                yield cell, f"row {row}, column {name!r}"


def _typed(cells: pd.Series, decimal: str, discrete: bool) -> pd.Series:
    known = cells.dropna()
    numbers: dict[str, Any] = {cell: parse_number(cell, decimal) for cell in known.unique()}
    is_number = known.map(lambda cell: numbers[cell] is not None).astype(bool)
    is_code = known.str.fullmatch("[0-9]+").all()
    if not is_number.all():
        if not discrete and not is_code and _mostly_numbers(known, is_number):
            row, word = next(iter(known[~is_number].items()))
            raise ValueError(
                f"Column {cells.name!r} holds numbers, but row {row} has {word!r}. Correct it; or, "
                "if it marks a gap, give it as missing=; or list the column in categorical=."
            )
        return cells.astype(pd.CategoricalDtype(list(numbers)))
    if infinite := [cell for cell, number in numbers.items() if math.isinf(number)]:
        raise ValueError(f"Column {cells.name!r} holds {infinite[0]}, which is too large a number.")
    whole = all(isinstance(number, int) for number in numbers.values())
    if discrete and not whole:
        # As names, 1.1 and 1.10 differ.
        return cells.astype(pd.CategoricalDtype(list(numbers)))
    values: pd.Series = cells.map(numbers).astype(float)
    if whole:
        values = values.astype("Int64") if values.hasnans else values.astype(np.int64)
    return (
        values.astype(pd.CategoricalDtype(values.dropna().unique().tolist()))
        if discrete
        else values
    )


def _doubts(X: pd.DataFrame, y: pd.Series) -> Iterable[tuple[str, str]]:
    """By column, what was read as typed but is probably not what was meant."""
    for name, column in X.items():
        if _names_rows(column) and (X.shape[1] > 1 or _ROW_NAME.fullmatch(str(name))):
            yield (
                str(name),
                (
                    f"Column {name!r} looks like a row number or name. It says nothing of a new "
                    f"row, yet can win every split. Leave it out with drop={name!r}."
                ),
            )
    for name, column in [*X.items(), (y.name, y)]:
        values = list(column.cat.categories) if column.dtype == "category" else []
        # Excel keeps a percentage as a number in a workbook, but writes it as text in a CSV file.
        if len(values) > 2 and all(map(_is_percentage, values)):
            yield (
                str(name),
                (
                    f"Column {name!r} holds percentages, which are read as words. If they are "
                    "quantities, take the % signs off."
                ),
            )
        spellings: dict[str, str] = {}
        for value in values:
            key = unicodedata.normalize("NFKC", str(value)).casefold()
            if (first := spellings.setdefault(key, value)) != value:
                yield (
                    str(name),
                    f"Column {name!r} has both {first!r} and {value!r}, which count as two.",
                )
                break


def _is_percentage(value: Any) -> bool:
    return str(value).endswith(("%", "％")) and looks_numeric(str(value)[:-1].strip())


def _names_rows(column: pd.Series) -> bool:
    if len(column) < 2 or not column.is_unique or column.dtype == float:
        return False
    if _ROW_NAME.fullmatch(str(column.name)):
        return True
    if column.dtype == "category":
        return len(column) >= 5
    return len(column) >= 5 and not column.hasnans and bool((np.diff(column) == 1).all())
