"""Compares and combines words, texts and vectors by their places in a space."""
