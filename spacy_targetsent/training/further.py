"""Further real texts for a teacher to label, from the sources of the labelled posts."""

import random
import re
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path

from ..copies import post_key
from ..corpora.catalogue import CORPORA
from ..corpora.cells import forms_of, read_cells
from ..corpora.crowdflower import POST_CORPORA
from ..corpora.posts import read_labelled_posts
from ..corpora.reviews import HELD_OUT_SOURCES
from ..neural.language import detect_language
from ..neural.storage import BUNDLED_LANGUAGES
from .sources import Seen, unlabelled_row
from .transfer import TransferText

# The first has machine paraphrases of held-out texts, and the second a column of lemmas.
_UNFIT = ("kaggle-entity", "sfu-es-products", "newsmtsc", *HELD_OUT_SOURCES)
_PASSAGE = re.compile(r"\S.{20,240}(?:[.!?](?= )|$)")
_WHOLE_CELL = 300
_FEWEST_WORDS = 4
# Spanish has fewer labels than English, so it gets more than its share of the texts.
_SPANISH_SHARE = 0.5
_NAME_LIKE = re.compile(r"[@#]\w|\w[,:]? [A-Z]")


def further_rows(data: Path, seen: Seen, most: int, seed: int) -> list[TransferText]:
    """Up to `most` different texts that are not `seen`, from each source in turn."""
    chance = random.Random(seed)
    sources = {post.source for post in read_labelled_posts(data, "train")}
    fit = [name for name in sources if name not in CORPORA and name not in _UNFIT]
    turns: defaultdict[str, list[tuple[float, str]]] = defaultdict(list)
    for name in sorted({*fit, *POST_CORPORA}):
        passages = list({post_key(text): text for text in _passages(data / name)}.values())
        for turn, text in enumerate(chance.sample(passages, len(passages))):
            # A source's share grows with the root of its size, and texts with names come first.
            delay = 1 if text.islower() or _NAME_LIKE.search(text) else 3
            if lang := detect_language(text, BUNDLED_LANGUAGES):
                turns[lang].append((delay * turn / len(passages) ** 0.5, text))
    rows: list[TransferText] = []
    for lang, limit in (("es", _SPANISH_SHARE * most), ("en", most)):
        for _, text in sorted(turns[lang]):
            if len(rows) >= limit:
                break
            if text not in seen:
                rows.append(unlabelled_row(text, lang))
    return rows


def _passages(folder: Path) -> Iterator[str]:
    """Short cells whole, and long ones a few sentences at a time."""
    for cell in read_cells(folder):
        if cell.count(" ") + 1 >= _FEWEST_WORDS:
            text = forms_of(cell)[0]
            yield from [text] if len(text) <= _WHOLE_CELL else _whole_sentences(text)


def _whole_sentences(text: str) -> Iterator[str]:
    for match in _PASSAGE.finditer(text):
        if not match.start() or text[match.start() - 2] in ".!?":
            yield match[0]
