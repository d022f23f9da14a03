"""People and their albums, in memory and in a file."""
