"""The public data as what a teacher learns from, and as texts for it to label."""

from collections.abc import Collection, Iterable
from pathlib import Path

import numpy as np

from ..corpora.catalogue import CORPORA, read_split
from ..corpora.crowdflower import POST_CORPORA, content_of, read_posts
from ..corpora.names import NamedText, read_named_texts
from ..corpora.raw_text import read_raw_texts
from ..corpora.records import Target
from ..labels import ENTITY_TAGS, SENTIMENTS, SIGILS
from ..neural.storage import BUNDLED_LANGUAGES
from .transfer import TransferText, gold_spans, labelled_words, name_tags, words_within

_MITCHELL_TYPES = ("PERSON", "ORG")


def labelled_rows(data: Path) -> list[TransferText]:
    """The training splits and the corpora of names. A row's source is its corpus."""
    rows = [labelled_row(named, "en", "names") for named in read_named_texts(data)]
    for name, corpus in read_split(data, "train").items():
        types = _MITCHELL_TYPES if name.startswith("mitchell") else ()
        for text, targets in corpus:
            names = [(*target.mentions[0], target.entity_type) for target in targets if types]
            rows.append(
                labelled_row(NamedText(text, names, types), CORPORA[name].lang, name, targets)
            )
    return rows


def unlabelled_rows(data: Path) -> list[TransferText]:
    texts = {lang: read_raw_texts(data, lang, untidy=True) for lang in BUNDLED_LANGUAGES}
    for corpus in POST_CORPORA:
        texts["en"] += [post.text for post in read_posts(data, corpus, test=False)]
    return [unlabelled_row(text, lang) for lang, some in texts.items() for text in some]


def held_out_contents(data: Path) -> set[str]:
    """The dev and test texts, but not CrowdFlower's dev rows, whose labels train nothing."""
    corpora = [*read_split(data, "test").values()]
    corpora += [dev for name, dev in read_split(data, "dev").items() if name not in POST_CORPORA]
    texts = [text for corpus in corpora for text, _ in corpus]
    texts += [post.text for name in POST_CORPORA for post in read_posts(data, name, test=True)]
    return set(map(content_of, texts))


def without(rows: Iterable[TransferText], contents: Collection[str]) -> list[TransferText]:
    """Also leaves out rows that hold nothing but links, handles and punctuation."""
    return [row for row in rows if (content := content_of(row.text)) and content not in contents]


def unlabelled_row(text: str, lang: str) -> TransferText:
    return TransferText(text, lang, "unlabelled", b"", b"")


def labelled_row(
    named: NamedText, lang: str, source: str, targets: Iterable[Target] = ()
) -> TransferText:
    """Each word gets every tag that the corpus leaves possible."""
    words = labelled_words(named.text)
    outside = [255 * (tag[2:] not in named.types) for tag in ENTITY_TAGS]
    tags = np.tile(np.array(outside, np.uint8), (len(words), 1))
    # Corpora disagree on whether handles and hashtags are names.
    for number, start in enumerate(words[:, 0]):
        if named.text[start] in SIGILS:
            tags[number : number + 2] = 255
    for start, end, entity_type in named.names:
        within = words_within(words, start, end)
        tags[within] = name_tags(entity_type, len(words[within])) if entity_type else 255
    no_sentiment = bytes(len(words) * len(SENTIMENTS))
    return TransferText(named.text, lang, source, no_sentiment, tags.tobytes(), gold_spans(targets))
