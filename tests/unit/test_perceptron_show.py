"""What ``explain`` and ``draw`` show of a perceptron."""

import re

import numpy as np
import pandas as pd
import pytest
from bs4 import BeautifulSoup
from sklearn.exceptions import NotFittedError

import slm

X, Y = [[3, 3], [4, 3], [1, 1]], [1, 1, -1]

pytestmark = pytest.mark.filterwarnings("ignore::sklearn.exceptions.ConvergenceWarning")
both_forms = pytest.mark.parametrize("dual", [False, True])


def text(block):
    return " ".join(str(block).split())


def lines_of(drawing):
    return {line.get_label(): line.get_xydata() for line in drawing.blocks[0].ax.lines}


def test_the_primal_working_of_example_2_1():
    shown = text(slm.explain(slm.Perceptron().fit(X, Y)))
    assert "Update 5. Mistakes: x₁ and x₂. The sweep comes first to x₁." in shown
    assert "w = (3, 3) − 1 · (1, 1) = (2, 2)" in shown
    assert "7 x₃ (1, 1) −3 0" in shown
    assert "The margins are 3, 4 and 1, so no mistake is left. Converged in 7 updates." in shown
    assert "Shortened" not in shown
    assert "rounded" not in shown


def test_the_dual_working_of_example_2_2():
    shown = text(slm.explain(slm.Perceptron(dual=True).fit(X, Y)))
    assert "x₁ 18 21 6 x₂ 21 25 7 x₃ 6 7 2" in shown
    assert "score = 1 · 1 · 18 + 3 · (−1) · 6 + (−2) = −2" in shown
    assert "2 · (3, 3) + (−5) · (1, 1) = (1, 1)" in shown


@both_forms
def test_every_score_comes_out_from_the_digits_shown(dual):
    rng = np.random.default_rng(0)
    model = slm.Perceptron(0.1, dual).fit(rng.integers(-9, 10, (8, 3)) / 10, [1, -1] * 4)
    sums = re.findall(r"score = (.*?) = (\S+)", text(slm.explain(model)).replace("−", "-"))
    assert len(sums) == 12
    for terms, total in sums:
        products = [
            np.prod([float(factor.strip("()")) for factor in term.split(" · ")])
            for term in terms.split(" + ")
        ]
        assert sum(products) == pytest.approx(float(total))


def test_the_working_says_who_chose_the_row():
    shown = text(slm.explain(slm.Perceptron(order=[1, 3, 3, 3, 2]).fit(X, Y)))
    assert "The order given covers 5 updates; then the rows are swept." in shown
    assert "Update 5. Mistakes: x₁ and x₂. The order given names x₂." in shown


def test_the_working_is_of_the_fit_and_not_of_later_parameters():
    model = slm.Perceptron().fit(X, Y)
    before = str(slm.explain(model))
    assert str(slm.explain(model.set_params(eta=2, dual=True, order=[2]))) == before


@pytest.mark.parametrize(
    ("row", "ending"),
    [
        ([4, 1], "= 2 The score is positive, so the sign is +1. Prediction: y = 1."),
        ({"x2": 1, "x1": 0}, "= −2 The score is negative, so the sign is −1. Prediction: y = −1."),
        ([0.7, 2.3], "= 0 The score is zero, and sign(0) is taken to be +1. Prediction: y = 1."),
    ],
)
def test_one_row(row, ending):
    assert text(slm.explain(slm.Perceptron().fit(X, Y), row)).endswith(ending)


def test_a_prediction_says_which_class_has_which_sign():
    shown = text(slm.explain(slm.Perceptron().fit(X, ["+", "+", "-"]), [3, 3]))
    assert shown.endswith("−1. The class - stands for +1, and + for −1. Prediction: y = +.")


def test_a_small_eta_keeps_its_digits():
    shown = text(slm.explain(slm.Perceptron(0.0015).fit(X, Y)))
    assert "w = (0.0045, 0.0045) − 0.0015 · (1, 1) = (0.003, 0.003)" in shown
    assert "b = 0.0015 − 0.0015 = 0" in shown
    assert "b = 0 + 0.333 = 0.333" in text(slm.explain(slm.Perceptron(1 / 3).fit(X, Y)))


def test_a_small_score_is_not_shown_as_zero_and_rounding_is_declared():
    model = slm.Perceptron().fit(X, Y)
    assert "= −0.0001 The score is negative" in text(slm.explain(model, [1, 1.9999]))
    assert "shown to 2 places" in text(slm.explain(model, [1, 1 / 3], decimals=2))


@both_forms
def test_a_large_case_is_shortened_and_the_cap_is_no_verdict(dual):
    rng = np.random.default_rng(0)
    model = slm.Perceptron(dual=dual).fit(rng.normal(size=(700, 30)), rng.integers(0, 2, 700))
    shown = text(slm.explain(model))
    assert len(shown) < 15_000
    assert "12 of 10000 updates" in shown
    assert "8 of 30 features" in shown
    assert "Either no hyperplane parts the classes, or more updates are needed." in shown
    assert "Shortened" in text(slm.explain(model, np.ones(30)))
    assert "a sample of 500 rows" in text(slm.draw(model))


def test_a_readers_words_stay_text():
    frame = pd.DataFrame(X, columns=["<i>a", "$b_c$"])
    model = slm.Perceptron().fit(frame, pd.Series(["_<u>", "_<u>", "$5"], name="<s>"))
    for block in slm.explain(model), slm.explain(model, frame.iloc[0]), slm.draw(model):
        page = BeautifulSoup(block.to_html(), "html.parser")
        assert not page.find_all(["i", "u", "s"])
        assert "_<u>" in page.get_text()
        assert not any("<u>" in maths.get_text() for maths in page.select(".math"))


def test_the_picture_after_an_update():
    lines = lines_of(slm.draw(slm.Perceptron().fit(X, Y), update=3))
    assert lines["w·x + b = 0"].sum(axis=1) == pytest.approx([1, 1])
    assert lines["before"].sum(axis=1) == pytest.approx([0, 0], abs=1e-12)
    assert lines["_rings"].tolist() == [[1, 1]]
    assert lines["+1"].tolist() == [[3, 3], [4, 3]]


def test_the_axes_and_legend_stay_put_from_update_to_update():
    model = slm.Perceptron().fit(X, Y)
    drawings = [slm.draw(model, update=k) for k in range(8)]
    axes = [drawing.blocks[0].ax for drawing in drawings]
    assert len({(*ax.axis(), *ax.get_legend_handles_labels()[1]) for ax in axes}) == 1
    assert [len(lines_of(d)["w·x + b = 0"]) for d in drawings] == [0, 2, 2, 2, 0, 2, 2, 2]


@pytest.mark.filterwarnings("error::UserWarning")
@pytest.mark.parametrize("rows", [[[2], [-1]], [[1, 5], [-1, 5]], [[1, 0, 0], [0, 0, 1]]])
def test_any_number_of_features_can_be_drawn(rows):
    drawing = slm.draw(slm.Perceptron().fit(rows, ["b", "a"]))
    assert "<svg" in drawing.to_html()
    assert {"+1: b", "−1: a"} < set(lines_of(drawing))


@pytest.mark.parametrize("show", [slm.explain, slm.draw])
def test_an_unfitted_model_is_refused(show):
    with pytest.raises(NotFittedError):
        show(slm.Perceptron())
