"""Scripts that make the bundled models and the demo recording."""
