"""Sets up a virtual environment in .venv, installs the project, and runs it.

python3 scripts/run.py            the desktop app; without a display, the demo
python3 scripts/run.py test       the tests; further arguments go to pytest
python3 scripts/run.py lint       ruff, mypy and the import rules
python3 scripts/run.py search ... any lsa-port command
"""

import hashlib
import os
import subprocess
import sys
import venv
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]
ENVIRONMENT = ROOT / ".venv"
PROGRAMS = ENVIRONMENT / ("Scripts" if os.name == "nt" else "bin")
PYTHON = PROGRAMS / ("python.exe" if os.name == "nt" else "python")
BUILT_FROM = ("pyproject.toml", "hatch_build.py", "lsa_port/linalg/kernel.c")
IN_PARALLEL = ("--numprocesses=auto", "--maxprocesses=4", "--dist=worksteal")


def install(extra: str) -> None:
    """Install the project with one extra, unless that was done from these very files."""
    built_from = b"".join((ROOT / name).read_bytes() for name in BUILT_FROM)
    wanted = hashlib.sha256(built_from + bytes(ROOT)).hexdigest()
    stamp = ENVIRONMENT / f"installed-{extra or 'app'}"
    if PYTHON.exists() and stamp.exists() and stamp.read_text() == wanted:
        return
    print(f"Installing into {ENVIRONMENT}. This takes a minute or two, once.", file=sys.stderr)
    if not (PYTHON.exists() and any(PROGRAMS.glob("pip*"))):
        venv.create(ENVIRONMENT, with_pip=True, clear=True, symlinks=os.name != "nt")
    project = f".[{extra}]" if extra else "."
    pip = [PYTHON, "-m", "pip", "--disable-pip-version-check", "install", "--quiet", "--editable"]
    subprocess.run([*pip, project], cwd=ROOT, check=True)
    stamp.write_text(wanted)


def run(*command: object, cwd: "Path | None" = None) -> int:
    return subprocess.run(list(map(str, command)), cwd=cwd, check=False).returncode


def lint() -> int:
    checks = ("ruff check", "ruff format --check", "mypy", "lint-imports")
    commands = (check.split() for check in checks)
    return max(run(PROGRAMS / program, *options, cwd=ROOT) for program, *options in commands)


def has_display() -> bool:
    if sys.platform in ("win32", "darwin"):
        return True
    return bool(os.environ.get("DISPLAY") or os.environ.get("WAYLAND_DISPLAY"))


def main(arguments: "list[str]") -> int:
    if sys.version_info < (3, 11):  # noqa: UP036 - this script runs before anything checks it
        sys.exit(f"lsa_port needs Python 3.11 or later, and this is {sys.version.split()[0]}.")
    job = arguments[0] if arguments else ""
    try:
        install(job if job in ("test", "lint") else "")
    except (OSError, subprocess.CalledProcessError) as error:
        sys.exit(f"The set-up failed: {error}\nDebian and Ubuntu need the package python3-venv.")
    if job == "test":
        return run(PYTHON, "-m", "pytest", *IN_PARALLEL, *arguments[1:], cwd=ROOT)
    if job == "lint":
        return lint()
    if arguments:
        return run(PYTHON, "-m", "lsa_port", *arguments)
    if has_display():
        return run(PYTHON, "-m", "lsa_port_gui")
    print("There is no display for the app, so here is the demo instead.\n", flush=True)
    return run(PYTHON, "-m", "lsa_port", "demo")


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
