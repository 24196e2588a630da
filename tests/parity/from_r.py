"""The recording of R, and what the parity tests share."""

import json
import re

import numpy as np
import pytest

from scripts.replications.reporting import RECORDING, TOLERANCE, mismatch, recorded

R = recorded()
ROOT = RECORDING.parents[2]
TEXTS = json.loads(RECORDING.with_name("texts.json").read_text(encoding="utf-8"))


def cases(section):
    """Runs a test once for each entry of a section of the recording."""
    return pytest.mark.parametrize("case", R[section].values(), ids=list(R[section]))


def assert_same(expected, ours, tolerance=TOLERANCE):
    problem = mismatch([] if expected is None else expected, ours, tolerance)
    assert problem is None, problem


def signs_towards(expected, ours):
    """For each column of ``ours``, the factor that gives it the sign it has in ``expected``."""
    return np.sign((np.asarray(expected) * np.asarray(ours)).sum(axis=0))


def in_snake_case(options):
    return {re.sub("([A-Z]+)", r"_\1", name).lower(): value for name, value in options.items()}


def write_files(folder, files):
    for name, content in files.items():
        path = folder / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content if isinstance(content, bytes) else f"{content}\n".encode())
    return folder
