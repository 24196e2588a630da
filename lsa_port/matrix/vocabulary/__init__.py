"""Looks at the words of a corpus: the table of terms, collocations and concordances."""
