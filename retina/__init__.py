"""The 20x20 field of photocells, and everything that can be put in front of it."""
