"""The workings of pre-pruning, REP and PEP."""

import re

import numpy as np
import pandas as pd
import pytest

import slm
from slm.show.tree.pruning import MAX_DECISIONS
from tests.unit import plain

METHODS = [slm.PrePruning(), slm.REP(), slm.REP("keep"), slm.PEP()]
BY_VALIDATION = METHODS[:3]


@pytest.fixture
def validation():
    return slm.load("watermelon", subset="validation")


def text(subject, **options):
    return " ".join(str(slm.explain(subject, **options)).split())


def assert_in_order(working, *phrases):
    position = 0
    for phrase in phrases:
        assert phrase in working[position:]
        position = working.index(phrase, position) + len(phrase)


def pep(counts):
    return text(slm.PEP().prune(slm.Tree.from_counts(counts)))


def test_pre_pruning_of_the_watermelons(figure_4_5, validation):
    assert_in_order(
        text(slm.PrePruning().prune(figure_4_5, *validation)),
        "good, the first of its tied classes",
        "v(t2) + v(t3) + v(t4) = 1 + 1 + 0 = 2",
        "from 4 to 2",
        "the sides would be 3 and 2, with the same verdict",
        "4 > 2: keep",
        "from 2 to 3",
        "1 < 2: prune",
        "would leave the whole tree's errors at 2",
        "1 = 1, a tie: prune",
        "The two sides tie at t3",
        "refused split: t9 and t12",
        "decide the label of t3",
        "4 for the root alone, 4 when fully grown and 2 now",
    )


def test_rep_of_the_watermelons(figure_4_5, validation):
    assert_in_order(
        text(slm.REP().prune(figure_4_5, *validation)),
        "v(t14) + v(t15) + v(t16) = 1 + 1 + 0 = 2",
        "from 4 to 3",
        "v(t11) + v(t12) + v(t13) = 0 + 1 + 0 = 1",
        "1 = 1, a tie: prune",
        "from 3 to 2",
        "would leave the whole tree's errors at 2",
        "from 2 to 4",
        "4 > 2: keep",
        "tie at t9 and t3",
        'on_tie="keep" the tree would have 7 leaves',
        "4 when fully grown and 2 now",
    )
    assert_in_order(
        text(slm.REP("keep").prune(figure_4_5, *validation)),
        "strictly better",
        "1 = 1, a tie: keep",
        "v(t8) + v(t11) + v(t12) + v(t13) + v(t10) = 0 + 0 + 1 + 0 + 0 = 1",
        'on_tie="prune" the tree would have 3 leaves',
    )


@pytest.mark.parametrize("method", BY_VALIDATION[:2])
def test_a_class_tie_that_decides_a_verdict(method):
    tree = slm.ID3().fit([["a"], ["b"]], ["A", "B"]).tree_
    assert_in_order(
        text(method.prune(tree, [["a"]], ["A"])),
        "the sides would be 1 and 0, so a class tie decides this verdict",
        "it would have 2 leaves and 0 validation errors",
    )


@pytest.mark.parametrize("method", METHODS)
def test_no_tie_is_reported_where_there_is_none(method, loan_tree):
    assert not re.search(r"\btie", text(method.prune(loan_tree, *slm.load("loan"))))


def test_a_node_that_no_validation_row_reaches(loan_tree):
    assert_in_order(
        text(slm.REP().prune(loan_tree, [["old", "no", "yes", "good"]], ["yes"])),
        "It gets no validation row",
        "0 = 0, a tie: prune",
        "Judged on no validation row at all: t3.",
    )


@pytest.mark.parametrize("method", BY_VALIDATION)
def test_a_value_without_a_branch_has_its_own_term(method):
    tree = slm.ID3().fit([["a"]] * 3 + [["b"]] * 2, list("PPPNN")).tree_
    working = text(method.prune(tree, [["b"], ["c"]], ["N", "N"]))
    assert_in_order(working, "v(t1) = 2", "+ s(t1) = 0 + 0 + 1 = 1", "rows that stop at t1")


def test_a_missing_value_counts_by_shares(loan_tree):
    working = text(slm.REP("keep").prune(loan_tree, [["old", "no", None, "fair"]], ["yes"]))
    assert_in_order(working, "by its share", "It gets 0.6 validation rows", "0.000 < 0.600: prune")


@pytest.mark.parametrize("method", BY_VALIDATION)
@pytest.mark.parametrize(("unit", "sums"), [(1, "1 + 4 = 5"), (1e-3, "0.000001 + 0.000004")])
def test_regression(method, unit, sums):
    tree = slm.CARTRegressor().fit([[1], [2]], [0, 10 * unit]).tree_
    working = text(method.prune(tree, [[1], [2]], [unit, 8 * unit]))
    assert_in_order(working, "the mean of its training rows", sums, "whole tree's squared error")
    assert "Class ties" not in working


@pytest.mark.parametrize("method", BY_VALIDATION)
@pytest.mark.parametrize("seed", range(4))
def test_running_totals_are_the_errors_of_the_trees_on_the_way(method, seed):
    tree = slm.ID3(max_depth=3).fit(*plain.random_table(seed, 25)).tree_
    X, y = plain.random_table(seed + 100, 30)
    result = method.prune(tree, X, y)
    growing = isinstance(method, slm.PrePruning)
    leaf = np.full(tree.n_nodes, growing)
    expected = []
    for decision in result.decisions[:MAX_DECISIONS]:
        tried = leaf.copy()
        tried[decision.node - 1] = not growing
        expected.append(tuple(str((tree.collapse(m).predict(X) != y).sum()) for m in (leaf, tried)))
        leaf[decision.node - 1] = decision.pruned
    said = re.findall(r"tree's [a-z ]*errors (?:from (\d+) to|at) (\d+)", text(result))
    assert [(before or after, after) for before, after in said] == expected


def test_pep_on_thirty_rows():
    assert_in_order(
        pep([(9, 3), (7, 2), (1, 8)]),
        "E = 3 + 2 + 1 = 6",
        "E' = 6 + 3/2 = 7.5",
        "SE = √((7.5 · (30 − 7.5))/30) = 2.372",
        "13 + 1/2 = 13.5",
        "7.5 + 2.372 = 9.872",
        "13.500 > 9.872: keep",
    )


def test_pep_on_eighty_rows(eighty_rows):
    assert_in_order(
        text(slm.PEP().prune(eighty_rows), decimals=6),
        "25.500000 > 10.683282: keep",
        "10.500000 > 7.140872: keep",
        "5.500000 > 4.596872: keep",
        "4.500000 < 5.918333: prune",
        "4.500000 > 1.948683: keep",
        "5 as grown and 6 now",
    )


def test_pep_names_empty_leaves_skipped_nodes_and_class_ties(figure_4_5):
    assert_in_order(
        text(slm.PEP().prune(figure_4_5)),
        "E' = 0 + 11/2 = 5.5",
        "L includes 3 empty leaves",
        "pruned node: t2, t3, t9 and t12",
        "The classes tie at t1",
    )


def test_pep_shows_no_root_of_a_negative_number():
    working = pep([(1, 0), (0, 1), (0, 0), (0, 0), (0, 0)])
    assert_in_order(working, "SE = 0", "2.5 + 0 = 2.500", "SE is taken as 0")


def test_pep_keeps_pieces_of_rows_exact():
    assert_in_order(pep([(4, 1 / 3), (2 / 3, 3)]), "E = 1/3 + 2/3 = 1", "10/3 + 1/2 = 23/6")


@pytest.mark.parametrize("method", METHODS)
def test_a_lone_root(method):
    model = slm.ID3(pruning=method).fit([["a"], ["b"]], ["P", "P"], X_val=[["a"]], y_val=["P"])
    assert "Nothing is pruned: the tree keeps its 1 leaf." in text(model)


@pytest.mark.parametrize("method", METHODS)
def test_a_large_model_is_shortened(method):
    X = np.arange(128.0).repeat(4).reshape(-1, 1)
    # Each split of this tree is worth keeping, so every method visits many nodes.
    y = X[:, 0].astype(int) // 2
    model = slm.C45(pruning=method).fit(X, y, X_val=X, y_val=y)
    working = text(model.pruning_result_)
    assert f"Shortened: {MAX_DECISIONS} of 63 decisions" in working
    assert len(working) < 20_000


@pytest.mark.parametrize("method", METHODS)
def test_a_model_with_gaps_explains_its_pruning(method):
    model = slm.C45(pruning=method, validation_fraction=0.3).fit(*slm.load("vote"))
    working = text(model)
    assert working.endswith(text(model.pruning_result_))
    assert not re.search(r"\bnan\b|undefined|\\", working)


@pytest.mark.parametrize("method", METHODS)
def test_names_stay_text(method):
    X, y = pd.DataFrame({"<i>$5": ["a_b", "{x}"]}), ["<u>$", "z|z"]
    working = slm.explain(slm.ID3(pruning=method).fit(X, y, X_val=X, y_val=y).pruning_result_)
    html = working.to_html()
    assert "&lt;i&gt;" in html
    assert not re.search("<[iu]>", html)
    assert not re.search(r"&lt;[iu]|a_b|z\|z", "".join(re.findall(r"\\\(.*?\\\)", html)))
    assert r"tests \<i\>\$5" in working.to_markdown()
