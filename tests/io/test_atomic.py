import os
import stat

import pytest

import lsa_port as lp
from lsa_port.io.atomic import atomic_path

posix_only = pytest.mark.skipif(os.name != "posix", reason="needs links and Unix permissions")


@pytest.fixture
def old(tmp_path):
    (path := tmp_path / "file.csv").write_text("old")
    return path


def write(path, failure=None):
    with atomic_path(path) as temporary:
        temporary.write_text("new")
        if failure:
            raise failure


def test_the_file_changes_only_at_the_end(old):
    with atomic_path(old) as temporary:
        temporary.write_text("new")
        assert (old.read_text(), temporary.suffix) == ("old", ".csv")
    assert [path.read_text() for path in old.parent.iterdir()] == ["new"]


@pytest.mark.parametrize(
    ("failure", "raised"),
    [
        (lp.Cancelled(), lp.Cancelled),
        (KeyboardInterrupt(), KeyboardInterrupt),
        (OSError(28, "No space left on device"), lp.LsaError),
    ],
)
def test_a_failure_leaves_the_old_file_alone(old, failure, raised):
    with pytest.raises(raised):
        write(old, failure)
    assert [path.read_text() for path in old.parent.iterdir()] == ["old"]


def test_a_folder_and_a_missing_folder_are_refused(tmp_path):
    with pytest.raises(lp.LsaError, match="it is a folder"):
        write(tmp_path)
    with pytest.raises(lp.LsaError, match="there is no folder"):
        write(tmp_path / "absent" / "file")


@posix_only
def test_permissions_and_links_are_kept(old):
    old.chmod(0o640)
    (link := old.with_name("link")).symlink_to(old)
    write(link)
    assert link.is_symlink()
    assert (old.read_text(), stat.S_IMODE(old.stat().st_mode)) == ("new", 0o640)


@posix_only
def test_a_new_file_has_the_usual_permissions(old):
    write(new := old.with_name("new"))
    assert new.stat().st_mode == old.stat().st_mode
