"""`target_scorer`: the lexicon score toward each target, word by word."""

from collections.abc import Iterable
from math import isfinite
from pathlib import Path
from typing import Any

from spacy.tokens import Doc, Span

from ..attributes import claim
from ..knowledge.marking import mentions_by_target, token_scores
from ..knowledge.posts import ParsedPost
from ..knowledge.scoring import Places, ScoredPost
from ..lexicon.attributes import claim_lexicon_score
from ..spans import realign_groups
from .json_pipe import JsonPipe


class TargetScorer(JsonPipe):
    """Adds up the lexicon scores of the words around each target, and shows each word's part.

    A word's score is divided by its distance from the target. If a competitor is nearer, the word
    takes that distance and the opposite sign. `target_matcher` and `target_lexicon` must come
    before it. It sets no sentiment label.

    In a comparison such as "Coke is better than Pepsi", the direction decides the sign and not the
    distance: the words before "than" count for the first name and against the second. To turn
    that off, set the component's `comparisons` attribute to `False`.

    Args:
        negation: Whether a negation turns the sign of the next three words, up to a
            punctuation mark.

    Attributes:
        span._.on_target_score: The sum over the Doc's words. All mentions of a target share it.
        span._.on_target_words: A dict for each word, with its `text`, `start`, `lexicon_score`,
            `to_target`, `to_competitor` (which may be `None`) and `score`.
    """

    def __init__(self, name: str = "target_scorer", *, negation: bool = True) -> None:
        claim_lexicon_score()
        claim(Span, "on_target_score")
        claim(Span, "on_target_words")
        self.name = name
        self.negation = negation
        self.comparisons = True

    def __call__(self, doc: Doc) -> Doc:
        realign_groups(doc)
        targets = mentions_by_target(doc, self.name)
        if not targets:
            return doc
        post = ParsedPost.from_doc(doc)
        scored = ScoredPost(
            post, token_scores(doc), negation=self.negation, comparisons=self.comparisons
        )
        texts = {token: doc[token].text for token in scored.scores}
        for mentions in targets.values():
            explained: list[dict[str, Any]] = [
                {
                    "text": texts[word.token],
                    "start": post.starts[word.token],
                    "lexicon_score": word.score,
                    "to_target": word.to_target,
                    "to_competitor": word.to_competitor if isfinite(word.to_competitor) else None,
                    "score": word.on_target_score,
                }
                for word in scored.words(Places.from_doc(doc, mentions))
            ]
            total = float(sum(word["score"] for word in explained))
            for mention in mentions:
                mention._.on_target_score = total
                mention._.on_target_words = explained
        return doc

    def get_state(self) -> dict[str, Any]:
        return {"comparisons": self.comparisons}

    def set_state(self, state: dict[str, Any]) -> None:
        self.comparisons = state["comparisons"]

    def from_disk(self, path: str | Path, *, exclude: Iterable[str] = ()) -> "TargetScorer":
        if Path(path).exists():
            return super().from_disk(path, exclude=exclude)
        # Up to version 0.3.0 it saved nothing, and read no comparisons.
        self.comparisons = False
        return self
