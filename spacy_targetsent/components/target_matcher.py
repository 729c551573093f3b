"""`target_matcher`: find the targets that you name, and the terms that stand for them."""

from collections.abc import Iterable
from typing import Any

from spacy.language import Language
from spacy.tokens import Doc

from ..knowledge.marking import mention_spans, outside
from ..labels import RELATED_KEY, TARGETS_KEY
from ..names.finding import NameFinder, TermFinder
from ..spans import add_entities
from .json_pipe import JsonPipe


@Language.factory(
    "target_matcher",
    assigns=["doc.spans", "doc.ents"],
    retokenizes=True,
    default_config={"label": "TARGET"},
)
def make_target_matcher(nlp: Language, name: str, label: str) -> "TargetMatcher":
    return TargetMatcher(name, label=label)


class TargetMatcher(JsonPipe):
    """Sets `doc.spans["targets"]` and `doc.spans["related"]`, and adds the targets as entities.

    Put it first: only there can it split a token such as ".@Apple" at the name.
    """

    def __init__(self, name: str = "target_matcher", *, label: str = "TARGET") -> None:
        if not label:
            raise ValueError('label is the entity type of the targets, such as "ORG", not empty.')
        self.name = name
        self.label = label
        self.targets = NameFinder()
        self.related = TermFinder()

    def add(self, name: str, aliases: Iterable[str] = (), *, related: Iterable[str] = ()) -> None:
        """Add a target. Aliases are mentions of it; related terms only help to score it."""
        self.targets.add(name, aliases)
        if related:
            self.related.add(name, related)

    def __call__(self, doc: Doc) -> Doc:
        text = doc.text
        targets = mention_spans(doc, self.targets.find(text), self.label)
        # Once the Doc has targets no token is split, so related terms cannot change its parse.
        doc.spans[TARGETS_KEY] = targets
        if targets:
            add_entities(doc, targets)
        related = mention_spans(doc, sorted(self.related.find(text)), "RELATED")
        doc.spans[RELATED_KEY] = outside(related, targets)
        return doc

    def get_state(self) -> dict[str, Any]:
        return {"targets": self.targets.spellings, "related": self.related.spellings}

    def set_state(self, state: dict[str, Any]) -> None:
        self.targets = NameFinder(state["targets"])
        self.related = TermFinder(state["related"])
