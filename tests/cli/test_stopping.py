"""A signal, a full disk or a closed pipe leaves one line and no partial file."""

import errno
import os
import signal
import subprocess
import sys

import pytest

import lsa_port as lp
from lsa_port.cli import console

posix = pytest.mark.skipif(os.name != "posix", reason="needs signals and limits on files")

COMMAND = "from lsa_port.cli import main; raise SystemExit(main())"
SCRIPT = "import lsa_port as lp; lp.Study('in.csv', k=2).save('out.lsa')"
# The output has been written, and is not yet in its place.
PAUSE = "import os, sys; os.fsync = lambda _: print(flush=True) or sys.stdin.read()\n"
ENDINGS = [("SIGINT", "interrupted"), ("SIGTERM", "terminated"), ("SIGHUP", "hung up")]


@pytest.fixture
def start(tmp_path):
    """Starts a program in a folder with in.csv, which is also its temporary folder."""
    lp.write_table(lp.example("reviews").table, tmp_path / "in.csv")

    def start(program, *arguments, stdout=subprocess.PIPE):
        # A shell starts its background jobs with SIGINT ignored.
        usual = "import signal; signal.signal(signal.SIGINT, signal.default_int_handler)\n"
        usual += "signal.signal(signal.SIGHUP, signal.SIG_DFL)\n"
        return subprocess.Popen(
            [sys.executable, "-B", "-c", usual + program, *arguments],
            cwd=tmp_path,
            env=os.environ | {"TMPDIR": str(tmp_path)},
            stdin=subprocess.PIPE,
            stdout=stdout,
            stderr=subprocess.PIPE,
            text=True,
        )

    return start


def ending(process, name=None):
    if name:
        process.stdout.readline()
        process.send_signal(getattr(signal, name))
        process.wait(60)
    return process.communicate()[1], process.returncode


def left_in(folder):
    return sorted(path.name for path in folder.iterdir() if path.name != "in.csv")


@posix
@pytest.mark.parametrize(("name", "word"), ENDINGS)
def test_a_signal_while_the_command_saves(start, tmp_path, name, word):
    process = start(PAUSE + COMMAND, "fit", "in.csv", "-k", "2", "-o", "out.lsa")
    assert ending(process, name) == (f"lsa-port: {word}\n", 128 + getattr(signal, name))
    assert not left_in(tmp_path)


@posix
@pytest.mark.parametrize("name", ["SIGTERM", "SIGHUP"])
def test_a_signal_while_a_script_saves(start, tmp_path, name):
    (tmp_path / "out.lsa").write_text("old")
    assert ending(start(PAUSE + SCRIPT), name) == ("", -getattr(signal, name))
    assert left_in(tmp_path) == ["out.lsa"]
    assert (tmp_path / "out.lsa").read_text() == "old"


@posix
def test_a_hangup_that_is_ignored_stays_so(start, tmp_path):
    nohup = "signal.signal(signal.SIGHUP, signal.SIG_IGN)\n"
    process = start(nohup + PAUSE + COMMAND, "fit", "in.csv", "-k", "2", "-o", "out.lsa")
    process.stdout.readline()
    process.send_signal(signal.SIGHUP)
    assert ending(process)[1] == 0
    assert left_in(tmp_path) == ["out.lsa"]


@posix
@pytest.mark.parametrize("module", ["numpy", "tqdm"])
@pytest.mark.parametrize("pause", ["wait()", "Finalized(); sleep()", "masked()"])
def test_a_signal_while_the_command_loads(start, module, pause):
    slow = f"""
import sys, time
def sleep():
    for _ in range(6000): time.sleep(0.01)
def wait(*_):
    print(flush=True); sleep()
def masked():
    try: wait()
    except KeyboardInterrupt: raise ImportError from None
class Finalized:
    __del__ = wait
class Finder:
    def find_spec(name, *_):
        if name == {module!r}: {pause}
sys.meta_path.insert(0, Finder)
"""
    assert ending(start(slow + COMMAND, "demo"), "SIGTERM") == ("lsa-port: terminated\n", 143)


def test_the_handlers_of_the_caller_come_back(run):
    before = signal.getsignal(signal.SIGINT), signal.getsignal(signal.SIGTERM), sys.unraisablehook
    assert run("fit", "reviews.csv", "-k", "2", "-o", "out.lsa").status == 0
    lp.write_table(lp.example("reviews").table, "out.csv")
    after = signal.getsignal(signal.SIGINT), signal.getsignal(signal.SIGTERM), sys.unraisablehook
    assert after == before


FULL_DISK = "import resource; resource.setrlimit(resource.RLIMIT_FSIZE, (2000, 2000))\n"
ON_DISK = "from lsa_port.table import storage; storage.MOST_HELD = 0\n"


@posix
@pytest.mark.parametrize(
    ("setup", "command", "output"),
    [
        ("", "fit", "out.lsa"),
        (ON_DISK, "fit", "out.lsa"),
        ("", "themes --method kmeans -n 2", "out.csv"),
        ("", "themes --method kmeans -n 2", "out.xlsx"),
        ("", "report --method kmeans -n 2 --sections themes", "out.docx"),
    ],
)
def test_a_full_disk(start, tmp_path, setup, command, output):
    process = start(
        FULL_DISK + setup + COMMAND, *command.split(), "in.csv", "-k", "5", "-o", output
    )
    said, status = ending(process)
    assert (status, said.count("\n")) == (2, 1), said
    assert os.strerror(errno.EFBIG) in said
    assert not left_in(tmp_path)


@posix
def test_a_disk_that_fills_as_a_workbook_is_packed(start, tmp_path):
    script = """
import gc, pandas, lsa_port as lp
def fail(self, *_): raise OSError(28, "No space left on device")
import zipfile; zipfile.ZipFile.write = fail
try: lp.write_table(pandas.DataFrame({"a": [1]}), "out.xlsx")
except lp.LsaError: gc.collect()
else: raise SystemExit(1)
"""
    assert ending(start(script)) == ("", 0)
    assert not left_in(tmp_path)


@posix
def test_a_full_disk_under_the_printed_result(start, tmp_path):
    with (tmp_path / "printed").open("w") as file:
        said, status = ending(start(FULL_DISK.replace("2000", "9") + COMMAND, "demo", stdout=file))
    assert (status, said.count("\n")) == (2, 1), said


@posix
def test_a_closed_pipe(start):
    os.close((ends := os.pipe())[0])
    assert ending(start(COMMAND, "demo", stdout=ends[1])) == ("", 0)
    os.close(ends[1])


@pytest.mark.parametrize(("file", "status"), [((), 0), (("a?.csv",), 2)])
def test_a_closed_pipe_on_windows(run, monkeypatch, file, status):
    def fail(*_):
        monkeypatch.setattr(sys, "platform", "win32")
        raise OSError(errno.EINVAL, "Invalid argument", *file)

    monkeypatch.setattr(console.Console, "result", fail)
    assert run("demo").status == status
