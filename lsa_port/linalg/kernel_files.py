"""Where the compiled kernels are. The build reads this too, so it imports nothing of ours."""

import hashlib
from pathlib import Path

SOURCE = Path(__file__).with_name("kernel.c")
FOLDER = SOURCE.with_name("compiled")
TARGETS = {
    ("linux", "x86_64"): "x86_64-linux-gnu",
    ("linux", "aarch64"): "aarch64-linux-gnu",
    ("darwin", "x86_64"): "x86_64-macos.11.0",
    ("darwin", "arm64"): "aarch64-macos.11.0",
    ("win32", "amd64"): "x86_64-windows-gnu",
    ("win32", "arm64"): "aarch64-windows-gnu",
}
"""The compiler's name for each system and processor."""


def library_path(target: str) -> Path:
    """The name holds a hash of the source, so that one from an older source is never called."""
    digest = hashlib.sha256(SOURCE.read_bytes()).hexdigest()[:8]
    system = target.split("-")[1].split(".")[0]
    suffix = {"linux": "so", "macos": "dylib", "windows": "dll"}[system]
    return FOLDER / f"{target}-{digest}.{suffix}"
