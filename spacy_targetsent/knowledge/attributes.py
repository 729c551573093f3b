"""The attributes of the lexicon, the scorer and the SVM. All hold plain data."""

from spacy.tokens import Doc, Span, Token

# Owner, name and default. A Token's default is a number, because Matcher cannot compare None.
_ATTRIBUTES = (
    (Token, "lexicon_score", 0.0),  # target_lexicon
    (Span, "on_target_score", None),  # target_scorer
    (Span, "on_target_words", None),  # target_scorer
)


def claim_attributes() -> None:
    """Register the attributes; fail if other code's attribute would hide our values."""
    # This one is the user's to set or to compute; target_svm only reads it.
    if not Doc.has_extension("author"):
        Doc.set_extension("author", default=None)
    for owner, name, default in _ATTRIBUTES:
        if not owner.has_extension(name):
            owner.set_extension(name, default=default)
        _, method, getter, _ = owner.get_extension(name)
        if method or getter:
            raise ValueError(
                f"Other code computes {owner.__name__}._.{name}, which would hide the value "
                "written there. Rename that extension, or remove it first."
            )
