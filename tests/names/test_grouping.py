import pytest
import spacy
from spacy.tokens import Doc, Span

from spacy_targetsent.extensions import set_sentiment

VOCAB = spacy.blank("en").vocab
NEGATIVE, NEUTRAL, POSITIVE = (0.8, 0.1, 0.1), (0.2, 0.6, 0.2), (0.0, 0.25, 0.75)


def doc_of(*names, sentiments=None):
    """Each name is a text, or a text with the Span's keyword arguments."""
    names = [name if isinstance(name, tuple) else (name, {}) for name in names]
    doc = Doc(VOCAB, [text for text, _ in names])
    doc.ents = [
        Span(doc, i, i + 1, **{"label": "PERSON", **given}) for i, (_, given) in enumerate(names)
    ]
    for span, probabilities in zip(doc.ents, sentiments or [NEUTRAL] * len(names), strict=True):
        set_sentiment(span, probabilities)
    return doc


@pytest.mark.parametrize(
    ("names", "expected"),
    [
        (["@apple", "APPLE", "Apple's", "Apple", "#Apple", "$apple"], {"Apple": 6}),
        (["AT&amp;T", "at&t"], {"AT&T": 2}),
        (
            [("Big Blue", {"span_id": "IBM"}), ("I.B.M.", {"span_id": "IBM"}), "big blue"],
            {"IBM": 3},
        ),
        ([("NYC", {"kb_id": "Q60"}), ("New York", {"kb_id": "Q60"})], {"New York": 2}),
        ([("Ana", {"kb_id": "NIL"}), ("Bo", {"kb_id": "NIL"})], {"Ana": 1, "Bo": 1}),
        ([("Paris", {"span_id": "city"}), ("Paris", {"span_id": "heir"})], {"city": 1, "heir": 1}),
        (["Obama", "Barack Obama", "President Barack Obama"], {"President Barack Obama": 3}),
        (["Andrés López Obrador", "López Obrador"], {"Andrés López Obrador": 2}),
        (["Al Gore", "Tipper Gore", "Gore"], {"Al Gore": 1, "Tipper Gore": 1, "Gore": 1}),
        (["Henry Ford", ("Ford", {"label": "ORG"})], {"Henry Ford": 1, "Ford": 1}),
    ],
)
def test_mentions_are_grouped(names, expected):
    targets = doc_of(*names)._.target_sentiments
    assert {target["target"]: len(target["mentions"]) for target in targets} == expected


def test_a_targets_summary():
    doc = doc_of(
        "Ana", "Bo", "ana", "Bo", "Cy", sentiments=[NEGATIVE, NEUTRAL, POSITIVE, POSITIVE, NEUTRAL]
    )
    assert [target["label"] for target in doc._.target_sentiments] == [
        "mixed",
        "positive",
        "neutral",
    ]
    assert doc._.target_sentiments[0] == {
        "target": "Ana",
        "mentions": [[0, 3], [7, 10]],
        "counts": {"negative": 1, "neutral": 0, "positive": 1},
        "score": pytest.approx((-0.7 + 0.75) / 2),
        "label": "mixed",
    }


def test_a_span_in_two_places_counts_once():
    doc = doc_of("Ana")
    doc.spans["targets"] = [Span(doc, 0, 1, span_id="Ana Ruiz")]
    assert [(t["target"], t["mentions"]) for t in doc._.target_sentiments] == [
        ("Ana Ruiz", [[0, 3]])
    ]
