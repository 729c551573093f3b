"""The default recipe's lists: the aspects and the rival names that the model finds most often."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Any

from ..folding import fold
from ..labels import SIGILS
from ..names.entries import usual_spelling
from ..names.finding import NameFinder
from ..names.keys import name_key, readable
from .cues import compared_names, without_model
from .pile import PreparedPost
from .terms import TermLearner, ranked

_CUE_WEIGHTS = {"vs": 3, "switch": 3, "than": 2, "over": 2}
# These also join a product with its sibling ("iPhone or iPad") and with its maker.
_WEAK_CUES = ("or", "contrast")
# Shares of a name's uses. With the first at weak cues, it seldom comes up but as the alternative.
# With less than the second at strong ones, it is a companion, as Apple is of the iPhone.
_ALTERNATIVE_SHARE, _MIN_COMPARED_SHARE = 0.2, 0.01
# In a large pile, any name is compared with the target now and then.
_MIN_SHARE_OF_BEST = 0.1


@dataclass
class _Rival:
    """A name beside the target's: how it is written, what it is taken for, and who compares it."""

    spellings: Counter[str] = field(default_factory=Counter)
    kinds: Counter[str | None] = field(default_factory=Counter)
    voices: defaultdict[str, set[str | int]] = field(default_factory=lambda: defaultdict(set))

    @property
    def support(self) -> int:
        n_uses = self.spellings.total()
        n_weak = sum(len(self.voices[cue]) for cue in _WEAK_CUES)
        strong = sum(weight * len(self.voices[cue]) for cue, weight in _CUE_WEIGHTS.items())
        if n_weak >= _ALTERNATIVE_SHARE * n_uses:
            return strong + n_weak
        if sum(len(self.voices[cue]) for cue in _CUE_WEIGHTS) < _MIN_COMPARED_SHARE * n_uses:
            return 0
        return strong + min(strong, n_weak)

    @property
    def name(self) -> str | None:
        """None for an account, which is only ever written with its "@"."""
        plain = {name: n for name, n in self.spellings.items() if not name.startswith("@")}
        return usual_spelling(plain).lstrip(SIGILS) if plain else None


class RankedTerms(TermLearner):
    def _related(self) -> list[str]:
        spellings: defaultdict[str, Counter[str]] = defaultdict(Counter)

        def aspects_of(parsed: PreparedPost) -> Iterator[str]:
            for aspect in parsed.aspects:
                written = readable(aspect).lower().lstrip(SIGILS)
                spellings[name_key(written)][written] += 1
                yield name_key(written)

        counts = {
            ranked(spellings[key])[0]: len(voices)
            for key, voices in self._voices(aspects_of).items()
            if len(voices) >= self.recipe.min_authors
        }
        return [
            term
            for term in ranked(counts)
            if not any(word in self.users for word in fold(term).split())
            and self.relatedness.is_above(term, self.recipe.related_pmi)
        ][: self.recipe.max_related]

    def _competitors(self) -> list[str]:
        recipe, own = self.recipe, self._own_spellings()
        kinds = Counter(sample.parsed.kind for sample in self.samples if sample.parsed.kind)
        supports = {
            name: rival.support
            for key, rival in self._rivals().items()
            if rival.support >= recipe.competitor_support
            and not any(_is_form_of(key, spelling) for spelling in own)
            and _commonest(kinds) in (None, _commonest(rival.kinds))
            and (name := rival.name)
            and self.relatedness.is_above(name, recipe.competitor_pmi)
        }
        least = _MIN_SHARE_OF_BEST * max(supports.values(), default=0)
        names = [name for name in ranked(supports) if supports[name] >= least]
        # "Samsung Galaxy" would take its mentions from "Samsung".
        return [name for name in names if not NameFinder(set(names) - {name}).find(name)][
            : recipe.max_competitors
        ]

    def _own_spellings(self) -> set[str]:
        return {
            parsed.post.text_of(mention)
            for _, parsed, _ in self.samples
            for mention in parsed.mentions
        }

    def _rivals(self) -> dict[str, _Rival]:
        rivals: defaultdict[str, _Rival] = defaultdict(_Rival)
        for number, (raw, parsed, _) in enumerate(self.samples):
            for cue, name in compared_names(parsed, self.relatedness.lang):
                if cue in self.recipe.cues:
                    key = name_key(without_model(name.text))
                    rivals[key].voices[cue].add(raw.author or number)
        for name in (name for sample in self.samples for name in sample.parsed.names):
            if rival := rivals.get(name_key(family := without_model(name.text))):
                rival.spellings[family] += 1
                rival.kinds[name.kind] += 1
        return rivals


def _is_form_of(key: str, spelling: str) -> bool:
    """As "iPhones" is of iPhone, and "American" and "AA" are of @AmericanAir."""
    own, initials = name_key(spelling), "".join(filter(str.isupper, spelling))
    return key.startswith(own) or own.startswith(key) or key == fold(initials)


def _commonest(kinds: Counter[Any]) -> str | None:
    return kinds.most_common(1)[0][0] if kinds else None
