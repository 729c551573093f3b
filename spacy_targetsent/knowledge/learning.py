"""The steps from a pile of posts to its three lists and its training data."""

from collections.abc import Callable, Container, Iterable, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import NamedTuple

from ..labels import SENTIMENTS
from ..lexicon.lexicon import Lexicon
from ..names.finding import NameFinder
from .features import PostFacts
from .lexicon import WordJudge, confirmed_words, learn_add_on
from .pile import Pile, PreparedPost, RawPost, Sample, vader_label
from .ranked_terms import RankedTerms
from .recipe import Recipe
from .relatedness import Relatedness
from .scoring import Places, ScoredPost, target_label
from .terms import PaperTerms
from .user_names import UserNames


@dataclass(frozen=True)
class Knowledge:
    """What is known of a target, beside its name."""

    base: Lexicon
    add_on: Lexicon
    related: Sequence[str]
    competitors: Sequence[str]
    make_finder: Callable[[tuple[str, ...]], NameFinder] = field(default=NameFinder, compare=False)

    @cached_property
    def _finders(self) -> tuple[NameFinder, NameFinder]:
        return self.make_finder(tuple(self.related)), self.make_finder(tuple(self.competitors))

    def facts(
        self, parsed: PreparedPost, author_counts: Sequence[int], recipe: Recipe
    ) -> PostFacts:
        """The same as the pipeline's components work out, without the cost of a Doc."""
        post = parsed.post
        terms = (post.tokens_at(finder.find(post.text)) for finder in self._finders)
        places = Places.of(parsed.mentions, *terms)
        scores = post.lexicon_scores(self.base, self.add_on)
        scored = ScoredPost(post, scores, negation=recipe.negation, comparisons=recipe.comparisons)
        return PostFacts(post, list(scored.words(places)), author_counts, parsed.model_probs)


def learn_knowledge(
    pile: Pile,
    recipe: Recipe,
    base: Lexicon,
    *,
    background: Iterable[RawPost] | None = None,
    judge: WordJudge | None = None,
    add_on: Lexicon | None = None,
    related: Sequence[str] | None = None,
    competitors: Sequence[str] | None = None,
) -> tuple[Knowledge, str]:
    """Learn the lists that are not given. Also says what the posts were compared with."""
    users = UserNames(pile)
    if add_on is None:
        scores = learn_add_on(pile.training, base, recipe, users)
        add_on = Lexicon.from_scores(confirmed_words(scores, judge) if judge else scores)
    naming = [sample.raw for sample in pile.samples]
    relatedness = Relatedness(naming, pile.others, background, pile.lang)
    learner = RankedTerms if recipe.rank_lists else PaperTerms
    terms = learner(pile.samples, relatedness, recipe, users).learn(related, competitors)
    return Knowledge(base, add_on, *terms), relatedness.source


class TrainingData(NamedTuple):
    posts: list[PostFacts]
    # From the labeller, and after Algorithms 1 and 2.
    first_labels: list[str]
    labels: list[str]
    # The posts whose label is too doubtful to learn from.
    doubtful: list[PostFacts]


def training_data(pile: Pile, knowledge: Knowledge, recipe: Recipe) -> TrainingData:
    data = TrainingData([], [], [], [])
    is_confirmed = recipe.vader_must_agree and recipe.labeller != "vader" and pile.lang == "en"
    trusted = _trusted(pile.training, recipe) if is_confirmed else range(len(pile.training))
    for i, (raw, parsed, label) in enumerate(pile.training):
        others = pile.authors.other_posts(raw.author, raw.text)
        post = knowledge.facts(parsed, others, recipe)
        if i not in trusted and vader_label(parsed, recipe.vader_threshold) != label:
            data.doubtful.append(post)
            continue
        data.posts.append(post)
        data.first_labels.append(label)
        data.labels.append(
            target_label(label, post.words, recipe.neutral_threshold, recipe.invert_threshold)
        )
    return data


def _trusted(samples: Sequence[Sample], recipe: Recipe) -> Container[int]:
    """The samples whose label VADER need not confirm: of each label, the model's surest."""
    trusted: set[int] = set()
    for label in SENTIMENTS:
        sureness = {
            i: sample.parsed.model_probs.max()
            for i, sample in enumerate(samples)
            if sample.label == label and sample.parsed.model_probs is not None
        }
        ranked = sorted(sureness, key=sureness.__getitem__, reverse=True)
        trusted.update(ranked[: round(recipe.trusted_share * len(ranked))])
    return trusted
