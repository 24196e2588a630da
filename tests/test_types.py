"""What a type checker tells someone who writes a program with the library."""

import os
import subprocess
import sys
from pathlib import Path

# pandas ships no types, so without these few its classes would all count as Any.
PANDAS = """
from typing import Any

class Unknown:
    def __init__(self, *arguments: Any, **options: Any) -> None: ...
    def __getattr__(self, name: str) -> Any: ...

class Index(Unknown): ...
class Series(Unknown): ...
class DataFrame(Unknown): ...

def __getattr__(name: str) -> Any: ...
"""

# An ignore that silences nothing is itself reported, so each one asserts that its line is caught.
PROGRAM = """
from typing import assert_type

import pandas as pd

import lsa_port as lp

m, corpus = lp.example("ship"), lp.example("reviews")
assert_type(m, lp.TextMatrix)
assert_type(corpus, lp.Corpus)
assert_type(lp.load("a.lsa"), lp.LSASpace | lp.Classifier)

assert_type(m["ship", "d1"], float)
assert_type(m["ship"], pd.Series)
assert_type(m[:, "d1"], pd.Series)
assert_type(m[:2, :3], lp.TextMatrix)
assert_type(m * lp.gw_idf(m), lp.TextMatrix)

assert_type(lp.cosine(m), pd.DataFrame)
assert_type(lp.cosine([1, 0], [1, 1]), float)
assert_type(lp.cosine(m[:, "d1"], m[:, "d2"]), float)
assert_type(lp.similarity(lp.lsa(m, 2), "ship", "boat"), float)

study = lp.Study(corpus, k=20, sheet="Answers", progress=None)
assert_type(study.themes().rename({0: "Rooms"}).study, lp.Study)
lp.Study(corpus, kk=20)  # type: ignore[call-arg]
lp.Study(corpus, k="20")  # type: ignore[arg-type]
study.replace(kk=20)  # type: ignore[call-arg]
"""


def test_results_have_real_types_and_a_misspelt_setting_is_caught(tmp_path):
    (tmp_path / "pandas").mkdir()
    (tmp_path / "pandas" / "__init__.pyi").write_text(PANDAS)
    (tmp_path / "program.py").write_text(PROGRAM)
    options = ["--follow-imports=silent", "--ignore-missing-imports", "--warn-unused-ignores"]
    done = subprocess.run(
        [sys.executable, "-m", "mypy", *options, "program.py"],
        cwd=tmp_path,
        env=os.environ | {"MYPYPATH": str(Path(__file__).parents[1])},
        capture_output=True,
        text=True,
    )
    assert done.returncode == 0, done.stdout + done.stderr
