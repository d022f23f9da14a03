"""Metrics, protocols and plots."""
