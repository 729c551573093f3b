"""Distance-weighted lexicon scores, Equation 5, and the paper's two relabelling algorithms."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, pairwise
from math import inf
from typing import NamedTuple

from spacy.tokens import Doc, Span

from ..labels import COMPETITORS_KEY, NEGATIVE, NEUTRAL, POSITIVE, RELATED_KEY
from ..names.marking import matched_spans
from .comparisons import find_comparisons
from .posts import ParsedPost

_NEGATION_REACH = 3
_SIGNS = {NEGATIVE: -1, NEUTRAL: 0, POSITIVE: 1}
_OPPOSITES = {NEGATIVE: POSITIVE, NEUTRAL: NEUTRAL, POSITIVE: NEGATIVE}


class Places(NamedTuple):
    """The tokens of a post that belong to the target, its related terms and its competitors."""

    target: set[int]
    related: set[int]
    competitors: set[int]

    @classmethod
    def of(cls, *groups: Iterable[range]) -> "Places":
        target, related, competitors = (set(chain.from_iterable(group)) for group in groups)
        return cls(target, related - competitors, competitors - target)

    @classmethod
    def from_doc(cls, doc: Doc, mentions: Sequence[Span]) -> "Places":
        """For the mentions of one target, in a Doc that the matchers have seen."""
        related = [span for span in matched_spans(doc, RELATED_KEY) if span.id == mentions[0].id]
        groups = (mentions, related, matched_spans(doc, COMPETITORS_KEY))
        return cls.of(*([range(span.start, span.end) for span in group] for group in groups))


class SentimentWord(NamedTuple):
    """A token with a lexicon score, and its distances, which are infinite to what is absent."""

    token: int
    score: float
    to_target: float
    to_competitor: float
    # In a comparison, 1 if the word counts for the target and -1 if against it; else 0.
    side: int = 0

    @property
    def on_target_score(self) -> float:
        """Equation 5: a word nearer to a competitor counts for the target with its sign turned."""
        if self.side:
            return self.side * self.score / min(self.to_target, self.to_competitor)
        if self.to_target <= self.to_competitor:
            return self.score / self.to_target
        return -self.score / self.to_competitor


class Tree:
    """A post's dependency trees. One edge joins each root to the next."""

    def __init__(self, heads: Sequence[int]) -> None:
        roots = [i for i, head in enumerate(heads) if i == head]
        self._neighbours: list[list[int]] = [[] for _ in heads]
        for one, other in chain(enumerate(heads), pairwise(roots)):
            self._neighbours[one].append(other)
            self._neighbours[other].append(one)

    def distances(self, sources: Iterable[int]) -> list[float]:
        """Edges from each token to the nearest source."""
        found = [inf] * len(self._neighbours)
        queue = list(sources)
        for source in queue:
            found[source] = 0
        # The queue grows while it is read.
        for token in queue:
            for neighbour in self._neighbours[token]:
                if found[neighbour] == inf:
                    found[neighbour] = found[token] + 1
                    queue.append(neighbour)
        return found


class ScoredPost:
    """What all the targets of a post share, worked out once."""

    def __init__(
        self, post: ParsedPost, scores: Sequence[float], *, negation: bool, comparisons: bool
    ) -> None:
        scores = _negated(post, scores) if negation else scores
        self.scores = {i: score for i, score in enumerate(scores) if score}
        self._tree = Tree(post.heads)
        self._comparisons = list(find_comparisons(post.forms)) if comparisons else []
        self._competitors: set[int] | None = None
        self._to_competitor: list[float] = []

    def words(self, places: Places) -> Iterator[SentimentWord]:
        """The scored tokens. The words of a name, such as Best Buy, express nothing."""
        if places.competitors != self._competitors:
            self._competitors = places.competitors
            self._to_competitor = self._tree.distances(places.competitors)
        to_target = self._tree.distances(places.target | places.related)
        to_competitor, names = self._to_competitor, places.target | places.competitors
        sides: dict[int, int] = {}
        for comparison in self._comparisons:
            sides |= comparison.sides(*places)
        return (
            SentimentWord(i, score, to_target[i] or 1, to_competitor[i], sides.get(i, 0))
            for i, score in self.scores.items()
            if i not in names
        )


def is_off_target(words: Sequence[SentimentWord], threshold: float) -> bool:
    """Algorithm 1: whether too little of the post's lexicon score lies near the target."""
    whole = sum(word.score for word in words)
    on_target = sum(word.score / word.to_target for word in words)
    # Scores that cancel out leave a rounding error, not an exact 0.
    return abs(whole) > 1e-9 and abs(whole - on_target) / abs(whole) > threshold


def is_about_competitor(label: str, words: Sequence[SentimentWord], threshold: float) -> bool:
    """Algorithm 2: whether the post's label is the opinion of a competitor, not of the target."""
    on_target = sum(word.score / word.to_target for word in words)
    on_competitor = sum(word.score / word.to_competitor for word in words)
    return (
        label != NEUTRAL
        and abs(on_target - on_competitor) > threshold
        and _SIGNS[label] == _sign(on_competitor) != _sign(on_target)
    )


def target_label(
    label: str, words: Sequence[SentimentWord], neutral_threshold: float, invert_threshold: float
) -> str:
    """From the label of a whole post to the label toward its target."""
    if is_about_competitor(label, words, invert_threshold):
        return _OPPOSITES[label]
    return NEUTRAL if is_off_target(words, neutral_threshold) else label


def _sign(number: float) -> int:
    return (number > 0) - (number < 0)


def _negated(post: ParsedPost, scores: Sequence[float]) -> list[float]:
    """Turn the sign of the few words after a negation, as far as the next punctuation mark."""
    turned = []
    reach = 0
    for score, form, negates in zip(scores, post.forms, post.negates, strict=True):
        turned.append(0.0 if negates else -score if reach > 0 else score)
        reach = _NEGATION_REACH if negates else reach - 1 if form[-1:].isalnum() else 0
    return turned
