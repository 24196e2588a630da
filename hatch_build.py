"""Compiles the sparse kernel when the package is built, with the compiler that pip fetched for it.

It is compiled for every platform at once, so that one wheel serves them all.
"""

import os
import runpy
import subprocess
import sys
import tempfile
from importlib.util import find_spec
from pathlib import Path
from typing import Any

from hatchling.builders.hooks.plugin.interface import BuildHookInterface

_FLAGS = "-O3 -shared -nostdlib -ffreestanding -fno-stack-protector -ffp-contract=fast -g0 -s"
# Older versions of the compiler look for it under another name.
_WINDOWS_ENTRY = "-Wl,--entry=DllMainCRTStartup"


class KernelHook(BuildHookInterface):
    def initialize(self, version: str, build_data: dict[str, Any]) -> None:
        # The package itself cannot be imported, as its dependencies are not installed yet.
        names = runpy.run_path(str(Path(self.root, "lsa_port", "linalg", "kernel_files.py")))
        for old in names["FOLDER"].glob("*"):
            old.unlink()
        if find_spec("ziglang") is None:
            self.app.display_warning("No compiler for this platform: SciPy's products are used.")
            return
        names["FOLDER"].mkdir(exist_ok=True)
        with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as work:
            for target in names["TARGETS"].values():
                library = names["library_path"](target)
                # The linker leaves other files beside its output.
                built = Path(work, library.name)
                compiler = [sys.executable, "-m", "ziglang", "cc", "-target", target]
                if "windows" in target:
                    compiler.append(_WINDOWS_ENTRY)
                result = subprocess.run(
                    [*compiler, *_FLAGS.split(), names["SOURCE"], "-o", built],
                    env=os.environ | {"ZIG_GLOBAL_CACHE_DIR": work, "ZIG_LOCAL_CACHE_DIR": work},
                    capture_output=True,
                    check=False,
                )
                if result.returncode:
                    problem = result.stderr.decode(errors="replace")
                    self.app.display_warning(f"No kernel for {target}: {problem}")
                    continue
                library.write_bytes(built.read_bytes())
                build_data["artifacts"].append(library.relative_to(self.root).as_posix())
