"""The study: the one place where the steps from a source to its answers are wired together.

The command, the app and exported scripts all hold a `Study`, and its `Settings` own every default.
"""

from lsa_port.study.filters import Filter
from lsa_port.study.findings import Finding
from lsa_port.study.groups import Groups
from lsa_port.study.report.reporting import REPORT_SECTIONS
from lsa_port.study.settings import Settings
from lsa_port.study.study import Study
from lsa_port.study.themes.result import Themes
from lsa_port.study.trends import Trends
from lsa_port.study.units import Units
from lsa_port.table.columns import AmbiguousDatesError

__all__ = [
    "REPORT_SECTIONS",
    "AmbiguousDatesError",
    "Filter",
    "Finding",
    "Groups",
    "Settings",
    "Study",
    "Themes",
    "Trends",
    "Units",
]
