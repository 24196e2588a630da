"""Work that Python made from a DataFrame: the app picks the right rows, and keeps the index."""

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose

import lsa_port as lp
from lsa_port_gui import recovery
from lsa_port_gui.model import coding, filtering
from lsa_port_gui.model.saved import copy_in

pytestmark = pytest.mark.filterwarnings("ignore::lsa_port.LsaWarning")

ROWS = 40
ORDER = np.random.default_rng(0).permutation(ROWS)
INDEXES = {
    "filtered": pd.Index(np.arange(ROWS) * 3 + 1),
    "shuffled": pd.Index(ORDER),
    "repeated": pd.Index(np.arange(ROWS) % 7),
    "dates": pd.date_range("2024-01-01", periods=ROWS, name="day")[ORDER],
    "other rows' names": pd.Index([f"n{at}" for at in ORDER]),
}
NAMES = [f"n{at}" for at in range(ROWS)]


def save_study(user, index):
    """The table, which Python has saved as made.lsa. A third of its rows have no topic."""
    table = lp.example("reviews").table[::5].set_axis(index)
    table = table.assign(id=NAMES, topic=table["topic"].where(np.arange(ROWS) % 3 > 0))
    study = lp.Study(table, text="review", label="topic", name="id", k=6)
    study.themes(3).study.save(user.folder / "made.lsa")
    return table


def shown_column(page, heading):
    column = next(each for each in page.view.columns if each.heading == heading)
    return column.cells.tolist()


@pytest.mark.parametrize("index", INDEXES.values(), ids=INDEXES)
def test_every_view_and_export_means_the_same_rows(user, index):
    table = save_study(user, index)
    # Python's answers, which are in the order of the table and so of NAMES.
    expected = lp.Study(user.folder / "made.lsa")
    assert expected.index.equals(index)
    themes, review_of = (
        expected.themes().assignments,
        dict(zip(NAMES, table["review"], strict=True)),
    )
    user.open(user.folder / "made.lsa")

    page = user.go("themes")
    assert page.found.assignments.to_dict() == dict(zip(NAMES, themes, strict=True))
    listed = page.documents.listing.scores.index
    assert set(listed) == set(np.array(NAMES)[expected.themes().mentions[page.list.chosen[0]]])
    assert page.map.drawn.docs.index.tolist() == NAMES
    assert_allclose(page.map.drawn.docs, expected.layout())

    hits = user.search(review_of["n7"])
    assert hits.index[0] == "n7"
    assert_allclose(hits["meaning"], expected.search(review_of["n7"], 50)["meaning"])
    user.controller.search(like="n7")
    user.settle()
    assert "n7" not in user.page.hits.listing.scores.index

    user.controller.change(*coding.label_documents(["n3", "n4"], "mine", "topic"))
    user.settle()
    labels = [None if pd.isna(each) else each for each in table["topic"]]
    labels[3:5] = ["mine", "mine"]
    page = user.go("documents")
    assert list(user.state.labels) == labels
    assert shown_column(page, "review") == table["review"].tolist()
    assert shown_column(page, "theme") == themes.tolist()

    is_happy = (table["stars"].astype(int) >= 4).to_numpy()
    happy = np.array(NAMES)[is_happy].tolist()
    page.controller.use_filter(lp.Filter({"stars": {"from": 4}}))
    user.settle()
    assert page.view.names.tolist() == happy
    assert page.view.table()["review"].tolist() == table["review"][is_happy].tolist()
    hits = user.search("room")
    assert 0 < len(hits) == hits.index.isin(happy).sum()
    page = user.go("themes")
    user.click(page.figures.buttons["Groups"])
    user.pick(page.groups.column, "stars")
    mentions = expected.themes().mentions[is_happy]
    counts = mentions.groupby(table["stars"][is_happy].to_numpy()).sum().T
    groups = page.groups.found
    assert_allclose(groups.counts.loc[counts.index, ["4", "5"]], counts)

    user.menu("Table with labels and results", user.folder / "table.csv")
    written = pd.read_csv(user.folder / "table.csv")
    assert written["review"].tolist() == table["review"].tolist()
    assert written["theme"].tolist() == themes.tolist()
    assert written["id"][written["topic (coded)"] == "mine"].tolist() == ["n3", "n4"]

    script = user.exported_script()
    assert (list(script["study"].labels), list(script["rows"])) == (labels, happy)
    assert script["hits"].index.tolist() == hits.index[:10].tolist()
    assert script["groups"].counts.equals(groups.counts)

    user.controller.change(*filtering.refit_on(user.state.rows))
    user.settle()
    user.menu("Save", user.folder / "part.lsa")
    user.controller.undo()
    user.menu("Save as", user.folder / "whole.lsa")
    pd.testing.assert_index_equal(lp.Study(user.folder / "part.lsa").index, index[is_happy])
    pd.testing.assert_index_equal(lp.Study(user.folder / "whole.lsa").index, index)


def test_suggestions_and_predictions_go_to_their_own_rows(user):
    table = save_study(user, INDEXES["repeated"])
    expected = lp.Study(user.folder / "made.lsa").predictions()["predicted"].tolist()
    user.open(user.folder / "made.lsa")
    user.controller.choose("coding", column="topic", round=1)
    review = user.go("coding").review
    assert set(review.names) <= set(table["id"][table["topic"].isna()])
    assert shown_column(user.go("documents"), "predicted") == expected
    user.menu("Table with labels and results", user.folder / "table.csv")
    assert pd.read_csv(user.folder / "table.csv")["predicted"].tolist() == expected


def test_a_recovered_copy_keeps_the_index_and_its_script_goes_by_names(user, monkeypatch):
    monkeypatch.setattr(recovery, "PAUSE_MS", 1)
    index, copies = INDEXES["other rows' names"], user.folder / "copies"
    save_study(user, index)
    user.stop()
    user.start(copies)
    user.open(user.folder / "made.lsa")
    user.controller.change(*coding.label_documents(["n3"], "mine", "topic"))
    user.until(lambda: any(map(copy_in, copies.glob("*"))))
    (copy,) = filter(copy_in, copies.glob("*"))
    user.until(lambda: "mine" in lp.Study(copy / "work.lsa").labels)
    # A clean exit removes only the window's own copy.
    copy.rename(copies / "work-left")
    user.stop()
    user.start(copies)
    user.window.recovery.offer()
    user.answer("Open")
    assert user.exported_script()["study"].labels.index("mine") == 3
    user.menu("Save", user.folder / "mine.lsa")
    assert lp.Study(user.folder / "mine.lsa").index.equals(index)
