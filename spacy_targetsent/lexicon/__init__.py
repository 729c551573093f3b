"""Sentiment lexicons, and the forms in which they list words."""

from .lexicon import Lexicon

__all__ = ["Lexicon"]
