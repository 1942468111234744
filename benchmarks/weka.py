"""Weka's J48 as a peer, from Debian's package."""

import re
import shutil
import subprocess
import tempfile
from pathlib import Path

import pandas as pd

JAR = Path("/usr/share/java/weka.jar")


def available() -> bool:
    """Whether Weka and Java are installed."""
    return JAR.is_file() and shutil.which("java") is not None


def j48(frame: pd.DataFrame) -> tuple[float, int]:
    """The seconds that Weka reports for building the tree, which omit start-up, and its size."""
    header, cells = ["@relation table"], {}
    for j, (_, column) in enumerate(frame.items()):
        kind, cells[j] = "numeric", column
        if column.dtype == "category":
            codes = [f"v{k}" for k in range(len(column.cat.categories))]
            kind, cells[j] = "{" + ",".join(codes) + "}", column.cat.rename_categories(codes)
        header.append(f"@attribute a{j} {kind}")
    rows = pd.DataFrame(cells).to_csv(index=False, header=False, na_rep="?")
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "table.arff")
        path.write_text("\n".join([*header, "@data", rows]), encoding="utf-8")
        command = ["java", "-XX:+UseSerialGC", "-Xss64m", "-cp", str(JAR)]
        command += ["weka.classifiers.trees.J48", "-t", str(path), "-no-cv"]
        report = subprocess.run(command, capture_output=True, text=True, check=True).stdout
    (seconds,) = re.findall(r"Time taken to build model: ([\d.]+)", report)
    (size,) = re.findall(r"Size of the tree :\s*(\d+)", report)
    return float(seconds), int(size)
