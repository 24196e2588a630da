"""How much one document or one file of records may hold."""

from lsa_port.errors import TooLargeError

MAX_MARKUP_BYTES = 64 * 1024**2
MAX_NESTING = 1_000
MAX_PAGES = 5_000
MAX_PDF_STREAM_BYTES = 16 * 1024**2
MAX_PDF_CONTENT_BYTES = 256 * 1024**2
MAX_RECORDS = 1_000_000
MAX_FIELDS = 500


def require_at_most(
    count: int, limit: int, what: str, name: str, advice: str = "Split it into smaller files."
) -> None:
    """Refuse a file that has more than ``limit`` of ``what``, as in "pages"."""
    if count > limit:
        raise TooLargeError(f"{name!r} is over the limit of {limit:,} {what}. {advice}")


def require_bytes(size: int, limit: int, what: str, name: str) -> None:
    """As `require_at_most`, for a size that is told in MB."""
    advice = "Split it, or save it as plain text."
    require_at_most(-(-size >> 20), limit >> 20, f"MB of {what}", name, advice)
