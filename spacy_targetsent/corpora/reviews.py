"""Reviews with their writers' star ratings, which tell the sentiment toward an unnamed subject."""

import csv
import json
from pathlib import Path
from typing import NamedTuple


class Review(NamedTuple):
    text: str
    lang: str
    stars: int


class _Source(NamedTuple):
    files: str
    lang: str
    text: str
    stars: str
    fewest_stars: int = 1


_TRAINING = {
    "appstore-neobanks": _Source("*.csv", "en", "Comment", "Rating"),
    "trustpilot-insurers": _Source("*.csv", "en", "text", "rating"),
    "trustpilot-es": _Source("*.csv", "es", "Contenido", "Calificación"),
}
# No rating of these sources trains anything.
_DEV = {"trustpilot-travel": _Source("*.csv", "en", "text", "label", fewest_stars=0)}
_TEST = {
    "amazon-alexa": _Source("*.tsv", "en", "verified_reviews", "rating"),
    "claro-app": _Source("*.json", "es", "Comentarios", "Estrellas"),
}
HELD_OUT_SOURCES = (*_DEV, *_TEST)
_SPLITS = {"train": _TRAINING, "dev": _DEV, "test": _TEST}


def read_reviews(data: Path, split: str) -> dict[str, list[Review]]:
    """The different reviews of each source of a split."""
    return {name: _read(data / name, source) for name, source in _SPLITS[split].items()}


def _read(folder: Path, source: _Source) -> list[Review]:
    reviews = {}
    for path in sorted(folder.glob(source.files)):
        with path.open(encoding="utf-8-sig", newline="") as file:
            dialect = "excel-tab" if path.suffix == ".tsv" else "excel"
            is_json = path.suffix == ".json"
            for row in json.load(file) if is_json else csv.DictReader(file, dialect=dialect):
                if (text := row[source.text].strip()) and row[source.stars]:
                    stars = int(row[source.stars][0]) + 1 - source.fewest_stars
                    reviews[text] = Review(text, source.lang, stars)
    return list(reviews.values())
