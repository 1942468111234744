import numpy as np
import pandas as pd
import pytest
from sklearn.tree import DecisionTreeClassifier, DecisionTreeRegressor

import slm
from tests.unit import plain

TABLE_5_2 = np.arange(1, 11)[:, None], [4.50, 4.75, 4.91, 5.34, 5.80, 7.05, 7.90, 8.23, 8.70, 9.00]


def paths(model):
    return [[(c.feature, c.relation, c.value) for c in rule.conditions] for rule in model.rules()]


def test_example_5_4():
    assert paths(slm.CARTClassifier().fit(*slm.load("loan"))) == [
        [("house", "==", "yes")],
        [("house", "!=", "yes"), ("job", "==", "yes")],
        [("house", "!=", "yes"), ("job", "!=", "yes")],
    ]


def test_exercise_5_2():
    tree = slm.CARTRegressor().fit(*TABLE_5_2).tree_
    assert tree.cut[:3].tolist() == [5.5, 3.5, 7.5]
    assert tree.squared_error[:3] == pytest.approx([27.63236, 1.0582, 2.30052])
    assert tree.value[:7, 0] == pytest.approx([6.618, 5.06, 8.176, 4.72, 5.57, 7.475, 8.643333])
    path = slm.CCP().path(tree)
    assert path.n_leaves.tolist() == list(range(10, 0, -1))
    assert path.alphas * 10 == pytest.approx(
        [0, 0.0128, 0.045, 0.0726, 0.1058, 0.256267, 0.36125, 0.867, 1.638003, 24.27364], abs=1e-6
    )


def test_an_unseen_value_goes_with_the_rest():
    model = slm.CARTClassifier().fit([["a"], ["a"], ["a"], ["b"], ["c"]], list("PPPNN"))
    assert model.predict([["z"]])[0] == "N"


def test_alternating_labels_grow_a_leaf_each():
    assert slm.CARTClassifier().fit(np.arange(8)[:, None], [0, 1] * 4).tree_.n_leaves == 8


@pytest.mark.parametrize(("scale", "shift"), [(1e-9, 0), (1e9, 0), (1, 1e8)])
def test_regression_does_not_depend_on_units(scale, shift):
    X, y = TABLE_5_2
    moved = slm.CARTRegressor().fit(X, np.array(y) * scale + shift)
    assert paths(moved) == paths(slm.CARTRegressor().fit(X, y))
    assert len(slm.CCP().path(moved.tree_).alphas) == 10


def test_equal_targets_make_a_leaf():
    assert slm.CARTRegressor().fit([[1], [2], [3]], [0.1] * 3).tree_.n_leaves == 1


@pytest.mark.parametrize("seed", range(36))
def test_grower_equals_a_plain_recursive_one(seed):
    rng = np.random.default_rng(seed)
    X, y = plain.random_table(seed, 24, missing=[0, 0.15][seed % 2])
    weights = rng.choice([0, 0.3, 1, 2.5], len(y)) if rng.random() < 0.4 else None
    min_rows = int(rng.choice([1, 2, 3]))
    method, cart = [(slm.CARTClassifier, "gini"), (slm.CARTRegressor, "variance"), (slm.ID3, None)][
        seed % 3
    ]
    expected = plain.grow(X, y, weights, cart=cart, min_rows=min_rows, max_depth=6)
    model = method(max_depth=6, min_samples_leaf=min_rows).fit(X, y, weights)
    assert paths(model) == [list(path) for path, _ in expected]
    assert [sum(r.counts) for r in model.rules()] == pytest.approx([sum(c) for _, c in expected])


@pytest.mark.parametrize("seed", range(12))
def test_splits_and_alphas_are_scikit_learns(seed):
    rng = np.random.default_rng(seed)
    # Values that float32 holds, as scikit-learn needs; random weights, so that nothing ties.
    X = rng.normal(size=(200, 4)).astype(np.float32).astype(float)
    y, weights = X[:, 0] * X[:, 1] + rng.normal(size=200), rng.uniform(0.5, 2, 200)
    settings = {"min_samples_leaf": [5, 0.04][seed % 2], "max_depth": 6}
    ours, theirs, cost = slm.CARTRegressor(**settings), DecisionTreeRegressor(**settings), None
    if seed % 3:
        y, cost = np.digitize(y, [-0.5, 0.5]), "gini"
        ours, theirs = slm.CARTClassifier(**settings), DecisionTreeClassifier(**settings)
    path = slm.CCP(cost=cost).path(ours.fit(X, y, weights).tree_)
    # Without a floor, scikit-learn splits a pure node whose weights leave it an impurity of 1e-16.
    peer = theirs.set_params(min_impurity_decrease=1e-12, random_state=0).fit(X, y, weights).tree_
    impurities = peer.impurity * peer.weighted_n_node_samples / weights.sum()
    assert np.sort(path.node_costs) == pytest.approx(np.sort(impurities), abs=1e-10)
    peer_path = theirs.cost_complexity_pruning_path(X, y, weights)
    assert path.alphas == pytest.approx(peer_path.ccp_alphas, abs=1e-10)
    assert path.costs == pytest.approx(peer_path.impurities)


def test_figures_4_8_and_4_10():
    first = slm.ID3().fit(*slm.load("watermelon-continuous"))
    assert [rule.counts for rule in first.rules()] == [(0, 2), (7, 0), (0, 4), (1, 0), (0, 3)]
    assert first.rules()[2].conditions[1].feature == "touch"
    tree = slm.ID3().fit(*slm.load("watermelon-numeric")).tree_
    assert tree.cut[~tree.is_leaf] == pytest.approx([0.126, 0.3815, 0.2045, 0.56])


def test_figure_4_9():
    model = slm.ID3(empty_branches=True).fit(*slm.load("watermelon-missing"))
    assert model.tree_.weight[1:4] == pytest.approx([7 + 14 / 15, 5 + 10 / 15, 3 + 6 / 15])
    leaves = {", ".join(c.value for c in r.conditions): r.prediction for r in model.rules()}
    assert [path for path, label in leaves.items() if label == "good"] == [
        "clear, curled",
        "clear, slightly curled, green",
        "clear, slightly curled, dark, hard",
        "clear, slightly curled, pale",
        "slightly blurry, muffled, slightly sunken",
        "slightly blurry, muffled, flat",
        "blurry, dark",
    ]
    assert len(leaves) == 14


def test_gain_filter_stops_a_lopsided_split():
    X, y = pd.DataFrame({"lopsided": list("abbbbbbb"), "even": list("aaababbb")}), list("PPPPNNNN")
    assert paths(slm.C45().fit(X, y))[0][0][0] == "lopsided"
    assert paths(slm.C45(gain_filter=True).fit(X, y))[0][0][0] == "even"
