"""R's ``.rds``, ``.rda`` and ``.RData`` files."""
