"""The attributes of the lexicon, the scorer and the SVM. All hold plain data."""

from collections.abc import Sequence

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


def read_lexicon_scores(doc: Doc) -> list[float]:
    """Each token's `_.lexicon_score`, or 0."""
    stored: dict = doc.user_data
    return [stored.get(key, 0.0) for key in _lexicon_score_keys(doc)]


def write_lexicon_scores(doc: Doc, scores: Sequence[float]) -> None:
    """Set each token's `_.lexicon_score`, without storing the many that are the default."""
    stored: dict = doc.user_data
    default = Token.get_extension("lexicon_score")[0]
    for key, score in zip(_lexicon_score_keys(doc), scores, strict=True):
        if score != stored.get(key, default):
            stored[key] = score


def _lexicon_score_keys(doc: Doc) -> list[tuple]:
    """Where spaCy keeps the values. Going through `token._` takes ten times as long."""
    return [("._.", "lexicon_score", start, None) for start in doc.to_array("IDX").tolist()]
