import subprocess
import sys
from pathlib import Path

import pandas as pd
import pytest
from bs4 import BeautifulSoup

import slm
from slm.cli import main
from slm.solving import CLASSIFIERS, PRUNINGS


@pytest.fixture
def run(capsys, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("points.csv").write_text("x1,x2,y\n3,3,+1\n4,3,+1\n1,1,-1\n")

    def run(command, *more):
        status = main([*command.split(), *more])
        out, err = capsys.readouterr()
        return status, " ".join(out.split()), err

    return run


@pytest.mark.parametrize(
    ("command", "phrase"),
    [
        ("loan --method id3", "0.971 − 0.551 = 0.420"),
        ("loan --method c45 --node t3", "0.474/1.392 = 0.340"),
        ("loan --method cart", "4/15"),
        ("loan --method id3 --lang zh --drop 年龄,有工作", "Split on 有自己的房子"),
        ("loan --method id3 --predict job=yes,house=no,credit=?,age=old", "approve = yes"),
        ("loan --method id3 --prune loss --alpha 7.5 --exact", "22.064 < 22.500"),
        ("vote --method j48", "to 6 leaves"),
        ("vote --method j48 --prune none", "19 leaves"),
        ("bayes-example --method naive-bayes --predict 2,S", "28/459"),
        ("points.csv --method perceptron --order 1,3,3,3,2,3,3,3,1,3,3", "w = (2, 1) b = −5"),
        ("points.csv --method knn --k 1 --p inf --predict 0,0", "y = -1"),
        ("watermelon-numeric --method cart --target sugar --max-depth 1", "target: quantity"),
    ],
)
def test_the_books_answers(run, command, phrase):
    status, out, err = run(f"solve {command}")
    assert (status, err) == (0, "")
    assert out.startswith("How the table was read")
    assert phrase in out.replace("y = −1", "y = -1")


@pytest.mark.parametrize("prune", PRUNINGS)
def test_every_pruning_method(run, prune):
    validation = "--validation watermelon:validation" if prune in ("pre", "rep") else ""
    status, out, _ = run(f"solve watermelon:train --method id3 --prune {prune} {validation}")
    assert status == 0
    assert "Pruning" in out


def test_a_chinese_table_from_excel_becomes_a_page(run):
    frame = pd.concat(slm.load("loan", "zh"), axis=1).rename_axis("编号")
    Path("贷款.csv").write_bytes(frame.to_csv(lineterminator="\r\n").encode("gbk"))
    status, out, err = run("solve 贷款.csv --method id3")
    assert (status, "Split on 编号" in out) == (0, True)
    assert "--drop '编号'" in err
    assert "--drop '编号'" in out
    assert run("solve 贷款.csv --method id3 --drop 编号 -o 答案.html") == (0, "", "")
    page = BeautifulSoup(Path("答案.html").read_text(encoding="utf-8"), "html.parser")
    assert "Split on 有自己的房子" in page.get_text()
    assert page.select("math mfrac")
    assert page.select("svg")
    assert not page.select("script, [src]")


def test_further_rows_are_typed_as_the_first_table(run):
    Path("train.csv").write_text("x;size;y\n1,5;10;a\n2,5;S;b\n3,5;M;b\n0,5;L;a\n")
    Path("more.csv").write_text("size;y;x\n10;a;1,25\n")
    status, out, _ = run(
        "solve train.csv --method cart --prune rep --validation more.csv --predict more.csv",
        *("--predict", "2,75; 10"),
    )
    assert status == 0
    assert "Predicting x = 1.25, size = 10" in out
    assert "Predicting x = 2.75, size = 10" in out


@pytest.mark.parametrize(
    ("command", "phrase"),
    [
        ("", "required"),
        ("solve loan", "--method"),
        ("solve loan --method id4", "id4"),
        ("solve lone.csv --method id3", "neither a file nor"),
        ("solve . --method id3", "neither a file nor"),
        ("solve loan --method id3 --target Approve", "--target names 'Approve'"),
        ("solve loan --method id3 --k 3", "--k does not apply"),
        ("solve loan --method id3 --alpha 1", "--prune 'loss' or --prune 'ccp'"),
        ("solve loan --method id3 --max-depth -1", "max_depth"),
        ("solve loan --method id3 --threshold high", "'high'"),
        ("solve loan --method id3 --prune rep", "--validation"),
        ("solve loan --method id3 --prune rep --validation watermelon", "validation table"),
        ("solve loan --method id3 --validation 0.3", "unused"),
        ("solve loan --method knn", "'age' must hold numbers"),
        ("solve loan --method knn --prune pep", "not for knn"),
        ("solve loan --method id3 --predict old,no", "needs 4 values"),
        ("solve loan --method id3 --predict rows.csv", "rows.csv"),
        ("solve loan --method id3 --sheet one", "--sheet is for files"),
        ("solve points.csv --method knn --predict 1,two", "'two'"),
        ("solve points.csv --method id3 -o points.csv", ".html"),
        ("solve loan --method id3 -o nowhere/page.html", "no folder"),
    ],
)
def test_a_mistake_gives_one_line_and_harms_nothing(run, command, phrase):
    Path("old.html").write_text("kept")
    before = {path: path.read_bytes() for path in Path().iterdir()}
    output = ["-o", "old.html"] if command and " -o " not in command else []
    status, out, err = run(command, *output)
    assert (status, out, err.count("\n")) == (2, "", 1)
    assert phrase in err
    assert {path: path.read_bytes() for path in Path().iterdir()} == before


def test_a_failed_write_leaves_the_old_page(run, monkeypatch):
    Path("old.html").write_text("kept")

    def half_written(path, *_, **__):
        path.write_bytes(b"half")
        raise OSError(28, "No space left on device")

    monkeypatch.setattr(Path, "write_text", half_written)
    assert run("solve loan --method id3 -o old.html")[0] == 2
    assert Path("old.html").read_text() == "kept"
    assert sorted(path.name for path in Path().iterdir()) == ["old.html", "points.csv"]


@pytest.mark.parametrize("method", CLASSIFIERS)
def test_names_appear_as_typed(run, method):
    names = ["<b>", "a_b $5 \\(x\\)", "<i>&amp;", "$6{|}"]
    rows = [f"{x},{x % 3},{names[2 + (x > 3)]}" for x in (0, 1, 2, 3, 5, 6, 7, 8)]
    Path("odd.csv").write_text("\n".join([f"{names[0]},{names[1]},y", *rows]))
    _, out, _ = run(f"solve odd.csv --method {method} --predict 1,1")
    run(f"solve odd.csv --method {method} --predict 1,1 -o odd.html")
    page = BeautifulSoup(Path("odd.html").read_text(encoding="utf-8"), "html.parser")
    assert not page.select("i")
    for name in names:
        assert name in out
        assert name in page.main.get_text()
    assert not [maths for maths in page.select("math") if "\\" in maths.get_text()]


def test_the_module_runs_as_a_command(tmp_path):
    command = [sys.executable, "-m", "slm", "solve", "loan", "--method", "id3"]
    done = subprocess.run(command, capture_output=True, cwd=tmp_path, check=True)
    assert "Split on house" in done.stdout.decode()
