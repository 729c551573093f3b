"""`target_matcher`: find the targets that you name, and the terms that stand for them."""

from collections.abc import Callable, Iterable
from typing import Any

from spacy.language import Language
from spacy.tokens import Doc
from spacy.training import Example

from ..attributes import register
from ..labels import RELATED_KEY, TARGETS_KEY
from ..names.finding import NameFinder, TermFinder
from ..names.marking import mention_spans, outside, set_group, target_mentions
from ..spans import add_entities
from .json_pipe import JsonPipe


class TargetMatcher(JsonPipe):
    """Sets `doc.spans["targets"]` and `doc.spans["related"]`, and adds the targets as entities.

    Put it first: only there can it split a token such as ".@Apple" at the name.
    """

    def __init__(self, name: str = "target_matcher", *, label: str = "TARGET") -> None:
        if not label:
            raise ValueError('label is the entity type of the targets, such as "ORG", not empty.')
        register(Doc, "target_mentions", getter=target_mentions)
        self.name = name
        self.label = label
        self.targets = NameFinder()
        self.related = TermFinder()

    def add(self, name: str, aliases: Iterable[str] = (), *, related: Iterable[str] = ()) -> None:
        """Add a target. Aliases are mentions of it; related terms only help to score it."""
        self.targets.add(name, aliases)
        if related:
            self.related.add(name, related)

    def initialize(
        self,
        get_examples: Callable[[], Iterable[Example]] | None = None,
        *,
        nlp: Language | None = None,
        targets: list[str] | dict[str, list[str]] | None = None,
        related: dict[str, list[str]] | None = None,
    ) -> None:
        """Add the lists of a config's `[initialize.components]` block to those already there.

        Args:
            targets: A list of names, or a dict from each name to its aliases.
            related: A dict from a target's name to its related terms.
        """
        for name in targets or ():
            self.targets.add(name, targets[name] if isinstance(targets, dict) else ())
        for name, terms in (related or {}).items():
            self.add(name, related=terms)

    def __call__(self, doc: Doc) -> Doc:
        text = doc.text
        targets = mention_spans(doc, self.targets.find(text), self.label)
        # Once the Doc has targets no token is split, so related terms cannot change its parse.
        set_group(doc, TARGETS_KEY, targets)
        if targets:
            add_entities(doc, targets)
        related = mention_spans(doc, sorted(self.related.find(text)), "RELATED")
        set_group(doc, RELATED_KEY, outside(related, targets))
        return doc

    def get_state(self) -> dict[str, Any]:
        return {"targets": self.targets.spellings, "related": self.related.spellings}

    def set_state(self, state: dict[str, Any]) -> None:
        self.targets = NameFinder(state["targets"])
        self.related = TermFinder(state["related"])
