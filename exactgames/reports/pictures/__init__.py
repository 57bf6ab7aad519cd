"""Sets, games, covers and runs as drawings."""
