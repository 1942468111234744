import numpy as np
import pandas as pd
import pytest
from sklearn.model_selection import GridSearchCV
from sklearn.utils.estimator_checks import parametrize_with_checks

import slm
from slm.tree import tally
from tests.unit import plain


def outline(model):
    return [
        (" ".join(str(c.value) for c in rule.conditions), rule.prediction, rule.counts)
        for rule in model.rules()
    ]


@pytest.mark.parametrize("method", [slm.ID3, slm.C45])
def test_example_5_3_and_exercise_5_1(method):
    model = method().fit(*slm.load("loan"))
    assert [c.feature for c in model.rules()[-1].conditions] == ["house", "job"]
    assert outline(model) == [
        ("yes", "yes", (6, 0)),
        ("no yes", "yes", (3, 0)),
        ("no no", "no", (0, 6)),
    ]


def test_figure_4_4():
    X, y = slm.load("watermelon")
    assert outline(slm.ID3(empty_branches=True).fit(X, y)) == [
        ("clear curled", "good", (5, 0)),
        ("clear slightly curled green", "good", (1, 0)),
        ("clear slightly curled dark hard", "good", (1, 0)),
        ("clear slightly curled dark soft", "bad", (0, 1)),
        ("clear slightly curled pale", "good", (0, 0)),
        ("clear stiff", "bad", (0, 1)),
        ("slightly blurry hard", "bad", (0, 4)),
        ("slightly blurry soft", "good", (1, 0)),
        ("blurry", "bad", (0, 3)),
    ]
    assert slm.ID3().fit(X, y).tree_.n_leaves == 8


def test_figure_4_5():
    X, y = slm.load("watermelon", subset="train")
    X_val, y_val = slm.load("watermelon", subset="validation")
    model = slm.ID3(empty_branches=True).fit(X[["navel", *X.columns.drop("navel")]], y)
    assert model.tree_.n_leaves == 11
    assert list(y_val.index[model.predict(X_val) != y_val]) == [5, 8, 9, 13]


def test_depth_limit_and_threshold():
    X, y = slm.load("watermelon")
    errors = [(slm.ID3(max_depth=d).fit(X, y).predict(X) != y).sum() for d in range(5)]
    assert errors == [8, 3, 1, 1, 0]
    assert outline(slm.ID3(threshold=0.4).fit(X, y)) == [("", "bad", (8, 9))]
    # The root's gain is 0.380592 and its ratio 0.263085.
    assert slm.ID3(threshold=0.3).fit(X, y).tree_.n_leaves > 1
    assert slm.C45(threshold=0.3).fit(X, y).tree_.n_leaves == 1


def test_a_gain_equal_to_the_threshold_splits():
    xor = [[0, 0], [0, 1], [1, 0], [1, 1]], [0, 1, 1, 0]
    assert slm.ID3().fit(*xor).score(*xor) == 1
    assert slm.ID3(threshold=1e-9).fit(*xor).tree_.n_leaves == 1
    assert slm.ID3(threshold=1).fit([[0]] * 7 + [[1]] * 7, [0] * 7 + [1] * 7).tree_.n_leaves == 2


@pytest.mark.parametrize("empty_branches", [False, True])
def test_unseen_value_gets_the_majority_of_its_node(empty_branches):
    X = [["甲", "红"]] * 2 + [["甲", "蓝"]] + [["乙", "红"]] * 3 + [["乙", "绿"]]
    model = slm.ID3(empty_branches=empty_branches).fit(X, list("PPNNNNN"))
    assert list(model.predict([["甲", "绿"], ["甲", "紫"], ["丙", "红"]])) == ["P", "P", "N"]
    assert model.predict_proba([["甲", "绿"]])[0] == pytest.approx([1 / 3, 2 / 3])


def test_zero_split_information():
    X, y = [["同", "a"], ["同", "a"], ["同", "b"]], list("PPN")
    assert slm.C45().fit(X, y).rules()[0].conditions[0].feature == "x2"
    assert outline(slm.C45().fit([row[:1] for row in X], y)) == [("", "P", (1, 2))]


@pytest.mark.parametrize(
    ("a", "b"), [(1.0, np.nextafter(1, 2)), (1e308, 1.7e308), (-1.7e308, 1.7e308), (0.0, 5e-324)]
)
def test_close_or_huge_cut_points(a, b):
    model = slm.C45().fit([[a], [b]], ["P", "N"])
    assert a <= model.tree_.cut[0] < b
    assert list(model.predict([[a], [b]])) == ["P", "N"]


def test_class_ties_go_to_the_first_declared():
    X = [["a"], ["a"]]
    model = slm.ID3().fit(X, pd.Categorical(["bad", "good"], categories=["good", "bad"]))
    assert list(model.classes_) == ["bad", "good"]
    assert model.predict(X)[0] == model.classes_[model.predict_proba(X)[0].argmax()] == "good"
    assert slm.ID3().fit(X, ["good", "bad"]).predict(X)[0] == "bad"


@pytest.mark.parametrize("seed", range(48))
def test_grower_equals_a_plain_recursive_one(seed, monkeypatch):
    rng = np.random.default_rng(seed)
    monkeypatch.setattr(tally, "BLOCK_CELLS", rng.choice([1, 64, 1000]))
    monkeypatch.setattr(tally, "MAX_DIRECT", [0, 9, 64][seed // 4 % 3])
    X, y = plain.random_table(seed, missing=[0, 0.15][seed % 2])
    weights = rng.choice([0, 0.3, 1, 2.5], len(y)) if seed % 3 == 0 else None
    limits = {"max_depth": [None, 2, 4][rng.integers(3)], "threshold": rng.choice([0, 0, 0.15])}
    by_ratio = seed % 4 < 2
    expected = plain.grow(X, y, weights, by_ratio, **limits)
    rules = (slm.C45 if by_ratio else slm.ID3)(**limits).fit(X, y, weights).rules()
    assert [[(c.feature, c.relation, c.value) for c in r.conditions] for r in rules] == [
        list(path) for path, _ in expected
    ]
    np.testing.assert_allclose([r.counts for r in rules], [c for _, c in expected], atol=1e-9)


@pytest.mark.parametrize("seed", range(5))
def test_rules_are_exclusive_and_complete_and_are_the_tree(seed):
    X, y = plain.random_table(seed)
    model = slm.ID3(empty_branches=True).fit(X, y)
    new, _ = plain.random_table(seed + 100, 200)
    compare = {"==": np.equal, "<=": np.less_equal, ">": np.greater}
    matches = np.array(
        [
            np.all([compare[c.relation](new[c.feature], c.value) for c in rule.conditions], axis=0)
            for rule in model.rules()
        ]
    )
    assert (matches.sum(axis=0) == 1).all()
    said = np.array([rule.prediction for rule in model.rules()])[matches.argmax(axis=0)]
    assert list(model.predict(new)) == list(said)


def test_a_missing_value_takes_every_branch():
    model = slm.ID3().fit(*slm.load("loan"))
    # 6/15 goes to the house owners, who are approved; 9/15 to those without a job.
    assert model.predict_proba([["old", "no", None, "fair"]])[0] == pytest.approx([0.6, 0.4])


@pytest.mark.parametrize(
    "setting",
    [
        {"threshold": -1},
        {"threshold": np.nan},
        {"max_depth": 1.5},
        {"empty_branches": "no"},
        {"pruning": "loss"},
        {"categorical": "age"},
        {"categorical": ["salary"]},
    ],
)
def test_bad_parameters_are_named(setting):
    with pytest.raises(ValueError, match=next(iter(setting))):
        slm.ID3(**setting).fit(*slm.load("loan"))


def test_pruning_can_be_searched():
    X, y = slm.load("loan")
    search = GridSearchCV(slm.ID3(pruning=slm.LossPruning()), {"pruning__alpha": [100, 0]}, cv=3)
    assert search.fit(X, y).best_params_ == {"pruning__alpha": 0}


def weights_are_not_copies(estimator):
    """Rows are held out whole, so a weight is not the same as a repeat."""
    by_rows = getattr(estimator, "pruning", None) and estimator.pruning.needs
    return {"check_sample_weight_equivalence_on_dense_data": "rows are held out"} if by_rows else {}


@parametrize_with_checks(
    [
        slm.ID3(),
        slm.C45(pruning=slm.LossPruning(alpha=0.5)),
        slm.C45(gain_filter=True, pruning=slm.EBP()),
        slm.CARTClassifier(),
        slm.CARTClassifier(pruning=slm.REP(), validation_fraction=0.25),
        slm.CARTRegressor(),
        slm.CARTRegressor(pruning=slm.CCP("cv", cv=3)),
        slm.J48(),
    ],
    expected_failed_checks=weights_are_not_copies,
)
def test_scikit_learn_conventions(estimator, check):
    check(estimator)
