"""Fill sentence patterns with names, to teach kinds of sentence that real texts seldom hold.

In a pattern file, `{org1:pos}` is a name and the sentiment toward it; `{#org1:pos}` writes it as
a hashtag and `{@org1:pos}` as a handle. `{screen:pos>org1}` is an aspect and its owner, if any.
`[a|b]` is a choice, and `<word>` is a choice defined by a line `=word a|b`. Lines that begin with
`# ` are comments. A file named `es-*` is in Spanish.
"""

import json
import math
import random
import re
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path

from ..corpora.posts import LabelledPost, PostSpan
from ..labels import ASPECT, SENTIMENTS
from .sources import post_row
from .transfer import PATTERN, TransferText

_TYPES = {"org": "ORG", "team": "ORG", "product": "PRODUCT", "person": "PERSON", "place": "LOC"}
_SLOT = re.compile(
    rf"\{{(?:(?P<sigil>[#@]?)(?P<slot>(?P<kind>{'|'.join(_TYPES)})\d)|(?P<aspect>[^{{}}:]+))"
    r":(?P<label>neg|neu|pos)(?:>(?P<owner>\w*))?\}"
)
_CHOICE = re.compile(r"<(\w+)>|\[(.*?)\]")
_LABELS = dict(zip(("neg", "neu", "pos"), SENTIMENTS, strict=True))
# Made-up names teach the model to know a name by its place in the sentence.
_MADE_UP_SHARE = 0.2
_ONSETS = ("", "", *"bcdfghjklmnprstvz", "br", "cl", "fl", "gr", "kr", "st", "tr", "qu")
_ENDINGS = ("", "", "", *"nlrxsc", "ne", "me", "ly", "co")
# A pattern without choices gives the fewest texts.
_FEWEST_TEXTS, _MOST_TEXTS = 4, 400
_FEWEST_TEXTS_A_FILE = 3000


def fill_patterns(folder: Path, seed: int) -> list[TransferText]:
    """Texts from each pattern in the folder's .txt files, with the names in its names.json."""
    chance = random.Random(seed)
    names = json.loads((folder / "names.json").read_bytes())
    rows = []
    for path in sorted(folder.glob("*.txt")):
        lines = path.read_text("utf-8").splitlines()
        sentences = list(_sentences(lines, chance))
        # A short file is filled again, or the long ones would drown it.
        while 0 < len(sentences) < _FEWEST_TEXTS_A_FILE:
            sentences += _sentences(lines, chance)
        lang = "es" if path.name.startswith("es-") else "en"
        rows += [_fill(sentence, lang, names, chance) for sentence in sentences]
    return rows


def _sentences(lines: Sequence[str], chance: random.Random) -> Iterator[str]:
    defined = dict(line[1:].split(" ", 1) for line in lines if line.startswith("="))

    def options(match: re.Match[str]) -> list[str]:
        return (defined[match[1]] if match[1] else match[2]).split("|")

    for line in lines:
        if line and not line.startswith(("# ", "=")):
            n_variants = math.prod(len(options(match)) for match in _CHOICE.finditer(line))
            for _ in range(min(_MOST_TEXTS, round(_FEWEST_TEXTS * n_variants**0.35))):
                sentence = line
                # An option may hold a defined word.
                while _CHOICE.search(sentence):
                    sentence = _CHOICE.sub(lambda match: chance.choice(options(match)), sentence)
                yield sentence


def _fill(
    sentence: str, lang: str, names: Mapping[str, Sequence[str]], chance: random.Random
) -> TransferText:
    text, done = "", 0
    chosen: dict[str, str] = {}
    starts: dict[str, int] = {}
    slots = []
    for slot in _SLOT.finditer(sentence):
        text, done = text + sentence[done : slot.start()], slot.end()
        if slot["slot"] and slot["slot"] not in chosen:
            chosen[slot["slot"]] = _draw_name(slot["kind"], names, chosen, chance)
            starts[slot["slot"]] = len(text)
        words = slot["aspect"] or chosen[slot["slot"]]
        if slot["sigil"]:
            words = slot["sigil"] + re.sub(r"\W", "", words)
        slots.append((len(text), len(text) + len(words), slot))
        text += words
    spans = tuple(
        PostSpan(
            start, end, _TYPES.get(x["kind"], ASPECT), _LABELS[x["label"]], starts.get(x["owner"])
        )
        for start, end, x in slots
    )
    post = LabelledPost(text + sentence[done:], lang, PATTERN, PATTERN, spans)
    row = post_row(post)._replace(source=PATTERN, subject=b"")
    if post.aspects:
        return row
    # A pattern that marks no aspect may still hold one, though not in a name.
    is_name = row.word_tags()[:, :1] == 0
    return row._replace(aspect=(row.word_aspects() * is_name).tobytes())


def _draw_name(
    kind: str, names: Mapping[str, Sequence[str]], chosen: Mapping[str, str], chance: random.Random
) -> str:
    if kind in ("org", "product") and chance.random() < _MADE_UP_SHARE:
        syllables = (chance.choice(_ONSETS) + chance.choice("aeiou") for _ in range(2))
        return ("".join(syllables) + chance.choice(_ENDINGS)).capitalize()
    drawn = chance.sample(names[kind], min(len(chosen) + 1, len(names[kind])))
    return next((name for name in drawn if name not in chosen.values()), drawn[0])
