"""Describing what a person looks like."""
