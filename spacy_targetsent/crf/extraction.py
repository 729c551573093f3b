"""From Docs to the sparse matrices and the graph that the field needs."""

from collections import Counter
from collections.abc import Iterable, Sequence
from itertools import chain
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np
from spacy.tokens import Doc
from spacy.util import minibatch

from .context import (
    POLARITY_FEATURES,
    context_keys,
    describe_key,
    lexicon_keys,
    polarities,
    prior_scores,
)
from .features import KINDS, Describer
from .inference import Graph
from .resources import Resources, plain_form

if TYPE_CHECKING:
    from scipy.sparse import csr_array

# For each table of features, the tokens that a token reads them from. Each range of offsets has
# weights of its own.
REACH = {
    "own": {"": range(1)},
    "window": {f"{offset:+}": range(offset, offset + 1) for offset in range(-3, 4)},
    "message": {"left": range(-15, 0), "right": range(1, 16)},
    "context": {"": range(1)},
}
_WORD_TABLES = ("own", "window", "message")
_EDGE = "edge of message"
_MIN_COUNT = 2
_MAX_CACHED_WORDS = 50_000


class Design(NamedTuple):
    """Scores are `reads @ (features @ weights).reshape(-1, columns)`.

    `features` has a row for each distinct word, so a batch pays for each word only once.
    """

    reads: "csr_array"
    features: "csr_array"


class _Entry(NamedTuple):
    """A word's features by number, for each of `_WORD_TABLES`, and what context needs of it."""

    # Tuples of numbers cost the garbage collector nothing, however many words are kept.
    numbers: tuple[tuple[int, ...], ...]
    codes: tuple[int, int, int, bool]


class Extractor:
    """Numbers the features that training saw at least twice. All arguments are plain data."""

    def __init__(
        self,
        word_lists: dict[str, list[str]],
        resources: Sequence[Any],
        known: list[str],
        names: dict[str, list[str]],
        keys: list[int],
    ) -> None:
        self.arguments = (word_lists, list(resources), known, names, keys)
        self._forms = ["edge", "rare", *known]
        self._form_numbers = {form: number for number, form in enumerate(known, 2)}
        self._describer = Describer(word_lists, Resources(*resources), self._form_numbers)
        self._numbers = {
            table: {name: i for i, name in enumerate(names[table])} for table in _WORD_TABLES
        }
        self._keys = np.array(keys, np.int64)
        self.sizes = {"context": len(keys), **{table: len(names[table]) for table in names}}
        self._entries: dict[int, _Entry] = {}

    def __reduce__(self) -> tuple[Any, ...]:
        return type(self), self.arguments

    @classmethod
    def learn(
        cls, docs: Sequence[Doc], word_lists: dict[str, list[str]], resources: Resources
    ) -> "Extractor":
        spellings = Counter(token.text for doc in docs for token in doc)
        forms: Counter[str] = Counter()
        for spelling, count in spellings.items():
            forms[plain_form(spelling)] += count
        known = _frequent(forms)
        describer = Describer(word_lists, resources, frozenset(known))

        # No lexicon has seen the examples when a component is initialised.
        always = dict.fromkeys(chain([_EDGE], *POLARITY_FEATURES), _MIN_COUNT)
        counts = {"own": Counter[str](), "window": Counter(always), "message": Counter(always)}
        for spelling, count in spellings.items():
            word = describer.word(spelling)
            for table, counter in counts.items():
                counter.update(getattr(word, table) * min(count, _MIN_COUNT))
        names = {table: _frequent(counter) for table, counter in counts.items()}

        draft = cls(word_lists, resources, known, names, [])
        seen = Counter(lexicon_keys() * _MIN_COUNT)
        for batch in minibatch(docs, 1000):
            seen.update(draft._read(batch)[-1].ravel().tolist())
        extractor = cls(word_lists, resources, known, names, sorted(_frequent(seen)))
        extractor._entries = draft._entries
        return extractor

    def names(self, table: str) -> list[str]:
        if table == "context":
            return [describe_key(key, self._forms) for key in self._keys.tolist()]
        return list(self._numbers[table])

    def designs(self, docs: Sequence[Doc]) -> dict[str, Design]:
        graph, entries, words, marked, keys = self._read(docs)
        n_polarities = len(POLARITY_FEATURES)
        pairs, rows = np.unique(words * n_polarities + marked, return_inverse=True)
        row_words, row_polarities = (part.tolist() for part in np.divmod(pairs, n_polarities))
        designs = {}
        for i, table in enumerate(_WORD_TABLES):
            lexical = [self._number(table, names) for names in POLARITY_FEATURES]
            numbers = [
                entries[word].numbers[i] + lexical[polarity]
                for word, polarity in zip(row_words, row_polarities, strict=True)
            ]
            # One more row stands for every place beyond the ends of a text.
            numbers.append(self._number(table, [_EDGE]))
            ids = np.fromiter(chain.from_iterable(numbers), np.int32)
            features = _ones(ids, list(map(len, numbers)), self.sizes[table])
            designs[table] = Design(_reads(table, graph, rows, len(numbers)), features)

        places = self._keys.searchsorted(keys)
        is_known = self._keys.take(places, mode="clip") == keys
        features = _ones(places[is_known], is_known.sum(1), len(self._keys))
        reads = _reads("context", graph, np.arange(len(keys)), len(keys))
        return {**designs, "context": Design(reads, features)}

    def _read(
        self, docs: Sequence[Doc]
    ) -> tuple[Graph, list[_Entry], np.ndarray, np.ndarray, np.ndarray]:
        """The distinct words; and each token's word, polarity and keys of context features."""
        if len(self._entries) > _MAX_CACHED_WORDS:
            self._entries = {}
        graph = Graph.chains(np.array([len(doc) for doc in docs], np.intp))
        orths = np.concatenate([doc.to_array("ORTH") for doc in docs])
        distinct, firsts, words = np.unique(orths, return_index=True, return_inverse=True)
        entries = [
            self._entries.get(orth) or self._enter(orth, docs[number].vocab.strings[orth])
            for orth, number in zip(
                distinct.tolist(), graph.sequence_of[firsts].tolist(), strict=True
            )
        ]
        codes = np.array([entry.codes for entry in entries], np.int64).reshape(-1, 4)
        forms, cases, kinds, negates = codes[words].T
        marked = polarities(graph, prior_scores(docs), negates)
        return graph, entries, words, marked, context_keys(graph, forms, cases, kinds, marked)

    def _enter(self, orth: int, spelling: str) -> _Entry:
        word = self._describer.word(spelling)
        form = self._form_numbers.get(word.form, 1)
        self._entries[orth] = entry = _Entry(
            tuple([self._number(table, getattr(word, table)) for table in _WORD_TABLES]),
            (form, KINDS.index(word.case), KINDS.index(word.kind), word.negates),
        )
        return entry

    def _number(self, table: str, names: Iterable[str]) -> tuple[int, ...]:
        return tuple([n for n in map(self._numbers[table].get, names) if n is not None])


def _reads(table: str, graph: Graph, rows: np.ndarray, n_rows: int) -> "csr_array":
    reach = REACH[table].values()
    slots, offsets = np.array([(slot, d) for slot, ds in enumerate(reach) for d in ds]).T
    read = graph.neighbours(rows, offsets, n_rows - 1) * len(reach) + slots
    return _ones(read.ravel(), np.full(len(rows), len(slots)), n_rows * len(reach))


def _ones(columns: np.ndarray, per_row: Any, n_columns: int) -> "csr_array":
    from scipy.sparse import csr_array

    layout = np.ones(len(columns), np.float32), columns, np.append(0, np.cumsum(per_row))
    return csr_array(layout, (len(per_row), n_columns))


def graph_of(docs: Sequence[Doc], *, skip_chains: bool) -> Graph:
    """A skip edge joins a word to its last occurrence such that one of the two has a capital."""
    graph = Graph.chains(np.array([len(doc) for doc in docs], np.intp))
    skips = []
    for doc, start in zip(docs, graph.starts.tolist(), strict=True) if skip_chains else ():
        last: dict[int, int] = {}
        last_capital: dict[int, int] = {}
        for i, (written, word) in enumerate(doc.to_array(["ORTH", "LOWER"]).tolist(), start):
            candidates = last_capital if written == word else last
            if word in candidates:
                skips.append((candidates[word], i))
            last[word] = i
            if written != word:
                last_capital[word] = i
    return Graph(graph.lengths, np.array(skips, np.intp).reshape(-1, 2))


def _frequent(counts: Counter[Any]) -> list[Any]:
    return [name for name, count in counts.items() if count >= _MIN_COUNT]
