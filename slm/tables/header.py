"""Where the table lies in a sheet: its header, its body, and what stands above it."""

from dataclasses import dataclass

import pandas as pd

from slm.tables.files import Sheet
from slm.tables.numerals import looks_numeric


@dataclass(frozen=True, eq=False)
class Body:
    """The ``cells`` as text, under their names and indexed by their rows in the file."""

    cells: pd.DataFrame
    titles: list[str]


def find_body(sheet: Sheet, header_row: int | None) -> Body:
    """Skip the titles, name the columns, and refuse a row that does not fit under them."""
    rows = sheet.rows
    if not rows:
        raise ValueError("The file is empty.")
    top = header_row if header_row is not None else _first_wide_row(rows)
    if top not in rows:
        raise ValueError(f"header_row={top!r} is not a row with anything in it. Rows count from 1.")
    header, body = rows[top], {number: row for number, row in rows.items() if number > top}
    if not body:
        raise ValueError(f"There are no rows under the header in row {top}.")
    for last_row, area in sheet.merged:
        if last_row >= top:
            raise ValueError(f"The cells {area} are merged. Unmerge them, and fill in each one.")

    hint = f"If row {top} is not the header, give header_row=."
    width = max(j for j, name in enumerate(header) if name) + 1
    for number, row in body.items():
        if len(row) < width or any(row[len(header) :]):
            raise ValueError(
                f"Row {number} has {len(row)} cell{'s' * (len(row) > 1)}, but the header has "
                f"{max(width, len(header) * (len(row) > width))}. {hint}"
            )
    cells = pd.DataFrame.from_dict(body, orient="index", dtype=object).fillna("")
    columns: list[int] = []
    names: list[str] = []
    for j, name in enumerate(header[: cells.shape[1]]):
        filled = cells.index[cells[j] != ""]
        if not name and filled.empty:
            continue
        # pandas and R save their row labels under an empty name.
        if not name and (names or not cells[j].is_unique):
            raise ValueError(
                f"Column {j + 1} has a value in row {filled[0]} but no name in row {top}. {hint}"
            )
        columns.append(j)
        names.append(name or "row")
    cells = cells[columns].set_axis(names, axis=1)
    if header_row is None and _looks_like_data(cells):
        raise ValueError(
            f"Row {top} looks like data, not names. Add a row of column names or, if these are "
            f"the names, give header_row={top}."
        )
    if cells.columns.has_duplicates:
        name = cells.columns[cells.columns.duplicated()][0]
        first, second, *_ = (j + 1 for j, n in zip(columns, names, strict=True) if n == name)
        raise ValueError(f"Columns {first} and {second} are both called {name!r}. Rename one.")
    for number, row in body.items():
        if row[:width] == header[:width]:
            raise ValueError(f"Row {number} repeats the header. Delete it.")
    titles = [" ".join(filter(None, row)) for number, row in rows.items() if number < top]
    return Body(cells, titles)


def _first_wide_row(rows: dict[int, list[str]]) -> int:
    """A title fills one cell, so the header is the first row that fills more."""
    for number, row in rows.items():
        if sum(map(bool, row)) > 1:
            return number
    raise ValueError(
        "The table has one column, but needs a feature and a target. If something other than a "
        "comma, semicolon or tab parts the columns, give it as sep=."
    )


def _looks_like_data(cells: pd.DataFrame) -> bool:
    """Whether most of the names could be values of their own columns."""
    values = cells[(cells != cells.columns).any(axis=1)]
    alike = [
        (column == name).any() or (looks_numeric(str(name)) and column.map(looks_numeric).any())
        for name, column in values.items()
    ]
    return bool(sum(alike) > len(alike) / 2)
