"""Unlabelled tweets in English and Spanish."""

import csv
import gzip
import io
import json
import zipfile
from collections.abc import Iterator
from pathlib import Path

_FILES = {
    "en": (
        "unlabelled-sentiment140/*.txt",
        "unlabelled-cloud/*.csv",
        "unlabelled-iphone-2022/*.csv",
        "unlabelled-uk-brands/*.csv",
    ),
    "es": ("tweets-emo50k/*.json.gz", "tweets-news/*.json.gz"),
}
# These were lower-cased, scraped or badly encoded.
_UNTIDY_ENGLISH = (
    "unlabelled-food-nike-2023/*.csv",
    "unlabelled-iphone-2023/*.csv",
    "unlabelled-smart-speakers/*.csv",
    "kaggle-entity/*.zip",
)


def read_raw_texts(data: Path, lang: str, *, untidy: bool = False) -> list[str]:
    """Each different text once. Without `untidy`, only texts as their authors wrote them."""
    texts: dict[str, None] = {}
    for pattern in _FILES[lang] + (_UNTIDY_ENGLISH if untidy and lang == "en" else ()):
        paths = sorted(data.glob(pattern))
        if not paths:
            raise FileNotFoundError(f"{data} holds no {pattern}: fetch the public data first.")
        texts.update(dict.fromkeys(text.strip() for path in paths for text in _read(path)))
    return list(texts)


def _read(path: Path) -> Iterator[str]:
    if path.suffix == ".gz":
        with gzip.open(path, "rb") as lines:
            # One set masks its mentions and its emoji.
            for record in map(json.loads, lines):
                yield record["text"].replace("_usr", "@user").replace("_emo", "")
    elif path.suffix == ".zip":
        table = zipfile.Path(path, path.stem).read_text(encoding="utf-8")
        # The first row with an id is the tweet, and the others are machine paraphrases.
        yield from {row[0]: row[3] for row in reversed([*csv.reader(io.StringIO(table))])}.values()
    else:
        with path.open(encoding="utf-8", errors="ignore", newline="") as file:
            if path.suffix == ".csv":
                rows = csv.DictReader(file)
                yield from (row.get("text") or row.get("TweetText") or "" for row in rows)
            else:
                yield from file
