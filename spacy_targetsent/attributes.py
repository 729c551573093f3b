"""Registering extension attributes beside those of other code."""

from typing import Any

from spacy.tokens import Doc, Span, Token

Owner = type[Doc] | type[Span] | type[Token]


def register(owner: Owner, name: str, **definition: Any) -> None:
    """As `owner.set_extension`, but an attribute that is there already stays."""
    if not owner.has_extension(name):
        owner.set_extension(name, **definition)


def claim(owner: Owner, name: str, default: Any = None) -> None:
    """Register an attribute that we write. Fail if other code's attribute would hide our values."""
    register(owner, name, default=default)
    _, method, getter, _ = owner.get_extension(name)
    if method or getter:
        raise ValueError(
            f"Other code computes {owner.__name__}._.{name}, which would hide the value written "
            f"there. Rename that extension, or call {owner.__name__}.remove_extension({name!r})."
        )
