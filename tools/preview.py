"""Build the book, or some of its pages, from the stored outputs. Nothing is executed."""

import argparse
import json
import sys
from pathlib import Path

from jupyter_book.sphinx import build_sphinx

ROOT = Path(__file__).resolve().parent.parent


def main() -> int:
    """Build the pages named on the command line into `OUT/html`."""
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("notebooks", nargs="*", type=Path, help="default: all in _toc.yml")
    parser.add_argument("--out", type=Path, default=ROOT / "_build" / "preview")
    arguments = parser.parse_args()
    out = arguments.out.resolve()
    out.mkdir(parents=True, exist_ok=True)

    toc = ROOT / "_toc.yml"
    if arguments.notebooks:
        first, *rest = [path.resolve().relative_to(ROOT).as_posix() for path in arguments.notebooks]
        entries = {"entries": [{"file": page} for page in rest]} if rest else {}
        toc = out / "toc.json"
        toc.write_text(json.dumps({"root": first, **entries}), encoding="utf-8")

    failure = build_sphinx(
        ROOT,
        out / "html",
        noconfig=True,
        path_config=ROOT / "_config.yml",
        confoverrides={
            "external_toc_path": toc.as_posix(),
            "nb_execution_mode": "off",
            "latex_individualpages": False,
        },
        freshenv=True,
        force_all=True,
        quiet=True,
    )
    if not failure:
        print(f"The preview is in {out / 'html'}")
    return int(bool(failure))


if __name__ == "__main__":
    sys.exit(main())
