"""The terms of one opinion, and what its aspects say about them."""

from collections.abc import Sequence, Set

from ..records import PostOpinion
from .terms import LANGUAGES, Term, language_of, overlaps, vocabulary

_LANGUAGE_SAMPLE = 300
_MIN_OTHER_SHARE = 0.05


class TermsOfPost:
    """`keys` has each term's first place. `judged` has the sentiment of those in an aspect, and
    `naming` those in another target's name or a handle."""

    __slots__ = ("judged", "keys", "lang", "naming", "opinion")

    def __init__(self, opinion: PostOpinion, lang: str, own_keys: Set[str]) -> None:
        self.opinion, self.lang = opinion, lang
        self.keys: dict[str, Term] = {}
        self.judged: dict[str, str] = {}
        self.naming: list[str] = []
        text = opinion.passage
        for term in vocabulary(lang).terms(text, opinion.places + opinion.foreign):
            key, start, end = term
            if key in own_keys:
                continue
            self.keys.setdefault(key, term)
            for first, last, sentiment in opinion.aspects:
                # A phrase must lie inside the aspect; a matter such as "on hold" may reach out.
                if (
                    (first <= start and end <= last)
                    if " " in key
                    else (first < end and start < last)
                ):
                    self.judged[key], self.keys[key] = sentiment, term
            if "@" in text[start:end] or overlaps(start, end, opinion.others):
                self.naming.append(key)

    def sentiment_of(self, key: str) -> str:
        """A happy review may still complain about the battery."""
        return self.judged.get(key, self.opinion.label)

    def wording(self, key: str) -> str:
        _, start, end = self.keys[key]
        return " ".join(self.opinion.passage[start:end].lower().replace("#", "").split())


class ThemeReader:
    """Reads each of a target's posts in its own language, or in `lang` if that is given."""

    def __init__(
        self, sample: Sequence[PostOpinion], lang: str | None, names: Sequence[str]
    ) -> None:
        found = [language_of(opinion.passage) for opinion in sample[:_LANGUAGE_SAMPLE]]
        self._usual = lang or max(LANGUAGES, key=found.count)
        # Where nearly all posts are in one language, an exception is likelier to be a mistake.
        n_other = len(found) - found.count(None) - found.count(self._usual)
        self._is_mixed = not lang and n_other > _MIN_OTHER_SHARE * len(found)
        self._own_keys = {
            code: {term.key for name in names for term in vocabulary(code).terms(name)}
            for code in LANGUAGES
        }

    def read(self, opinion: PostOpinion) -> TermsOfPost:
        lang = (self._is_mixed and language_of(opinion.passage)) or self._usual
        return TermsOfPost(opinion, lang, self._own_keys[lang])
