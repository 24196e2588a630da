"""The layout that the Themes and Map views share, and the link that renews it."""

import pandas as pd

from lsa_port_gui.model.themes import LayOut
from lsa_port_gui.pages.page import Page
from lsa_port_gui.widgets.basics import Card, button


class MapLayout:
    """``link`` belongs on the map's card, and shows while the layout is that of another k."""

    def __init__(self, page: Page) -> None:
        self._page = page
        self.link = button("", lambda: page.controller.retry(self._wanted), "link")
        self.link.hide()

    @property
    def _wanted(self) -> LayOut:
        return LayOut(self._page.state.study.space.k)

    def points(self, card: Card) -> pd.DataFrame | None:
        """``None`` while the card says why there are none."""
        shown = self._page.controller.latest(wanted := self._wanted)
        points = self._page.result(shown, card)
        is_outdated = points is not None and shown != wanted
        self.link.setText(f"Redraw for k = {wanted.k}")
        self.link.setVisible(is_outdated)
        if points is not None:
            card.show_content(note=f"Laid out at k = {shown.k}." * is_outdated)
        return points
