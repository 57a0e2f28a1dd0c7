"""The Mark I: plugboard, association units, potentiometers and response units."""
