"""The spaCy factories of spacy-targetsent, with each component's settings and their defaults.

spaCy imports this module whenever any program creates a pipeline. It therefore stands outside the
package, which registers attributes on import, and imports a component only when one is asked for.
"""

from collections.abc import Callable
from typing import Literal

from spacy.language import Language
from spacy.pipeline import Pipe
from thinc.api import Model

_SENTIMENT = ["span._.sentiment", "span._.sentiment_probs", "span._.sentiment_score"]
_SCORER = {"@scorers": "targetsent.sentiment_scorer.v1"}


@Language.factory(
    "target_sentiment",
    assigns=["doc.ents", *_SENTIMENT],
    retokenizes=True,
    default_config={
        "find_entities": True,
        "spans_key": None,
        "aspects_key": None,
        "labels": None,
        "any_language": False,
        "model": None,
        "threads": None,
        "scorer": _SCORER,
    },
    default_score_weights={"sentiment_macro_f": 1.0, "sentiment_acc": 0.0, "sentiment_span_f": 0.0},
)
def make_target_sentiment(
    nlp: Language,
    name: str,
    find_entities: bool,
    spans_key: str | None,
    aspects_key: str | None,
    labels: list[str] | None,
    any_language: bool,
    model: str | None,
    threads: int | None,
    scorer: Callable | None,
) -> Pipe:
    from spacy_targetsent.components.long_runs import keep_long_runs_whole
    from spacy_targetsent.components.target_sentiment import TargetSentiment

    keep_long_runs_whole(nlp)
    return TargetSentiment(
        name,
        lang=nlp.lang,
        find_entities=find_entities,
        spans_key=spans_key,
        aspects_key=aspects_key,
        labels=labels,
        any_language=any_language,
        model=model,
        threads=threads,
        scorer=scorer,
    )


@Language.factory(
    "target_matcher",
    assigns=["doc.spans", "doc.ents", "doc._.target_mentions"],
    retokenizes=True,
    default_config={"label": "TARGET"},
)
def make_target_matcher(nlp: Language, name: str, label: str) -> Pipe:
    from spacy_targetsent.components.target_matcher import TargetMatcher

    return TargetMatcher(name, label=label)


@Language.factory("competitor_matcher", assigns=["doc.spans"], retokenizes=True)
def make_competitor_matcher(nlp: Language, name: str) -> Pipe:
    from spacy_targetsent.components.competitor_matcher import CompetitorMatcher

    return CompetitorMatcher(name)


@Language.factory("target_lexicon", assigns=["token._.lexicon_score"])
def make_target_lexicon(nlp: Language, name: str) -> Pipe:
    from spacy_targetsent.components.target_lexicon import TargetLexicon

    return TargetLexicon(name, lang=nlp.lang)


@Language.factory(
    "target_scorer",
    requires=["token._.lexicon_score", "doc._.target_mentions"],
    assigns=["span._.on_target_score", "span._.on_target_words"],
    default_config={"negation": True},
)
def make_target_scorer(nlp: Language, name: str, negation: bool) -> Pipe:
    from spacy_targetsent.components.target_scorer import TargetScorer

    return TargetScorer(name, negation=negation)


@Language.factory(
    "target_svm",
    requires=["token._.lexicon_score", "doc._.target_mentions"],
    assigns=_SENTIMENT,
    default_config={
        "author_attribute": "author",
        "threads": None,
        "scorer": _SCORER,
    },
    default_score_weights={"sentiment_macro_f": 1.0, "sentiment_acc": 0.0, "sentiment_span_f": 0.0},
)
def make_target_svm(
    nlp: Language, name: str, author_attribute: str, threads: int | None, scorer: Callable | None
) -> Pipe:
    from spacy_targetsent.components.target_svm import TargetSVM

    return TargetSVM(name, author_attribute=author_attribute, threads=threads, scorer=scorer)


@Language.factory(
    "target_spancat",
    assigns=_SENTIMENT,
    default_config={
        "model": {
            "@architectures": "targetsent.SpanSentiment.v1",
            "tok2vec": {"@architectures": "targetsent.FrozenEncoder.v1"},
        },
        "spans_key": None,
        "scorer": _SCORER,
    },
    default_score_weights={"sentiment_macro_f": 1.0, "sentiment_acc": 0.0},
)
def make_target_spancat(
    nlp: Language, name: str, model: Model, spans_key: str | None, scorer: Callable | None
) -> Pipe:
    from spacy_targetsent.components.target_spancat import TargetSpancat

    return TargetSpancat(nlp.vocab, model, name, spans_key=spans_key, scorer=scorer)


@Language.factory(
    "target_tagger",
    assigns=["doc.ents", *_SENTIMENT],
    default_config={
        "model": {"@architectures": "targetsent.TaggerScores.v1"},
        "strategy": "pipe",
        "task": "sentiment",
        "typed": False,
        "skip_chains": True,
        "objective": "likelihood",
        "entity_bias": 0.5,
        "scorer": _SCORER,
    },
    default_score_weights={"sentiment_span_f": 1.0, "target_span_f": 0.0, "sentiment_macro_f": 0.0},
)
def make_target_tagger(
    nlp: Language,
    name: str,
    model: Model,
    strategy: Literal["pipe", "joint", "coll"],
    task: Literal["sentiment", "subjectivity"],
    typed: bool,
    skip_chains: bool,
    objective: Literal["likelihood", "risk"],
    entity_bias: float,
    scorer: Callable | None,
) -> Pipe:
    from spacy_targetsent.components.target_tagger import TargetTagger

    return TargetTagger(
        nlp.vocab,
        model,
        name,
        strategy=strategy,
        task=task,
        typed=typed,
        skip_chains=skip_chains,
        objective=objective,
        entity_bias=entity_bias,
        scorer=scorer,
    )
