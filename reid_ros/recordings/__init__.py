"""Bags, TUM folders and videos in; results out."""
