"""Tells the header of a table from its title, its units, its data and its totals."""
