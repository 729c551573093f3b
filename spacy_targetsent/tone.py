"""One label for a target, from all its mentions in a text."""

from collections.abc import Sequence

from .labels import MIXED, NEGATIVE, NEUTRAL, POSITIVE

# Up to this many mentions, as in a post, each opinion counts. With more, one can be a stray.
_FEW = 3
# The mean score from which many mentions lean one way. News that merely reports trouble leans
# negative, so that side needs more. Chosen on half of the PerSenT dev articles.
_LEANING = {NEGATIVE: 0.4, POSITIVE: 0.1}
# Many mentions disagree if each side has this share of them, and half as many as the other.
_MIN_DISSENT = 0.3


def overall_tone(mentions: Sequence[tuple[str, float]]) -> str:
    """The label for mentions of one target, each given as its label and its score.

    It is "mixed" where they really disagree. A mention that is itself "mixed", as a result row
    for a whole target can be, stands on both sides.
    """
    if len(mentions) == 1:
        return mentions[0][0]
    labels = [label for label, _ in mentions]
    n_negative, n_positive = (
        labels.count(pole) + labels.count(MIXED) for pole in (NEGATIVE, POSITIVE)
    )
    fewer, more = sorted((n_negative, n_positive))
    if fewer and 2 * fewer >= more and fewer >= _MIN_DISSENT * len(labels):
        return MIXED
    if len(labels) <= _FEW:
        return NEGATIVE if n_negative else POSITIVE if n_positive else NEUTRAL
    mean = sum(score for _, score in mentions) / len(mentions)
    pole = POSITIVE if mean > 0 else NEGATIVE
    return pole if pole in labels and abs(mean) >= _LEANING[pole] else NEUTRAL
