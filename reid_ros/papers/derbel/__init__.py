"""Derbel et al. 2013."""
