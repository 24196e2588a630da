import os
import subprocess

import numpy as np
import pandas as pd
import pytest

from scripts.replications.reporting import mismatch, recorded
from tests.parity.from_r import ROOT, R


def leaves(value, path=""):
    if isinstance(value, dict | list) and len(value):
        for key, entry in value.items() if isinstance(value, dict) else enumerate(value):
            yield from leaves(entry, f"{path}/{key}")
    else:
        yield path, value


@pytest.mark.skipif(
    not os.environ.get("LSA_PORT_RSCRIPT"),
    reason="needs R with lsa and jsonlite: set LSA_PORT_RSCRIPT to its Rscript",
)
def test_the_recording_is_what_r_gives(tmp_path):
    output = tmp_path / "recording.json"
    command = [os.environ["LSA_PORT_RSCRIPT"], ROOT / "scripts" / "record_r.R", output]
    subprocess.run(command, check=True, env=os.environ | {"LC_ALL": "C.UTF-8"})
    fresh = recorded(output)
    assert fresh["versions"]["lsa"] == R["versions"]["lsa"]
    # The recorder fixes the signs. A saved R file holds R's version, and tm may be missing.
    ignored = ("/versions", "/tm/rds" if "tm" in fresh else "/tm/")
    old, new = (
        {path: value for path, value in leaves(side) if not path.startswith(ignored)}
        for side in (R, fresh)
    )
    assert list(old) == list(new)
    assert not {path: problem for path in old if (problem := mismatch(old[path], new[path]))}


TABLE = pd.DataFrame([[1.0, 2.0], [1.0, 2.0]], ["a", "b"], ["x", "y"])


@pytest.mark.parametrize(
    ("reference", "other"),
    [
        (TABLE, TABLE + 1e-9),
        (TABLE, TABLE.iloc[::-1]),
        (TABLE, TABLE.set_axis(["x", "z"], axis=1)),
        (TABLE, TABLE.to_numpy()),
        (TABLE, TABLE * np.nan),
        ([1, 1], 1),
        ([], [0]),
        (["a", "b"], ["b", "a"]),
        (["1"], [1]),
        ("error", 2),
        (None, 0),
    ],
)
def test_the_comparison_notices_a_difference(reference, other):
    assert mismatch(reference, reference) is None
    assert mismatch(reference, other)
