"""A CSV, TSV or xlsx file as rows of text. Nothing is interpreted here."""

import csv
import io
import os
import re
import unicodedata
import zipfile
from collections import Counter
from dataclasses import dataclass
from datetime import datetime
from pathlib import Path
from typing import IO, Any, TypeAlias

import charset_normalizer

Source: TypeAlias = str | os.PathLike[str] | IO[bytes] | IO[str]

#: The largest file, and the most that a workbook may unpack to.
MAX_BYTES, MAX_UNPACKED = 5_000_000, 20_000_000
MAX_ROWS, MAX_COLUMNS, MAX_CELLS = 100_000, 1_000, 2_000_000

_SEPARATORS = ("\t", ";", ",", "，")
_END = "\uffff"


@dataclass(frozen=True)
class Sheet:
    """The rows that are not empty, by their number in the file, each a list of stripped cells.

    A text file has a ``separator``, and a workbook a sheet ``name``. ``merged`` gives the row and
    the address of each merged range.
    """

    rows: dict[int, list[str]]
    separator: str | None = None
    name: str | None = None
    merged: tuple[tuple[int, str], ...] = ()


def read_sheet(source: Source, encoding: str | None, sep: str | None, sheet: str | None) -> Sheet:
    """Read a path or an open file. Its content, not its name, tells a workbook from text."""
    if isinstance(source, str | os.PathLike):
        if "\n" in str(source):
            raise ValueError("That is a table and not a path. Wrap it in io.StringIO(...).")
        with Path(source).expanduser().open("rb") as file:
            data: bytes | str = file.read(MAX_BYTES + 1)
    elif hasattr(source, "read"):
        data = source.read(MAX_BYTES + 1)
    else:
        raise TypeError(f"Give a path or an open file, not a {type(source).__name__}.")
    if len(data) > MAX_BYTES:
        raise ValueError(f"The file is larger than the limit of {MAX_BYTES // 10**6} MB.")
    if isinstance(data, bytes) and data.startswith(b"PK\x03\x04"):
        return _workbook(data, sheet)
    if isinstance(data, bytes) and data.startswith(b"\xd0\xcf\x11\xe0"):
        raise ValueError("This is an old .xls or a locked workbook. Save it as plain xlsx or CSV.")
    if sheet is not None:
        raise ValueError("sheet= is for xlsx workbooks, but this is a text file.")
    return _text(data if isinstance(data, str) else _decode(data, encoding), sep)


def _decode(data: bytes, encoding: str | None) -> str:
    if encoding is not None:
        try:
            return data.decode(encoding)
        except (LookupError, UnicodeError) as error:
            raise ValueError(
                f"The file cannot be read with encoding={encoding!r}: {error}"
            ) from None
    # Left to choose among all encodings, it takes a short GBK file for Korean.
    likely = ["utf_8", "utf_16", "utf_16_le", "gb18030", "cp1252"]
    text = charset_normalizer.from_bytes(data, cp_isolation=likely).best()
    if text is None:
        raise ValueError(
            "The file is not text in UTF-8, UTF-16, GBK or cp1252. Give its encoding=."
        )
    return str(text)


def _clean(cell: str) -> str:
    """Without stray spaces, visible or not, and with one spelling for each accented letter."""
    spaced = " ".join(re.sub("[\0\u200b\ufeff]", "", cell).split())
    return unicodedata.normalize("NFC", spaced)


def _check_size(n_rows: int, n_columns: int) -> None:
    if n_rows > MAX_ROWS or n_columns > MAX_COLUMNS or n_rows * n_columns > MAX_CELLS:
        raise ValueError(
            f"The table has {n_rows:,} rows and {n_columns:,} columns, but the limit is "
            f"{MAX_ROWS:,} rows, {MAX_COLUMNS:,} columns and {MAX_CELLS:,} cells."
        )


def _text(text: str, sep: str | None) -> Sheet:
    lines = io.StringIO(text.removeprefix("\ufeff").rstrip("\x1a\r\n"), newline=None).readlines()
    _check_size(len(lines), 1)
    # Some programs name the separator on a first line, for Excel to read.
    if lines and (hint := re.fullmatch(r'"?sep=(.)"?\n', lines[0])):
        sep, lines[0] = sep or hint[1], "\n"
    if sep is None:
        sep = _separator([line for line in lines if line.strip()][:200])
    if len(sep) != 1 or sep in '"\r\n':
        raise ValueError(f"sep= must be one character, such as ';', not {sep!r}.")
    reader = csv.reader([*lines, _END], delimiter=sep, skipinitialspace=True)
    rows: dict[int, list[str]] = {}
    number = 1
    try:
        for cells in reader:
            if cells == [_END]:
                break
            # A quotation mark that is never closed swallows the rows after it.
            if any(_END in cell or re.search(f"\n.*{re.escape(sep)}.*\n", cell) for cell in cells):
                raise csv.Error
            _check_size(len(rows) + 1, len(cells))
            if any(cleaned := [_clean(cell) for cell in cells]):
                rows[number] = cleaned
            number = reader.line_num + 1
    except csv.Error:
        raise ValueError(
            f"Row {number} has a quotation mark that is not closed, or a cell that is far too long."
        ) from None
    return Sheet(rows, separator=sep)


def _separator(lines: list[str]) -> str:
    """The character that parts the most lines, and then parts them the most evenly."""

    def fit(sep: str) -> tuple[int, int]:
        unquoted = re.sub(r'"[^"]*"', "", "".join(lines)).split("\n")
        counts = Counter(line.count(sep) for line in unquoted if sep in line.strip(" "))
        return counts.total(), max(counts.values(), default=0)

    fits = {sep: fit(sep) for sep in _SEPARATORS}
    best = [sep for sep in fits if fits[sep] == max(fits.values())]
    if len(best) > 1 and fits[best[0]][0]:
        raise ValueError(
            f"Both {best[0]!r} and {best[1]!r} could part the columns. Choose with sep=."
        )
    return best[0]


def _workbook(data: bytes, name: str | None) -> Sheet:
    import openpyxl  # Slow to load, and most tables are text.

    def load(data_only: bool) -> Any:
        try:
            return openpyxl.load_workbook(io.BytesIO(data), data_only=data_only)
        except (
            Exception
        ) as error:  # A damaged file fails wherever its XML first stops making sense.
            raise ValueError(
                f"The file is not an xlsx workbook, or is damaged ({error})."
            ) from error

    try:
        unpacked = sum(part.file_size for part in zipfile.ZipFile(io.BytesIO(data)).infolist())
    except zipfile.BadZipFile:
        raise ValueError("The workbook is damaged or cut short.") from None
    if unpacked > MAX_UNPACKED:
        raise ValueError(
            f"The workbook unpacks to more than the limit of {MAX_UNPACKED // 10**6} MB."
        )
    sheets = {sheet.title: sheet for sheet in load(data_only=True).worksheets}
    if name is None:
        filled = [t for t, s in sheets.items() if s.max_row > 1 and s.sheet_state == "visible"]
        if len(filled) > 1:
            raise ValueError(f"The sheets {filled} all hold something. Choose one with sheet=.")
        name = next(iter(filled or sheets))
    if name not in sheets:
        raise ValueError(f"The workbook has no sheet={name!r}. Its sheets are {list(sheets)}.")
    sheet = sheets[name]
    _check_size(sheet.max_row, sheet.max_column)
    gaps = [c for row in sheet.iter_rows() for c in row if c.value is None and c.data_type == "n"]
    formulas = load(data_only=False)[name] if gaps else None
    for gap in gaps:
        if formulas is not None and formulas[gap.coordinate].value is not None:
            raise ValueError(
                f"Cell {gap.coordinate} holds a formula that was never worked out. Open the "
                "workbook in a spreadsheet program and save it again."
            )
    cells = ([_cell_text(cell) for cell in row] for row in sheet.iter_rows(min_row=1, min_col=1))
    rows = {number: row for number, row in enumerate(cells, start=1) if any(row)}
    merged = sorted((area.max_row, area.coord) for area in sheet.merged_cells.ranges)
    return Sheet(rows, name=name, merged=tuple(merged))


def _cell_text(cell: Any) -> str:
    value = cell.value
    if isinstance(value, bool):
        return str(value).upper()
    if isinstance(value, float):
        # Excel itself keeps fifteen digits, so the rest is the noise of a formula.
        return f"{value:.15g}"
    if isinstance(value, datetime):
        return value.isoformat(" ").removesuffix(" 00:00:00")
    return "" if value is None else _clean(str(value))
