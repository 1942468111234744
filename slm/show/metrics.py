"""The confusion matrix as a picture, and the working of the measures that are read from it."""

import math
from collections import Counter
from collections.abc import Iterator
from fractions import Fraction
from typing import Any

from slm.estimator import check_number
from slm.metrics import MEASURES, Confusion
from slm.show.dispatch import draw, explainer
from slm.show.inline import Format, Strong, cell, escape, render
from slm.show.notation import decimal, listing, over, plural
from slm.show.palette import colour
from slm.show.working import Block, Equation, Grid, Paragraph, Working

#: For each measure: its name, its symbol, what it is, and why it can be 0/0.
_WORDS = {
    "precision": (
        "Precision",
        "P",
        "the share of the rows called positive that are positive",
        "no row was called positive",
    ),
    "recall": (
        "Recall",
        "R",
        "the share of the positive rows that were called positive",
        "no row is positive",
    ),
    "f1": (
        "F1",
        "F_1",
        "the harmonic mean of precision and recall, written in counts",
        "no row is positive and none was called positive",
    ),
    "accuracy": (
        "Accuracy",
        r"\text{accuracy}",
        "the share of all rows that were rightly called positive or negative",
        "there are no rows",
    ),
}
_LAYOUT = (("tp", "fn"), ("fp", "tn"))
#: The opacity of a cell that holds the whole of its row. Text stays legible on it in both themes.
_DEEPEST = 0.5


class Matrix(Block):
    """A row for each true class and a column for each answer, the positive class first."""

    def __init__(self, result: Confusion) -> None:
        self.result = result
        positive = _name(result.positive)
        only_one = len(result.negatives) == 1
        self.names = [positive, _name(result.negatives[0]) if only_one else f"not {positive}"]

    def render(self, form: Format) -> str:
        """A shaded table in HTML, which unlike SVG can wrap a long label; else a plain one."""
        if form == "html":
            return self._html()
        rows = [
            [f"truly {name}", *(f"{count.upper()} {getattr(self.result, count)}" for count in row)]
            for name, row in zip(self.names, _LAYOUT, strict=True)
        ]
        return Grid(["", *(f"called {name}" for name in self.names)], rows).render(form)

    def _html(self) -> str:
        style = "text-align:center;vertical-align:middle;overflow-wrap:anywhere"

        def title(scope: str, word: str, name: str) -> str:
            return (
                f'<th scope="{scope}" style="{style};font-weight:normal">'
                f"{word}<br><b>{escape(name)}</b></th>"
            )

        def box(count: str, row: tuple[str, str]) -> str:
            n, total = getattr(self.result, count), sum(getattr(self.result, c) for c in row)
            # The hue is that of the true class, and the depth the cell's share of that class.
            opacity = round(255 * _DEEPEST * n / max(total, 1))
            shade = f"{colour(_LAYOUT.index(row))}{opacity:02x}"
            return (
                f'<td style="{style};border:1px solid #888;background:{shade}">'
                f'{count.upper()}<br><b style="font-size:1.3em">{n}</b></td>'
            )

        head = "".join(title("col", "called", name) for name in self.names)
        body = "\n".join(
            f'<tr style="background:none;border:0">{title("row", "truly", name)}'
            f"{''.join(box(count, row) for count in row)}</tr>"
            for name, row in zip(self.names, _LAYOUT, strict=True)
        )
        return (
            '<div class="slm-grid"><table aria-label="Confusion matrix" '
            'style="table-layout:fixed;width:100%;max-width:22em;border-collapse:collapse">\n'
            f'<thead style="border:0"><tr style="border:0"><td></td>{head}</tr></thead>\n'
            f"<tbody>{body}</tbody></table></div>"
        )


def _name(label: Any) -> str:
    # A float label is not a result, so it is not rounded.
    return render(cell(str(label) if isinstance(label, float) else label), "text")


@draw.register
def _draw_confusion(result: Confusion) -> Block:
    return Matrix(result)


@explainer.register
def _explain_confusion(result: Confusion, row: Any = None, *, decimals: int = 3) -> Working:
    if row is not None:
        raise TypeError("A confusion matrix has no answer for a row. Leave the row out.")
    check_number("decimals", decimals, 0, 12, whole=True)
    n_rows = result.tp + result.fp + result.fn + result.tn
    opening = f"{plural(n_rows, 'row')}, with {_name(result.positive)} as the positive class."
    if len(result.negatives) > 1:
        opening += (
            f" The classes {listing(map(_name, result.negatives))} count as negative, so "
            "taking one of them for another is no mistake here."
        )
    steps = (block for measure in MEASURES for block in _measure(result, measure, decimals))
    return Working(f"There {'is' if n_rows == 1 else 'are'} {opening}", Matrix(result), *steps)


def _measure(result: Confusion, measure: str, places: int) -> Iterator[Block]:
    """One measure in symbols, in counts, as a fraction and as a decimal."""
    name, symbol, meaning, why_undefined = _WORDS[measure]
    value, sides = getattr(result, measure), MEASURES[measure]

    def fraction(terms: dict[str, str], times: str) -> str:
        top, bottom = (
            " + ".join(terms[c] if k == 1 else f"{k}{times}{terms[c]}" for c, k in counter.items())
            for counter in map(Counter, sides)
        )
        return rf"\frac{{{top}}}{{{bottom}}}"

    counts = {count: getattr(result, count) for count in sides[1]}
    part, whole = (sum(counts[count] for count in side) for side in sides)
    steps = [
        symbol,
        fraction({count: rf"\mathrm{{{count.upper()}}}" for count in counts}, ""),
        fraction({count: str(n) for count, n in counts.items()}, r" \cdot "),
        over(part, whole),
    ]
    if math.isnan(value):
        yield Paragraph(Strong(name), f" is undefined, since {why_undefined}.")
        yield Equation(" = ".join(steps))
        return
    if measure == "f1" and not result.tp:
        # Precision and recall are then 0 or undefined, and have no harmonic mean.
        meaning = "defined by the counts alone here, since there is no true positive"
    shown = decimal(value, places)
    sign = "=" if Fraction(shown) == Fraction(part, whole) else r"\approx"
    yield Paragraph(Strong(name), f" is {meaning}.")
    yield Equation(f"{' = '.join(steps)} {sign} {shown}")
