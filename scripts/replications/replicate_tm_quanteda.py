"""Counts real corpora with R's tm and quanteda and with lsa_port, and compares every cell.

Each case of the parity recording is run, with the stop words that tm has for the language.
"""

import argparse
import json
import os
import subprocess
import sys
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import numpy as np
import pandas as pd
from scipy import sparse

import lsa_port as lp

ROOT = Path(__file__).parents[2]
CASES = json.loads((ROOT / "tests/parity/packages/cases.json").read_text("utf-8"))
# The file, its language, and how many of its texts to draw.
CORPORA = {
    "med": ("med.jsonl.gz", "english", None),
    "cisi": ("cisi.jsonl.gz", "english", None),
    "tweets": ("airline-tweets.csv.gz", "english", None),
    "newsgroups": ("20news.jsonl.gz", "english", 1000),
    "norec": ("norec.jsonl.gz", "norwegian", None),
}


def run_case(case: dict[str, Any], sample: dict[str, Any]) -> lp.TextMatrix:
    """Make the calls of a case, each on the result of the last."""
    spelt_out = json.dumps(case).replace('"STOP"', json.dumps(sample["stopwords"]))
    (count, options), *later = json.loads(spelt_out).items()
    with lp.collected_warnings():
        m = getattr(lp, count)(lp.Corpus(sample["texts"]), **options, language=sample["language"])
        for name, options in later:
            m = getattr(lp, name)(m, **options)
    return m


def differences(recorded: dict[str, list[Any]], m: lp.TextMatrix) -> list[str]:
    """In what ``m`` differs from R's matrix: its terms, their order, its cells."""
    terms = pd.Index(recorded["terms"])
    places = (np.array(recorded["rows"], int), np.array(recorded["columns"], int))
    theirs = sparse.csr_array((recorded["cells"], places), shape=(len(terms), len(m.docs)))
    found = []
    for side, own, other in (("R", terms, m.terms), ("lsa_port", m.terms, terms)):
        if len(alone := own[~own.isin(other)]):
            found.append(f"{len(alone):,} terms in {side} alone: {alone[:5].tolist()!a}")
    shared = terms[terms.isin(m.terms)]
    rows = m.terms.get_indexer(shared)
    if len(steps_back := np.flatnonzero(np.diff(rows) < 0)):
        pairs = [shared[at : at + 2].tolist() for at in steps_back[:3]]
        found.append(f"{len(steps_back):,} neighbours in another order: {pairs!a}")
    gaps = abs(theirs[terms.get_indexer(shared)] - m.to_scipy().tocsr()[rows]) > 1e-10
    if gaps.nnz:
        found.append(
            f"{gaps.nnz:,} cells, of {shared[np.unique(gaps.nonzero()[0])[:5]].tolist()!a}"
        )
    return found


def record(rscript: str, samples: dict[str, Any] | None = None) -> dict[str, Any]:
    """R's results on ``samples``, or on those of the parity recording."""
    with TemporaryDirectory() as folder:
        paths = [Path(folder, "recording.json")]
        if samples is not None:
            paths.append(Path(folder, "samples.json"))
            paths[1].write_text(json.dumps(samples), "utf-8")
        command = [rscript, ROOT / "scripts" / "record_tm_quanteda.R", *paths]
        subprocess.run(command, check=True, env=os.environ | {"LC_ALL": "C.UTF-8"})
        return json.loads(paths[0].read_text("utf-8"))


def read_sample(folder: Path, name: str, rscript: str) -> dict[str, Any]:
    file, language, size = CORPORA[name]
    path = folder / file
    table = pd.read_csv(path) if ".csv" in file else pd.read_json(path, lines=True, dtype=False)
    texts = table["text"].sample(size, random_state=0) if size else table["text"]
    command = [rscript, "-e", f"cat(jsonlite::toJSON(tm::stopwords('{language}')))"]
    stopwords = json.loads(subprocess.check_output(command, env=os.environ | {"LC_ALL": "C.UTF-8"}))
    return {"language": language, "stopwords": stopwords, "texts": texts.tolist()}


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data_folder", type=Path, help="the folder that holds the corpora")
    parser.add_argument("--rscript", default=os.environ.get("LSA_PORT_RSCRIPT", "Rscript"))
    parser.add_argument("--corpora", nargs="+", choices=CORPORA, default=list(CORPORA))
    parser.add_argument("--cases", nargs="+", choices=CASES, default=list(CASES), metavar="CASE")
    options = parser.parse_args()
    failures = 0
    for name in options.corpora:
        sample = read_sample(options.data_folder, name, options.rscript) | {"cases": options.cases}
        recorded = record(options.rscript, {name: sample})
        for case in options.cases:
            theirs = recorded[f"{name}: {case}"]
            if not theirs["terms"]:
                print(f"{name}: {case}: R leaves no term, so there is nothing to compare")
                continue
            found = differences(theirs, run_case(CASES[case], sample))
            size = f"{len(theirs['terms']):,} terms, {len(theirs['cells']):,} cells"
            print(f"{name}: {case} ({size}): {'; '.join(found) or 'same'}", flush=True)
            failures += bool(found)
    return int(failures > 0)


if __name__ == "__main__":
    sys.exit(main())
