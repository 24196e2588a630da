"""Runs the manual's notebooks, and shows each cell's result as Jupyter would."""

import ast
import json
from pathlib import Path

import matplotlib
import pytest
from matplotlib import pyplot

NOTEBOOKS = sorted((Path(__file__).parents[1] / "docs" / "notebooks").glob("*.ipynb"))


def shown(source, names):
    """What the last line of a cell gives, unless a semicolon hides it."""
    *steps, last = ast.parse(source).body
    is_shown = isinstance(last, ast.Expr) and not source.endswith(";")
    exec(compile(ast.Module(steps + [last] * (not is_shown), []), "cell", "exec"), names)
    value = eval(compile(ast.Expression(last.value), "cell", "eval"), names) if is_shown else None
    return "" if value is None else getattr(value, "_repr_html_", value.__repr__)()


@pytest.mark.parametrize(
    ("name", "expected"),
    [("lecture", ["7.2", "10.83", "0.42"]), ("reviews", ["Prices", "baseline"])],
)
def test_a_notebook_runs(name, expected, tmp_path, monkeypatch):
    (path,) = (each for each in NOTEBOOKS if each.stem == name)
    matplotlib.use("agg")
    monkeypatch.chdir(tmp_path)
    cells, names = json.loads(path.read_text("utf-8"))["cells"], {}
    code = ("".join(cell["source"]) for cell in cells if cell["cell_type"] == "code")
    output = "".join(shown(source, names) for source in code)
    for number in pyplot.get_fignums():
        pyplot.figure(number).canvas.draw()
    pyplot.close("all")
    assert [text for text in expected if text not in output] == []
