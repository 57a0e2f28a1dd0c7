"""Experiments and lessons: their files, and running them on one machine or on thousands."""
