"""Measures of quality and speed, for every component."""
