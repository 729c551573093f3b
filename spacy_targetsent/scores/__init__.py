"""Measures of quality, for every component."""
