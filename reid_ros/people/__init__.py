"""Finding, segmenting, measuring and tracking people."""
