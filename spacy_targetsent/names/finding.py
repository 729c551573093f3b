"""Find given names in a text, however they are written and whatever the tokenizer does."""

import re
from collections.abc import Iterable, Mapping
from typing import NamedTuple

import numpy as np

from ..folding import fold
from ..labels import SIGILS
from ..text import URL, Normalised, blank_markup, normalise

# Thai, Chinese, Japanese and Korean put no space after a name.
_LETTER = r"[^\W_\u0e00-\u0eff\u3040-\u30ff\u3400-\u9fff\uac00-\ud7af]"
_ADDRESS = r"(?<![\w.+@-])[\w.+-]*\w@\w[\w-]*(?:\.[a-z]{2,})+"
# A name starts where one of these does, so never inside a word or a handle.
_STARTS = re.compile(rf"(?P<address>{_ADDRESS})|@[a-z0-9_]+|{_LETTER}+(?:_+{_LETTER}+)*|\S")
_END = re.compile(rf"(?<!{_LETTER})|(?!_*{_LETTER})")
# A model number may follow a name (iPad2), though not in a handle, which is another account.
_END_BEFORE_NUMBER = re.compile(rf"{_END.pattern}|\d")
_HANDLE_END = re.compile(r"(?<![a-z0-9])|(?![a-z0-9_])")
_PARTS = re.compile(r"[^\W\d_]+|\d+|[\s_‐–-]+|.")
_GAP = r"[\s_‐–-]*"
_INDEXED_LETTERS, _LONGEST_MATCH = 40, 200
_URL = re.compile(URL)
# Normalising spells these symbols with letters, which would join them to a name.
_SPELLED_SYMBOLS = str.maketrans(dict.fromkeys("™℠ℹⓂ", " "))


class Mention(NamedTuple):
    start: int
    end: int
    name: str


class NameFinder:
    """Finds each name under any of its spellings. A mention includes its @, # or $.

    A spelling that begins with one of those signs matches only with that sign.
    """

    def __init__(self, names: Mapping[str, Iterable[str]] | Iterable[str] = ()) -> None:
        self.spellings: dict[str, list[str]] = {}
        self._index = _Branch()
        for name in names:
            self.add(name, names[name] if isinstance(names, Mapping) else ())

    def add(self, name: str, aliases: Iterable[str] = ()) -> None:
        if isinstance(aliases, str):
            aliases = [aliases]
        known = self.spellings.get(name, [])
        given = dict.fromkeys(self._spellings_of(name, aliases))
        new = [spelling for spelling in given if spelling not in known]
        for spelling in list(map(_Spelling, new)):
            branch = self._index
            for char in spelling.letters:
                branch = branch.next.setdefault(char, _Branch())
            branch.spellings.append((spelling, name))
        self.spellings[name] = known + new

    def find(self, text: str) -> list[Mention]:
        """Mentions in text order. One that lies inside a longer one is left out.

        A spelling that two names share is a mention of both.
        """
        if not self.spellings:
            return []
        plain = _plain(text)
        mentions: list[Mention] = []
        covered: dict[str, int] = {}
        for place in _STARTS.finditer(plain.text):
            if place.lastgroup or not (matches := self._matches(plain.text, place.start())):
                continue
            fresh = [(end, n) for end, n in matches if end > covered.get(self._group(n), 0)]
            covered.update((self._group(name), end) for end, name in sorted(fresh))
            start = int(plain.starts[place.start()])
            if not _URL.match(text, start):
                mentions += [
                    Mention(start, int(plain.ends[end - 1]), name)
                    for end, name in fresh
                    if end == covered[self._group(name)]
                ]
        return mentions

    def _spellings_of(self, name: str, aliases: Iterable[str]) -> Iterable[str]:
        return [name, *aliases]

    def _group(self, name: str) -> str:
        """A mention hides the shorter ones of the same group."""
        return ""

    def _matches(self, text: str, start: int) -> dict[tuple[int, str], None]:
        """The end and the name of each spelling that begins at `start`."""
        sign = text[start] if text[start] in SIGILS else ""
        first = start + len(sign)
        found: dict[tuple[int, str], None] = {}
        branch = self._index.next.get(text[first : first + 1])
        position, stop = first + 1, min(len(text), first + _LONGEST_MATCH)
        while branch:
            for spelling, name in branch.spellings:
                if end := spelling.match(text, first, sign):
                    found[end, name] = None
            while position < stop and not text[position].isalnum():
                position += 1
            branch = branch.next.get(text[position]) if position < stop else None
            position += 1
        return found


class TermFinder(NameFinder):
    """Finds the terms of all names in one pass. One name's term never hides another's."""

    def _spellings_of(self, name: str, aliases: Iterable[str]) -> Iterable[str]:
        return aliases

    def _group(self, name: str) -> str:
        return name


class _Branch:
    """A tree of the spellings' letters and digits, so that the number of names costs no time."""

    __slots__ = ("next", "spellings")

    def __init__(self) -> None:
        self.next: dict[str, _Branch] = {}
        self.spellings: list[tuple[_Spelling, str]] = []


class _Spelling:
    """One way to write a name, matched against plain text."""

    def __init__(self, spelling: str) -> None:
        plain = _plain(spelling).text.strip()
        self.sign = plain[0] if plain.startswith(tuple(SIGILS)) else ""
        body = plain[len(self.sign) :].strip()
        if not body or body[0] in SIGILS or _URL.search(spelling):
            raise ValueError(f"{spelling!r} cannot be matched: give a name, such as 'Burger King'.")
        parts = _PARTS.findall(body)
        # "&" may be written "and", so what follows it cannot be looked up.
        self.letters = body[0] + "".join(filter(str.isalnum, body[1:].partition("&")[0]))
        self.letters = self.letters[:_INDEXED_LETTERS]
        written = re.escape(parts[0]) + "".join(
            map(_part_pattern, parts, parts[1:], [*parts[2:], ""])
        )
        if len(body) > 4 and re.search("[a-z]s$", body):
            # People write McDonalds and McDonald's alike.
            written = written[:-1] + "'?s"
        self._written = self._tagged = re.compile(written)
        if len(words := [part for part in parts if part.isalnum()]) > 1:
            # Handles and hashtags cannot hold punctuation: #ATT, @BenJerrys.
            self._tagged = re.compile(f"{written}|{'_?'.join(words)}")
        self._end = _END_BEFORE_NUMBER if len(parts[-1]) > 2 and parts[-1].isalpha() else _END

    def match(self, text: str, start: int, sign: str) -> int | None:
        """Where the name ends, if it begins at `start`, after `sign`."""
        match = (self._tagged if sign else self._written).match(text, start)
        if not match or self.sign not in ("", sign):
            return None
        is_whole = (_HANDLE_END if sign == "@" else self._end).match(text, match.end())
        return match.end() if is_whole else None


def _plain(text: str) -> Normalised:
    text = blank_markup(text)
    plain = normalise(text if text.isascii() else text.translate(_SPELLED_SYMBOLS))
    if plain.text.isascii():
        return plain._replace(text=plain.text.lower())
    folded = list(map(fold, plain.text))
    lengths = list(map(len, folded))
    if lengths.count(1) == len(lengths):
        return plain._replace(text="".join(folded))
    return Normalised(
        "".join(folded), np.repeat(plain.starts, lengths), np.repeat(plain.ends, lengths)
    )


def _part_pattern(before: str, part: str, after: str) -> str:
    if part.isalnum():
        return _GAP + part if before.isalnum() else part
    if re.fullmatch(_GAP, part):
        return "" if "&" in (before, after) else _GAP
    if part == "&":
        return r"\s*(?:&|\band\b)\s*"
    is_optional = part in "'," or (part in ".!" and not after.strip())
    return re.escape(part) + "?" * is_optional
