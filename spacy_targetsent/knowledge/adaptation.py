"""From unlabelled posts to a pipeline for one target."""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import islice
from pathlib import Path
from random import Random
from typing import Any

import spacy
from spacy.language import Language

from ..lexicon.lexicon import Lexicon, default_base
from ..names.finding import NameFinder
from ..neural.language import detect_language
from ..neural.model import SentimentModel, bundled_model
from ..neural.storage import BUNDLED_LANGUAGES, ModelFiles
from .learning import Knowledge, learn_knowledge, training_data
from .lexicon import word_judge
from .list_files import write_lists
from .pile import PreparedPost, RawPost, gather, parse_posts
from .recipe import DEFAULT, Recipe
from .svm import train_classifier

ENGLISH_PARSER = "en_core_web_sm"
_LANGUAGE_SAMPLE = 500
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
    # Distinct posts that name the target, but were left out for their language.
    n_foreign: int = 0

    def to_disk(self, folder: str | Path) -> None:
        """Write the pipeline, with the three lists beside it."""
        self.nlp.to_disk(folder)
        write_lists(Path(folder), self.knowledge)


def adapt(
    posts: Iterable[str | RawPost],
    target: str,
    aliases: Iterable[str] = (),
    *,
    lang: str | None = None,
    recipe: Recipe = DEFAULT,
    pipeline: str | Path | None = None,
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
        lang: `"en"` or `"es"`. By default it is the pipeline's language, or else that of most
            posts. Posts that are clearly in another language are left out.
        recipe: The method's settings: `DEFAULT`, `PAPER` or a changed one such as
            `Recipe(seed=1)`, all from `spacy_targetsent.knowledge.recipe`.
        pipeline: A spaCy package or folder that tags and parses. The default recipe needs none,
            and the paper's takes `en_core_web_sm`.
        model: A model folder that labels the posts, in place of the bundled model.
        background: Posts on all kinds of topics, with which the target's posts are compared.
        base_lexicon: A lexicon in place of SentiWordNet, or for Spanish, which has none.
        add_on: The add-on lexicon. It is learned if you give none.
        related: The related terms. They are learned if you give none.
        competitors: The competitors' names. They are learned if you give none.
        threads: How many threads the bundled model uses. `None` is one for each core.
        on_progress: Called with the number of posts that are done, and their total.
    """
    raw = list(_raw(posts))
    finder = NameFinder({target: aliases})
    lang = lang and lang.lower()
    if pipeline is None:
        lang = lang or _usual_language(raw, finder)
        pipeline = default_pipeline(recipe, lang)
    nlp = load_parser(pipeline)
    if lang not in (None, nlp.lang):
        raise ValueError(
            f"The language is {lang!r}, but {pipeline} is a pipeline for {nlp.lang!r}."
        )
    lang = str(nlp.lang)
    labeller = _open_model(model) if recipe.needs_model else None
    if lang != "en":
        _check_language(lang, recipe, labeller)
    base = default_base(lang) if base_lexicon is None else base_lexicon
    matcher: Any = nlp.get_pipe("target_matcher")
    matcher.targets = finder

    def parse(texts: list[str]) -> Iterator[PreparedPost]:
        for done, parsed in enumerate(parse_posts(texts, nlp, labeller, threads), 1):
            on_progress(done, len(texts))
            yield parsed

    pile = gather(raw, finder, parse, recipe, lang)
    knowledge, compared_with = learn_knowledge(
        pile,
        recipe,
        base,
        background=None if background is None else _raw(background),
        judge=word_judge(labeller, target, lang, threads)
        if labeller and recipe.rank_lists
        else None,
        add_on=add_on,
        related=related,
        competitors=competitors,
    )
    data = training_data(pile, knowledge, recipe)
    classifier = train_classifier(data, recipe, lang)

    # A fresh copy, since the vocabulary of the first holds every word and handle of the posts.
    nlp = load_parser(pipeline)
    matcher = nlp.get_pipe("target_matcher")
    matcher.add(target, finder.spellings[target], related=knowledge.related)
    rivals: Any = nlp.add_pipe("competitor_matcher")
    for competitor in knowledge.competitors:
        rivals.add(competitor)
    lexicon: Any = nlp.add_pipe("target_lexicon")
    lexicon.base, lexicon.add_on = base, knowledge.add_on
    scorer: Any = nlp.add_pipe("target_scorer", config={"negation": recipe.negation})
    scorer.comparisons = recipe.comparisons
    svm: Any = nlp.add_pipe("target_svm")
    svm.target, svm.classifier = target, classifier
    svm.model = labeller if classifier.needs_model else None
    svm.authors = pile.authors
    changes = Counter(zip(data.first_labels, data.labels, strict=True))
    n_distinct = len(pile.samples) + pile.n_foreign
    return Adaptation(
        nlp, knowledge, compared_with, pile.n_naming, n_distinct, changes, pile.n_foreign
    )


def default_pipeline(recipe: Recipe, lang: str) -> str:
    """The paper finds its terms by their tags. Ranked lists come from the model, with no parser."""
    return ENGLISH_PARSER if lang == "en" and not recipe.rank_lists else f"blank:{lang}"


def load_parser(pipeline: str | Path) -> Language:
    """A spaCy pipeline for tags, lemmas and the parse, with an empty `target_matcher` first."""
    name = str(pipeline)
    if not (name.startswith("blank:") or spacy.util.is_package(name) or Path(name).is_dir()):
        raise ValueError(
            f"The spaCy pipeline {name} is not installed. Get it with `python -m spacy download "
            f"{name}`, or choose another: a package, a folder, or blank:en to do without a parser."
        )
    try:
        nlp = spacy.load(name, exclude=_LEFT_OUT)
    except ImportError as error:
        raise ValueError(f"spaCy cannot open the pipeline {name}: {error}") from None
    nlp.add_pipe("target_matcher", first=True)
    return nlp


def _open_model(folder: str | Path | None) -> SentimentModel:
    if folder is None:
        return bundled_model()
    return SentimentModel(ModelFiles.from_folder(Path(folder).expanduser()))


def _usual_language(posts: Sequence[RawPost], finder: NameFinder) -> str:
    texts = [post.text for post in posts]
    Random(0).shuffle(texts)
    naming = islice(filter(finder.find, texts), _LANGUAGE_SAMPLE)
    counts = Counter(detect_language(text, BUNDLED_LANGUAGES) for text in naming)
    return max(BUNDLED_LANGUAGES, key=counts.__getitem__)


def _check_language(lang: str, recipe: Recipe, model: SentimentModel | None) -> None:
    if recipe.labeller == "vader" or model is None or lang not in model.languages:
        raise ValueError(
            f"The language is {lang!r}, and this recipe cannot label such posts: VADER, which the "
            "paper's recipe uses, reads English, and the default recipe's model also Spanish."
        )


def _raw(posts: Iterable[str | RawPost]) -> Iterator[RawPost]:
    return (RawPost(post) if isinstance(post, str) else post for post in posts)
