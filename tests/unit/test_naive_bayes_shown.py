"""The workings and drawings of naive Bayes."""

import numpy as np
import pandas as pd
import pytest
from sklearn.exceptions import NotFittedError

import slm

TWO_COLUMNS = [["红", "大"], ["红", "大"], ["蓝", "小"]], list("AAB")


def text(shown):
    return " ".join(str(shown).split())


def example(smoothing):
    return slm.NaiveBayes(smoothing).fit(*slm.load("bayes-example"))


def test_the_estimates_keep_their_counts():
    assert "M 2/6 4/9" in text(slm.explain(example(0)))
    smoothed = text(slm.explain(example(1)))
    assert "(9 + 1)/(15 + 2 · 1) = 10/17" in smoothed
    assert "(1 + 1)/(9 + 3 · 1) = 2/12" in smoothed


@pytest.mark.parametrize(
    ("smoothing", "lines"),
    [
        (0, ["6/15 × 2/6 × 3/6 = 1/15", "9/15 × 3/9 × 1/9 = 1/45", "3/4 = 0.750"]),
        (1, ["7/17 × 3/9 × 4/9 = 28/459", "10/17 × 4/12 × 2/12 = 5/153", "28/43 ≈ 0.651"]),
        (0.5, ["6.5/16 × 2.5/7.5 × 3.5/7.5 = 91/1440"]),
    ],
)
def test_a_row_is_worked_in_fractions(smoothing, lines):
    working = text(slm.explain(example(smoothing), {"X2": "S", "X1": 2}))
    assert [line for line in lines if line not in working] == []
    assert working.endswith("Prediction: Y = −1.")


def test_the_working_says_which_convention_decided():
    model = slm.NaiveBayes(0).fit(*TWO_COLUMNS)
    assert "never seen in training): x1" in text(slm.explain(model, ["绿", "小"]))
    assert "(missing): x1 and x2" in text(slm.explain(model, [None, None]))
    impossible = text(slm.explain(model, ["红", "小"]))
    assert "Every class has probability 0" in impossible
    assert "λ > 0" in impossible
    with pytest.raises(ValueError, match="smoothing > 0"):
        slm.draw(model, row=["红", "小"])
    xor = slm.NaiveBayes().fit([[0, 0], [0, 1], [1, 0], [1, 1]], list("ABBA"))
    assert "A tie between y = A and y = B" in text(slm.explain(xor, [0, 1]))


def test_awkward_columns_are_explained_and_drawn():
    X = pd.DataFrame(
        {
            "spike": [1.0, 1.0, 0.0, 2.0],
            "half": [np.nan, np.nan, 1.0, 2.0],
            "flat": 3.0,
            "empty": np.nan,
            "gaps": pd.Categorical([None, None, "u", "v"], ["u", "v", "w"]),
        }
    )
    model = slm.NaiveBayes(0).fit(X, list("AABB"))
    working = text(slm.explain(model))
    for phrase in [
        "constant, or nearly, for y = A",
        "the whole column stands in",
        "the same in every row",
        "No cell is known, so",
        "not counted: w",
        "u 1/2 1/2",
    ]:
        assert phrase in working
    row = [2.0, 1.0, 3.0, 1.0, "u"]
    assert "no spread in training): flat" in text(slm.explain(model, row))
    assert "exp(−9999999" in text(slm.explain(model, row))
    assert slm.draw(model).to_html().count("<svg") == 2
    assert "spike = 2" in slm.draw(model, row=row).to_html()


@pytest.mark.parametrize("n_columns", [1, 12])
def test_a_density_is_not_called_a_probability(n_columns):
    X = np.tile([[0.1], [0.2], [0.3], [0.4]], n_columns)
    working = text(slm.explain(slm.NaiveBayes().fit(X, list("AABB")), X[0]))
    assert "height of the class's normal curve" in working
    assert "probability" not in working


def test_a_wide_table_shows_the_features_that_decided():
    X = np.tile([[0], [1], [0], [1]], 30)
    X[:, 17] = [0, 0, 1, 1]
    model = slm.NaiveBayes().fit(X, list("AABB"))
    working = text(slm.explain(model, [1] * 30))
    assert "prior 0.500 0.500 0.000 x18 = 1 0.750 0.250 1.099" in working
    assert "20 more 0.000 > total 1.099" in working
    assert "Shortened: 22 more features" in text(slm.explain(model))
    assert "x18, within" in text(slm.explain(model, columns=["x18"]))
    assert "Shortened: 26 more features" in text(slm.draw(model))


def test_many_classes_and_values_are_shortened():
    model = slm.NaiveBayes().fit(np.arange(200)[:, None], np.arange(200))
    assert text(slm.explain(model)).count("Shortened") == 2
    assert text(slm.draw(model)).count("Shortened") == 2
    assert "y = 7 against y = 0, the runner-up among 200" in text(slm.explain(model, [7]))


def test_one_class_is_certain():
    model = slm.NaiveBayes().fit(np.eye(12, dtype=int), ["A"] * 12)
    assert text(slm.explain(model, [0] * 12)) == "Prediction: y = A."
    with pytest.raises(ValueError, match="only one class"):
        slm.draw(model, row=[0] * 12)


@pytest.mark.parametrize("n_columns", [1, 12])
def test_a_readers_text_stays_text(n_columns):
    X = pd.DataFrame({f"<i>{j}": ["$5", "a|b"] for j in range(n_columns)})
    model = slm.NaiveBayes().fit(X, pd.Series(["<u>", "50%"], name="_y"))
    row = X.iloc[1]
    shown = slm.explain(model), slm.explain(model, row), slm.draw(model), slm.draw(model, row=row)
    for html in (part.to_html() for part in shown):
        assert "&lt;i&gt;0" in html
        assert "&lt;u&gt;" in html
        assert ">$5" not in html
    assert r"a\|b" in shown[1].to_markdown()


@pytest.mark.parametrize("show", [slm.explain, slm.draw])
def test_bad_requests_are_refused(show):
    with pytest.raises(NotFittedError):
        show(slm.NaiveBayes())
    with pytest.raises(ValueError, match="must be a list"):
        show(example(1), columns="X1")
    with pytest.raises(ValueError, match="not both"):
        show(example(1), row=[2, "S"], columns=["X1"])
