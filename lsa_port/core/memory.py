"""How much memory this process may still take; refuses a job that cannot fit, before it starts."""

import sys
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path, PurePosixPath

import psutil

from lsa_port.core.errors import TooLargeError

_FLOAT_BYTES = 8
# Asking the system takes longer than a job this small.
_ALWAYS_FITS = 2**23
_NEARLY_ALL = 0.85
# These take no memory, but count against the limits of a process. BLAS ends one that cannot give
# a thread its buffer; and each further thread also reserves a stack and a heap.
_BLAS_BUFFER, _STACK_AND_HEAP = 36 * 2**20, 72 * 2**20
_OF_ADDRESSES = " within the limit of this process (ulimit -v)"
_OF_DATA = " within the limit of this process (ulimit -d)"
_ROOT = Path("/")
# By the controller that names a control group (none in version 2): the folder of the groups, the
# files of the limit and of the use, and what starts the names of the totals in "memory.stat".
_CONTROL_GROUPS = {
    "": ("sys/fs/cgroup", "memory.max", "memory.current", ""),
    "memory": ("sys/fs/cgroup/memory", "memory.limit_in_bytes", "memory.usage_in_bytes", "total_"),
}


def require_floats(count: float, job: str, instead: str) -> None:
    """Raise `TooLargeError` unless ``count`` floats fit in the memory that is free now.

    ``job`` starts the message; ``instead`` is a sentence that names the call to use.
    """
    needed = count * _FLOAT_BYTES
    if needed <= _ALWAYS_FITS:
        return
    free, where = _tightest()
    if needed > free:
        raise TooLargeError(
            f"{job} needs {_amount(needed)} of memory, and {_amount(free)} is free{where}. ",
            instead,
        )


def fits_in_memory(size: float) -> bool:
    """Whether a job of ``size`` bytes leaves half of the free memory for what follows it."""
    return size <= _ALWAYS_FITS or 2 * size <= _tightest()[0]


def needs_mapping(size: float) -> bool:
    """Whether ``size`` bytes would nearly fill the memory, and a mapped file would not."""
    free, where = _tightest()
    return size > _NEARLY_ALL * free and where != _OF_ADDRESSES


def threads_that_fit(wanted: int, size: float) -> int:
    """How many threads the limits of this process leave room for, beside ``size`` bytes."""
    room = [(left - size) // (_BLAS_BUFFER + _STACK_AND_HEAP) for left, _ in _left_to_process()]
    return 1 + int(max(0, min([wanted - 1, *room])))


def _tightest() -> tuple[int, str]:
    """The bytes that the machine, the process and its container all leave, and by which limit."""
    free, where = min(
        [
            (psutil.virtual_memory().available, ""),
            *_left_to_process(),
            *((left, " within the limit of this container") for left in _left_to_container()),
        ]
    )
    return max(free, 0), where


def _left_to_process() -> Iterator[tuple[int, str]]:
    # Windows has no such limits, and macOS does not hold a process to them.
    if sys.platform == "linux":
        import resource

        kinds = (resource.RLIMIT_AS, "vms", _OF_ADDRESSES), (resource.RLIMIT_DATA, "data", _OF_DATA)
        for kind, used, where in kinds:
            limit = resource.getrlimit(kind)[0]
            if limit != resource.RLIM_INFINITY:
                yield limit - getattr(psutil.Process().memory_info(), used) - _BLAS_BUFFER, where


def _left_to_container() -> Iterator[int]:
    """For the control group of this process, and for each above it that has a limit."""
    try:
        memberships = (_ROOT / "proc/self/cgroup").read_text(errors="replace").splitlines()
    except OSError:
        return
    for line in memberships:
        controllers, _, name = line.partition(":")[2].partition(":")
        for controller in _CONTROL_GROUPS.keys() & controllers.split(","):
            top, *files = _CONTROL_GROUPS[controller]
            group = PurePosixPath(name.lstrip("/"))
            # A container may know its group by the host's name for it, and see it as the top.
            for folder in (group, *group.parents):
                with suppress(OSError, ValueError):
                    yield _left_in(_ROOT / top / folder, *files)


def _left_in(group: Path, limit: str, use: str, total: str) -> int:
    left = int((group / limit).read_text()) - int((group / use).read_text())
    # Cached files count as used, but give way.
    with suppress(OSError):
        counts = dict(map(str.split, (group / "memory.stat").read_text().splitlines()))
        left += sum(int(counts.get(f"{total}{age}_file", 0)) for age in ("active", "inactive"))
    return left


def _amount(size: float) -> str:
    return f"{size / 1e9:,.1f} GB" if size >= 1e9 else f"{size / 1e6:,.0f} MB"
