"""`competitor_matcher`: find the rivals of the targets."""

from collections.abc import Callable, Iterable
from typing import Any

from spacy.language import Language
from spacy.tokens import Doc
from spacy.training import Example

from ..labels import COMPETITORS_KEY, TARGETS_KEY
from ..names.finding import NameFinder
from ..names.marking import matched_spans, mention_spans, outside, set_group
from .json_pipe import JsonPipe

COMPETITOR_TYPE = "COMPETITOR"


class CompetitorMatcher(JsonPipe):
    """Finds the rivals of your targets, in the same way as `target_matcher` finds the targets.

    A competitor counts against every target. A mention that is part of a target's is left out.

    Attributes:
        doc.spans["competitors"]: The mentions, each with its name as `id_` and `kb_id_`.

    The part that `exclude` can leave out on saving or loading is `competitors`.
    """

    def __init__(self, name: str = "competitor_matcher") -> None:
        self.name = name
        self.competitors = NameFinder()

    def add(self, name: str, aliases: Iterable[str] = ()) -> None:
        """Add a competitor, with its other names."""
        self.competitors.add(name, aliases)

    def initialize(
        self,
        get_examples: Callable[[], Iterable[Example]] | None = None,
        *,
        nlp: Language | None = None,
        competitors: list[str] | dict[str, list[str]] | None = None,
    ) -> None:
        """Add the list of a config's `[initialize.components]` block to the names already there.

        Args:
            competitors: A list of names, or a dict from each name to its aliases.
        """
        for name in competitors or ():
            self.add(name, competitors[name] if isinstance(competitors, dict) else ())

    def __call__(self, doc: Doc) -> Doc:
        spans = mention_spans(doc, self.competitors.find(doc.text), COMPETITOR_TYPE)
        set_group(doc, COMPETITORS_KEY, outside(spans, matched_spans(doc, TARGETS_KEY)))
        return doc

    def get_state(self) -> dict[str, Any]:
        return {"competitors": self.competitors.spellings}

    def set_state(self, state: dict[str, Any]) -> None:
        self.competitors = NameFinder(state["competitors"])
