"""The workings of MEP and EBP."""

import pickle
import re

import numpy as np
import pandas as pd
import pytest

import slm
from slm.tree.pruning.limits import estimated_errors
from slm.tree.structure import errors_of

METHODS = [slm.MEP(), slm.MEP(5, "training"), slm.EBP(), slm.EBP(limit="exact", slack=0.1)]
ON_ROWS = [*METHODS, slm.EBP(raising=True)]


def text(subject, **options):
    return " ".join(str(slm.explain(subject, **options)).split())


def worked(method, counts, **options):
    return text(method.prune(slm.Tree.from_counts(counts)), **options)


@pytest.fixture
def bank():
    kinds = [
        (["weekday", "yes", "good", "yes"], 6),
        (["weekday", "yes", "poor", "no"], 1),
        (["weekday", "no", "good", "no"], 3),
        (["weekend", "yes", "poor", "no"], 4),
        (["weekend", "no", "good", "no"], 2),
    ]
    rows = [row for row, times in kinds for _ in range(times)]
    X = pd.DataFrame(rows, columns=["day", "job", "credit", "approve"])
    return X, X.pop("approve")


def test_mep_backs_up_each_childs_error_after_its_own_pruning():
    shown = worked(slm.MEP(), [[(3, 2), (1, 0)], [[(1, 1), (0, 1)], (1, 0)]])
    assert "static = (2 + 1)/(6 + 2) = 3/8 = 0.375" in shown
    assert "5/6 · 3/7 + 1/6 · 1/3 = 26/63 = 0.413 0.375 < 0.413: prune." in shown
    assert "3/4 · 2/5 + 1/4 · 1/3 = 23/60" in shown
    assert "6/10 · 3/8 + 4/10 · 23/60 = 227/600 = 0.378 0.417 > 0.378: keep." in shown
    assert "changes the label" not in shown


def test_mep_counts_an_absent_class_and_names_a_tie():
    assert "(5 + 2)/(20 + 3) = 7/23" in worked(slm.MEP(), [(15, 2, 0), (0, 3, 0)])
    assert "0.333 = 0.333, a tie: prune." in worked(slm.MEP(0), [(3, 2), (1, 0)])


def test_mep_says_when_the_prior_changes_a_label():
    shown = worked(slm.MEP(10, [0.1, 0.9]), [(3, 2), (1, 0)])
    assert "1/10 for A and 9/10 for B" in shown
    assert "1 − (2 + 10 · 9/10)/(6 + 10) = 5/16" in shown
    assert "label of t2 from A to B and t3 from A to B." in shown


def test_mep_lists_the_values_of_m_and_works_with_the_chosen_one():
    model = slm.ID3(pruning=slm.MEP("validation"))
    X_val, y_val = slm.load("watermelon", subset="validation")
    model.fit(*slm.load("watermelon", subset="train"), X_val=X_val, y_val=y_val)
    shown = text(model.pruning_result_)
    (marked,) = re.findall(r"^> +(\S+)", str(slm.explain(model.pruning_result_)), re.MULTILINE)
    assert f"Here m = {marked} and" in shown
    assert " 1024 " in shown


@pytest.mark.parametrize("priors", [["a", "b"], {"A": "half", "B": 0.5}, {0.4, 0.6}])
def test_priors_that_are_not_numbers_are_refused_by_name(priors):
    with pytest.raises(ValueError, match="priors must give"):
        worked(slm.MEP(priors=priors), [(3, 2), (1, 0)])


def test_ebp_on_the_voting_example():
    voting = [(6, 0), (9, 0), (0, 1)]
    shown = worked(slm.EBP(), voting)
    assert "z = 0.6925" in shown
    assert "16 U(1, 16) = 16 · 0.15668 = 2.507" in shown
    assert "6 · 0.2063 + 9 · 0.1428 + 1 · 0.7500 = 3.273 2.507 < 3.273: prune." in shown
    assert "16 · 0.15961 = 2.554" in worked(slm.EBP(limit="exact"), voting)
    assert "z = 0.67449" in worked(slm.EBP(limit="j48"), voting)


def test_the_slack_is_in_the_verdict():
    t4 = [(44, 1), (2, 3)]
    assert "6.103 > 5.820 + 0.1: keep." in worked(slm.EBP(slack=0.1), t4)
    assert "6.103 < 5.820 + 0.3: prune." in worked(slm.EBP(slack=0.3), t4)


def test_a_verdict_has_the_places_that_bear_it_out():
    # To three places, 6.103 > 5.820 + 0.2832 would be false.
    shown = worked(slm.EBP(slack=0.2832), [(44, 1), (2, 3)])
    assert "6.1030 > 5.8195 + 0.2832: keep." in shown
    assert "a tie: prune." in worked(slm.EBP(), [(3, 1), (0, 0)])


def test_raising_shows_three_charges_and_the_second_visits(bank):
    shown = text(slm.ID3(pruning=slm.EBP(raising=True)).fit(*bank).pruning_result_)
    first, second = shown.split("It takes all the rows, and is pruned again.")
    assert "as that branch = 5 U(0, 5) + 6 U(0, 6) + 5 U(0, 5)" in first
    assert "Branch against subtree, 3.659 < 4.336: raise t2." in first
    assert "t2 (4, 6), which tests job, has" in first
    assert "t2 (10, 6), which tests job, is visited again" in second
    assert "Raised: t2 in place of t1." in second


def test_the_leaves_kept_for_a_visit_add_up_to_its_charges():
    result = pickle.loads(pickle.dumps(slm.J48().fit(*slm.load("soybean")).pruning_result_))
    verdicts, raising = result.verdicts, result.verdicts.raising
    assert raising.raised.any()
    for kept, charges in [
        (raising.of_subtree, verdicts.as_subtree),
        (raising.of_branch, raising.as_branch),
    ]:
        visits = [i for i, leaves in enumerate(kept) if leaves is not None]
        assert 0 < len(visits) < len(kept)
        for i in visits:
            charge = estimated_errors(errors_of(kept[i]), kept[i].sum(axis=1), 0.25, "j48")
            assert charge.sum() == pytest.approx(charges[i])
            assert kept[i].sum(axis=0) == pytest.approx(raising.counts[i])
    assert "Raised: " in text(result)


def test_j48s_pruning_with_missing_values():
    shown = text(slm.J48().fit(*slm.load("vote")).pruning_result_)
    assert "the charge is interpolated" in shown
    assert "No branch is raised." in shown
    assert "The tree goes from 19 leaves to 6 leaves." in shown


@pytest.mark.parametrize("method", METHODS, ids=str)
def test_empty_nodes_and_wide_splits(method):
    shown = worked(method, [[(0, 0), (0, 0)], (3, 1), (0, 0), (0, 2)])
    assert "empty leaf" in shown
    assert "undefined" not in shown
    assert "Shortened" in worked(method, [(k, 1) for k in range(12)])


@pytest.mark.parametrize("method", ON_ROWS, ids=str)
def test_a_lone_root(method):
    model = slm.ID3(pruning=method).fit([["a"], ["b"]], ["P", "P"])
    assert "Nothing is pruned: the tree keeps its 1 leaf." in text(model)


@pytest.mark.parametrize("method", ON_ROWS, ids=str)
def test_a_large_tree_is_shortened(method):
    rng = np.random.default_rng(0)
    model = slm.CARTClassifier(pruning=method).fit(rng.random((200, 3)), rng.integers(8, size=200))
    shown = text(model.pruning_result_)
    assert "Shortened: 20 of" in shown
    assert len(shown) < 20_000


@pytest.mark.parametrize("method", ON_ROWS, ids=str)
def test_names_stay_text(method, bank):
    X, y = bank
    model = slm.ID3(pruning=method).fit(X.rename(columns={"job": "<i>$x$"}), "<u>" + y)
    html = slm.explain(model).to_html()
    assert "which tests &lt;i&gt;" in html
    assert not re.search("<i>|<u>", html)
    # MathJax reads the text of elements, and not their attributes.
    assert "$x$" not in re.sub('aria-label="[^"]*"', "", html)


def test_a_tiny_confidence_is_bracketed_under_its_power():
    assert "1 − (1e−07)^(1/n)" in worked(slm.EBP(1e-7), [(3, 0), (1, 2)])
