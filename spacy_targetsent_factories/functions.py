"""The functions that a config can name.

spaCy loads every function of a kind whenever it looks up one that it lacks, such as an architecture
of an older release. So these too import the package only when they are called.
"""

from collections.abc import Callable
from typing import Any

from spacy.language import Language
from spacy.util import registry
from thinc.api import Model


@registry.architectures("targetsent.FrozenEncoder.v1")
def frozen_encoder(threads: int | None = None) -> Model:
    from spacy_targetsent.neural.tok2vec import build_frozen_encoder

    return build_frozen_encoder(threads)


@registry.architectures("targetsent.SpanSentiment.v1")
def span_sentiment(tok2vec: Model, context: int = 0) -> Model:
    from spacy_targetsent.neural.span_model import build_span_model

    return build_span_model(tok2vec, context)


@registry.architectures("targetsent.TaggerScores.v1")
def tagger_scores(
    tok2vec: Model | None = None, features: bool = True, step_scale: float = 10.0
) -> Model:
    from spacy_targetsent.crf.model import build_tagger_model

    return build_tagger_model(tok2vec, features, step_scale)


@registry.scorers("targetsent.sentiment_scorer.v1")
def sentiment_scorer() -> Callable[..., dict[str, Any]]:
    from spacy_targetsent.scores.scorer import score_sentiment

    return score_sentiment


@registry.callbacks("targetsent.add_lexicon.v1")
def add_lexicon(
    path: str | None, format: str = "tsv", component: str = "target_lexicon"
) -> Callable[[Language], Language]:
    """The configs of taggers that 0.1.0 and 0.2.0 saved name this in `[initialize.before_init]`."""

    def add(nlp: Language) -> Language:
        lexicon: Any = nlp.get_pipe(component)
        lexicon.initialize(add_on=path, format=format)
        return nlp

    return add
