"""Gold sentiment in a reference Doc: the spans of one group, with the sentiment as the label."""

from collections.abc import Iterable

from spacy.tokens import Span
from spacy.training import Example

from .labels import GOLD_KEY, SENTIMENTS


def gold_spans(example: Example) -> list[Span]:
    spans = list(example.reference.spans.get(GOLD_KEY, ()))
    for span in spans:
        if span.label_ not in SENTIMENTS:
            raise ValueError(
                f"The gold span {span.text!r} has the label {span.label_!r}. Labels in "
                f"doc.spans[{GOLD_KEY!r}] must be {', '.join(SENTIMENTS)}."
            )
    return spans


def require_gold(name: str, examples: Iterable[Example]) -> None:
    """Refuse a corpus that would teach nothing. `nlp.initialize()` alone passes one dummy Doc."""
    n_examples = 0
    for example in examples:
        if gold_spans(example):
            return
        n_examples += 1
    if n_examples > 1:
        raise ValueError(
            f"{name} found no gold sentiment to learn from. Put each target in "
            f"doc.spans[{GOLD_KEY!r}], with one of {', '.join(SENTIMENTS)} as its label."
        )
