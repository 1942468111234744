"""The picture and the working of a confusion matrix."""

import pytest
from bs4 import BeautifulSoup
from markdown_it import MarkdownIt

import slm

MELONS = slm.confusion(["good"] * 3 + ["bad"] * 4, ["good"] * 5 + ["bad"] * 2, positive="good")


def cells(html):
    rows = BeautifulSoup(html, "html.parser").find_all("tr")
    return [[c.get_text() for c in row.find_all(["th", "td"])] for row in rows]


def words(block):
    return " ".join(str(block).split())


def test_rows_are_the_truth_and_columns_the_answer():
    assert cells(slm.draw(MELONS).to_html().replace("<br>", " ")) == [
        ["", "called good", "called bad"],
        ["truly good", "TP 3", "FN 0"],
        ["truly bad", "FP 2", "TN 2"],
    ]
    assert words(slm.draw(MELONS)).endswith("truly good TP 3 FN 0 truly bad FP 2 TN 2")


@pytest.mark.parametrize(
    "line",
    [
        "P = TP/(TP + FP) = 3/(3 + 2) = 3/5 = 0.600",
        "R = TP/(TP + FN) = 3/(3 + 0) = 3/3 = 1.000",
        "F₁ = 2TP/(2TP + FP + FN) = (2 · 3)/(2 · 3 + 2 + 0) = 6/8 = 0.750",
        "(TP + TN)/(TP + FP + FN + TN) = (3 + 2)/(3 + 2 + 0 + 2) = 5/7 ≈ 0.714",
    ],
)
def test_the_working_is_the_hand_calculation(line):
    assert line in words(slm.explain(MELONS))


def test_an_undefined_measure_is_shown_as_undefined():
    text = words(slm.explain(slm.confusion([1, 1, 0, 0], [0, 0, 0, 0])))
    assert "Precision is undefined, since no row was called positive." in text
    assert "= 0/2 = 0.000" in text
    assert "nan" not in text.lower()


def test_merged_classes_are_named_and_a_long_list_is_cut():
    text = words(slm.explain(slm.confusion(range(100), range(100), positive=3)))
    assert "truly not 3" in text
    assert "92 more count as negative" in text


@pytest.mark.parametrize("label", ["<b>", "a_b", "50%", "$5", "a|b", "{x}", r"\(x\)", "好瓜"])
def test_a_label_is_shown_as_typed(label):
    working = slm.explain(slm.confusion([label, "z"], [label, "z"], positive=label))
    markdown = MarkdownIt().enable("table").render(working.to_markdown())
    assert cells(markdown)[1][0] == f"truly {label}"
    assert cells(working.to_html())[1][0] == f"truly{label}"


def test_options():
    assert "5/7 ≈ 0.71429" in words(slm.explain(MELONS, decimals=5))
    with pytest.raises(ValueError, match="decimals"):
        slm.explain(MELONS, decimals=-1)
    with pytest.raises(TypeError, match="no answer for a row"):
        slm.explain(MELONS, ["good"])


def test_f1_is_called_a_harmonic_mean_only_where_there_is_one():
    assert "harmonic" in str(slm.explain(slm.confusion([1, 0], [1, 1])))
    assert "harmonic" not in str(slm.explain(slm.confusion([1, 0], [0, 0])))
