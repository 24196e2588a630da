import os
import sys
from pathlib import Path

import matplotlib
import pytest
from hypothesis import settings

settings.register_profile("quick", max_examples=50, derandomize=True, deadline=None, database=None)
settings.load_profile("quick")


@pytest.fixture(scope="session")
def qapp(qapp):
    if sys.platform == "win32":
        from PySide6.QtGui import QFont, QFontDatabase

        # Without a screen Qt finds no fonts there, and measures each letter as a wide box.
        for file in Path(matplotlib.get_data_path(), "fonts", "ttf").glob("DejaVuSans*.ttf"):
            QFontDatabase.addApplicationFont(str(file))
        qapp.setFont(QFont("DejaVu Sans", 9))
    return qapp


@pytest.fixture(scope="session")
def corpora():
    """The folder of public corpora, which is not part of the project."""
    beside = Path(__file__).parents[2] / "shared" / "data"
    folder = Path(os.environ.get("LSA_PORT_CORPORA", beside))
    if not folder.is_dir():
        pytest.skip("needs the public corpora: set LSA_PORT_CORPORA to their folder")
    return folder
