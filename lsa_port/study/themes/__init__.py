"""What a study's documents are about. `result` has `Themes`, and is the place to start."""
