"""The project's own format."""

from lsa_port.io.file_format import Format
from lsa_port.io.store.files import read_content

FORMATS = (
    Format(
        "lsa-port file",
        (".lsa",),
        writes={"saved": (".lsa",)},
        read_space=lambda it: read_content(it.path, "space", [], it.options.progress)["space"],
        is_saved=True,
    ),
)
