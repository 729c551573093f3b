"""A Doc's results as plain data."""

from typing import Any

from spacy.tokens import Doc, Span

from .extensions import SPAN_ATTRIBUTES, scored_aspects, scored_spans, target_sentiments


def doc_to_json(doc: Doc) -> dict[str, Any]:
    """A Doc's text, scored mentions and targets, ready for `json.dumps`.

    Unlike `Doc.to_json(underscore=...)`, this also works for a Doc without a scored span.

    Args:
        doc: A Doc that a sentiment component has processed.

    Returns:
        A dict with `text`, `mentions` and `targets`. If the Doc has aspects, `aspects` lists all of
        them, each with its `sentiment_target`.
    """
    text = doc.text

    def described(span: Span, *attributes: str) -> dict[str, Any]:
        return {
            "text": text[span.start_char : span.end_char],
            "start": span.start_char,
            "end": span.end_char,
            "label": span.label_,
            **{name: span._.get(name) for name in (*SPAN_ATTRIBUTES, *attributes)},
        }

    mentions = [described(span) for span in scored_spans(doc)]
    data = {"text": text, "mentions": mentions, "targets": target_sentiments(doc)}
    aspects = [described(span, "sentiment_target") for span in scored_aspects(doc)]
    return {**data, "aspects": aspects} if aspects else data
