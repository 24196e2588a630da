from pathlib import Path

import lsa_port as lp


def test_the_manual_lists_every_format_that_can_be_read():
    page = (Path(__file__).parents[2] / "docs" / "files.md").read_text("utf-8")
    table = page[page.index("| Format | Endings |") :].split("\n\n")[0].splitlines()[2:]
    rows = [
        f"| {each.name} | {' '.join(f'`{suffix}`' for suffix in each.suffixes)} "
        f"| {', '.join(each.kinds)} | {', '.join(each.writes)} |".replace("|  |", "| |")
        for each in lp.formats()
        if each.kinds
    ]
    assert sorted(table) == sorted(rows)


def test_a_format_has_a_reader_or_advice():
    assert [each for each in lp.formats() if bool(each.kinds) == bool(each.advice)] == []
    assert len({each.name for each in lp.formats()}) == len(lp.formats())


def test_content_decides_under_an_ending_that_says_little(tmp_path):
    for name in ("a.txt", "a.csv", "a", "a.zip"):
        (tmp_path / name).write_text("1 2\nship 0.5 1\n")
    names = [lp.format_of(path).name for path in sorted(tmp_path.iterdir())]
    assert names == ["word2vec text", "word2vec text", "word2vec text", "Zip archive"]
    assert lp.format_of(tmp_path).name == "Folder"
