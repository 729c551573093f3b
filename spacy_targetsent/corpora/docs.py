"""Labelled texts as spaCy Docs."""

from spacy.language import Language
from spacy.tokens import Doc, Span

from ..labels import GOLD_KEY
from ..spans import add_entities, spans_at
from .records import LabelledText


def make_gold_doc(nlp: Language, labelled: LabelledText) -> Doc:
    """Sentiment goes in `doc.spans["sentiment"]`, as labels; types, if known, in `doc.ents`.

    The mentions of a target that has several share a span id.
    """
    doc = nlp.make_doc(labelled.text)
    spans = iter(spans_at(doc, [span for target in labelled.targets for span in target.mentions]))
    gold, entities = [], []
    for number, target in enumerate(labelled.targets):
        shared_id = f"target {number}" if len(target.mentions) > 1 else ""
        for _ in target.mentions:
            span = next(spans)
            gold.append(Span(doc, span.start, span.end, target.sentiment, span_id=shared_id))
            if target.entity_type:
                entities.append(Span(doc, span.start, span.end, target.entity_type))
    doc.spans[GOLD_KEY] = gold
    if entities:
        add_entities(doc, entities)
    return doc
