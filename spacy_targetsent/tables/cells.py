"""What a single cell holds."""

import re
from datetime import date, time
from enum import Enum
from typing import Any


class CellKind(Enum):
    EMPTY = "empty"
    NUMBER = "number"
    DATE = "date"
    LINK = "link"
    # A list or an object, also when it is spelled out in a CSV cell.
    NESTED = "nested"
    WORD = "word"
    PHRASE = "phrase"


# What R, pandas, databases and Reddit write where there is nothing.
_PLACEHOLDERS = {"", "na", "n/a", "#n/a", "nan", "nat", "null", "none", "[removed]", "[deleted]"}
_MONTH = r"(?:jan|ene|feb|mar|apr|abr|may|jun|jul|aug|ago|sep|oct|nov|dec|dic)[a-z]{0,7}\.?"
_CLOCK = r"(?:[ ,·T]+(?:at |a las )?\d\d?:\d\d.{0,50})?"
_DAY = (
    r"\d{4}([-/.])\d\d?\1\d\d?|\d\d?([-/.])\d\d?\2(?:\d\d){1,2}"
    rf"|\d\d?(?:st|nd|rd|th)?[ /-](?:de )?{_MONTH},?[ /-](?:del? )?(?:\d\d){{1,2}}"
    rf"|{_MONTH} \d\d?(?:st|nd|rd|th)?,? (?:[\d:]{{8}} \S+ )?\d{{4}}"
)
_PATTERNS = {
    CellKind.NUMBER: re.compile(r"[\"']?[-+−$€£]?\d[\d.,]*(?:e[-+]?\d+|%)?\"?|true|false", re.I),
    CellKind.DATE: re.compile(rf"\"?(?:[^\W\d]{{3,9}}\.?,? )?(?:{_DAY}){_CLOCK}\"?", re.I),
    CellKind.LINK: re.compile(r"(?:\w+://|www\.|/)\S+|<a href=[^>]*>[^<]*</a>"),
    CellKind.NESTED: re.compile(r"(?:\[\s*[\[{'\"\]]|\{\s*['\"}]|\[[\d., -]+\]$).*", re.DOTALL),
}


def text_of(cell: Any) -> str:
    return "" if cell is None else str(cell)


def is_blank(cell: Any) -> bool:
    return cell is None or (isinstance(cell, str) and not cell.strip())


def is_missing(cell: Any) -> bool:
    """Blank, or a placeholder such as "NA" or "[removed]"."""
    if isinstance(cell, str):
        return is_blank(cell) or (len(cell) < 12 and cell.strip().lower() in _PLACEHOLDERS)
    return cell is None or (isinstance(cell, float) and cell != cell)


def kind_of(cell: Any) -> CellKind:
    if is_missing(cell):
        return CellKind.EMPTY
    if isinstance(cell, date | time):
        return CellKind.DATE
    if not isinstance(cell, str):
        return CellKind.NESTED if hasattr(cell, "__len__") else CellKind.NUMBER
    text = cell.strip()
    for kind, pattern in _PATTERNS.items():
        if pattern.fullmatch(text):
            return kind
    return CellKind.PHRASE if count_words(text) > 1 else CellKind.WORD


def count_words(text: str) -> int:
    n_words = len(text.split())
    # Chinese and Japanese put no spaces between words.
    return max(n_words, len(text) // 3) if "\u3040" <= text[:1] <= "\u9fff" else n_words
