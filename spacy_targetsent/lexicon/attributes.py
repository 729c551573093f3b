"""`token._.lexicon_score`, for a whole Doc at a time."""

from collections.abc import Sequence

from spacy.tokens import Doc, Token

from ..attributes import claim


def claim_lexicon_score() -> None:
    # The default is a number, because spaCy's Matcher cannot compare None.
    claim(Token, "lexicon_score", 0.0)


def read_lexicon_scores(doc: Doc) -> list[float]:
    """Each token's score, or 0 where no lexicon has run."""
    if not doc.user_data or not Token.has_extension("lexicon_score"):
        return [0.0] * len(doc)
    return [token._.lexicon_score or 0.0 for token in doc]


def write_lexicon_scores(doc: Doc, scores: Sequence[float]) -> None:
    """Set each token's score, without storing the many that are 0."""
    for i, (old, new) in enumerate(zip(read_lexicon_scores(doc), scores, strict=True)):
        if new != old:
            doc[i]._.lexicon_score = new
