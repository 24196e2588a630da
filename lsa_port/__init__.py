"""Latent semantic analysis with the numbers of R's ``lsa`` package."""
