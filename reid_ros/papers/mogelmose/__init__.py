"""Møgelmose, Bahnsen and Moeslund 2015."""
