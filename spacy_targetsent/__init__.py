"""Sentiment toward each name in a text, as spaCy components.

Importing the package registers the attributes, so saved Docs can be read without a pipeline.
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from .about import __version__
from .export import doc_to_json
from .extensions import register_extensions

if TYPE_CHECKING:
    from .analysis.frames import analyze
    from .explain.evidence import evidence
    from .explain.view import render

__all__ = ["__version__", "analyze", "doc_to_json", "evidence", "render"]

# These need libraries that a pipeline does not, so they wait until asked for.
_LAZY_MODULES = {
    "analyze": "analysis.frames",
    "evidence": "explain.evidence",
    "render": "explain.view",
}


def __getattr__(name: str) -> Any:
    if name not in _LAZY_MODULES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(f".{_LAZY_MODULES[name]}", __name__), name)


register_extensions()
