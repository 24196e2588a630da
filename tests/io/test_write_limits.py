import pytest
from scipy import sparse

import lsa_port as lp


def test_a_table_too_large_to_read_back_is_refused_at_once(tmp_path):
    with pytest.raises(lp.TooLargeError, match=r"\.mtx"):
        lp.write_matrix(sparse.eye_array(40_000), tmp_path / "m.csv")
    assert not list(tmp_path.iterdir())


@pytest.mark.parametrize("name", ["m.csv", "m.xlsx"])
def test_a_cancelled_write_leaves_the_old_file(tmp_path, name):
    def cancel(stage, done):
        if done > 0.5:
            raise lp.Cancelled

    (tmp_path / name).write_text("old")
    with pytest.raises(lp.Cancelled):
        lp.write_matrix(sparse.eye_array(300), tmp_path / name, progress=cancel)
    assert [path.read_text() for path in tmp_path.iterdir()] == ["old"]


def test_a_stray_control_character_is_no_part_of_a_stop_word(tmp_path):
    (tmp_path / "words.txt").write_text("the\0\nof\n")
    assert lp.read_words(tmp_path / "words.txt") == ["the", "of"]
