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
    """Finds the targets that you name, however they are written.

    It also adds each mention to `doc.ents`, unless it overlaps an entity. Put it first in the
    pipeline: only there can it split a token such as `.@Apple` at the name.

    Args:
        label: The entity type of the mentions.

    Attributes:
        doc.spans["targets"]: The mentions, each with its target's name as `id_` and `kb_id_`.
        doc.spans["related"]: The related terms, with their target's name in the same places.
        doc._.target_mentions: A dict from each target's name to its mentions.

    The parts that `exclude` can leave out on saving or loading are `targets` and `related`.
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
        """Add a target. Call this once for each.

        Args:
            name: The name under which the target's results are given.
            aliases: Its other names, which count as mentions of it.
            related: Terms that stand for it, such as `battery`. They help `target_scorer`
                and `target_svm`, and never count as mentions.
        """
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
