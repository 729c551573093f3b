"""Extended targets (section 3.3) and competitors (section 3.4)."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import chain

from ..names.keys import name_key
from .cues import term_of, versus_terms
from .pile import PreparedPost, Sample
from .recipe import Recipe
from .relatedness import Relatedness
from .user_names import UserNames

# Without a tagger, every word is a candidate.
_NOUN_TAGS = ("NOUN", "PROPN", "")

# Authors, so that one busy account makes no term. A post without one counts by its number.
Voices = defaultdict[str, set[str | int]]


@dataclass
class TermLearner:
    """Makes both lists, best first, and keeps a term out of one if it is in the other."""

    samples: Sequence[Sample]
    relatedness: Relatedness
    recipe: Recipe
    users: UserNames

    def learn(
        self, related: Sequence[str] | None = None, competitors: Sequence[str] | None = None
    ) -> tuple[list[str], list[str]]:
        """Related terms and competitors. A list that is given stays as it is, and wins a clash."""
        if competitors is None and related is None and self.recipe.competitors_win:
            competitors = list(self._competitors())
        if related is None:
            related = _without(self._related(), competitors or ())
        if competitors is None:
            competitors = _without(self._competitors(), related)
        return list(related), list(competitors)

    def _related(self) -> list[str]:
        raise NotImplementedError

    def _competitors(self) -> list[str]:
        raise NotImplementedError

    def _voices(self, terms_of: Callable[[PreparedPost], Iterable[str]]) -> Voices:
        voices: Voices = defaultdict(set)
        for number, sample in enumerate(self.samples):
            for term in terms_of(sample.parsed):
                voices[term].add(sample.raw.author or number)
        return voices


class PaperTerms(TermLearner):
    """The nouns that go with the target, and the words across "vs" from it."""

    def _related(self) -> list[str]:
        # A noun of a post or two has a high PMI just because it was drawn from these posts.
        voices = self._voices(nouns_of)
        return ranked(
            {
                term: len(own)
                for term, own in voices.items()
                if len(own) >= max(self.recipe.min_authors, self.recipe.word_min_posts)
                and term not in self.users
                and self.relatedness.is_above(term, self.recipe.related_pmi)
            }
        )

    def _competitors(self) -> list[str]:
        # One "vs" is too little to take a word from the related terms.
        least = 2 if self.recipe.competitors_win else 1
        counts = Counter(term for s in self.samples for term in set(versus_terms(s.parsed)))
        return ranked(
            {
                term: count
                for term, count in counts.items()
                if count >= least
                and not self.users.is_handle(term)
                and self.relatedness.is_above(term, self.recipe.competitor_pmi)
            }
        )


def ranked(merits: dict[str, int]) -> list[str]:
    return sorted(merits, key=lambda term: (-merits[term], term))


def _without(terms: Iterable[str], taken: Iterable[str]) -> list[str]:
    keys = set(map(name_key, taken))
    return [term for term in terms if name_key(term) not in keys]


def nouns_of(parsed: PreparedPost) -> Iterator[str]:
    post = parsed.post
    named = set(chain.from_iterable(parsed.mentions))
    for i, (form, tag) in enumerate(zip(post.forms, post.tags, strict=True)):
        if tag in _NOUN_TAGS and post.kept[i] and i not in named and term_of(form).isalnum():
            yield term_of(form)
