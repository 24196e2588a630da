"""Reads and writes spreadsheets. calamine gives the values, and the layouts give the rest."""
