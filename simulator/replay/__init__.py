"""Recordings: writing them, reading them and checking them by recomputing."""
