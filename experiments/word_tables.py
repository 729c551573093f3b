"""Make the bundled word tables from their sources."""

import gzip
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping
from math import log10
from pathlib import Path

from spacy_targetsent.folding import fold
from spacy_targetsent.lexicon.lexicon import Lexicon

FREQUENCY_LANGUAGES = ("en", "es")
_COMMON_WORDS = 50_000

_SENTIWORDNET_NOTICE = """\
# Derived from SentiWordNet 3.0, copyright 2010 ISTI-CNR (Baccianella, Esuli & Sebastiani).
# Licence: CC BY-SA 3.0, https://creativecommons.org/licenses/by-sa/3.0/. See NOTICE.txt."""
_FREQUENCY_NOTICE = """\
# Derived from wordfreq 3 by Robyn Speer. Each line: a Zipf frequency, then its words.
# Licence: CC BY-SA 4.0, https://creativecommons.org/licenses/by-sa/4.0/. See NOTICE.txt."""


def sentiwordnet_lines(source: Path) -> Iterator[str]:
    """Single words with a score for some part of speech, averaged over senses by 1 / rank."""
    yield _SENTIWORDNET_NOTICE
    for word, by_pos in sorted(Lexicon.read(source, "sentiwordnet").table.items()):
        rounded = {pos: round(score, 3) + 0.0 for pos, score in sorted(by_pos.items())}
        if " " not in word and any(rounded.values()):
            yield from (f"{word}\t{score:g}\t{pos}" for pos, score in rounded.items())


def frequency_lines(frequencies: Mapping[str, float]) -> Iterator[str]:
    """The commonest words, folded, and grouped by Zipf frequency (log10 per billion words)."""
    yield _FREQUENCY_NOTICE
    folded: defaultdict[str, float] = defaultdict(float)
    for word, frequency in frequencies.items():
        if word.isalpha():
            folded[fold(word)] += frequency
    by_zipf = defaultdict(list)
    for word in sorted(folded, key=lambda word: (-folded[word], word))[:_COMMON_WORDS]:
        by_zipf[f"{log10(folded[word]) + 9:.1f}"].append(word)
    yield from (" ".join([zipf, *sorted(words)]) for zipf, words in by_zipf.items())


def write_table(path: Path, lines: Iterable[str]) -> None:
    path.write_bytes(gzip.compress("".join(f"{line}\n" for line in lines).encode(), mtime=0))
