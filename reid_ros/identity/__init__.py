"""The evidence that a track is a person, and the decision."""
