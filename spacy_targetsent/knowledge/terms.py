"""Extended targets (section 3.3) and competitors (section 3.4)."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from itertools import chain

from ..folding import fold
from ..lexicon.words import word_frequencies
from .cues import compared_terms, is_model_suffix, term_of, versus_terms
from .pile import PreparedPost, Sample
from .recipe import Recipe
from .relatedness import Relatedness

# Without a tagger, every word is a candidate.
_NOUN_TAGS = ("NOUN", "PROPN", "")
_BOILERPLATE = frozenset(
    {"rt", "dm", "via", "amp", "http", "https", "lol", "idk", "bc", "pls", "don"}
)
_CUE_WEIGHTS = {"vs": 3, "switch": 3, "than": 2, "over": 2}
# Beyond this, a higher PMI only means a rarer word, which is no better.
_PMI_CAP = 3.0
_MAX_NAME_FREQUENCY = 2e-5


@dataclass(slots=True)
class _Usage:
    n_tokens: int = 0
    n_nouns: int = 0
    n_names: int = 0
    # Authors, so that one busy account makes no term. A post without one counts by itself.
    voices: set[str | int] = field(default_factory=set)

    @property
    def is_mostly_noun(self) -> bool:
        return self.n_nouns > self.n_tokens / 2


class TermLearner:
    """Both lists, best first: as the paper makes them, or ranked and capped."""

    def __init__(self, samples: Sequence[Sample], relatedness: Relatedness, recipe: Recipe) -> None:
        self.samples = samples
        self.relatedness = relatedness
        self.recipe = recipe
        self.usage: defaultdict[str, _Usage] = defaultdict(_Usage)
        for number, sample in enumerate(samples):
            for term, tag, is_kept in _tagged_terms(sample.parsed):
                usage = self.usage[term]
                usage.n_tokens += 1
                usage.n_nouns += is_kept and tag in _NOUN_TAGS
                usage.n_names += tag == "PROPN"
                usage.voices.add(sample.raw.author or number)

    def learn(
        self, related: Sequence[str] | None = None, competitors: Sequence[str] | None = None
    ) -> tuple[list[str], list[str]]:
        """Related terms and competitors. A list that is given stays as it is, and wins a clash."""
        recipe = self.recipe
        competitors_win = competitors is not None or (related is None and recipe.rank_lists)
        if competitors_win:
            competitors = self._competitors(()) if competitors is None else competitors
        if related is None:
            related = self._related(competitors or ())
        if competitors is None:
            competitors = self._competitors(related)
        return list(related), list(competitors)

    def _related(self, taken: Iterable[str]) -> list[str]:
        recipe, usage = self.recipe, self.usage
        nouns = [
            term
            for term, use in usage.items()
            if use.n_nouns and len(use.voices) >= recipe.min_authors
        ]
        if recipe.rank_lists:
            nouns = [term for term in nouns if usage[term].is_mostly_noun and _is_telling(term)]
        pmis = self._above(recipe.related_pmi, nouns, taken)
        ranked = _ranked(pmis, lambda term: len(usage[term].voices) * min(pmis[term], _PMI_CAP))
        return ranked[: recipe.max_related] if recipe.rank_lists else ranked

    def _competitors(self, taken: Iterable[str]) -> list[str]:
        recipe = self.recipe
        find_terms = compared_terms if recipe.rank_lists or recipe.cues != ("vs",) else versus_terms
        cues: defaultdict[str, Counter[str]] = defaultdict(Counter)
        for sample in self.samples:
            for cue, term in set(find_terms(sample.parsed)):
                if cue in recipe.cues and term in self.usage:
                    cues[term][cue] += 1
        terms = [t for t in cues if not recipe.rank_lists or self._is_well_supported(t, cues[t])]
        ranked = _ranked(
            self._above(recipe.competitor_pmi, terms, taken), lambda t: _support(cues[t])
        )
        return ranked[: recipe.max_competitors] if recipe.rank_lists else ranked

    def _is_well_supported(self, term: str, cues: Counter[str]) -> bool:
        usage = self.usage[term]
        if not (usage.is_mostly_noun and _is_telling(term)):
            return False
        is_name = usage.n_names >= usage.n_tokens / 4
        if _support(cues) >= self.recipe.competitor_support:
            frequency = word_frequencies(self.relatedness.lang).get(term, 0.0)
            return is_name or frequency < _MAX_NAME_FREQUENCY
        # A name that seldom comes up except as the alternative.
        return is_name and cues.total() >= max(self.recipe.min_authors, usage.n_tokens / 5)

    def _above(
        self, threshold: float, terms: Iterable[str], taken: Iterable[str]
    ) -> dict[str, float]:
        excluded = {term_of(fold(term)) for term in taken}
        counted = (t for t in terms if t not in excluded and self.relatedness.n_posts(t))
        return {term: pmi for term in counted if (pmi := self.relatedness.pmi(term)) > threshold}


def _support(cues: Counter[str]) -> int:
    """As "or" also joins siblings ("iPhone or iPad"), it can at most double the other cues."""
    strong = sum(weight * cues[cue] for cue, weight in _CUE_WEIGHTS.items())
    return strong + min(strong, cues["or"])


def _ranked(terms: Iterable[str], merit: Callable[[str], float]) -> list[str]:
    return sorted(terms, key=lambda term: (-merit(term), term))


def _is_telling(term: str) -> bool:
    return not is_model_suffix(term) and term not in _BOILERPLATE


def _tagged_terms(parsed: PreparedPost) -> Iterator[tuple[str, str, bool]]:
    post = parsed.post
    named = set(chain.from_iterable(parsed.mentions))
    for i, form in enumerate(post.forms):
        if i not in named and term_of(form).isalnum():
            yield term_of(form), post.tags[i], post.kept[i]
