"""Find the decimals, fractions and percentages in a text, whether plain or TeX."""

import re
import unicodedata
from dataclasses import dataclass, field
from decimal import Decimal

_TEX_ARGUMENT = r"\s*(?:\{\s*(\d+)\s*\}|(\d))"
_TEX_FRACTION = re.compile(rf"\\[tdc]?frac{_TEX_ARGUMENT}{_TEX_ARGUMENT}")
_NUMERAL = re.compile(
    r"""
    (?<![A-Za-z\d.])  # neither the end of a name such as C4.5 nor of a longer number
    (?: (?P<percentage> \d*\.?\d+ ) [ ]? (?: % | per[ ]?cent\b )
      | (?P<fraction> \d+ [ ]?/[ ]? \d+ ) (?! \.?\d )
      | (?P<decimal> \d*\.\d+ (?: [eE][-+]?\d+ )? ) (?! \.?\d )
    )
    """,
    re.VERBOSE | re.ASCII,
)
# In "a - 0.5" and "-0.6 log 0.6" the minus is not the number's own, so a number counts as negative
# only when the minus opens an expression and the number closes it.
_OPENING_MINUS = re.compile(r"(?:[=≈<>(\[,$&][ ]*-[ ]*|(?:^|[a-z]{2}[ ]|\|[ ])-)\Z", re.MULTILINE)
_CLOSING = re.compile(r"[ ]*(?:[$,.;:)\]|]|\Z|\n)|[ ][a-z]{2}")


@dataclass(frozen=True)
class Numeral:
    """A number as written. Two are equal if they differ only in notation or in padding zeros."""

    kind: str
    digits: str
    text: str = field(compare=False)
    after_minus: bool = field(compare=False)
    negative: bool = field(compare=False)

    def __str__(self) -> str:
        return "-" * self.negative + self.text

    def is_shown_by(self, other: "Numeral") -> bool:
        """Whether `other` is this number, with a minus if this one is plainly negative."""
        return self == other and (other.after_minus or not self.negative)


def numerals(text: str) -> list[Numeral]:
    r"""Every decimal, fraction and percentage in `text`, in order.

    >>> [str(numeral) for numeral in numerals(r"C4.5 gets $\tfrac{9}{15}$ = 60\%, or -0.737.")]
    ['9/15', '60%', '-0.737']
    """
    text = _plain(text)
    found = []
    for match in _NUMERAL.finditer(text):
        kind = str(match.lastgroup)
        digits = match[kind].replace(" ", "")
        before = text[max(match.start() - 20, 0) : match.start()]
        found.append(
            Numeral(
                kind,
                digits if kind == "fraction" else str(Decimal(digits).normalize()),
                text=digits + "%" * (kind == "percentage"),
                after_minus=before.rstrip().endswith("-"),
                negative=bool(_OPENING_MINUS.search(before) and _CLOSING.match(text, match.end())),
            )
        )
    return found


def _plain(text: str) -> str:
    """Rewrite TeX and typographic numbers in ASCII."""
    text = _TEX_FRACTION.sub(lambda m: f" {m[1] or m[2]}/{m[3] or m[4]} ", text)
    text = re.sub(r"[¼-¾⅐-⅞]", lambda m: " " + unicodedata.normalize("NFKC", m[0]), text)
    text = text.translate(str.maketrans("−⁄％\u00a0\u2009\u202f", "-/%   "))
    text = re.sub(r"\\[,;! ]", " ", text).replace(r"\%", "%").replace(r"\approx", "≈")
    # A command's letters would make "\times0.5" look like a name.
    return re.sub(r"\\[A-Za-z]+", r" \\ ", text)
