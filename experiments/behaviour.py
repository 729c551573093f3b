"""Sentences with name slots: is each kind read rightly, and whatever name fills the slot?"""

import random
import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from itertools import combinations
from pathlib import Path
from statistics import mean
from typing import NamedTuple

from spacy_targetsent.corpora.records import LabelledText, Target
from spacy_targetsent.corpora.suite import make_pipeline, predict_gold_spans
from spacy_targetsent.labels import SENTIMENTS
from spacy_targetsent.scores.metrics import most_likely

N_FILLINGS = 10
_SLOT = re.compile(r"\{(\w+):(\w+)\}")

Names = Mapping[str, Sequence[str]]


class Sentence(NamedTuple):
    """A text with slots such as `{brand:positive}`."""

    kind: str
    lang: str
    text: str

    @property
    def slots(self) -> list[tuple[str, str]]:
        """Each slot's name group and expected label."""
        return _SLOT.findall(self.text)


class SlotResult(NamedTuple):
    """The labels that one slot was given, one for each filling of its sentence."""

    sentence: Sentence
    group: str
    expected: str
    labels: Sequence[str]

    @property
    def accuracy(self) -> float:
        return self.labels.count(self.expected) / len(self.labels)

    @property
    def changed(self) -> float:
        """The share of pairs of fillings whose labels differ."""
        return mean(first != second for first, second in combinations(self.labels, 2))


def read_names(path: Path) -> Names:
    names: dict[str, list[str]] = {}
    for _, (group, name, _note) in _rows(path, ("group", "name", "note")):
        names.setdefault(group, []).append(name)
    return {group: list(dict.fromkeys(members)) for group, members in names.items()}


def read_sentences(path: Path, names: Names) -> list[Sentence]:
    sentences = []
    for place, cells in _rows(path, ("kind", "lang", "sentence")):
        sentence = Sentence(*cells)
        slots = sentence.slots
        if not 0 < len(slots) == sentence.text.count("{") or any(
            group not in names or label not in SENTIMENTS for group, label in slots
        ):
            raise ValueError(
                f"{place} needs slots written as {{group:label}}, with a group from "
                f"{', '.join(names)} and a label from {', '.join(SENTIMENTS)}."
            )
        n_needed = N_FILLINGS + len(slots) - 1
        if short := [group for group, _ in slots if len(names[group]) < n_needed]:
            raise ValueError(f"{place} needs {n_needed} names in the group {short[0]}. Add some.")
        sentences.append(sentence)
    return sentences


def fill(sentence: Sentence, names: Names) -> list[LabelledText]:
    """The sentence's fillings. No name comes twice in a slot, or twice in a filling."""
    slots = sentence.slots
    # Seeded by the sentence, so that editing one sentence leaves the others' names as they are.
    chance = random.Random(sentence.text)
    drawn = {group: chance.sample(names[group], N_FILLINGS + len(slots) - 1) for group, _ in slots}
    opening, *stretches = _SLOT.split(sentence.text)[::3]
    fillings = []
    for filling in range(N_FILLINGS):
        text, targets = opening, []
        for slot, ((group, label), stretch) in enumerate(zip(slots, stretches, strict=True)):
            name = drawn[group][filling + slot]
            targets.append(Target(((len(text), len(text) + len(name)),), label))
            text += name + stretch
        fillings.append(LabelledText(text, tuple(targets)))
    return fillings


def label_slots(sentences: Sequence[Sentence], names: Names, model: str | None) -> list[SlotResult]:
    """Label every filling, with the names' spans given to the model."""
    results = []
    for lang in dict.fromkeys(sentence.lang for sentence in sentences):
        chosen = [sentence for sentence in sentences if sentence.lang == lang]
        corpus = [filling for sentence in chosen for filling in fill(sentence, names)]
        labels = iter(most_likely(predict_gold_spans(corpus, lang, model).probabilities))
        for sentence in chosen:
            slots = sentence.slots
            given = [next(labels) for _ in range(N_FILLINGS * len(slots))]
            results += [
                SlotResult(sentence, group, expected, given[slot :: len(slots)])
                for slot, (group, expected) in enumerate(slots)
            ]
    return results


def found_rightly(
    sentences: Sequence[Sentence], names: Names, model: str | None, case: Callable[[str], str]
) -> list[bool]:
    """For each slot of each filling in a letter case: is its name found, with the right label?"""
    results = []
    for lang in dict.fromkeys(sentence.lang for sentence in sentences):
        corpus = [text for x in sentences if x.lang == lang for text in fill(x, names)]
        docs = make_pipeline(lang, model=model).pipe(case(text) for text, _ in corpus)
        for (_, targets), doc in zip(corpus, docs, strict=True):
            found = {(e.start_char, e.end_char): e._.sentiment for e in doc.ents}
            results += [found.get(target.mentions[0]) == target.sentiment for target in targets]
    return results


def _rows(path: Path, header: Sequence[str]) -> Iterator[tuple[str, list[str]]]:
    """The place and cells of each line after the header, without comments and blank lines."""
    lines = enumerate(path.read_text(encoding="utf-8-sig").splitlines(), 1)
    rows = [(n, line.split("\t")) for n, line in lines if line.strip() and line[0] != "#"]
    columns = f"the tab-separated columns {', '.join(header)}"
    if len(rows) < 2 or rows[0][1] != list(header):
        raise ValueError(f"{path} needs a header and at least one row with {columns}.")
    for number, cells in rows[1:]:
        place = f"{path}, line {number},"
        if len(cells) != len(header):
            raise ValueError(f"{place} needs {columns}.")
        yield place, cells
