"""Fill sentence patterns with names, to teach kinds of sentence that real texts seldom hold.

In a pattern file, `{org1:pos}` is a name and the sentiment toward it; `{#org1:pos}` writes it as
a hashtag and `{@org1:pos}` as a handle. `[a|b]` is a choice, and `<word>` is a choice defined by a
line `=word a|b`. Lines that begin with `# ` are comments. A file named `es-*` is in Spanish.
"""

import json
import math
import random
import re
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path

import numpy as np

from ..labels import ENTITY_TAGS, SENTIMENTS
from .transfer import PATTERN, TransferText, labelled_words, name_tags, sure_sentiment, words_within

_TYPES = {"org": "ORG", "team": "ORG", "product": "PRODUCT", "person": "PERSON", "place": "LOC"}
_SLOT = re.compile(rf"\{{([#@]?)({'|'.join(_TYPES)})(\d):(neg|neu|pos)\}}")
_CHOICE = re.compile(r"<(\w+)>|\[(.*?)\]")
_LABELS = dict(zip(("neg", "neu", "pos"), range(len(SENTIMENTS)), strict=True))
# A pattern without choices gives the fewest texts.
_FEWEST_TEXTS, _MOST_TEXTS = 4, 400


def fill_patterns(folder: Path, seed: int) -> list[TransferText]:
    """Texts from each pattern in the folder's .txt files, with the names in its names.json."""
    chance = random.Random(seed)
    names = json.loads((folder / "names.json").read_bytes())
    return [
        _fill(sentence, "es" if path.name.startswith("es-") else "en", names, chance)
        for path in sorted(folder.glob("*.txt"))
        for sentence in _sentences(path.read_text("utf-8").splitlines(), chance)
    ]


def _sentences(lines: Sequence[str], chance: random.Random) -> Iterator[str]:
    defined = dict(line[1:].split(" ", 1) for line in lines if line.startswith("="))

    def options(match: re.Match[str]) -> list[str]:
        return (defined[match[1]] if match[1] else match[2]).split("|")

    for line in lines:
        if line and not line.startswith(("# ", "=")):
            n_variants = math.prod(len(options(match)) for match in _CHOICE.finditer(line))
            for _ in range(min(_MOST_TEXTS, round(_FEWEST_TEXTS * n_variants**0.35))):
                yield _CHOICE.sub(lambda match: chance.choice(options(match)), line)


def _fill(
    sentence: str, lang: str, names: Mapping[str, Sequence[str]], chance: random.Random
) -> TransferText:
    text, *rest = _SLOT.split(sentence)
    chosen: dict[str, str] = {}
    slots = []
    for sigil, kind, number, label, following in zip(*(rest[i::5] for i in range(5)), strict=True):
        drawn = chance.sample(names[kind], min(len(chosen) + 1, len(names[kind])))
        unused = next((name for name in drawn if name not in chosen.values()), drawn[0])
        name = chosen.setdefault(kind + number, unused)
        if sigil:
            name = sigil + re.sub(r"\W", "", name)
        slots.append((len(text), len(text) + len(name), _TYPES[kind], _LABELS[label]))
        text += name + following
    words = labelled_words(text)
    sentiment = np.zeros((len(words), len(SENTIMENTS)), np.uint8)
    tags = np.zeros((len(words), len(ENTITY_TAGS)), np.uint8)
    tags[:, 0] = 255
    for start, end, entity_type, label_index in slots:
        within = words_within(words, start, end)
        sentiment[within] = sure_sentiment(label_index)
        tags[within] = name_tags(entity_type, len(words[within]))
    gold = tuple((start, end, label_index) for start, end, _, label_index in slots)
    return TransferText(text, lang, PATTERN, sentiment.tobytes(), tags.tobytes(), gold=gold)
