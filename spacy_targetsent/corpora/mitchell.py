"""The English and Spanish tweets of Mitchell et al. 2013. Only tokens and gold tags are read."""

import re
from collections.abc import Iterable
from itertools import groupby
from pathlib import Path

from .formats import read_lines
from .records import LabelledText, Target

_TYPES = {"PERSON": "PERSON", "ORGANIZATION": "ORG"}
_ESCAPE = re.compile(r"\\(?:x[0-9a-f]{2}|u[0-9a-f]{4}|U[0-9a-f]{8})")
_UTF8_READ_AS_LATIN1 = re.compile("[\xc2-\xdf][\x80-\xbf]|[\xe1-\xec\xee\xef][\x80-\xbf]{2}")


def read_mitchell(data: Path, lang: str, folds: Iterable[int]) -> list[LabelledText]:
    """Every tweet of the given folds (1 to 10), its tokens joined by single spaces."""
    return [
        _tweet([line.split("\t") for line in lines])
        for fold in folds
        for is_tweet, lines in groupby(
            read_lines(data / f"mitchell-{lang}" / f"test.{fold}.coll"), key=lambda x: "\t" in x
        )
        if is_tweet
    ]


def _tweet(rows: list[list[str]]) -> LabelledText:
    tokens = []
    targets: list[Target] = []
    start = 0
    for row in rows:
        tokens.append(_repair(row[0]))
        end = start + len(tokens[-1])
        edge, _, sentiment = row[9].strip().partition("-")
        if edge == "I" and targets and targets[-1].mentions[0][1] == start - 1:
            targets[-1] = targets[-1]._replace(mentions=((targets[-1].mentions[0][0], end),))
        elif sentiment:
            targets.append(Target(((start, end),), sentiment, _TYPES.get(row[1][2:], "")))
        start = end + 1
    return LabelledText(" ".join(tokens), tuple(targets))


def _repair(token: str) -> str:
    """Undo the Spanish files' escapes and the English files' mojibake, which can be double."""
    token = _ESCAPE.sub(lambda match: chr(int(match[0][2:], 16)), token)
    token = token.encode("utf-16", "surrogatepass").decode("utf-16", "replace")
    for _ in range(2):
        token = _UTF8_READ_AS_LATIN1.sub(lambda match: match[0].encode("latin-1").decode(), token)
    return re.sub(r"\\[nrt]|\s", "", token) or "-"
