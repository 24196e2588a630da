"""The project's own format."""

from lsa_port.io.file_format import Format
from lsa_port.io.store.files import load_space

FORMATS = (
    Format(
        "lsa-port file",
        (".lsa",),
        writes={"saved": (".lsa",)},
        read_space=lambda it: load_space(it.path, it.options.progress),
        is_saved=True,
    ),
)
