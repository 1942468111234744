"""How each column of a reader's table was read."""

from collections.abc import Iterator
from typing import Any

import numpy as np

from slm.show.inline import as_typed
from slm.show.notation import listing, plural, quantity
from slm.show.working import Block, Grid, Heading, Paragraph
from slm.tables.table import Table

#: The most columns that are described one by one.
MAX_COLUMNS = 60
#: The largest table whose rows are repeated in its solution.
MAX_ROWS_LISTED, MAX_COLUMNS_LISTED = 30, 8


def reading_blocks(table: Table) -> Iterator[Block]:
    """Each column's kind, values and gaps, and whatever in the file was set aside."""
    rows = []
    for column, cells in zip(table.schema.columns[:MAX_COLUMNS], table.values.T, strict=False):
        known = cells[~np.isnan(cells)]
        if column.categories is None:
            kind, values = "quantity", _range(known)
        else:
            kind, values = "discrete", listing(map(str, column.categories))
        rows.append([column.name, kind, values, len(cells) - len(known)])
    if table.classes is None:
        rows.append([table.target_name, "target: quantity", _range(table.target), 0])
    else:
        rows.append([table.target_name, "target: classes", listing(map(str, table.classes)), 0])

    yield Heading("How the table was read")
    yield Grid(["column", "read as", "values", "missing"], rows)
    if len(table.schema.columns) > MAX_COLUMNS:
        yield Paragraph(
            f"Shortened: {MAX_COLUMNS} of {len(table.schema.columns)} features are listed."
        )
    reading = table.reading or {}
    notes = [f"{plural(len(table), 'row')} to learn from."]
    if reading.get("sheet"):
        notes.append(f"They come from the sheet “{reading['sheet']}”.")
    if reading.get("decimal") == ",":
        notes.append("A comma marks decimals.")
    if titles := reading.get("titles"):
        notes.append(f"Passed over as a title: {listing(f'“{title}”' for title in titles)}.")
    for key, opening in [
        ("dropped", "Left out, as asked"),
        ("empty", "Left out for having no values"),
    ]:
        if reading.get(key):
            notes.append(f"{opening}: {listing(reading[key])}.")
    yield Paragraph(" ".join(notes))


def rows_blocks(table: Table) -> Iterator[Block]:
    """The rows of a table of homework size, under the numbers by which a working names them."""
    columns = table.schema.columns
    if len(table) > MAX_ROWS_LISTED or len(columns) > MAX_COLUMNS_LISTED:
        return
    kinds = [*(column.categories for column in columns), table.classes]
    rows = (
        [number, *map(_entry, [*values, target], kinds)]
        for number, (values, target) in enumerate(zip(table.values, table.target, strict=True), 1)
    )
    yield Grid(["row", *(column.name for column in columns), table.target_name], rows)


def _entry(value: float, names: Any) -> Any:
    return as_typed(value) if names is None or np.isnan(value) else names[int(value)]


def _range(values: np.ndarray) -> str:
    return f"{quantity(values.min())} to {quantity(values.max())}" if len(values) else "none"
