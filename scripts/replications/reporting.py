"""Prints a reference value beside ours, and saves figures. Shared by the replication scripts."""

import argparse
import io
import json
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache
from itertools import zip_longest
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from matplotlib.figure import Figure

import lsa_port as lp

RECORDING = Path(__file__).parents[2] / "tests" / "parity" / "recording.json"
TOLERANCE = 1e-10

_PAGE_WIDTH = 140


@cache
def recorded(path: Path = RECORDING) -> dict[str, Any]:
    """What ``record_r.R`` wrote, with matrices as DataFrames and named vectors as Series."""
    return json.loads(path.read_text(encoding="utf-8"), object_hook=_labelled)


def _labelled(entry: dict[str, Any]) -> Any:
    if "cells" in entry:
        cells = np.array(entry["cells"], dtype=float)
        return pd.DataFrame(cells, entry.get("rows"), entry.get("columns"))
    if entry.keys() == {"names", "values"}:
        return pd.Series(np.array(entry["values"], dtype=float), entry["names"])
    return entry


def mismatch(reference: Any, ours: Any, tolerance: float = TOLERANCE) -> str | None:
    """How ``ours`` differs, or ``None``. Names and their order must be equal, numbers close."""
    ours = ours.to_pandas() if isinstance(ours, lp.TextMatrix) else ours
    if isinstance(reference, pd.Series | pd.DataFrame):
        for position, names in enumerate(reference.axes):
            if not isinstance(names, pd.RangeIndex):
                own = list(ours.axes[position]) if hasattr(ours, "axes") else None
                if own != list(names):
                    return f"the names are {own}, not {list(names)}"
    expected, actual = np.asarray(reference), np.asarray(ours)
    if expected.shape != actual.shape:
        return f"the shape is {actual.shape}, not {expected.shape}"
    if expected.dtype.kind in "fiub" and actual.dtype.kind in "fiub":
        same = np.isclose(actual, expected, rtol=0, atol=tolerance, equal_nan=True)
    else:
        same = actual.astype(object) == expected.astype(object)
    return None if np.all(same) else f"{actual[~same][:5]} should be {expected[~same][:5]}"


def arguments(description: str | None) -> argparse.ArgumentParser:
    """A parser that knows ``--out``, to which a script may add its own arguments."""
    parser = argparse.ArgumentParser(description=description)
    parser.add_argument("--out", type=Path, default=Path("output"), help="folder for the figures")
    return parser


class Report:
    """Comparisons with a ``reference``, such as R or a published table, printed as they come."""

    def __init__(self, out: Path, reference: str = "R") -> None:
        self._out, self._reference = out, reference
        self._count = 0
        self._failed: list[str] = []
        if isinstance(sys.stdout, io.TextIOWrapper):
            # Redirected output on Windows is not UTF-8, and has no Σ.
            sys.stdout.reconfigure(errors="replace")

    def compare(self, title: str, reference: Any, ours: Any, tolerance: float = TOLERANCE) -> None:
        problem = mismatch(reference, ours, tolerance)
        self._count += 1
        if problem:
            self._failed.append(title)
        print(f"\n{title}: {f'MISMATCH, {problem}' if problem else 'same'}")
        left, right = [self._reference, *_lines(reference)], ["lsa_port", *_lines(ours)]
        width = max(map(len, left))
        if width + max(map(len, right)) > _PAGE_WIDTH:
            print(*(f"  {line}" for line in left + right), sep="\n")
        else:
            for theirs, own in zip_longest(left, right, fillvalue=""):
                print(f"  {theirs:{width}}  |  {own}")

    @contextmanager
    def figure(self, name: str, size: tuple[float, float] = (7.5, 5.5)) -> Iterator[Figure]:
        """A figure to draw on, which is then saved as ``name.png``."""
        figure = Figure(figsize=size, layout="constrained")
        yield figure
        self._out.mkdir(parents=True, exist_ok=True)
        path = self._out / f"{name}.png"
        figure.savefig(path, dpi=150)
        print(f"\nSaved {path}")

    def finish(self) -> int:
        """Print the verdict, and return the script's exit status."""
        agreeing = self._count - len(self._failed)
        print(f"\n{agreeing} of {self._count} results agree with {self._reference}.")
        for title in self._failed:
            print(f"Mismatch: {title}")
        return int(bool(self._failed))


def _lines(value: Any) -> list[str]:
    value = value.to_pandas() if isinstance(value, lp.TextMatrix) else value
    if np.size(value) == 0:
        return ["(none)"]
    if isinstance(value, pd.Series | pd.DataFrame):
        digits = 3 if value.ndim == 2 and value.shape[1] > 3 else 6
        return value.to_string(float_format=lambda cell: _shown(cell, digits)).splitlines()
    return [", ".join(map(_shown, row)) for row in np.atleast_2d(value).tolist()]


def _shown(value: Any, digits: int = 6) -> str:
    # Adding 0 turns -0 into 0.
    return f"{round(value, digits) + 0.0:.12g}" if isinstance(value, float) else str(value)
