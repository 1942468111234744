"""What the page "Why does my answer differ?" says of Weka 3.6.14, held against the program.

Each case starts Java, so these run only when named: `pytest tests/weka`.
"""

import subprocess

import pytest

import slm
from benchmarks.weka import JAR, available

pytestmark = pytest.mark.skipif(not available(), reason="needs Java and Debian's weka package")

ID3, J48, CART = "trees.Id3", "trees.J48", "trees.SimpleCart -U"
BAYES, IBK = "bayes.NaiveBayes", "lazy.IBk"


def arff(kinds, rows):
    """Columns are named a, b, c; spaces part the kinds, and the rows."""
    header = [f"@attribute {name} {kind}" for name, kind in zip("abc", kinds.split(), strict=False)]
    return "\n".join(["@relation table", *header, "@data", *rows.split(), ""])


def as_rows(X, y):
    return " ".join(",".join(map(str, row)) for row in X.assign(label=y).to_numpy())


def java(*arguments):
    """All that Weka prints, errors included, with single spaces."""
    command = ["java", "-XX:+UseSerialGC", "-XX:TieredStopAtLevel=1", "-cp", JAR, *arguments]
    process = subprocess.run(command, capture_output=True, text=True, check=False)
    return " ".join((process.stdout + process.stderr).split())


TWINS = "{0,1} {0,1} {A,B}", "0,0,A 0,0,A 1,1,B 1,1,B"
STEPS = "numeric {A,B}", "1,A 2,B 3,A " * 10
SAME = "{0,1} {yes,no}", "0,no 0,yes"
BAYES_ROWS = as_rows(*slm.load("bayes-example"))
FIVE = "numeric {A,B}", "1,A 2,A 3,B 4,B 5,B"
TOWNS = "{1,2,3,4,5,6} {A,B}", "1,A 2,B 3,A 4,A 5,B 6,A " * 3
LOPSIDED = "numeric numeric {A,B}", "0,0,A 1,0,A 1,0,A 1,1,A 1,0,B 1,1,B 1,1,B 1,1,B " * 2
XOR = "{0,1} {0,1} {A,B}", "0,0,A 0,1,B 1,0,B 1,1,A " * 5
LONE = "{0,1} {A,B}", "0,A 0,A 0,A 1,B"
COLOURS = "red,A red,A red,A blue,B blue,B"
TWO_COLOURS, THREE_COLOURS = ("{red,blue} {A,B}", COLOURS), ("{red,blue,green} {A,B}", COLOURS)
# The middle cut gains 0.189, less than the (log2 5) / 8 that it must pay.
WEAK_CUT = "1,A 2,B 3,A 4,A 5,B 6,B 7,A 8,B"
# As a leaf, (3, 1) and (2, 3) are charged more than apart, but by less than a tenth of an error.
CLOSE_CALL = "{0,1} {A,B}", "0,A 0,A 0,A 0,B 1,A 1,A 1,B 1,B 1,B"

# The classifier, its table, and what the printed model must hold.
MODELS = {
    "tied columns, Id3": (ID3, TWINS, "a = 0: A"),
    "tied columns, J48": (J48, TWINS, "a = 0: A"),
    "tied columns, SimpleCart": (CART, TWINS, "a=(1): B"),
    "tied cuts, J48": (J48, STEPS, "- a <= 1: A"),
    "tied cuts, SimpleCart": (CART, STEPS, "Tree a < 1.5: A"),
    "one neighbour by default": (IBK, FIVE, "using 1 nearest"),
    "rounded to the gap": (BAYES, ("numeric {A,B}", "1,A 2,A 6,B 10,B"), "mean 1.5 7.5"),
    "cut, J48": (J48, FIVE, "a <= 2: A"),
    "cut, SimpleCart": (CART, FIVE, "a < 2.5: A"),
    "towns, Id3": (ID3, TOWNS, "a = 1: A a = 2: B a = 3: A a = 4: A a = 5: B a = 6: A"),
    "towns, J48": (J48, TOWNS, "Leaves : 6"),
    "towns, SimpleCart": (CART, TOWNS, "Leaf Nodes: 2"),
    "average gain": (J48, LOPSIDED, "- b <= 0"),
    "price of a cut": (f"{J48} -U", ("numeric {A,B}", WEAK_CUT), "Leaves : 1"),
    "XOR, Id3": (ID3, XOR, "Id3 : A"),
    "XOR, J48": (f"{J48} -U -M 1", XOR, "Leaves : 1"),
    "XOR, SimpleCart": (f"{CART} -M 1", XOR, "Leaf Nodes: 1"),
    "one row, Id3": (ID3, LONE, "a = 1: B"),
    "one row, J48": (f"{J48} -U", LONE, ": A (4.0/1.0)"),
    "one row, SimpleCart": (CART, LONE, ": A(3.0/1.0)"),
    "one row of many, SimpleCart": (CART, (LONE[0], "0,A " * 9 + "1,B"), "Leaf Nodes: 1"),
    "-M 1, J48": (f"{J48} -M 1", LONE, "Leaves : 2"),
    "-M 1, SimpleCart": (f"{CART} -M 1", LONE, "Leaf Nodes: 2"),
    "not PEP": (J48, (LONE[0], "0,A " * 44 + "0,B 1,A 1,A 1,B 1,B 1,B"), "Leaves : 2"),
    "the slack": (J48, CLOSE_CALL, "Leaves : 1"),
    "no pruning": (f"{J48} -U", CLOSE_CALL, "Leaves : 2"),
    "two decimals": (f"{J48} -U -M 1", (LONE[0], "0,A 0,A 1,B ?,A"), "A (2.67)"),
    "precision": ("rules.ZeroR -i", LONE, "0 0 0 0 0 0.5 B"),
}

# The classifier, its table, a new row, and what the prediction must hold. A star marks the winner.
PREDICTIONS = {
    **{f"tied classes, {name}": (name, SAME, "0", "1:yes") for name in (ID3, J48, CART)},
    "split vote": (f"{IBK} -K 2", ("numeric {A,B}", "0,A 3,B"), "2", "1:A"),
    "split vote, B first": (f"{IBK} -K 2", ("numeric {B,A}", "0,A 3,B"), "1", "1:B"),
    "equal distances": (IBK, ("numeric {A,B}", "0,A 2,B 2,B"), "1", "2:B"),
    "scales": (IBK, ("numeric numeric {A,B}", "0,0,A 1,100,B"), "1,40", "2:B"),
    "example 4.2": (BAYES, ("{1,2,3} {S,M,L} {-1,1}", BAYES_ROWS), "2,S", "*0.651,"),
    "a fourth value": (BAYES, ("{1,2,3} {S,M,L,XL} {-1,1}", BAYES_ROWS), "2,S", "*0.645,"),
    "in the gap, J48": (J48, FIVE, "2.3", "2:B"),
    "on the midpoint, J48": (J48, FIVE, "2.5", "2:B"),
    "in the gap, SimpleCart": (CART, FIVE, "2.3", "1:A"),
    "on the midpoint, SimpleCart": (CART, FIVE, "2.5", "2:B"),
    "undeclared": (J48, TWO_COLOURS, "green", "not declared in header"),
    "unseen, Id3": (ID3, THREE_COLOURS, "green", "1:? ? ?"),
    "unseen, J48": (J48, THREE_COLOURS, "green", "*0.6,"),
    "unseen, Bayes": (BAYES, THREE_COLOURS, "green", "*0.526,"),
    "missing, Id3": (ID3, TWO_COLOURS, "?", "no missing values"),
    "missing, J48": (J48, TWO_COLOURS, "?", "*0.6,"),
    "missing, SimpleCart": (CART, TWO_COLOURS, "?", "*0.6,"),
    "missing, Bayes": (BAYES, TWO_COLOURS, "?", "*0.571,"),
}


@pytest.fixture
def saved(tmp_path):
    def save(name, kinds, rows):
        path = tmp_path / f"{name}.arff"
        path.write_text(arff(kinds, rows), encoding="utf-8")
        return path

    return save


def test_the_version_is_the_one_that_the_page_names():
    assert java("weka.core.Version").startswith("3.6.14 ")


@pytest.mark.parametrize("case", MODELS)
def test_the_printed_model(case, saved):
    classifier, table, expected = MODELS[case]
    command = f"weka.classifiers.{classifier}".split()
    assert expected in java(*command, "-t", saved("train", *table), "-no-cv")


@pytest.mark.parametrize("case", PREDICTIONS)
def test_the_prediction(case, saved):
    classifier, (kinds, rows), row, expected = PREDICTIONS[case]
    command = f"weka.classifiers.{classifier}".split()
    files = "-t", saved("train", kinds, rows), "-T", saved("new", kinds, f"{row},?")
    assert expected in java(*command, *files, "-p", "0", "-distribution")


def test_gains_are_in_bits(saved):
    X, y = slm.load("loan")
    rows = as_rows(X.loc[X["house"] == "no", ["age"]], y)
    table = saved("train", "{young,middle,old} {yes,no}", rows)
    ranker = "-s", "weka.attributeSelection.Ranker"
    assert "0.252 1 a" in java(
        "weka.attributeSelection.InfoGainAttributeEval", *ranker, "-i", table
    )


def test_the_defaults_of_pruning():
    assert "-S Don't perform subtree raising" in java("weka.classifiers.trees.J48", "-h")
    assert "pruning. (default 5)" in java("weka.classifiers.trees.SimpleCart", "-h")
