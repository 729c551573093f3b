"""displaCy's entity view, coloured by sentiment."""

from collections.abc import Iterable
from html import escape
from typing import Any

from spacy import displacy
from spacy.tokens import Doc
from spacy.util import filter_spans

from ..extensions import scored_aspects, scored_spans
from ..labels import NEGATIVE, NEUTRAL, POSITIVE

# Orange and blue stay apart for colour-blind readers, unlike red and green.
_COLOURS = {NEGATIVE: "#f6b58f", NEUTRAL: "#dde1e6", POSITIVE: "#9cc9ee"}
_ASPECT_COLOURS = {NEGATIVE: "#fce1d1", NEUTRAL: "#f0f2f4", POSITIVE: "#d7e9f8"}


def render(docs: Doc | Iterable[Doc], *, page: bool = False, jupyter: bool | None = None) -> str:
    """Show each name and aspect in its text, coloured by sentiment.

    Args:
        docs: One Doc or several.
        page: Return a whole HTML page instead of a fragment.
        jupyter: Show the result in a notebook instead of returning it. `None` detects a notebook.
    """
    colours = dict(_COLOURS)
    drawings = [_drawing(doc, colours) for doc in ([docs] if isinstance(docs, Doc) else docs)]
    options = {"colors": colours}
    html = displacy.render(drawings, "ent", page, jupyter=jupyter, options=options, manual=True)
    # displaCy's page names no encoding, so browsers would garble emoji.
    return html.replace("<head>", '<head><meta charset="utf-8">', 1) if page and html else html


def _drawing(doc: Doc, colours: dict[str, str]) -> dict[str, Any]:
    """What displaCy draws. It colours by label, so each aspect's label is added to `colours`."""
    labels = {span: span._.sentiment for span in scored_spans(doc)}
    for aspect in scored_aspects(doc):
        sentiment, target = aspect._.sentiment, aspect._.sentiment_target
        # displaCy escapes the text, but not the labels.
        labels[aspect] = f"{sentiment} aspect" + (f" of {escape(target)}" if target else "")
        colours[labels[aspect]] = _ASPECT_COLOURS[sentiment]
    entities = [
        {"start": span.start_char, "end": span.end_char, "label": labels[span]}
        for span in filter_spans(labels)
    ]
    return {"text": doc.text, "ents": entities}
