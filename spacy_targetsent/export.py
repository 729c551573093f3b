"""A Doc's results as plain data."""

from typing import Any

from spacy.tokens import Doc

from .extensions import SPAN_ATTRIBUTES, scored_spans, target_sentiments


def doc_to_json(doc: Doc) -> dict[str, Any]:
    """The text, its scored mentions and its targets, ready for `json.dumps`.

    Unlike `Doc.to_json(underscore=...)`, this also works for a Doc without a scored span.
    """
    mentions = [
        {
            "text": span.text,
            "start": span.start_char,
            "end": span.end_char,
            "label": span.label_,
            **{name: span._.get(name) for name in SPAN_ATTRIBUTES},
        }
        for span in scored_spans(doc)
    ]
    return {"text": doc.text, "mentions": mentions, "targets": target_sentiments(doc)}
