"""displaCy's entity view, coloured by sentiment."""

from collections.abc import Iterable

from spacy import displacy
from spacy.tokens import Doc
from spacy.util import filter_spans

from ..extensions import scored_spans
from ..labels import NEGATIVE, NEUTRAL, POSITIVE

# Orange and blue stay apart for colour-blind readers, unlike red and green.
_COLOURS = {NEGATIVE: "#f6b58f", NEUTRAL: "#dde1e6", POSITIVE: "#9cc9ee"}


def render(docs: Doc | Iterable[Doc], *, page: bool = False, jupyter: bool | None = None) -> str:
    """Show Docs in a notebook, or return HTML: a fragment, or with `page` a whole page."""
    drawings = [
        {
            "text": doc.text,
            "ents": [
                {"start": span.start_char, "end": span.end_char, "label": span._.sentiment}
                for span in filter_spans(scored_spans(doc))
            ],
        }
        for doc in ([docs] if isinstance(docs, Doc) else docs)
    ]
    options = {"colors": _COLOURS}
    html = displacy.render(drawings, "ent", page, jupyter=jupyter, options=options, manual=True)
    # displaCy's page names no encoding, so browsers would garble emoji.
    return html.replace("<head>", '<head><meta charset="utf-8">', 1) if page and html else html
