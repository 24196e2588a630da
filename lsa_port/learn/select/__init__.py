"""Scoring terms against classes, and keeping the best."""
