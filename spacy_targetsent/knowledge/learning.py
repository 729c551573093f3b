"""The steps from a pile of posts to its three lists and its training data."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property

from .addon import learn_add_on
from .features import Evidence
from .lexicon import Lexicon
from .names import NameFinder
from .pile import Parsed, Pile, RawPost
from .recipe import Recipe
from .relatedness import Relatedness
from .scoring import Places, sentiment_words, target_label
from .terms import TermLearner


@dataclass(frozen=True)
class Knowledge:
    """What is known of a target, beside its name."""

    base: Lexicon
    add_on: Lexicon
    related: Sequence[str]
    competitors: Sequence[str]

    @cached_property
    def _finders(self) -> tuple[NameFinder, NameFinder]:
        return NameFinder(self.related), NameFinder(self.competitors)

    def evidence(self, parsed: Parsed, author_counts: Sequence[int], negation: bool) -> Evidence:
        """The same as the pipeline's components work out, without the cost of a Doc."""
        post = parsed.post
        terms = (post.tokens_at(finder.find(post.text)) for finder in self._finders)
        places = Places.of(parsed.mentions, *terms)
        scores = post.lexicon_scores(self.base, self.add_on)
        words = sentiment_words(post, scores, places, negation=negation)
        return Evidence(post, words, author_counts, parsed.model_probs)


def learn_knowledge(
    pile: Pile,
    recipe: Recipe,
    base: Lexicon,
    lang: str,
    *,
    background: Iterable[RawPost] | None = None,
    add_on: Lexicon | None = None,
    related: Sequence[str] | None = None,
    competitors: Sequence[str] | None = None,
) -> tuple[Knowledge, str]:
    """Learn the lists that are not given. Also says what the posts were compared with."""
    if add_on is None:
        add_on = Lexicon.from_scores(learn_add_on(pile.training, base, recipe))
    naming = [sample.raw for sample in pile.samples]
    relatedness = Relatedness(naming, pile.others, background, lang)
    terms = TermLearner(pile.samples, relatedness, recipe).learn(related, competitors)
    return Knowledge(base, add_on, *terms), relatedness.source


def training_data(
    pile: Pile, knowledge: Knowledge, recipe: Recipe
) -> tuple[list[Evidence], list[str]]:
    """Each training post, and its label after Algorithms 1 and 2."""
    posts = [
        knowledge.evidence(parsed, pile.authors.other_posts(raw.author, raw.text), recipe.negation)
        for raw, parsed, _ in pile.training
    ]
    labels = [
        target_label(sample.label, post.words, recipe.neutral_threshold, recipe.invert_threshold)
        for sample, post in zip(pile.training, posts, strict=True)
    ]
    return posts, labels
