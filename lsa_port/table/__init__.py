"""The user's table: what a cell, a column and a row mean. Knows no file formats."""
