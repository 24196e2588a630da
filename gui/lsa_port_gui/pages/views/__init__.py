"""One module for each view. None imports another."""
