"""Unlabelled tweets in English and Spanish."""

import csv
import gzip
import json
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


def read_raw_texts(data: Path, lang: str) -> list[str]:
    """Each different text once, as its author wrote it."""
    texts: dict[str, None] = {}
    for pattern in _FILES[lang]:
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
    else:
        with path.open(encoding="utf-8", errors="ignore", newline="") as file:
            if path.suffix == ".csv":
                rows = csv.DictReader(file)
                yield from (row.get("text") or row.get("TweetText") or "" for row in rows)
            else:
                yield from file
