"""From the model's reading of a text to its verdicts on names, aspects and the subject.

This works on character offsets, so that tables can be scored without making a Doc for each row.
"""

from bisect import bisect_left
from collections.abc import Iterable, Sequence
from functools import lru_cache
from itertools import accumulate
from typing import TYPE_CHECKING, NamedTuple

from ..labels import ASPECT
from ..names.anaphora import follow_ups
from ..names.entries import BRAND, SUBJECT_TYPE, kind_of_type
from ..names.finding import NameFinder
from ..names.grouping import NameMention, defined_acronyms, group_mentions
from ..names.junk import is_junk
from ..names.short_forms import bare_brand
from ..opinions import Opinion, TargetOpinions, gather_targets

if TYPE_CHECKING:
    from ..neural.model import SentimentModel
    from ..neural.reading import Reading

# P(negative), P(neutral) and P(positive).
Probabilities = list[float]
# How sure a sentence about "the company" must be to speak for the name before it.
_MIN_CARRIED = 0.8
# The whole text's share in the verdict on a mention of its subject.
_WHOLE_TEXT_WEIGHT = 0.7


class AspectVerdict(NamedTuple):
    start: int
    end: int
    probabilities: Probabilities
    target: str | None


class Verdicts(NamedTuple):
    """`subject` is the verdict on a subject that the text does not name."""

    mentions: list[Probabilities]
    aspects: list[AspectVerdict]
    subject: Probabilities | None

    def by_target(
        self, text: str, mentions: Sequence[NameMention], subject: str | None
    ) -> list[TargetOpinions]:
        """The same as `doc_opinions` gives once these are written to a Doc."""
        return gather_targets(
            text,
            mentions,
            [Opinion.of(*m[:3], probs) for m, probs in zip(mentions, self.mentions, strict=True)],
            [(Opinion.of(*a[:2], ASPECT, a.probabilities), a.target) for a in self.aspects],
            subject,
            Opinion.of_subject(self.subject) if self.subject else None,
        )


def names_in(
    reading: "Reading", subject: str | None = None, known: Sequence[NameMention] = ()
) -> list[NameMention]:
    """The subject's mentions, the known names and the model's own, in that order of precedence."""
    found = [
        NameMention(name.start, name.end, name.entity_type)
        for name in reading.names()
        if not is_junk(reading.text[name.start : name.end])
    ]
    # Earlier models, which have no aspect head, keep finding the names that they found.
    if "(" in reading.text and "aspect" in reading.logits:
        found = sorted([*found, *_beside(defined_acronyms(reading.text, found), found)])
    for preferred in (known, subject_mentions(reading.text, subject) if subject else ()):
        if preferred:
            found = sorted([*preferred, *_beside(found, preferred)])
    return found


def subject_mentions(text: str, subject: str) -> list[NameMention]:
    return [NameMention(m.start, m.end, SUBJECT_TYPE, subject) for m in _finder(subject).find(text)]


def read_verdicts(
    model: "SentimentModel",
    reading: "Reading",
    mentions: Sequence[NameMention],
    subject: str | None = None,
    *,
    with_aspects: bool = False,
    has_all_names: bool = True,
) -> Verdicts:
    """Score mentions, which are in text order. Unless `has_all_names`, the text may have others."""
    probabilities = reading.sentiment([mention[:2] for mention in mentions]).tolist()
    # Pipelines that were saved with an earlier model keep giving the results that they gave.
    if model.finds_aspects:
        _carry_back(reading, mentions, probabilities, has_all_names)
    if not (subject or with_aspects):
        return Verdicts(probabilities, [], None)

    others = [] if has_all_names else _beside(names_in(reading), mentions)
    aspects = reading.aspects([name[:2] for name in (*mentions, *others)]) if with_aspects else []
    if not (subject or aspects):
        return Verdicts(probabilities, [], None)
    targets = {
        i: name for name, own in group_mentions(reading.text, mentions, subject) for i in own
    }
    verdicts = [
        AspectVerdict(
            int(aspect.start),
            int(aspect.end),
            list(map(float, aspect.probabilities)),
            subject if aspect.owner is None else targets.get(aspect.owner),
        )
        for aspect in aspects
    ]
    if not (subject and reading.text.strip()):
        return Verdicts(probabilities, verdicts, None)
    whole = reading.subject_sentiment().tolist()
    own = [position for position, name in targets.items() if name == subject]
    if not own:
        return Verdicts(probabilities, verdicts, whole)
    # A review's verdict on its subject lies in all of it, not only beside the name.
    tone = whole.index(max(whole))
    agrees = any(probabilities[i].index(max(probabilities[i])) == tone for i in own)
    if agrees or not _is_a_rivals_tone(reading, [mentions[i] for i in own], tone):
        for i in own:
            pairs = zip(probabilities[i], whole, strict=True)
            probabilities[i] = [p + _WHOLE_TEXT_WEIGHT * (w - p) for p, w in pairs]
    return Verdicts(probabilities, verdicts, None)


def _is_a_rivals_tone(reading: "Reading", own: Sequence[NameMention], tone: int) -> bool:
    """As in "Monzo is awful, I love Revolut". A brand's staff are no rivals of it."""
    names = names_in(reading)
    others = _beside(names, own)
    kinds = {kind_of_type(name.entity_type) for name in set(names) - set(others)} or {BRAND}
    rivals = [name[:2] for name in others if kind_of_type(name.entity_type) in kinds]
    return tone in reading.sentiment(rivals).argmax(1)


def _carry_back(
    reading: "Reading",
    mentions: Sequence[NameMention],
    probabilities: list[Probabilities],
    has_all_names: bool,
) -> None:
    """Give a neutral mention the verdict of the next sentences, where they go on about it."""
    references = list(follow_ups(reading.text, mentions))
    if references and not has_all_names:
        # "The company" may be one that is not being scored.
        everyone = sorted([*mentions, *_beside(names_in(reading), mentions)])
        positions = {mention: position for position, mention in enumerate(mentions)}
        references = [
            (positions[everyone[position]], offsets)
            for position, offsets in follow_ups(reading.text, everyone)
            if everyone[position] in positions
        ]
    if not references:
        return
    later = reading.sentiment([offsets for _, offsets in references]).tolist()
    for (position, _), verdict in zip(references, later, strict=True):
        if not _is_polar(probabilities[position]) and max(verdict[::2]) >= _MIN_CARRIED:
            probabilities[position] = verdict


def _is_polar(probabilities: Probabilities) -> bool:
    return probabilities[1] < max(probabilities)


def _beside(names: Iterable[NameMention], others: Sequence[NameMention]) -> list[NameMention]:
    """The names that overlap none of the others, which are in text order."""
    starts = [other.start for other in others]
    reaches = list(accumulate((other.end for other in others), max, initial=0))
    return [name for name in names if reaches[bisect_left(starts, name.end)] <= name.start]


@lru_cache(maxsize=1024)
def _finder(subject: str) -> NameFinder:
    try:
        return NameFinder({subject: filter(None, [bare_brand(subject)])})
    except ValueError:
        # A subject may be anything, such as a product's link, that no text can be said to name.
        return NameFinder()
