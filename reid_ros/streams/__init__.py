"""From drivers' messages to frames: topics, presets, decoding, pairing and checks."""
