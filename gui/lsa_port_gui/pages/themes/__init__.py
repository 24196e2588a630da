"""The panes of the Themes view."""
