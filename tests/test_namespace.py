import re
import subprocess
import sys
from pathlib import Path

import pytest

import lsa_port as lp


def printed(program):
    done = subprocess.run([sys.executable, "-c", program], capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    return set(done.stdout.split())


def test_counting_and_fitting_load_nothing_that_they_do_not_need():
    loaded = printed(
        "import sys, lsa_port as lp\n"
        "m = lp.textmatrix(lp.Corpus(['a ship', 'the sea']), stopwords=lp.stopwords())\n"
        "lp.lsa(m, 2).search('ship'); print(*sys.modules)"
    )
    heavy = {"lsa_port.io", "lsa_port.learn", "matplotlib", "sklearn", "scipy.stats"}
    assert "lsa_port.space" in loaded
    assert not heavy & loaded


def test_a_star_import_has_the_names_that_load_on_first_use():
    names = printed("from lsa_port import *; print(*dir())")
    assert {"lsa", "LsaError", *lp.io.__all__, *lp.learn.__all__} <= names


def test_tab_completion_shows_what_users_call():
    shown = printed("import lsa_port; print(*dir(lsa_port))")
    assert {"Study", "lsa", "textmatrix", "read_table", "evaluate", "plot", "LsaError"} <= shown
    assert not {"atomic_path", "one_line", "Evaluation", "import_module", "linalg"} & shown
    assert shown - {"plot", "__version__"} <= set(lp.__all__)


def test_the_api_page_sets_apart_the_names_that_are_not_shown():
    page = (Path(lp.__file__).parents[1] / "docs" / "api.md").read_text("utf-8")
    apart = page.partition("## Types of results")[2]
    assert set(lp.__all__) - set(dir(lp)) <= set(re.findall(r"`(\w+)", apart))


def test_an_unknown_name_is_an_attribute_error():
    assert lp.read_corpus is lp.io.read_corpus
    with pytest.raises(AttributeError, match="no attribute 'read_corpse'"):
        lp.read_corpse  # noqa: B018


def test_the_command_and_the_app_use_public_names_only():
    root = Path(lp.__file__).parents[1]
    files = [*root.glob("lsa_port/cli/*.py"), *root.glob("gui/**/*.py")]
    code = "".join(file.read_text("utf-8") for file in files)
    assert set(re.findall(r"\blp\.(\w+)", code)) - {"plot", "__version__", "function"} <= {
        *lp.__all__
    }
    assert set(re.findall(r"\blp\.plot\.(\w+)", code)) <= {*lp.plot.__all__}
