"""Splits CSV and its relatives into rows of cells."""
