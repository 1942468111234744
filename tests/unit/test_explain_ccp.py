import re

import numpy as np
import pandas as pd
import pytest

import slm
from slm.show.tree.ccp import MAX_LINKS, MAX_ROUNDS
from slm.tree.pruning.path import replay_round
from tests.unit import plain

TARGETS = np.array([4.50, 4.75, 4.91, 5.34, 5.80, 7.05, 7.90, 8.23, 8.70, 9.00])


def text(block):
    return " ".join(str(block).split())


def regression_tree(scale=1.0):
    return slm.CARTRegressor().fit(np.arange(10.0)[:, None], scale * TARGETS).tree_


def test_the_rounds_of_the_eighty_row_tree(eighty_rows):
    working = text(slm.explain(slm.CCP().path(eighty_rows)))
    for line in [
        "t1 25/80 5/80 6 1/20 t2 10/80 3/80 4 7/240 t3 5/80 2/80 2 3/80 > t4 4/80 3/80 2 1/80",
        "α₁ = g(t₄) = (4/80 − 3/80) / (2 − 1) = 1/80 Cut t4. That gives T₁, with 5 leaves.",
        "t1 25/80 6/80 5 19/320 > t2 10/80 4/80 3 3/80 > t3",
        "A tie: t2 and t3 are equally weak. Cut t2 and t3. Lying below, t5 goes too.",
        "T₀ 0 6 5/80 T₁ 1/80 5 6/80 T₂ 3/80 2 15/80 T₃ 1/8 1 25/80",
    ]:
        assert line in working
    assert "save nothing" not in working
    assert "Shortened" not in working


def test_a_tie_between_a_node_and_its_ancestor(loan_tree):
    assert "A tie: t1 and t3 are equally weak. Cut t1." in text(
        slm.explain(slm.CCP().path(loan_tree))
    )
    by_gini = text(slm.explain(slm.CCP(cost="gini").path(loan_tree)))
    assert "> t1 12/25 0 3 6/25 t3 4/15 0 2 4/15" in by_gini
    assert "A tie" not in by_gini


def test_empty_leaves_count_and_long_fractions_stay_exact(figure_4_4):
    assert "(1/17 − 0) / (4 − 1) = 1/51" in text(slm.explain(slm.CCP().path(figure_4_4)))
    assert "= 1438/13005" in text(slm.explain(slm.CCP(cost="gini").path(figure_4_4)))


def test_splits_that_save_nothing_go_first():
    tree = slm.Tree.from_counts([[(9, 1), (6, 4)], (0, 10)])
    working = text(slm.explain(slm.CCP().path(tree)))
    assert "First, the splits that save nothing: 3 leaves" in working
    assert "α₀ = g(t₂) = (5/30 − 5/30) / (2 − 1) = 0 Cut t2." in working
    assert "Round 1: 2 leaves" in working


@pytest.mark.parametrize("seed", range(20))
def test_each_round_cuts_the_least_of_its_own_table(seed):
    tree = slm.Tree.from_counts(plain.random_counts(np.random.default_rng(seed)))
    path = slm.CCP(cost=["error", "gini", "entropy"][seed % 3]).path(tree)
    for k, alpha in enumerate(path.alphas):
        step = replay_round(path, k)
        inner = ~step.tree.is_leaf
        strengths = (step.as_leaf - step.as_subtree)[inner] / (step.n_leaves[inner] - 1)
        assert step.strength[inner] == pytest.approx(strengths)
        assert (strengths > alpha - 1e-12).all()
        assert step.weakest[inner].tolist() == (strengths < alpha + 1e-12).tolist()
        assert step.tree.collapse(step.weakest).number.tolist() == path.trees[k].number.tolist()


def test_the_path_of_a_pruned_tree_keeps_the_names(eighty_rows):
    pruned = eighty_rows.collapse(eighty_rows.number == 3)
    assert "Cut t4." in text(slm.explain(slm.CCP().path(pruned)))


def test_regression_by_hand():
    path = slm.CCP().path(regression_tree())
    hand = [0, 0.0128, 0.045, 0.0726, 0.1058, 0.256267, 0.36125, 0.867, 1.638003, 24.27364]
    assert 10 * path.alphas == pytest.approx(hand, abs=5e-7)
    working = text(slm.explain(path))
    assert "(0.00128 − 0) / (2 − 1) = 0.00128" in working
    assert "(2.763 − 0.336) / (2 − 1) = 2.427" in working


@pytest.mark.parametrize(
    ("scale", "first"), [(1e-2, "0.000000128"), (1e-9, "1.28e−21"), (1e9, "1.280e+15")]
)
def test_prices_keep_their_figures_on_any_scale(scale, first):
    path = slm.CCP().path(regression_tree(scale))
    assert f"α = {first}" in text(slm.draw(path))
    maths = re.findall(r"\$\$.*\$\$", slm.explain(path).to_markdown())
    assert not any(re.search(r"\de[+−]", line) for line in maths)


def test_the_drawing_gives_the_price_at_which_each_split_goes(eighty_rows):
    path = slm.CCP().path(eighty_rows)
    assert re.findall(r"(t\d+) \(.*\) α = (\S+)", str(slm.draw(path))) == [
        ("t1", "1/8"),
        ("t2", "3/80"),
        ("t4", "1/80"),
        ("t5", "3/80"),
        ("t3", "3/80"),
    ]
    assert "t4 (46, 4) first" in str(slm.draw(path, notes={4: "first"}))
    assert "Shortened: 3 of 11" in str(slm.draw(path, max_nodes=3))


def test_a_given_price(eighty_rows):
    working = text(slm.explain(slm.CCP(0.02).prune(eighty_rows)))
    assert "as a leaf = 4/80 + 0.02 = 0.0700" in working
    assert "as a subtree = 1/80 + 2/80 + 2 · 0.02 = 0.0775 0.0700 < 0.0775: prune." in working
    assert "This is T₁ of the weakest-link sequence, the best tree for 1/80 ≤ α < 3/80." in working
    assert text(slm.explain(slm.CCP(3 / 80).prune(eighty_rows))).count("a tie: prune") == 2
    assert "the best tree for α ≥ 1/8." in text(slm.explain(slm.CCP(1).prune(eighty_rows)))


def test_a_price_chosen_by_validation(figure_4_5):
    rows = slm.load("watermelon", subset="validation")
    working = text(slm.explain(slm.CCP("validation").prune(figure_4_5, *rows)))
    assert "error rate on 7 validation rows" in working
    assert "The least error is 0.286, and the smallest tree to reach it has 3 leaves." in working
    assert "Take α = 1/20." in working


@pytest.mark.parametrize("model", [slm.ID3, slm.C45])
@pytest.mark.parametrize("alpha", ["cv", "1se"])
def test_a_model_with_gaps_explains_its_choice(model, alpha):
    fitted = model(pruning=slm.CCP(alpha, cv=3)).fit(*slm.load("watermelon-missing"))
    working = text(slm.explain(fitted))
    assert "cross-validation (cv=3)" in working
    assert ("One standard error more" in working) == (alpha == "1se")
    assert f"This is T{'₀₁₂₃₄₅₆₇₈₉'[fitted.pruning_result_.selection.chosen]} " in working


def test_regression_is_scored_by_squared_error():
    X = np.arange(10.0)[:, None]
    result = slm.CCP("1se", cv=5).prune(regression_tree(), X, TARGETS)
    assert "scored by its mean squared error" in text(slm.explain(result))


def test_a_lone_root():
    tree = slm.Tree.from_counts((3, 1))
    assert "nothing to prune" in text(slm.explain(slm.CCP().path(tree)))
    assert "α" not in text(slm.draw(slm.CCP().path(tree)))
    assert "Nothing is pruned" in text(slm.explain(slm.CCP(0.1).prune(tree)))


def test_a_large_tree_is_shortened():
    rng = np.random.default_rng(0)
    tree = slm.CARTRegressor().fit(rng.random((2000, 3)), rng.random(2000)).tree_
    path = slm.CCP().path(tree)
    working = text(slm.explain(path))
    assert f"Shortened: {MAX_ROUNDS} of {len(path.alphas) - 1} rounds" in working
    assert f"the {MAX_LINKS} weakest of 1999 links" in working
    assert len(working) < 20_000
    assert "of 1999 decisions" in text(slm.explain(slm.CCP(1e-4).prune(tree)))


def test_names_stay_text():
    X = pd.DataFrame({"<i>$a_b$": ["<u>", "<u>", "{x}"]})
    tree = slm.ID3().fit(X, ["<s>", "<s>", "50%"]).tree_
    for block in slm.explain(slm.CCP().prune(tree)), slm.draw(slm.CCP().path(tree)):
        assert "<i>$a_b$" in str(block)
        assert not re.search("<[ius]>", block.to_html())


def test_bad_decimals(loan_tree):
    with pytest.raises(ValueError, match="decimals"):
        slm.explain(slm.CCP().path(loan_tree), decimals=-1)
