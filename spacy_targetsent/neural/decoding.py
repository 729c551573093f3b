"""From the logits of a text's pieces to names."""

import re
from bisect import bisect_left
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from ..labels import ENTITY_TYPES, SIGILS
from ..text import HTML_ENTITY, URL
from .pieces import Pieces

_EMAIL = r"(?<![\w.+-])[\w.+-]*\w@\w[\w-]*\.[A-Za-z]{2,}(?:\.[a-z]+)*"
# As in "Apple/Samsung", but not "AC/DC".
_SLASH_IN_LIST = r"(?<=\w{3})/|/(?=\w{3})"
# Stretches whose form settles what they are, whatever the model thinks of their parts.
_FIXED_FORM = re.compile(
    rf"(?P<never>{URL}|{_EMAIL}|{_SLASH_IN_LIST})|{HTML_ENTITY}"
    r"|(?P<always>@\d*[^\W\d]\w*|(?<![\w$])\$[A-Z]{1,6}\b)"
    r"|(?P<whole>[#$][^\W\d][\w\u0300-\u036f]*)"
    r"|(?P<line>\n\s*)"
)
_HOST = r"(?:[A-Za-z0-9][A-Za-z0-9-]{0,62}\.){1,4}"
# Endings that are also common words ("it", "me", "de") are left out: people drop the space.
_ENDING = r"(?:(?:com|co|org|gob|gov)\.[a-z]{2}|com|COM|net|org|gov|edu|io|ai|app|tv|fm|dev|social)"
_FIXED_FORM_OR_DOMAIN = re.compile(
    # Hardly any form begins inside a word, and asking that first saves half of the time.
    r"(?:(?<!\w)|(?=[/&@#$\nhH]))(?:"
    # Mastodon's handles, then Bluesky's.
    rf"(?P<federated>(?<!\w)@(?:\w+@{_HOST}[A-Za-z]{{2,}}|{_HOST}{_ENDING})\b)|{_FIXED_FORM.pattern}"
    rf"|(?<![\w.-])(?:(?P<link>{_HOST}[a-z]{{2,6}}/\w[!#-;=?A-~]*)|(?P<domain>{_HOST}{_ENDING}\b)))"
)
_NAME_PROPER = re.compile(r"[@#$]?\w(?:.*[\w\u0300-\u036f])?[.+!)]*", re.DOTALL)
_LETTER = re.compile(r"[^\W\d_]")
# The most P(no name) that a name's surest word may have, from format 3 on and before it.
_MAX_DOUBT, _EARLIER_MAX_DOUBT = 0.42, 0.35


class Name(NamedTuple):
    start: int
    end: int
    entity_type: str


def find_names(text: str, pieces: Pieces, logits: np.ndarray, is_format_3: bool) -> list[Name]:
    """The names in order and without overlap. Formats 1 and 2 know nothing of domains."""
    tags = softmax(logits[pieces.first_pieces])
    begin, carry_on = tags[:, 1::2], tags[:, 2::2]
    # Edges first and types after, so that doubt about the type loses no name.
    in_name = tags[:, 0] < 0.5
    begins = [*(begin.sum(1) > carry_on.sum(1)).tolist(), True]
    word_starts, word_ends = pieces.word_starts.tolist(), pieces.word_ends.tolist()
    forms = _FIXED_FORM_OR_DOMAIN if is_format_3 else _FIXED_FORM
    max_doubt = _MAX_DOUBT if is_format_3 else _EARLIER_MAX_DOUBT
    for match in forms.finditer(text):
        first, stop = bisect_left(word_starts, match.start()), bisect_left(word_starts, match.end())
        _apply_fixed_form(match.lastgroup, first, stop, tags[:, 0], in_name, begins)

    names = []
    for first, stop in runs_of(in_name, begins):
        name = _NAME_PROPER.search(text, word_starts[first], word_ends[stop - 1])
        if not (name and _LETTER.search(name[0])):
            continue
        if name[0][0] in SIGILS or tags[first:stop, 0].min() < max_doubt:
            kind = (begin[first:stop] + carry_on[first:stop]).sum(0).argmax()
            names.append(Name(*name.span(), ENTITY_TYPES[kind]))
    return names


def _apply_fixed_form(
    form: str | None,
    first: int,
    stop: int,
    p_outside: np.ndarray,
    in_name: np.ndarray,
    begins: list[bool],
) -> None:
    """Handles and cashtags are names, addresses are not, and no name crosses a line end."""
    if form == "line":
        begins[stop] = True
    elif form in ("never", "link"):
        in_name[first:stop] = False
    elif form and first < stop:
        is_handle = form in ("always", "federated")
        doubt = p_outside[first:stop].min() if form == "domain" else p_outside[stop - 1]
        in_name[first:stop] = is_handle or doubt < 0.5
        begins[first:stop] = [True] + [False] * (stop - first - 1)
        # "#iPhone 15" may go on, but a handle is the whole name.
        begins[stop] |= is_handle


def runs_of(inside: np.ndarray, begins: Sequence[bool]) -> list[list[int]]:
    """The first and the end word of each run of words that are inside a span."""
    runs: list[list[int]] = []
    for word in inside.nonzero()[0].tolist():
        if runs and runs[-1][1] == word and not begins[word]:
            runs[-1][1] += 1
        else:
            runs.append([word, word + 1])
    return runs


def softmax(logits: np.ndarray) -> np.ndarray:
    weights = np.exp(logits - logits.max(-1, keepdims=True))
    return weights / weights.sum(-1, keepdims=True)
