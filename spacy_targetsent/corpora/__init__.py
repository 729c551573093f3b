"""Readers for the public corpora, and their splits."""
