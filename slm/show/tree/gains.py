"""The contest of features at one node, by information gain or gain ratio."""

from collections.abc import Iterator

import numpy as np

from slm._types import Floats, Ints
from slm.show.inline import Inline, Math, Strong
from slm.show.notation import counts, cut_point, decimal, listing, over, short
from slm.show.working import Block, Equation, Grid, Paragraph
from slm.tree.impurity import entropy
from slm.tree.replay import Contest

#: Past these sizes the calculation is shortened: features worked in full, features in the table
#: of gains, and terms in a sum.
MAX_WORKED, MAX_LISTED, MAX_TERMS = 8, 20, 8


def entropy_line(symbol: str, weights: Floats, places: int) -> str:
    """``H = -Σ p log2 p`` with the counts put in."""
    total, present = weights.sum(), weights[weights > 0]
    if len(present) == 1:
        return rf"{symbol} = -{over(total, total)} \log_2 {over(total, total)} = 0"
    terms = [rf"{over(n, total)} \log_2 {over(n, total)}" for n in present]
    return f"{symbol} = -{_sum(terms, '-')} = {decimal(entropy(counts=weights), places)}"


def _sum(terms: list[str], sign: str) -> str:
    if len(terms) > MAX_TERMS:
        terms = [*terms[: MAX_TERMS - 2], r"\cdots", terms[-1]]
    return f" {sign} ".join(terms)


def contest_blocks(contest: Contest, places: int, in_full: bool) -> Iterator[Block]:
    """H(D), then each feature if ``in_full``, then the table that compares them."""
    scores = contest.rule.scores(contest.candidates)[:, 0].tolist()
    offered = np.flatnonzero(contest.candidates.offered).tolist()
    # The winners lead, so that no shortening can leave the chosen feature out.
    ranked = sorted(offered, key=lambda j: (j not in contest.winners, -round(scores[j], 10)))
    yield Equation(entropy_line("H(D)", contest.level.counts[0], places))
    if in_full:
        for feature in sorted(ranked[:MAX_WORKED]):
            yield from _feature(contest, feature, places)
        if len(ranked) > MAX_WORKED:
            yield Paragraph(f"Shortened: the best {MAX_WORKED} features are worked in full.")
    yield _comparison(contest, sorted(ranked[:MAX_LISTED]), places)
    if len(ranked) > MAX_LISTED:
        yield Paragraph(f"Shortened: the best {MAX_LISTED} of {len(ranked)} features are listed.")


def _symbol(feature: int) -> str:
    return f"A_{{{feature + 1}}}"


def _branch_names(contest: Contest, feature: int, branches: Ints) -> list[str]:
    categories = contest.level.table.schema.columns[feature].categories
    if categories is not None:
        return [str(categories[branch]) for branch in branches]
    cut = cut_point(contest.candidates.cut[feature, 0])
    return [f"≤ {cut}", f"> {cut}"]


def _conditional_entropy(parts: Floats) -> float:
    """``H(D|A)`` from the ``(branches, classes)`` counts."""
    return float(np.average([entropy(counts=part) for part in parts], weights=parts.sum(axis=1)))


def _parts(contest: Contest, feature: int) -> tuple[list[str], Floats]:
    """The names and class counts of the branches that hold rows."""
    branches, level = contest.branches(feature)
    filled = level.weight > 0
    return _branch_names(contest, feature, branches[filled]), level.counts[filled]


def _feature(contest: Contest, feature: int, places: int) -> Iterator[Block]:
    column, a = contest.level.table.schema.columns[feature], _symbol(feature)
    names, parts = _parts(contest, feature)
    sizes, whole = parts.sum(axis=1), contest.level.weight[0]
    known = sizes.sum()
    complete = bool(np.isclose(known, whole, rtol=1e-9, atol=0))

    described = [f"{name} {counts(part)}" for name, part in zip(names, parts, strict=True)]
    how = " parts the rows into " if column.discrete else ", at its best cut, parts the rows into "
    intro: list[Inline] = [Math(a), ", ", Strong(column.name), "," * column.discrete + how]
    intro.append(f"{listing(described, MAX_TERMS)}.")
    d, lines = "D" if complete else "D'", []
    if not complete:
        intro += [" Only the rows ", Math(d), " that have a value count, and their share "]
        intro += [Math(rf"\rho = {over(known, whole)}"), " discounts the gain."]
        lines.append(entropy_line(f"H({d})", parts.sum(axis=0), places))
    yield Paragraph(*intro)

    # A pure part has entropy 0 and equal parts have equal entropy, so each is worked only once.
    mixed = {counts(part): part for part in parts[:MAX_TERMS] if np.count_nonzero(part) > 1}
    lines += [entropy_line(f"H{name}", part, places) for name, part in mixed.items()]
    terms = [
        rf"{over(size, known)} \cdot {_entropy(part, places)}"
        for size, part in zip(sizes, parts, strict=True)
    ]
    after = decimal(_conditional_entropy(parts), places)
    lines.append(rf"H({d} \mid {a}) = {_sum(terms, '+')} = {after}")
    fall = f"{decimal(entropy(counts=parts.sum(axis=0)), places)} - {after}"
    gain = decimal(contest.candidates.gain[feature, 0], places)
    lines.append(f"g(D, {a}) = {fall if complete else f'{over(known, whole)} ({fall})'} = {gain}")
    if contest.rule.by_ratio:
        shares = sizes if complete else np.append(sizes, whole - known)
        information = decimal(contest.candidates.split_information[feature, 0], places)
        ratio = decimal(contest.candidates.ratio[feature, 0], places)
        lines.append(entropy_line(f"H_{{{a}}}(D)", shares, places))
        lines.append(rf"g_R(D, {a}) = \frac{{{gain}}}{{{information}}} = {ratio}")
    yield Equation(*lines)


def _entropy(part: Floats, places: int) -> str:
    return decimal(entropy(counts=part), places) if np.count_nonzero(part) > 1 else short(0)


def _comparison(contest: Contest, features: list[int], places: int) -> Grid:
    found, by_ratio = contest.candidates, contest.rule.by_ratio
    header: list[Inline] = ["feature"]
    header += [Math("g(D, A)"), Math("H_A(D)"), Math("g_R(D, A)")] if by_ratio else []
    # With missing values, each feature's H(D|A) would be over different rows, so it is left out.
    complete = not np.isnan(contest.level.table.values[contest.level.flow.row]).any()
    header += [] if by_ratio else [Math(r"H(D \mid A)")] * complete + [Math("g(D, A)")]
    rows = []
    for j in features:
        column = contest.level.table.schema.columns[j]
        title = column.name if column.discrete else f"{column.name} ≤ {cut_point(found.cut[j, 0])}"
        if by_ratio:
            rows.append([title, found.gain[j, 0], found.split_information[j, 0], found.ratio[j, 0]])
        else:
            after = [_conditional_entropy(_parts(contest, j)[1])] * complete
            rows.append([title, *after, found.gain[j, 0]])
    marked = [i for i, j in enumerate(features) if j in contest.winners]
    return Grid(header, rows, marked, places)
