"""What the report dialog masks and leaves out, by clicks and keys."""

import pytest
from PySide6.QtCore import Qt

import lsa_port as lp
from lsa_port_gui.model.state import Rows


@pytest.fixture
def opened(user):
    table = lp.example("reviews").table[::2].assign(client=["Acme"] * 80 + ["Zqclient"] * 20)
    table["review"] += [" Thanks to Mr Zqberg.", " We saw Zqtown.", "", ""] * 25
    table.to_csv(path := user.folder / "in.csv", index=False)
    user.open(path)
    return user


def write(user, dialog):
    user.click(dialog.sections["map"])
    user.chosen_files.append(user.folder / "r.html")
    user.click(dialog.ok)
    return (user.folder / "r.html").read_text(encoding="utf-8").lower()


def test_ticked_and_typed_words_are_masked_and_remembered(opened):
    opened.menu("Write a report")
    dialog = opened.dialog()
    [offered] = dialog.names.findItems("Zqberg", Qt.MatchFlag.MatchStartsWith)
    offered.setCheckState(Qt.CheckState.Checked)
    dialog.more_words.setText("zqtown, ")
    text = write(opened, dialog)
    assert "[masked 1]" in text
    assert "zq" not in text
    opened.menu("Write a report")
    assert opened.dialog().options()["mask"] == ["Zqberg", "zqtown"]


def test_a_filter_does_not_name_what_it_leaves_out(opened):
    rule = lp.Filter({"client": {"not": ["Zqclient"]}})
    opened.controller.narrow(Rows.pick(opened.state.study, rule, "client is not Zqclient"))
    opened.settle()
    opened.menu("Write a report")
    text = write(opened, opened.dialog())
    assert "“client” is “acme”" in text
    assert "zqclient" not in text
