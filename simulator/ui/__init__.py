"""The instrument panel. Screens draw what the machines computed; they never train."""
