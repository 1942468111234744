import numpy as np
import pandas as pd
import pytest
from bs4 import BeautifulSoup
from markdown_it import MarkdownIt
from mdit_py_plugins.dollarmath import dollarmath_plugin
from sklearn.exceptions import NotFittedError

import slm
from tests.unit import plain


def words(output):
    return " ".join(str(output).split())


def test_example_5_2_is_written_out():
    text = words(slm.explain(slm.ID3().fit(*slm.load("loan"))))
    assert "H(D) = −9/15 log₂ 9/15 − 6/15 log₂ 6/15 = 0.971" in text
    assert "H(D | A₃) = 6/15 · 0 + 9/15 · 0.918 = 0.551" in text
    assert "g(D, A₃) = 0.971 − 0.551 = 0.420" in text
    assert text.index("Split on house") < text.index("Split on job")
    assert "t5, house = no, job = no: (0, 6). Its rows all agree" in text


def test_ratio_is_written_out():
    text = words(slm.explain(slm.C45().fit(*slm.load("loan")), node=1, decimals=4))
    assert "0.3630/1.5656 = 0.2319" in text
    assert "Split on job" not in text


@pytest.mark.parametrize(
    ("settings", "subset", "phrase"),
    [
        ({}, None, "A tie: stem, navel and touch share the largest gain, 0.458"),
        ({"threshold": 0.4}, None, "The largest gain, 0.381, is below the threshold 0.4"),
        ({"max_depth": 1}, None, "It is at the depth limit, 1, so it says the majority, good"),
        ({"empty_branches": True}, None, "No row reaches it, so it says what its parent would"),
        ({"max_depth": 0}, "train", "its classes tie, so it says the first of them, good"),
    ],
)
def test_ties_and_reasons_are_given(settings, subset, phrase):
    model = slm.ID3(**settings).fit(*slm.load("watermelon", subset=subset))
    assert phrase in words(slm.explain(model))


def test_missing_values_are_discounted_in_the_working():
    text = words(slm.explain(slm.ID3().fit(*slm.load("watermelon-missing")), node=1))
    assert "14/17 (0.985 − 0.679) = 0.252" in text


def test_every_form_of_row():
    X, y = slm.load("loan")
    model = slm.ID3().fit(X, y)
    row = X.loc[3]
    forms = [row, dict(row[::-1]), list(row), tuple(row), row.to_numpy(), X.loc[[3]]]
    (text,) = {words(slm.explain(model, form)) for form in forms}
    assert "job = yes, and goes to t4" in text
    with pytest.raises(TypeError, match=r"X\.loc"):
        slm.explain(model, 3)
    with pytest.raises(ValueError, match="one row"):
        slm.explain(model, [list(row), list(row)])
    with pytest.raises(ValueError, match="Absent"):
        slm.explain(model, {"house": "no"})


def test_paths_of_unseen_and_missing_values():
    model = slm.ID3().fit(*slm.load("loan"))
    assert "had job = ?!, so the row stops, with counts (3, 6)" in words(
        slm.explain(model, ["old", "?!", "no", "good"])
    )
    assert "2/5 to t2 and 3/5 to t3" in words(slm.explain(model, ["old", "no", None, "good"]))


def test_pruning_is_written_out():
    tree = slm.ID3().fit(*slm.load("loan")).tree_
    local = words(slm.explain(slm.LossPruning(7.5).prune(tree)))
    assert "as a leaf = 9 · 0.9183 + 7.5 = 15.765" in local
    assert "not a leaf: t1." in local
    result = slm.LossPruning(7.5, exact=True).prune(tree)
    assert "22.064 < 22.500: prune." in words(slm.explain(result))
    assert str(slm.draw(result)).count("[pruned]") == 4


def test_a_large_table_is_shortened_and_says_so():
    rng = np.random.default_rng(0)
    X = pd.DataFrame(rng.integers(0, 40, (3000, 30))).astype(str).add_prefix("f")
    model = slm.ID3().fit(X, rng.integers(0, 12, 3000))
    text = words(slm.explain(model))
    assert len(text) < 100_000
    for phrase in ("of 30 features are listed", "more nodes left out", "leaves are listed"):
        assert phrase in text
    assert f"80 of {model.tree_.n_nodes} nodes" in str(slm.draw(model))


@pytest.mark.parametrize("seed", range(6))
def test_replay_names_the_feature_that_was_grown(seed):
    model = slm.C45().fit(*plain.random_table(seed, missing=0.1))
    tree = model.tree_
    for node in np.flatnonzero(~tree.is_leaf)[:15]:
        name = tree.schema.columns[tree.feature[node]].name
        assert f"Split on {name}." in words(slm.explain(model, node=f"t{node + 1}"))


@pytest.mark.parametrize(
    "text",
    ["<b>", "a_b_c", "50%", "$5 or $6", "a|b", "{x}", r"\(x\)", "*a*", "&lt;", '"q"', "[a](b)"],
)
def test_a_readers_text_stays_text(text):
    X = pd.DataFrame({f"f{text}": [f"v{text}", "w", "w"], "other": list("ppq")})
    model = slm.C45(pruning=slm.LossPruning()).fit(X, [f"c{text}", "d", "d"])
    markdown = MarkdownIt("commonmark").enable("table").use(dollarmath_plugin)
    for output in (
        slm.explain(model),
        slm.explain(model, X.loc[0]),
        slm.explain(model.rules()),
        slm.draw(model),
    ):
        for page in (output.to_html(), markdown.render(output.to_markdown())):
            soup = BeautifulSoup(page, "html.parser")
            for maths in soup.select(".math"):
                assert f"f{text}" not in maths.extract().get_text()
            for prefix in "fvc":
                assert soup.get_text().count(prefix + text) >= 1
                assert prefix + text in str(output)


def test_explain_and_draw_refuse_what_they_cannot_show():
    for show in (slm.explain, slm.draw):
        with pytest.raises(NotFittedError):
            show(slm.ID3())
        with pytest.raises(TypeError, match="not a str"):
            show("tree")


@pytest.mark.parametrize("seed", range(8))
def test_boxes_never_overlap_or_leave_the_drawing(seed):
    model = slm.ID3(max_depth=2 + seed % 3).fit(*plain.random_table(seed, 14))
    for svg in BeautifulSoup(slm.draw(model).to_html(), "html.parser").select("svg"):
        width, height = map(int, svg["viewbox"].split()[2:])
        boxes = [[int(r[k]) for k in ("x", "y", "width", "height")] for r in svg.select("rect")]
        assert len(boxes) == model.tree_.n_nodes
        for i, (x, y, w, h) in enumerate(boxes):
            assert 0 <= x <= width - w
            assert 0 <= y <= height - h
            for u, v, s, t in boxes[:i]:
                assert x >= u + s or u >= x + w or y >= v + t or v >= y + h
