"""Editing the words: the menu on a term in any view, and the panes of the Words view."""
