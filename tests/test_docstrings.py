"""Holds `help()` and the API page to the code: arguments are explained and real, examples run."""

import doctest
import inspect
import pkgutil
import re
from importlib import import_module
from pathlib import Path

import matplotlib
import pytest
from matplotlib import pyplot
from numpydoc.docscrape import NumpyDocString, get_doc_object
from numpydoc.validate import validate

import lsa_port as lp
from lsa_port.learn import scikit

API_PAGE = Path(__file__).parents[1] / "docs" / "api.md"

# numpydoc's checks: https://numpydoc.readthedocs.io/en/latest/validation.html
CHECKS = {
    *("GL06", "GL07", "GL08"),  # There is a docstring, with known sections in their order.
    *("SS01", "SS03", "SS06"),  # Its summary is one line that ends in a full stop.
    *("PR01", "PR02", "PR03", "PR07", "PR10"),  # Each parameter is explained, in order.
    *("RT01", "RT03", "YD01"),  # So is the result.
}

MAIN_NAMES = """
    Corpus Study TextMatrix Tokenizer associate cosine detect_language evaluate fold_in kmeans lsa
    query read_corpus read_matrix save select_terms similarity stopwords textmatrix weight
    LSASpace.neighbors LSASpace.project LSASpace.search
"""


def is_ours(thing):
    return (getattr(thing, "__module__", None) or "").startswith("lsa_port")


def public_callables():
    """Each public function, class and method, by the name that users know."""
    found = {name: getattr(lp, name) for name in lp.__all__}
    found |= {f"plot.{name}": getattr(lp.plot, name) for name in lp.plot.__all__}
    found |= {
        f"learn.scikit.{name}": thing
        for name, thing in vars(scikit).items()
        if not name.startswith("_") and getattr(thing, "__module__", None) == scikit.__name__
    }
    for owner, cls in [pair for pair in found.items() if inspect.isclass(pair[1])]:
        for name, method in inspect.getmembers(cls, inspect.isroutine):
            # An override without a docstring shows that of its base, which is checked there.
            inherits = method.__doc__ is None and inspect.getdoc(method) is not None
            if not name.startswith("_") and is_ours(method) and callable(method) and not inherits:
                found[f"{owner}.{name}"] = method
    return {
        name: thing
        for name, thing in found.items()
        if inspect.isclass(thing) or inspect.isroutine(thing)
    }


CALLABLES = public_callables()
MODULES = [
    import_module(module.name)
    for module in pkgutil.walk_packages(lp.__path__, "lsa_port.")
    if not module.name.endswith("__main__")
]


@pytest.mark.parametrize("name", CALLABLES)
def test_a_public_callable_explains_its_parameters_and_result(name):
    thing = CALLABLES[name]
    faults = validate(get_doc_object(thing))["errors"]
    # A kind of error that adds nothing to its base leaves the parameters to the base.
    inherits = (
        inspect.isclass(thing) and issubclass(thing, Exception) and "__init__" not in vars(thing)
    )
    checks = CHECKS - {"PR01"} if inherits else CHECKS
    assert [f"{code}: {text}" for code, text in faults if code in checks] == []


@pytest.mark.parametrize("name", MAIN_NAMES.split())
def test_a_main_callable_has_an_example(name):
    examples = NumpyDocString(inspect.getdoc(CALLABLES[name]))["Examples"]
    assert any(line.startswith(">>>") for line in examples)


def docstrings_with_examples():
    finder = doctest.DocTestFinder()
    return [found for module in MODULES for found in finder.find(module) if found.examples]


@pytest.mark.filterwarnings("ignore:.*non-interactive")
@pytest.mark.parametrize("docstring", docstrings_with_examples(), ids=lambda found: found.name)
def test_the_examples_print_what_they_show(docstring, tmp_path, monkeypatch):
    matplotlib.use("agg")
    monkeypatch.chdir(tmp_path)
    # Only what a reader has: not the names of the module that the docstring is in.
    docstring.globs = {"lp": lp, "__name__": "__main__"}
    report = []
    runner = doctest.DocTestRunner(
        verbose=False, optionflags=doctest.ELLIPSIS | doctest.NORMALIZE_WHITESPACE
    )
    runner.run(docstring, out=report.append)
    pyplot.close("all")
    assert not report, "".join(report)


def calls_on_the_api_page():
    """Each call that names arguments: as shown, what it may refer to, and the names."""
    prose = re.sub(r"```.*?```", "", API_PAGE.read_text("utf-8"), flags=re.DOTALL)
    for block in prose.split("\n\n"):
        owner = re.match(r"\| On an? `(\w+)`", block)
        for span in re.findall(r"`([^`]+)`", block):
            for shown, path, inside in re.findall(r"(([\w.]+)\(([^()]*)\))", span):
                unquoted = re.sub(r'"[^"]*"|\[[^]]*]', "0", inside)
                arguments = re.findall(r"(?:^|,)\s*([a-z_]\w*)\s*(?==|,|$)", unquoted)
                if arguments and not path.startswith(("np.", "pd.")):
                    meant = callables_meant(path, owner and owner[1])
                    yield pytest.param(meant, arguments, id=shown)


def callables_meant(path, owner):
    path = path.removeprefix("lp.")
    if "." not in path or path in CALLABLES:
        return [CALLABLES[name] for name in (path, f"plot.{path}") if name in CALLABLES]
    method = path.rpartition(".")[2]
    if f"{owner}.{method}" in CALLABLES:
        return [CALLABLES[f"{owner}.{method}"]]
    classes = {cls for module in MODULES for _, cls in inspect.getmembers(module, inspect.isclass)}
    return [getattr(cls, method) for cls in filter(is_ours, classes) if hasattr(cls, method)]


def takes(function, keyword):
    parameters = inspect.signature(function).parameters
    if keyword in parameters:
        return parameters[keyword].kind is not inspect.Parameter.POSITIONAL_ONLY
    # ``**options`` takes any name, so it must at least be one that the docstring speaks of.
    has_options = any(each.kind is each.VAR_KEYWORD for each in parameters.values())
    return has_options and re.search(rf"\b{keyword}\b", inspect.getdoc(function)) is not None


@pytest.mark.parametrize(("meant", "arguments"), list(calls_on_the_api_page()))
def test_the_api_page_shows_arguments_that_work_as_keywords(meant, arguments):
    unknown = [
        [argument for argument in arguments if not takes(function, argument)]
        for function in filter(callable, meant)
    ]
    assert [] in unknown


def test_every_progress_callback_may_be_none():
    signatures = {
        name: inspect.signature(thing)
        for name, thing in CALLABLES.items()
        if inspect.isroutine(thing) or not issubclass(thing, Exception)
    }
    defaults = {
        name: signature.parameters["progress"].default
        for name, signature in signatures.items()
        if "progress" in signature.parameters
    }
    assert "Study.compute" in defaults
    assert [name for name, default in defaults.items() if default is not None] == []
