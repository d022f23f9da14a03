"""Remembering people, and deciding who a track is."""
