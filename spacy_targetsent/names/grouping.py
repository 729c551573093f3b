"""Which mentions in a text are of the same target."""

import re
from collections import defaultdict
from collections.abc import Hashable, Sequence, Set
from functools import lru_cache

from spacy.tokens import Span

from ..labels import SIGILS
from ..text import normalise

_POSSESSIVE = re.compile(r"(?<=\S)\s?['’]s$|(?<=s)['’]$", re.IGNORECASE)
_GENERATION = re.compile(r",? (?:jr|sr|ii|iii)\.?$")
_PERSON_TYPES = ("PERSON", "PER")
_MAX_SURNAME_WORDS = 3
# spaCy's entity linker gives this to everything that it cannot link.
_UNLINKED = "NIL"


@lru_cache(maxsize=4096)
def _readable(name: str) -> str:
    return normalise(name).text.strip() or name


def name_key(name: str) -> str:
    """What stays of a name without its case, leading @, # or $, possessive and spacing."""
    plain = " ".join(_readable(name).casefold().split())
    return _POSSESSIVE.sub("", plain).lstrip(SIGILS + " ") or plain


def group_mentions(spans: Sequence[Span]) -> list[tuple[str, list[Span]]]:
    """Each target's name and mentions, in the order of first mention."""
    keys = [name_key(span.text) for span in spans]
    same = _Partition()
    ids_by_key: defaultdict[str, list[Hashable]] = defaultdict(list)
    for span, key in zip(spans, keys, strict=True):
        if ids := _ids(span):
            same.join(ids[0], ids[-1])
            ids_by_key[key].append(ids[0])
    # A name follows its id, unless it has several: then those are namesakes.
    for key, ids in ids_by_key.items():
        if len({same.find(id_) for id_ in ids}) == 1:
            same.join(key, ids[0])
    people = [key for span, key in zip(spans, keys, strict=True) if span.label_ in _PERSON_TYPES]
    for surname, full_name in _surnames(dict.fromkeys(people).keys(), same).items():
        if surname not in ids_by_key or full_name not in ids_by_key:
            same.join(surname, full_name)

    groups: dict[Hashable, list[Span]] = {}
    for span, key in zip(spans, keys, strict=True):
        groups.setdefault(same.find([*_ids(span), key][0]), []).append(span)
    return [(_display_name(group), group) for group in groups.values()]


class _Partition:
    """Union-find."""

    def __init__(self) -> None:
        self.parents: dict[Hashable, Hashable] = {}

    def find(self, item: Hashable) -> Hashable:
        root = item
        while root in self.parents:
            root = self.parents[root]
        if root != item:
            self.parents[item] = root
        return root

    def join(self, one: Hashable, other: Hashable) -> None:
        if self.find(one) != self.find(other):
            self.parents[self.find(one)] = self.find(other)


def _ids(span: Span) -> list[Hashable]:
    ids = [("id", span.id_), ("kb", span.kb_id_ if span.kb_id_ != _UNLINKED else "")]
    return [id_ for id_ in ids if id_[1]]


def _surnames(people: Set[str], same: _Partition) -> dict[str, str]:
    """The names that end exactly one person's longer name, with that name."""
    longer: defaultdict[str, list[str]] = defaultdict(list)
    for name in people:
        words = _GENERATION.sub("", name).split()
        for first in range(max(1, len(words) - _MAX_SURNAME_WORDS), len(words)):
            longer[" ".join(words[first:])].append(name)
    surnames = {}
    for ending, names in longer.items():
        # "Barack Obama" is no rival to "President Barack Obama".
        fullest = [name for name in names if name not in longer]
        if ending in people and len({same.find(name) for name in fullest}) == 1:
            surnames[ending] = fullest[0]
    return surnames


def _display_name(spans: list[Span]) -> str:
    """The id if there is one; otherwise the fullest and plainest spelling, the first on a tie."""
    if ids := [span.id_ for span in spans if span.id]:
        return ids[0]
    return max(
        (_readable(span.text) for span in spans),
        key=lambda name: (
            name.count(" "),
            name[0] not in SIGILS,
            not _POSSESSIVE.search(name),
            not (name.islower() or name.isupper()),
        ),
    )
