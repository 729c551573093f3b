"""`target_lexicon`: give each token its score in a sentiment lexicon."""

from collections.abc import Callable, Iterable, Mapping
from typing import Any

from spacy.language import Language
from spacy.tokens import Doc
from spacy.training import Example

from ..lexicon.attributes import claim_lexicon_score, write_lexicon_scores
from ..lexicon.lexicon import Lexicon, default_base, layered_scores
from ..lexicon.tokens import Tokens
from .json_pipe import JsonPipe


class TargetLexicon(JsonPipe):
    """Gives each token its score in a lexicon, which is a list of words with their sentiment.

    It has two lexicons. The `base` lexicon is SentiWordNet in English and empty in other languages,
    until you assign your own. The add-on lexicon holds your own words, and overrules the base.

    Attributes:
        token._.lexicon_score: A number from -1 to 1, which is 0 for a word that is not listed.

    The parts that `exclude` can leave out on saving or loading are `base` and `add_on`.
    """

    def __init__(self, name: str = "target_lexicon", *, lang: str | None = "en") -> None:
        claim_lexicon_score()
        self.name = name
        self.lang = lang
        self.add_on = Lexicon()
        self._base: Lexicon | None = None

    @property
    def base(self) -> Lexicon:
        """SentiWordNet for English and nothing for other languages, until you assign your own."""
        return default_base(self.lang) if self._base is None else self._base

    @base.setter
    def base(self, lexicon: Lexicon) -> None:
        self._base = lexicon

    def add(self, scores: Mapping[str, float] | Lexicon) -> None:
        """Put words in the add-on lexicon, which overrules the base."""
        added = scores if isinstance(scores, Lexicon) else Lexicon.from_scores(scores)
        self.add_on = Lexicon({**self.add_on.table, **added.table})

    def initialize(
        self,
        get_examples: Callable[[], Iterable[Example]] | None = None,
        *,
        nlp: Language | None = None,
        base: str | dict[str, float] | None = None,
        add_on: str | dict[str, float] | None = None,
        format: str = "tsv",
    ) -> None:
        """Take lexicons from a config's `[initialize.components]` block.

        Args:
            base: A file's path, or a dict of words and scores. It replaces the base lexicon.
            add_on: The same, but its words join the add-on lexicon.
            format: The format of those files, as for `Lexicon.read`.
        """

        def read(source: str | dict[str, float]) -> Lexicon:
            return (
                Lexicon.read(source, format)
                if isinstance(source, str)
                else Lexicon.from_scores(source)
            )

        if base is not None:
            self.base = read(base)
        if add_on is not None:
            self.add(read(add_on))

    def __call__(self, doc: Doc) -> Doc:
        if self._base is None and not (self.base or self.add_on):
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
