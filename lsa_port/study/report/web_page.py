"""A report as one HTML file that loads nothing."""

from base64 import b64encode
from collections.abc import Sequence
from importlib.resources import files
from pathlib import Path

from lsa_port.study.report.blocks import Block


def write_web_page(title: str, subtitle: str, blocks: Sequence[Block], path: Path) -> None:
    import jinja2

    environment = jinja2.Environment(autoescape=True, trim_blocks=True, lstrip_blocks=True)
    environment.filters |= {
        "kind": lambda block: type(block).__name__,
        "base64": lambda data: b64encode(data).decode(),
    }
    template = files(__package__).joinpath("web_page.html").read_text(encoding="utf-8")
    page = environment.from_string(template).render(title=title, subtitle=subtitle, blocks=blocks)
    path.write_text(page, encoding="utf-8", errors="replace")
