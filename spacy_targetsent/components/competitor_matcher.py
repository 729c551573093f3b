"""`competitor_matcher`: find the rivals of the targets."""

from collections.abc import Iterable
from typing import Any

from spacy.language import Language
from spacy.tokens import Doc

from ..knowledge.marking import mention_spans, outside
from ..labels import COMPETITORS_KEY, TARGETS_KEY
from ..names.finding import NameFinder
from .json_pipe import JsonPipe


@Language.factory("competitor_matcher", assigns=["doc.spans"], retokenizes=True)
def make_competitor_matcher(nlp: Language, name: str) -> "CompetitorMatcher":
    return CompetitorMatcher(name)


class CompetitorMatcher(JsonPipe):
    """Sets `doc.spans["competitors"]`, leaving out whatever is part of a target's mention."""

    def __init__(self, name: str = "competitor_matcher") -> None:
        self.name = name
        self.competitors = NameFinder()

    def add(self, name: str, aliases: Iterable[str] = ()) -> None:
        self.competitors.add(name, aliases)

    def __call__(self, doc: Doc) -> Doc:
        spans = mention_spans(doc, self.competitors.find(doc.text), "COMPETITOR")
        doc.spans[COMPETITORS_KEY] = outside(spans, doc.spans.get(TARGETS_KEY, ()))
        return doc

    def get_state(self) -> dict[str, Any]:
        return {"competitors": self.competitors.spellings}

    def set_state(self, state: dict[str, Any]) -> None:
        self.competitors = NameFinder(state["competitors"])
