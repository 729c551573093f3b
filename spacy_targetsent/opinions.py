"""What a text says of each target, as plain data. Docs and result tables both show this."""

from collections.abc import Iterable, Sequence
from typing import Any, NamedTuple

from .labels import SENTIMENTS
from .names.entries import SUBJECT_TYPE
from .names.grouping import NameMention, group_mentions
from .names.keys import name_key
from .tone import overall_tone


class Opinion(NamedTuple):
    """The sentiment toward a name or an aspect. Toward a whole text's subject, `end` is 0."""

    start: int
    end: int
    entity_type: str
    sentiment: str
    score: float
    confidence: float

    @classmethod
    def of(cls, start: int, end: int, entity_type: str, probs: Sequence[float]) -> "Opinion":
        """From P(negative), P(neutral) and P(positive)."""
        confidence = max(probs)
        label = SENTIMENTS[probs.index(confidence)]
        return cls(start, end, entity_type, label, probs[-1] - probs[0], confidence)

    @classmethod
    def of_subject(cls, probs: Sequence[float]) -> "Opinion":
        return cls.of(0, 0, SUBJECT_TYPE, probs)


class TargetOpinions(NamedTuple):
    """A target's mentions and aspects, in text order. The aspects of no target have no name.

    `is_given` tells that the name is the user's own: a subject, or a span's id.
    """

    name: str
    mentions: list[Opinion]
    aspects: list[Opinion]
    is_given: bool = False

    @property
    def label(self) -> str:
        return overall_tone([(mention.sentiment, mention.score) for mention in self.mentions])

    @property
    def score(self) -> float:
        return sum(mention.score for mention in self.mentions) / len(self.mentions)

    @property
    def counts(self) -> dict[str, int]:
        labels = [mention.sentiment for mention in self.mentions if mention.end]
        return {label: labels.count(label) for label in SENTIMENTS}

    def summary(self, text: str) -> dict[str, Any]:
        return {
            "target": self.name,
            "mentions": [[mention.start, mention.end] for mention in self.mentions if mention.end],
            "counts": self.counts,
            "score": self.score,
            "label": self.label,
            "aspects": [describe_aspect(text, aspect) for aspect in self.aspects],
        }


def describe_aspect(text: str, aspect: Opinion) -> dict[str, Any]:
    start, end, _, sentiment, score, _ = aspect
    return {
        "text": text[start:end],
        "start": start,
        "end": end,
        "sentiment": sentiment,
        "score": score,
    }


def gather_targets(
    text: str,
    mentions: Sequence[NameMention],
    opinions: Sequence[Opinion],
    aspects: Iterable[tuple[Opinion, str | None]] = (),
    subject: str | None = None,
    subject_opinion: Opinion | None = None,
) -> list[TargetOpinions]:
    """Sort a text's opinions by target. Each aspect comes with the name of its target, or None."""
    targets = []
    for name, positions in group_mentions(text, mentions, subject):
        own = [opinions[position] for position in positions]
        if subject_opinion and name == subject:
            own.append(subject_opinion)
        if own:
            is_given = name == subject or any(mentions[position].id for position in positions)
            targets.append(TargetOpinions(name, own, [], is_given))
    if not (aspects := list(aspects)):
        return targets
    # Later components may have renamed a target, so each of its spellings leads to it too.
    by_key = {name_key(text[m.start : m.end]): t for t in reversed(targets) for m in t.mentions}
    by_key.update((name_key(target.name), target) for target in reversed(targets))
    nobody = TargetOpinions("", [], [])
    for aspect, owner in aspects:
        (by_key.get(name_key(owner), nobody) if owner else nobody).aspects.append(aspect)
    return [*targets, nobody] if nobody.aspects else targets
