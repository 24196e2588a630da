"""Describing a class by a short query that retrieves it from a space.

Why a classifier gave one document its class is in `classify`.
"""
