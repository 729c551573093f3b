"""`target_lexicon`: give each token its score in a sentiment lexicon."""

from collections.abc import Mapping
from typing import Any

from spacy.language import Language
from spacy.tokens import Doc

from ..lexicon.attributes import claim_attributes, write_lexicon_scores
from ..lexicon.lexicon import Lexicon, layered_scores, sentiwordnet
from ..lexicon.tokens import Tokens
from .json_pipe import JsonPipe


@Language.factory("target_lexicon", assigns=["token._.lexicon_score"])
def make_target_lexicon(nlp: Language, name: str) -> "TargetLexicon":
    return TargetLexicon(name, lang=nlp.lang)


class TargetLexicon(JsonPipe):
    """Sets `token._.lexicon_score` from the add-on lexicon, or else from the base lexicon."""

    def __init__(self, name: str = "target_lexicon", *, lang: str | None = "en") -> None:
        claim_attributes()
        self.name = name
        self.lang = lang
        self.add_on = Lexicon()
        self._base: Lexicon | None = None

    @property
    def base(self) -> Lexicon:
        """SentiWordNet for English and nothing for other languages, until you assign your own."""
        if self._base is None:
            self._base = sentiwordnet() if self.lang == "en" else Lexicon()
        return self._base

    @base.setter
    def base(self, lexicon: Lexicon) -> None:
        self._base = lexicon

    def add(self, scores: Mapping[str, float] | Lexicon) -> None:
        """Put words in the add-on lexicon, which overrules the base."""
        added = scores if isinstance(scores, Lexicon) else Lexicon.from_scores(scores)
        self.add_on = Lexicon({**self.add_on.table, **added.table})

    def __call__(self, doc: Doc) -> Doc:
        if not (self.base or self.add_on):
            raise ValueError(
                f"{self.name} has no lexicon for the language {self.lang!r}. Give it one with "
                f'nlp.get_pipe("{self.name}").base = Lexicon.read(path), or with its add method.'
            )
        tokens = Tokens.from_doc(doc)
        words = (tokens.forms, tokens.lemmas, tokens.tags)
        write_lexicon_scores(doc, layered_scores(self.base, self.add_on, words, tokens.kept))
        return doc

    def get_state(self) -> dict[str, Any]:
        return {"base": self.base.table, "add_on": self.add_on.table}

    def set_state(self, state: dict[str, Any]) -> None:
        self.base, self.add_on = Lexicon(state["base"]), Lexicon(state["add_on"])
