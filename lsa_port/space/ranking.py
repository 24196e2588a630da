"""Former names."""

from lsa_port.core.checks import check_top
from lsa_port.space import geometry
from lsa_port.space.geometry import OUTSIDE as OUTSIDE
from lsa_port.space.geometry import Expression as Expression

checked_top = check_top
understood = geometry.parse_query
term_or_text = geometry.parse_term_or_query
