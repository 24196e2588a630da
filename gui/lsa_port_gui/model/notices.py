"""What the user should know of the input, though nothing failed."""

from collections.abc import Iterable
from typing import NamedTuple

import lsa_port as lp
from lsa_port_gui.model.captions import worded


class Remark(NamedTuple):
    """A warning in the app's words. Its ``documents`` are linked to, not listed."""

    text: str
    documents: tuple[str, ...] = ()


def remarks(messages: Iterable[lp.Message]) -> tuple[Remark, ...]:
    return tuple(
        dict.fromkeys(Remark(str(worded(each.unlisted)), each.documents) for each in messages)
    )
