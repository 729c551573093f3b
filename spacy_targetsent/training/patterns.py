"""Fill sentence patterns with names, to teach kinds of sentence that real texts seldom hold.

In a pattern file, `{org1:pos}` is a name and the sentiment toward it, `[a|b]` is a choice, and
`<word>` is a choice defined by a line `=word a|b`. Lines that begin with `#` are comments.
"""

import json
import random
import re
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path

import numpy as np

from ..labels import ENTITY_TAGS, SENTIMENTS
from .examples import TEACHER_WORD, TransferText

_SLOT = re.compile(r"\{(org|product|person)\d:(neg|neu|pos)\}")
_LABELS = dict(zip(("neg", "neu", "pos"), range(len(SENTIMENTS)), strict=True))
# As probability × 255: sure, but no surer than the teachers are of a plain case.
_CHOSEN, _OTHER = 247, 4
_LOWER_CASE_SHARE = 0.12


def fill_patterns(folder: Path, n_each: int, seed: int) -> list[TransferText]:
    """`n_each` texts from each pattern in the folder's .txt files, with its names.json."""
    chance = random.Random(seed)
    names = json.loads((folder / "names.json").read_bytes())
    return [
        _fill(sentence, names, chance)
        for path in sorted(folder.glob("*.txt"))
        for sentence in _sentences(path.read_text("utf-8").splitlines(), n_each, chance)
    ]


def _sentences(lines: Sequence[str], n_each: int, chance: random.Random) -> Iterator[str]:
    defined = dict(line[1:].split(" ", 1) for line in lines if line.startswith("="))

    def choose(match: re.Match[str]) -> str:
        return chance.choice((defined[match[1]] if match[1] else match[2]).split("|"))

    for line in lines:
        if line and line[0] not in "#=":
            yield from (re.sub(r"<(\w+)>|\[(.*?)\]", choose, line) for _ in range(n_each))


def _fill(sentence: str, names: Mapping[str, Sequence[str]], chance: random.Random) -> TransferText:
    text, *rest = _SLOT.split(sentence)
    slots = []
    for kind, label, following in zip(rest[::3], rest[1::3], rest[2::3], strict=True):
        name = chance.choice([name for name in names[kind] if name not in text])
        slots.append((len(text), len(text) + len(name), kind.upper(), _LABELS[label]))
        text += name + following
    starts = [word.start() for word in TEACHER_WORD.finditer(text)]
    # A row of zeros means that the word has no sentiment label.
    sentiment = np.zeros((len(starts), len(SENTIMENTS)), np.uint8)
    tags = np.zeros(len(starts), int)
    for start, end, entity_type, label_index in slots:
        first, stop = np.searchsorted(starts, [start, end])
        sentiment[first:stop] = _OTHER
        sentiment[first:stop, label_index] = _CHOSEN
        tags[first:stop] = ENTITY_TAGS.index(f"I-{entity_type}")
        tags[first] = ENTITY_TAGS.index(f"B-{entity_type}")
    entity = 255 * np.eye(len(ENTITY_TAGS), dtype=np.uint8)[tags]
    if text.isascii() and chance.random() < _LOWER_CASE_SHARE:
        text = text.lower()
    return TransferText(text, "", "pattern", sentiment.tobytes(), entity.tobytes())
