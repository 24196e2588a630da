"""Explaining a class by a short query."""
