"""Runs the table of idioms in the manual, and compares each line with R's result."""

import base64
import io
import re

import pandas as pd
import pytest

import lsa_port as lp
from tests.parity.from_r import ROOT, R, assert_same, signs_towards

PAGE = (ROOT / "docs" / "coming-from-r.md").read_text(encoding="utf-8")
SECTION = PAGE.split("\n## Idioms\n")[1].split("\n## ")[0]
TRANSLATIONS = dict(re.findall(r"^\| `(.+?)` \| `(.+?)` \|$", SECTION, re.MULTILINE))


@pytest.fixture(scope="module")
def names():
    m = lp.TextMatrix(R["matrices"]["sport"])
    space = lp.lsa(m, 4)
    names = {
        "m": m,
        "train": m,
        "tk": space.tk,
        "dk": space.dk,
        "sk": space.sk,
        "tls": space.term_coordinates(),
        "dls": space.doc_coordinates(),
        "Y": lp.as_textmatrix(space),
        "q": lp.query("cup final", m.terms),
        "k": 2,
        "gold": ["d1", "d2"],
        "a": m["cup"] > 0,
        "b": m["goal"] > 1,
        "lp": lp,
    }
    exec(SECTION.split("```python\n")[1].split("```")[0], names)
    return names


def test_the_table_holds_the_recorded_idioms():
    assert list(TRANSLATIONS) == list(R["idioms"])


@pytest.mark.parametrize("r_code", R["idioms"])
def test_idiom(r_code, names):
    expected, ours = R["idioms"][r_code], eval(TRANSLATIONS[r_code], names)
    if r_code.startswith("cmdscale"):
        expected, ours = expected.to_numpy(), ours * signs_towards(expected, ours)
    elif r_code.endswith("$expected"):
        expected = expected.to_numpy()
    elif r_code.endswith("$statistic"):
        expected = expected.item()
    assert_same(expected, ours)


def test_write_csv(tmp_path):
    from_r = "\n".join(R["write_csv"]["lines"]) + "\n"
    expected = pd.read_csv(io.StringIO(from_r), index_col=0)
    lp.write_matrix(round(lp.lw_logtf(R["matrices"]["italian"]), 6), tmp_path / "ours.csv")
    assert_same(expected, pd.read_csv(tmp_path / "ours.csv", index_col=0))
    (tmp_path / "r.csv").write_text(from_r, encoding="utf-8")
    assert_same(expected, lp.read_matrix(tmp_path / "r.csv"))


def test_a_tm_matrix_as_input(tmp_path):
    (tmp_path / "tdm.rds").write_bytes(base64.b64decode(R["tm"]["rds"]))
    m = lp.read_matrix(tmp_path / "tdm.rds")
    assert_same(R["tm"]["matrix"], m)
    assert_same(R["tm"]["sk"], lp.lsa(m, 3).sk)
