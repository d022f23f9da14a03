"""Reads bags, folders and videos."""
