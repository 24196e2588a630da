"""Files of format version 2 must open, and answer as they did, in every later release.

Never write the files in ``version_2`` again: they stand for those that users have. ``answers.json``
is what the objects answered before they were saved, by ``version_2/write.py``.
"""

import json
import re
import zipfile
from pathlib import Path

import numpy as np
import pytest

import lsa_port as lp

FOLDER = Path(__file__).with_name("version_2")
FILES = sorted(path.name for path in FOLDER.glob("*.lsa"))
NEW = ["The ROOMS were loud at the front desk, 2 nights!", "Cold breakfast, and a rude waiter"]


def answers_of(thing):
    """Numbers and names that do not depend on any default, as JSON."""
    if isinstance(thing, lp.Study):
        found = answers_of(thing.space) | {
            "settings": thing.settings.to_dict(),
            "notes": thing.notes,
            "doc_freq": thing.doc_freq.tolist(),
        }
        if thing.counts is not None:
            found["counts"] = np.asarray(thing.counts).sum(axis=0).tolist()
            found["triples"] = lp.get_triple(thing.counts).to_numpy().tolist()
        if (corpus := thing.corpus) is not None:
            found |= {"texts": list(corpus.texts), "labels": corpus.labels, "tokens": corpus.tokens}
        if corpus is not None and corpus.table is not None:
            found["table"] = lp.table_text(corpus.table)
            # Only the name that the user gave is saved.
            themes = thing.themes().assignments
            found |= {"themes": themes.factorize()[0].tolist(), "named": list(themes == "Sleep")}
            found["coded"] = thing.coded_columns
            found["layout"] = thing.layout().to_numpy().tolist()
    elif isinstance(thing, lp.LSASpace):
        found = {"sk": thing.sk.tolist(), "folded": thing.folded.tolist()}
        found["vector"] = np.asarray(thing.vector(NEW[0])).tolist()
        if len(thing.docs):
            found["search"] = thing.search(NEW[0], top=None).to_dict()
    else:
        found = {"labels": thing.predict(NEW).tolist()}
        found["probabilities"] = thing.predict_proba(NEW).to_numpy().tolist()
    return json.loads(json.dumps(found))


def assert_holds(now, stored):
    """Later releases may add keys."""
    if isinstance(stored, dict):
        for key, value in stored.items():
            assert_holds(now[key], value)
    elif isinstance(stored, list):
        for pair in zip(now, stored, strict=True):
            assert_holds(*pair)
    else:
        is_float = isinstance(stored, float)
        assert now == (pytest.approx(stored, abs=1e-6, nan_ok=True) if is_float else stored)


@pytest.mark.filterwarnings("ignore:Not in the vocabulary", "ignore:Left out of the copied text")
@pytest.mark.parametrize("name", FILES)
def test_it_answers_as_it_did_also_when_saved_again(name, tmp_path):
    stored = json.loads((FOLDER / "answers.json").read_text())[name]
    opener = lp.Study if name.startswith("study") else lp.load
    assert_holds(answers_of(opened := opener(FOLDER / name)), stored)
    opened.save(tmp_path / name) if opener is lp.Study else lp.save(opened, tmp_path / name)
    assert_holds(answers_of(opener(tmp_path / name)), stored)


def test_no_file_is_missing():
    assert sorted(json.loads((FOLDER / "answers.json").read_text())) == FILES


def test_the_manual_names_every_key():
    def keys(record):
        if isinstance(record, list):
            yield from (key for each in record for key in keys(each))
        elif isinstance(record, dict):
            for key, value in record.items():
                yield key
                # These hold the user's own keys, or those of Settings.
                yield from () if key in ("settings", "merge") else keys(value)

    page = (FOLDER.parents[2] / "docs" / "lsa-format.md").read_text("utf-8")
    for name in FILES:
        with zipfile.ZipFile(FOLDER / name) as archive:
            used = set(keys(json.loads(archive.read("manifest.json"))["content"]))
        assert used - set(re.findall(r'[`"](\w+)[`"]', page)) == set()
