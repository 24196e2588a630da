"""k-means, hierarchical clustering and their scores."""
