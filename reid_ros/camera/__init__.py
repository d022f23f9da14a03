"""One frame's geometry and light."""
