"""The features of a token in its message: place, prior polarity, conjunctions with neighbours.

They are worked out for a whole batch at once, so each is a number and not a name.
"""

from collections.abc import Sequence

import numpy as np
from spacy.tokens import Doc

from ..lexicon.attributes import read_lexicon_scores
from .features import KINDS
from .inference import Graph

_STRENGTHS = ("weak negative", "strong negative", "weak positive", "strong positive")
_WEAK, _STRONG = 0.3, 0.6
# By the number that `polarities` gives a token.
POLARITY_FEATURES = [
    [],
    *(["sentiment word", f"polarity={no}{name}"] for no in ("", "negated ") for name in _STRENGTHS),
]
_MAX_COUNT = 4

# Each feature joins up to three attributes, of the token itself or of one at an offset.
_TEMPLATES = (
    (("sentiment words", 0),),
    (("message length", 0),),
    (("third of message", 0),),
    (("by punctuation", 0),),
    (("position", 0), ("kind", 0)),
    (("capitals in message", 0), ("case", 0)),
    (("kind", -1), ("kind", 0)),
    (("kind", 0), ("kind", 1)),
    (("kind", -2), ("kind", -1), ("kind", 0)),
    (("kind", -1), ("kind", 0), ("kind", 1)),
    (("kind", 0), ("kind", 1), ("kind", 2)),
    (("word", -1), ("kind", 0)),
    (("word", 1), ("kind", 0)),
)
# A key's digits are the values and then the template's number. Only the first may exceed the base.
_BASE = 32


def prior_scores(docs: Sequence[Doc]) -> np.ndarray:
    return np.array([score for doc in docs for score in read_lexicon_scores(doc)])


def polarities(graph: Graph, scores: np.ndarray, negates: np.ndarray) -> np.ndarray:
    """An index into `POLARITY_FEATURES`. A "no" word negates the three tokens after it."""
    is_negated = graph.neighbours(negates, range(-3, 0)).any(1)
    numbers = 1 + (abs(scores) >= _STRONG) + 2 * (scores > 0) + 4 * is_negated
    return numbers * (abs(scores) >= _WEAK)


def context_keys(
    graph: Graph, forms: np.ndarray, cases: np.ndarray, kinds: np.ndarray, polarity: np.ndarray
) -> np.ndarray:
    """(tokens, templates). In `forms`, `cases` and `kinds`, 0 is kept for the edge of a text."""
    lengths, nearby = graph.lengths[graph.sequence_of], range(-20, 21)
    is_lower = cases == KINDS.index("lower")
    is_capitalised = (cases == KINDS.index("title")) | (cases == KINDS.index("upper"))
    n_lower, n_capitalised, n_polar = (
        graph.neighbours(flags, nearby).sum(1) for flags in (is_lower, is_capitalised, polarity > 0)
    )
    attributes = {
        "word": forms,
        "case": cases,
        "kind": kinds,
        "sentiment words": np.minimum(n_polar, _MAX_COUNT),
        "message length": np.searchsorted((5, 10, 15, 20, 30), lengths),
        "third of message": 3 * graph.positions // lengths,
        "position": np.where(graph.positions == lengths - 1, 4, np.minimum(graph.positions, 3)),
        "by punctuation": graph.neighbours(kinds == KINDS.index("punctuation"), (-1, 1)).max(1),
        # Capitals say little in a headline.
        "capitals in message": 4 * n_capitalised // (n_lower + n_capitalised + 1),
    }
    keys = np.zeros((len(_TEMPLATES), len(forms)), np.int64)
    for number, parts in enumerate(_TEMPLATES):
        for name, offset in parts:
            values = graph.neighbours(attributes[name], [offset])[:, 0]
            keys[number] = keys[number] * _BASE + values
        keys[number] = keys[number] * _BASE + number
    return keys.T


def lexicon_keys() -> list[int]:
    """The keys of the first template, which depend on a lexicon."""
    return [count * _BASE for count in range(_MAX_COUNT + 1)]


def describe_key(key: int, forms: Sequence[str]) -> str:
    rest, number = divmod(key, _BASE)
    described: list[str] = []
    for place, (name, offset) in reversed(list(enumerate(_TEMPLATES[number]))):
        rest, value = divmod(rest, _BASE) if place else (0, rest)
        shown = (
            forms[value] if name == "word" else KINDS[value] if name in ("kind", "case") else value
        )
        described.insert(0, f"{name}={shown}" + (f" @ {offset:+}" if offset else ""))
    return " & ".join(described)
