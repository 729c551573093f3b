"""Find given names in a text, however they are written and whatever the tokenizer does."""

import re
from collections.abc import Iterable, Iterator, Mapping
from typing import NamedTuple

import numpy as np

from ..labels import SIGILS
from ..text import URL, Normalised, normalise
from .words import fold

# Thai, Chinese, Japanese and Korean put no space after a name.
_LETTER = r"[^\W_\u0e00-\u0eff\u3040-\u30ff\u3400-\u9fff\uac00-\ud7af]"
_ADDRESS = r"(?<![\w.+@-])[\w.+-]*\w@\w[\w-]*(?:\.[a-z]{2,})+"
# A name starts where one of these does, so never inside a word or a handle.
_STARTS = re.compile(rf"(?P<address>{_ADDRESS})|@[a-z0-9_]+|{_LETTER}+(?:_+{_LETTER}+)*|\S")
_PARTS = re.compile(r"[^\W\d_]+|\d+|[\s_‐–-]+|.")
_GAP = r"[\s_‐–-]*"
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

    def __init__(self, spellings: Mapping[str, Iterable[str]] | None = None) -> None:
        self.spellings: dict[str, list[str]] = {}
        # By the first word of the spelling, so that the number of names costs no time.
        self._patterns: dict[str, list[tuple[re.Pattern[str], str]]] = {}
        self._first_lengths: list[int] = []
        for name, its_spellings in (spellings or {}).items():
            self.add(name, its_spellings)

    def add(self, name: str, aliases: Iterable[str] = ()) -> None:
        if isinstance(aliases, str):
            aliases = [aliases]
        known = self.spellings.get(name, [])
        new = [spelling for spelling in dict.fromkeys([name, *aliases]) if spelling not in known]
        for first, pattern in [_compile(spelling) for spelling in new]:
            self._patterns.setdefault(first, []).append((pattern, name))
            self._first_lengths = sorted({*self._first_lengths, len(first)})
        self.spellings[name] = known + new

    def find(self, text: str) -> list[Mention]:
        """Mentions in text order. One that lies inside a longer one is left out."""
        if not self._patterns:
            return []
        plain = _plain(text)
        mentions = []
        covered = 0
        for place in _STARTS.finditer(plain.text):
            start = place.start()
            end, name = max(self._matches(plain.text, start), key=lambda m: m[0], default=(0, ""))
            if end > covered and not place.lastgroup:
                mention = Mention(int(plain.starts[start]), int(plain.ends[end - 1]), name)
                if not _URL.match(text, mention.start):
                    mentions.append(mention)
                    covered = end
        return mentions

    def _matches(self, text: str, start: int) -> Iterator[tuple[int, str]]:
        first = start + (text[start] in SIGILS)
        for length in self._first_lengths:
            for pattern, name in self._patterns.get(text[first : first + length], ()):
                if match := pattern.match(text, start):
                    yield match.end(), name


def _plain(text: str) -> Normalised:
    plain = normalise(text.translate(_SPELLED_SYMBOLS))
    if plain.text.isascii():
        return plain._replace(text=plain.text.lower())
    folded = [fold(char) for char in plain.text]
    lengths = [len(part) for part in folded]
    return Normalised(
        "".join(folded), np.repeat(plain.starts, lengths), np.repeat(plain.ends, lengths)
    )


def _compile(spelling: str) -> tuple[str, re.Pattern[str]]:
    """A spelling's first word, and its pattern for plain text."""
    plain = _plain(spelling).text.strip()
    sign = plain[0] if plain.startswith(tuple(SIGILS)) else ""
    body = plain[len(sign) :].strip()
    if not body or body[0] in SIGILS or _URL.search(spelling):
        raise ValueError(f"{spelling!r} cannot be matched: give a name, such as 'Burger King'.")
    parts = _PARTS.findall(body)
    written = re.escape(parts[0]) + "".join(
        _part_pattern(before, part, after)
        for before, part, after in zip(parts, parts[1:], [*parts[2:], ""], strict=False)
    )
    first = parts[0]
    if len(body) > 4 and re.search("[a-z]s$", body):
        # People write McDonalds and McDonald's alike.
        written = written[:-1] + "'?s"
        first = first[: len(body) - 1]
    # Handles and hashtags cannot hold punctuation: #ATT, @BenJerrys.
    words = [part for part in parts if part.isalnum()]
    tagged = f"(?:{written}|{'_?'.join(words)})" if len(words) > 1 else written
    # A model number may follow a name (iPad2), though not in a handle, which is another account.
    follower = rf"(?!\d){_LETTER}" if len(parts[-1]) > 2 and parts[-1].isalpha() else _LETTER
    end = rf"(?:(?<!{_LETTER})|(?!{follower}|_+{_LETTER}))"
    forms = {
        "@": rf"@{tagged}(?![a-z0-9_]){end}",
        "#": rf"#{tagged}{end}",
        "$": rf"\${tagged}{end}",
        "": rf"{written}{end}",
    }
    return first, re.compile(forms[sign] if sign else "|".join(forms.values()))


def _part_pattern(before: str, part: str, after: str) -> str:
    if part.isalnum():
        return _GAP + part if before.isalnum() else part
    if re.fullmatch(_GAP, part):
        return "" if "&" in (before, after) else _GAP
    if part == "&":
        return r"\s*(?:&|\band\b)\s*"
    is_optional = part in "'," or (part in ".!" and not after.strip())
    return re.escape(part) + "?" * is_optional
