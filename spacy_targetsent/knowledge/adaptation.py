"""From unlabelled posts to a pipeline for one target."""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

import spacy
from spacy.language import Language

from ..lexicon.lexicon import Lexicon, sentiwordnet
from ..neural.model import SentimentModel, bundled_model
from ..neural.storage import ModelFiles
from .learning import Knowledge, learn_knowledge, training_data
from .list_files import write_lists
from .pile import PreparedPost, RawPost, gather, parse_posts
from .recipe import DEFAULT, Recipe
from .svm import train_classifier

DEFAULT_PIPELINE = "en_core_web_sm"
# Entity recognition is slow and not needed. The rest would come from an earlier adaptation.
_LEFT_OUT = (
    "ner",
    "target_matcher",
    "competitor_matcher",
    "target_lexicon",
    "target_scorer",
    "target_svm",
    "target_sentiment",
)


@dataclass
class Adaptation:
    """A trained pipeline, with an account of how it came about."""

    nlp: Language
    knowledge: Knowledge
    # What the posts' words were compared with to find the terms.
    compared_with: str
    n_naming: int
    n_distinct: int
    # The training posts, by their first label and their label after Algorithms 1 and 2.
    labels: Mapping[tuple[str, str], int]

    def to_disk(self, folder: str | Path) -> None:
        """Write the pipeline, with the three lists beside it."""
        self.nlp.to_disk(folder)
        write_lists(Path(folder), self.knowledge)


def adapt(
    posts: Iterable[str | RawPost],
    target: str,
    aliases: Iterable[str] = (),
    *,
    recipe: Recipe = DEFAULT,
    pipeline: str | Path = DEFAULT_PIPELINE,
    model: str | Path | None = None,
    background: Iterable[str | RawPost] | None = None,
    base_lexicon: Lexicon | None = None,
    add_on: Lexicon | None = None,
    related: Sequence[str] | None = None,
    competitors: Sequence[str] | None = None,
    threads: int | None = None,
    on_progress: Callable[[int, int], None] = lambda done, total: None,
) -> Adaptation:
    """Learn a target's word lists from unlabelled posts, and train a classifier for it.

    The result has the pipeline as `nlp`. Its `to_disk(folder)` saves that with the three lists.

    Args:
        posts: Texts, or `RawPost(text, author, date)` items from `spacy_targetsent.knowledge.pile`.
        target: The name of the brand or person.
        aliases: Its other names.
        recipe: The method's settings: `DEFAULT`, `PAPER` or your own `Recipe`, all from
            `spacy_targetsent.knowledge.recipe`.
        pipeline: The spaCy package or folder that tags and parses, or `"blank:en"` for none.
        model: A model folder that labels the posts, in place of the bundled model.
        background: Posts on all kinds of topics, with which the target's posts are compared.
        base_lexicon: A lexicon in place of SentiWordNet.
        add_on: The add-on lexicon. It is learned if you give none.
        related: The related terms. They are learned if you give none.
        competitors: The competitors' names. They are learned if you give none.
        threads: How many threads the bundled model uses. `None` is one for each core.
        on_progress: Called with the number of posts that are done, and their total.
    """
    nlp = load_parser(pipeline)
    lang = str(nlp.lang)
    labeller = _open_model(model) if recipe.needs_model else None
    if lang != "en":
        _check_language(lang, recipe, labeller, base_lexicon)
        recipe = replace(recipe, vader_must_agree=False)
    base = sentiwordnet() if base_lexicon is None else base_lexicon
    matcher: Any = nlp.get_pipe("target_matcher")
    matcher.add(target, aliases)
    spellings = matcher.targets.spellings[target]

    def parse(texts: list[str]) -> Iterator[PreparedPost]:
        for done, parsed in enumerate(parse_posts(texts, nlp, labeller, threads), 1):
            on_progress(done, len(texts))
            yield parsed

    pile = gather(list(_raw(posts)), matcher.targets, parse, recipe)
    knowledge, compared_with = learn_knowledge(
        pile,
        recipe,
        base,
        lang,
        background=None if background is None else _raw(background),
        add_on=add_on,
        related=related,
        competitors=competitors,
    )
    data = training_data(pile, knowledge, recipe)
    classifier = train_classifier(data, recipe)

    # A fresh copy, since the vocabulary of the first holds every word and handle of the posts.
    nlp = load_parser(pipeline)
    matcher = nlp.get_pipe("target_matcher")
    matcher.add(target, spellings, related=knowledge.related)
    rivals: Any = nlp.add_pipe("competitor_matcher")
    for competitor in knowledge.competitors:
        rivals.add(competitor)
    lexicon: Any = nlp.add_pipe("target_lexicon")
    lexicon.base, lexicon.add_on = base, knowledge.add_on
    nlp.add_pipe("target_scorer", config={"negation": recipe.negation})
    svm: Any = nlp.add_pipe("target_svm")
    svm.target, svm.classifier = target, classifier
    svm.model = labeller if classifier.needs_model else None
    svm.authors = pile.authors
    changes = Counter(zip(data.first_labels, data.labels, strict=True))
    return Adaptation(nlp, knowledge, compared_with, pile.n_naming, len(pile.samples), changes)


def load_parser(pipeline: str | Path) -> Language:
    """A spaCy pipeline for tags, lemmas and the parse, with an empty `target_matcher` first."""
    name = str(pipeline)
    if not (name.startswith("blank:") or spacy.util.is_package(name) or Path(name).is_dir()):
        raise ValueError(
            f"The spaCy pipeline {name} is not installed. Get it with `python -m spacy download "
            f"{name}`, or choose another: a package, a folder, or blank:en to do without a parser."
        )
    nlp = spacy.load(name, exclude=_LEFT_OUT)
    nlp.add_pipe("target_matcher", first=True)
    return nlp


def _open_model(folder: str | Path | None) -> SentimentModel:
    if folder is None:
        return bundled_model()
    return SentimentModel(ModelFiles.from_folder(Path(folder).expanduser()))


def _check_language(
    lang: str, recipe: Recipe, model: SentimentModel | None, base_lexicon: Lexicon | None
) -> None:
    if recipe.labeller == "vader" or model is None or lang not in model.languages:
        raise ValueError(
            f"The pipeline's language is {lang!r}, and nothing here can label such posts: "
            "VADER (the paper's recipe) reads English, and the bundled model also Spanish."
        )
    if not base_lexicon:
        raise ValueError(f"SentiWordNet is English: give a base lexicon for {lang!r}.")


def _raw(posts: Iterable[str | RawPost]) -> Iterator[RawPost]:
    return (RawPost(post) if isinstance(post, str) else post for post in posts)
