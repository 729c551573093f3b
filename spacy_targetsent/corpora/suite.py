"""Score a model on the public corpora, through `nlp.pipe`."""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
import spacy
from spacy.language import Language
from spacy.tokens import Span
from vaderSentiment.vaderSentiment import SentimentIntensityAnalyzer

from ..labels import GOLD_KEY, NEGATIVE, NEUTRAL, POSITIVE, SENTIMENTS, SIGILS
from ..scores.metrics import label_scores, most_likely
from ..scores.scorer import pool_targets, span_sentiment_scores
from .docs import make_gold_doc
from .records import LabelledText

# Its authors call a text neutral where the compound score is nearer to 0 than this.
_VADER_THRESHOLD = 0.05


class Outcome(NamedTuple):
    """A corpus's targets: gold labels and probabilities."""

    gold: list[str]
    probabilities: np.ndarray

    def scores(self) -> dict[str, Any]:
        return label_scores(self.gold, most_likely(self.probabilities))

    def net_error(self) -> float:
        """The model's net sentiment, share positive less share negative, minus the gold one."""
        predicted = most_likely(self.probabilities)
        nets = [x.count(POSITIVE) - x.count(NEGATIVE) for x in (predicted, self.gold)]
        return (nets[0] - nets[1]) / len(self.gold)


def make_pipeline(lang: str, **settings: Any) -> Language:
    nlp = spacy.blank(lang)
    nlp.add_pipe("target_sentiment", config=settings)
    return nlp


def predict_gold_spans(corpus: Sequence[LabelledText], lang: str, model: str | None) -> Outcome:
    nlp = make_pipeline(
        lang, model=model, find_entities=False, spans_key=GOLD_KEY, any_language=True
    )
    gold: list[str] = []
    rows = []
    for doc in nlp.pipe(make_gold_doc(nlp, labelled) for labelled in corpus):
        spans = list(doc.spans[GOLD_KEY])
        probabilities = [[span._.sentiment_probs[label] for label in SENTIMENTS] for span in spans]
        labels, pooled = pool_targets(spans, np.array(probabilities))
        gold += labels
        rows.append(pooled)
    return Outcome(gold, np.concatenate(rows))


def vader_macro_f(corpus: Sequence[LabelledText]) -> float:
    """The baseline that gives every target VADER's label for the whole text."""
    vader = SentimentIntensityAnalyzer()
    predicted = []
    for text, targets in corpus:
        compound = vader.polarity_scores(text)["compound"]
        polar = POSITIVE if compound > 0 else NEGATIVE
        predicted += [polar if abs(compound) >= _VADER_THRESHOLD else NEUTRAL] * len(targets)
    gold = [target.sentiment for _, targets in corpus for target in targets]
    return label_scores(gold, predicted)["macro_f"]


def mitchell_span_f(corpus: Sequence[LabelledText], lang: str, model: str | None) -> float:
    """Span + sentiment F1 from raw text, without the kinds of name that Mitchell leaves out."""

    def is_counted(entity: Span) -> bool:
        return entity.label_ != "LOC" and entity.text[0] not in SIGILS

    nlp = make_pipeline(lang, model=model)
    docs = list(nlp.pipe(labelled.text for labelled in corpus))
    references = [make_gold_doc(nlp, labelled) for labelled in corpus]
    return span_sentiment_scores(references, [filter(is_counted, doc.ents) for doc in docs])["f"]
