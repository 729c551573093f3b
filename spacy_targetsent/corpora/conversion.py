"""The corpora as DocBins, and a count of the published rows that their readers leave out."""

import csv
from collections import Counter
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import NamedTuple

import spacy
from spacy.tokens import DocBin

from ..tables.outputs import whole_file
from . import formats
from .catalogue import CORPORA
from .crowdflower import read_posts
from .docs import make_gold_doc

_ABSENT = "target not in the text"
# These formats give a target by name, which can be missing. The others give its place.
_BY_NAME: dict[str, Callable[[Path], formats.Rows]] = {
    "semeval-topic": formats.read_semeval_topics,
    "sentfin": partial(formats.read_sentfin, remainders=range(10)),
    "uk-election": formats.read_election,
}


class Converted(NamedTuple):
    """Texts by split, targets in all splits, and the rows left out by cause."""

    n_texts: dict[str, int]
    n_targets: int
    dropped: Counter[str]


def convert_corpus(data: Path, output: Path, name: str) -> Converted:
    """Write `output/name/SPLIT.spacy` for each of the corpus's splits."""
    nlp = spacy.blank(CORPORA[name].lang)
    splits = {split: read(data) for split, read in CORPORA[name].splits.items()}
    (output / name).mkdir(parents=True, exist_ok=True)
    for split, texts in splits.items():
        with whole_file(output / name / f"{split}.spacy") as path:
            DocBin(docs=(make_gold_doc(nlp, text) for text in texts)).to_disk(path)
    n_texts = {split: len(texts) for split, texts in splits.items()}
    n_targets = sum(len(text.targets) for texts in splits.values() for text in texts)
    if name.startswith("crowdflower-"):
        dropped = _dropped_posts(data, name, sum(n_texts.values()))
    else:
        dropped = _dropped_targets(data, name)
    return Converted(n_texts, n_targets, +dropped)


def _dropped_targets(data: Path, name: str) -> Counter[str]:
    dropped: Counter[str] = Counter()
    for path in (data / name).glob("[!.]*") if name in _BY_NAME else ():
        rows = list(_BY_NAME[name](path))
        dropped[_ABSENT] += sum(not target.mentions for _, target in rows)
        if name == "semeval-topic":
            dropped["labelled off topic"] += len(formats.read_lines(path)) - len(rows)
    return dropped


def _dropped_posts(data: Path, name: str, n_kept: int) -> Counter[str]:
    with next((data / name).glob("*.csv")).open(encoding="latin-1", newline="") as file:
        n_rows = sum(1 for _ in csv.DictReader(file))
    posts = read_posts(data, name, test=False) + read_posts(data, name, test=True)
    n_judged = sum(post.sentiment is not None for post in posts)
    return Counter(
        {
            "test row that repeats another": n_rows - len(posts),
            "judges could not tell": len(posts) - n_judged,
            _ABSENT: n_judged - n_kept,
        }
    )
