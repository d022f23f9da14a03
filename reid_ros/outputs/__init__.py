"""Messages, files, video and the report."""
