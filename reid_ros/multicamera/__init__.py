"""A network of cameras that share one gallery."""
