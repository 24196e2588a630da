"""Selecting terms, classifying, clustering, and judging the results."""

__all__: list[str] = []
