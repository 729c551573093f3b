"""The words and phrases of a post that could name a theme, in English and Spanish."""

import re
from collections.abc import Iterator, Sequence
from enum import Enum, auto
from functools import cache, lru_cache
from pathlib import Path
from typing import NamedTuple

import Stemmer
from spacy.util import get_lang_class

from ...folding import fold
from ...lexicon.words import word_frequencies
from ...spans import Offsets
from ...text import HTML_ENTITY, URL

LANGUAGES = {"en": "english", "es": "spanish"}
# A key that starts with this stands for a whole line of synonyms.txt.
_MATTER = "="

_LISTS = Path(__file__).with_name("words")
_TOKEN = re.compile(rf"{URL}|{HTML_ENTITY}|@?\w+(?:['’]\w+)?|[^\w\s#'’\"“”-]")
_WORD = re.compile(r"@?[^\W\d_][\w'’]{1,39}")
# One word in 8,000 of general text: "flight" is rarer, "told" and "money" are commoner.
_EVERYDAY = 1.25e-4
# "lost my bag" and "calidad de la imagen" are phrases.
_MAX_GAP = 2
_JOINING = frozenset(["and", "or", "but", "y", "e", "o", "pero", "ni"])


class Role(Enum):
    """What a word can do in a theme."""

    CONTENT = auto()
    FUNCTION = auto()
    VERDICT = auto()
    SWEARING = auto()
    NONE = auto()


class Term(NamedTuple):
    """Terms with one key mean the same. A phrase's key is its words' keys, sorted and spaced."""

    key: str
    start: int
    end: int


class _KnownToken(NamedTuple):
    """What is known of a token. `forms` are the token and its base form, and `matters` the
    wordings that start with it: each one's further words and its key, the longest first."""

    stem: str
    role: Role
    forms: tuple[str, str]
    matters: list[tuple[list[str], str]]


class Vocabulary:
    """One language's word lists and stemmer."""

    def __init__(self, lang: str) -> None:
        self._stemmer = Stemmer.Stemmer(LANGUAGES[lang], maxCacheSize=0)
        self._frequencies = word_frequencies(lang)
        lists = _read_sections(_LISTS / f"{lang}.txt")
        stop_words = get_lang_class(lang).Defaults.stop_words
        self.function_words = set(map(fold, stop_words)) - set(map(fold, lists["kept"]))
        roles = {"ignored": Role.NONE, "verdicts": Role.VERDICT, "swearing": Role.SWEARING}
        listed = {word: role for name, role in roles.items() for word in lists[name]}
        self._roles = {
            **dict.fromkeys(self.function_words, Role.FUNCTION),
            **dict.fromkeys(_JOINING, Role.NONE),
            **{fold(word): role for word, role in listed.items()},
        }
        self._stem_roles = {self._stem(word): role for word, role in listed.items()}
        # Matters are matched by inflection, since stems confuse "friendly" with "friend".
        wordings = [(fold(wording).split(), key) for key, wording in _synonyms(lang)]
        bases = sorted(
            {word for words, _ in wordings for word in words}, key=lambda w: (-len(w), w)
        )
        self._bases = {form: base for base in bases for form in _inflections(base, lang)}
        self._matters: dict[str, list[tuple[list[str], str]]] = {}
        for (first, *rest), key in wordings:
            self._matters.setdefault(first, []).append((rest, key))
        self.look_up = lru_cache(maxsize=100_000)(self._look_up)

    def terms(self, text: str, hidden: Sequence[Offsets] = ()) -> list[Term]:
        """Words, matters and pairs of them that stand together, outside the hidden stretches."""
        tokens = list(_TOKEN.finditer(text))
        entries = [self.look_up(token[0]) for token in tokens]
        terms: list[Term] = []
        previous, reach, taken = None, -1, 0
        for i, (key, role, _, matters) in enumerate(entries):
            if i < taken:
                continue
            taken = i + 1
            for rest, matter in matters:
                if _goes_on_with(entries, i + 1, rest):
                    key, role, taken = matter, Role.CONTENT, i + 1 + len(rest)
                    break
            if role is Role.FUNCTION:
                continue
            start, end = tokens[i].start(), tokens[taken - 1].end()
            if role is not Role.CONTENT or overlaps(start, end, hidden):
                previous = None
                continue
            term = Term(key, start, end)
            terms.append(term)
            if previous and i <= reach and previous.key != key:
                pair = f"{previous.key} {key}" if previous.key < key else f"{key} {previous.key}"
                terms.append(Term(pair, previous.start, end))
            previous, reach = term, taken + _MAX_GAP
        return terms

    def with_verdict(self, text: str, term: Term) -> str | None:
        """The term with the verdict that stands before or after it: "great service"."""
        before = re.search(r"\w+ $", text[max(0, term.start - 20) : term.start])
        after = re.match(r" \w+", text[term.end : term.end + 20])
        words = text[term.start : term.end]
        if before and self.look_up(before[0].strip()).role is Role.VERDICT:
            return before[0] + words
        if after and self.look_up(after[0].strip()).role is Role.VERDICT:
            return words + after[0]
        return None

    def is_everyday(self, word: str) -> bool:
        return self._frequencies.get(fold(word), 0) >= _EVERYDAY

    def swears(self, text: str) -> bool:
        return any(self.look_up(word).role is Role.SWEARING for word in _WORD.findall(text))

    def _look_up(self, token: str) -> _KnownToken:
        word = fold(token)
        forms = (word, self._bases.get(word, word))
        matters = [matter for form in set(forms) for matter in self._matters.get(form, ())]
        matters.sort(key=lambda matter: (-len(matter[0]), matter[1]))
        word = word.removeprefix("@")
        if not _WORD.fullmatch(token):
            return _KnownToken(word, self._roles.get(word, Role.NONE), forms, [])
        stem = self._stem(word)
        role = self._roles.get(word) or self._roles.get(word.partition("'")[0])
        if word.endswith("n't"):
            role = Role.FUNCTION
        return _KnownToken(stem, role or self._stem_roles.get(stem, Role.CONTENT), forms, matters)

    def _stem(self, word: str) -> str:
        # People leave out accents and apostrophes, so neither may change the stem.
        plain = fold(word).removesuffix("'s").replace("'", "")
        return self._stemmer.stemWord(re.sub("cion$", "ción", plain))


@cache
def vocabulary(lang: str) -> Vocabulary:
    return Vocabulary(lang)


def is_matter(key: str) -> bool:
    return key.startswith(_MATTER) and " " not in key


def language_of(text: str) -> str | None:
    """The language with the most function words in the text, or None for a tie."""
    words = text[:400].lower().split()
    english, spanish = (
        len(vocabulary(lang).function_words.intersection(words)) for lang in LANGUAGES
    )
    return None if english == spanish else "en" if english > spanish else "es"


def overlaps(start: int, end: int, stretches: Sequence[Offsets]) -> bool:
    # A loop is three times as fast as `any`, and this runs for every word.
    for first, last in stretches:  # noqa: SIM110
        if first < end and start < last:
            return True
    return False


def _goes_on_with(entries: Sequence[_KnownToken], start: int, words: Sequence[str]) -> bool:
    for i, word in enumerate(words, start):
        if i == len(entries) or word not in entries[i].forms:
            return False
    return True


def _inflections(word: str, lang: str) -> list[str]:
    if lang == "es":
        # Only adjectives change their gender: "cargo" and "carga" are two nouns.
        is_adjective = word.endswith(("ado", "ido", "ico", "oso", "ento", "illo", "odo", "ato"))
        feminine = [word[:-1] + "a", word[:-1] + "as"] if is_adjective and len(word) > 5 else []
        return [word + ("s" if word[-1] in "aeioubp" else "es"), *feminine]
    plural = re.sub("(?<=[^aeiou])y$", "ie", word) + ("es" if word.endswith(("s", "h")) else "s")
    root = word.removesuffix("e")
    return [plural, word.replace("'", ""), *((f"{root}ed", f"{root}ing") if len(word) > 3 else ())]


def _lines(path: Path) -> list[str]:
    return [line for line in path.read_text("utf-8").splitlines() if line and line[0] != "#"]


def _read_sections(path: Path) -> dict[str, list[str]]:
    sections: dict[str, list[str]] = {}
    for line in _lines(path):
        if line.startswith("["):
            words = sections[line.strip("[]")] = []
        else:
            words += line.split()
    return sections


def _synonyms(lang: str) -> Iterator[tuple[str, str]]:
    """Each wording in the language, after the key of its matter."""
    for line in _lines(_LISTS / "synonyms.txt"):
        key = _MATTER + line.split(",")[0].split("|")[0].strip().replace(" ", "_")
        for wording in line.split("|")[list(LANGUAGES).index(lang)].split(","):
            yield key, wording.strip()
