"""Sentiment toward each name in a text, as spaCy components.

Importing the package registers the attributes, so saved Docs can be read without a pipeline.
"""

from .export import doc_to_json
from .extensions import register_extensions

__version__ = "0.1.0"
__all__ = ["doc_to_json"]

register_extensions()
