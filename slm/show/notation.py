"""Numbers as a student would write them, and TeX as a terminal can show it."""

import math
import re
from collections.abc import Iterable
from decimal import ROUND_HALF_UP, Context, Decimal
from fractions import Fraction
from typing import SupportsFloat

from slm._types import ROUNDING

MINUS = "−"


def decimal(x: SupportsFloat, places: int = 3) -> str:
    """``x`` to a fixed number of places, halves rounded up as they are by hand.

    Parameters
    ----------
    x : number
        The value to write.
    places : int
        How many digits follow the point.

    Examples
    --------
    >>> import slm
    >>> slm.show.decimal(0.3815), slm.show.decimal(-0.0001), slm.show.decimal(float("nan"))
    ('0.382', '0.000', 'undefined')
    """
    x = float(x)
    if not math.isfinite(x):
        return "undefined" if math.isnan(x) else "∞" if x > 0 else f"{MINUS}∞"
    if abs(x) >= 1e12:
        return f"{x:.{places}e}".replace("-", MINUS)
    # The last digits of a float differ between machines, and must not decide which way a half goes.
    rounded = Decimal(f"{x:.13g}").quantize(
        Decimal(1).scaleb(-places), ROUND_HALF_UP, Context(prec=places + 15)
    )
    return f"{rounded or abs(rounded):f}".replace("-", MINUS)


def short(x: SupportsFloat, places: int = 3) -> str:
    """Like :func:`decimal`, without trailing zeros.

    >>> short(7.5), short(3.0), short(2 / 3)
    ('7.5', '3', '0.667')
    """
    text = decimal(x, places)
    return text.rstrip("0").rstrip(".") if "." in text and "e" not in text else text


def quantity(x: SupportsFloat) -> str:
    """A value from the reader's table, or a cut between two: as typed, without float noise.

    >>> quantity((0.36 + 0.403) / 2), quantity(20250103.5)
    ('0.3815', '20250103.5')
    """
    return f"{float(x) + 0.0:.12g}".replace("-", MINUS)


def cut_point(x: SupportsFloat) -> str:
    """A cut as typed or, if it runs to many places, its first figures and an ellipsis.

    >>> cut_point(0.3815), cut_point(0.500203952193), cut_point(202501.123456)
    ('0.3815', '0.500203…', '202501.123…')
    """
    text = quantity(x)
    whole, _, places = text.partition(".")
    figures = len(whole.lstrip(f"{MINUS}0"))
    kept = max(6 - figures, 3) if figures else len(places) - len(places.lstrip("0")) + 6
    return text if "e" in text or len(places) < kept + 3 else f"{whole}.{places[:kept]}…"


def percent(x: SupportsFloat, places: int = 1) -> str:
    """A share as a percentage.

    Parameters
    ----------
    x : number
        The share, where 1 is the whole.
    places : int
        How many digits follow the point.

    Examples
    --------
    >>> import slm
    >>> slm.show.percent(5 / 7), slm.show.percent(0.6, places=0)
    ('71.4%', '60%')
    """
    return f"{decimal(100 * float(x), places)}%"


def as_fraction(x: SupportsFloat, largest_denominator: int = 1000) -> Fraction | None:
    """The fraction that ``x`` is but for rounding, if it has a small denominator."""
    if isinstance(x, Fraction):
        return x
    x = float(x)
    if not math.isfinite(x):
        return None
    fraction = Fraction(x).limit_denominator(largest_denominator)
    return fraction if math.isclose(fraction, x, rel_tol=ROUNDING, abs_tol=1e-15) else None


def exact(x: SupportsFloat, places: int = 3) -> str:
    """``x`` as a fraction in lowest terms if it is a simple one, otherwise as a decimal.

    Parameters
    ----------
    x : number
        The value to write. A float counts as simple if its denominator is at most 1,000.
    places : int
        How many digits follow the point, if it is written as a decimal.

    Examples
    --------
    >>> import slm
    >>> slm.show.exact(4 / 15), slm.show.exact(6.0), slm.show.exact(2**0.5)
    ('4/15', '6', '1.414')
    """
    fraction = as_fraction(x)
    return decimal(x, places) if fraction is None else str(fraction).replace("-", MINUS)


def tex(x: SupportsFloat, places: int = 3) -> str:
    """:func:`exact`, typeset."""
    return re.sub(r"(\d+)/(\d+)", r"\\frac{\1}{\2}", exact(x, places))


def over(part: SupportsFloat, whole: SupportsFloat) -> str:
    r"""A share of counts in TeX, not reduced, so that the counts stay visible.

    >>> print(over(9, 15))
    \frac{9}{15}
    """
    return rf"\frac{{{short(part)}}}{{{short(whole)}}}"


def rounding_note(places: int) -> str:
    """The sentence that explains why a line redone on a calculator may not quite agree."""
    return (
        f"Values are computed in full and shown to {plural(places, 'place')}, so redoing a line "
        "from the rounded terms can change its last digit."
    )


def plural(n: SupportsFloat, one: str, many: str | None = None) -> str:
    """A count with its noun."""
    number = short(n)
    return f"{number} {one if number == '1' else many or one + 's'}"


def listing(items: Iterable[str], limit: int = 8) -> str:
    """Items joined as in a sentence. A long list ends by saying how many are left out."""
    words = list(items)
    if len(words) > limit:
        words = [*words[: limit - 1], f"{len(words) - limit + 1} more"]
    return " and ".join([", ".join(words[:-1]), words[-1]] if len(words) > 1 else words)


_SYMBOLS = {
    **dict(zip(["times", "cdot", "le", "ge", "ne", "approx", "pm"], "×·≤≥≠≈±", strict=True)),
    **dict(zip(["sum", "prod", "infty", "mid", "to", "in", "propto"], "ΣΠ∞|→∈∝", strict=True)),
    **dict(zip(["alpha", "beta", "gamma", "delta", "varepsilon"], "αβγδε", strict=True)),
    **dict(zip(["eta", "theta", "lambda", "mu", "pi", "rho", "sigma"], "ηθλμπρσ", strict=True)),
    **dict(zip(["dots", "cdots", "|", ",", ";", " ", "quad"], "……‖    ", strict=True)),
    **dict.fromkeys(["left", "right", "displaystyle", "!", "text", "mathrm", "operatorname"], ""),
    "{": "⟦",
    "}": "⟧",
}
_SUBSCRIPTS = str.maketrans("0123456789", "₀₁₂₃₄₅₆₇₈₉")
_SUPERSCRIPTS = str.maketrans("0123456789()-", "⁰¹²³⁴⁵⁶⁷⁸⁹⁽⁾⁻")
_GROUP = r"\{([^{}]*)\}"


def tex_to_text(source: str) -> str:
    r"""The little TeX that explanations use, as plain text.

    >>> tex_to_text(r"-\frac{9}{15} \log_2 \frac{9}{15} + \sqrt{\frac{1}{n + 1}}")
    '−9/15 log₂ 9/15 + √(1/(n + 1))'
    """

    def bracket(term: str) -> str:
        return term if re.fullmatch(r"[\w.′']+|\|[^|]*\||\w+\([^()]*\)", term) else f"({term})"

    def script(mark: str, term: str) -> str:
        if mark == "_" and term.isdigit():
            return term.translate(_SUBSCRIPTS)
        if mark == "^" and re.fullmatch(r"[\d()-]+", term):
            return term.translate(_SUPERSCRIPTS)
        return mark + bracket(term)

    def command(match: re.Match[str]) -> str:
        name = match[1]
        return match[0] if name in ("frac", "sqrt", "hat") else _SYMBOLS.get(name, name)

    text = re.sub(r"\\([a-zA-Z]+|.)", command, source)
    text = re.sub(r"([_^])(\d)", r"\1{\2}", text)
    before = None
    while before != text:
        before = text
        text = re.sub(rf"([_^]){_GROUP}", lambda m: script(m[1], m[2]), text)
        text = re.sub(
            rf"\\frac{_GROUP}{_GROUP}", lambda m: f"{bracket(m[1])}/{bracket(m[2])}", text
        )
        text = re.sub(rf"\\sqrt{_GROUP}", lambda m: f"√{bracket(m[1])}", text)
        text = re.sub(rf"\\hat{_GROUP}", "\\1\u0302", text)
        if before == text:
            # What is left innermost is a plain group, which may be holding up an outer command.
            text = re.sub(rf"(?<!\\frac)(?<!\}}){_GROUP}", r"\1", text, count=1)
    return " ".join(text.translate(str.maketrans("⟦⟧-", "{}" + MINUS, "{}")).split())


def line_breaks(source: str) -> list[str]:
    """Cut TeX before each relation, plus or minus that is outside all brackets.

    MathJax never breaks a line, so a long sum is set as pieces that can wrap on a phone.

    >>> line_breaks("g = (1 - p) + q")
    ['g', '= (1 - p)', '+ q']
    """
    pieces, depth = [""], 0
    for token in source.split(" "):
        if depth == 0 and token in ("=", "+", "-", "<", ">", r"\le", r"\ge", r"\approx", r"\times"):
            pieces.append("")
        pieces[-1] = f"{pieces[-1]} {token}".strip()
        depth += sum(map(token.count, "{([")) - sum(map(token.count, "})]"))
    return [piece for piece in pieces if piece]
