"""`target_svm`: the classifier that `targetsent adapt` trains for one target."""

from collections.abc import Callable, Iterable, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np
import srsly
from spacy.tokens import Doc, Span
from spacy.training import Example

from ..attributes import register
from ..extensions import claim_extensions, set_sentiment
from ..knowledge.authors import AuthorHistory
from ..knowledge.classifier import Classifier
from ..knowledge.features import PostFacts, model_probs, read_texts
from ..knowledge.marking import mentions_at, mentions_by_target, token_scores
from ..knowledge.posts import ParsedPost
from ..knowledge.scoring import Places, ScoredPost
from ..labels import SENTIMENTS
from ..lexicon.attributes import claim_lexicon_score
from ..neural.storage import ModelFiles
from ..spans import Offsets, realign_groups
from .batched import BatchedPipe
from .json_pipe import JsonPipe
from .learned_terms import has_names, score_learned_terms

if TYPE_CHECKING:
    from ..neural.model import SentimentModel
    from ..neural.reading import Reading


class TargetSVM(BatchedPipe, JsonPipe):
    """The classifier that `targetsent adapt` trains for one target.

    It gives a post one label toward the target, and sets the sentiment attributes of
    `target_sentiment` on every mention. `target_matcher` and `target_lexicon` must come before it.

    If you set its `aspects_key` attribute to a string, as `analyze` does, it also scores the
    competitors, and writes the aspects to `doc.spans[aspects_key]`. The related terms on which a
    post gives an opinion are aspects of the target.

    Args:
        author_attribute: The Doc attribute that holds a post's author, for a classifier that
            learned from authors.
        threads: How many threads the bundled model uses. `None` is one for each core.
        scorer: The function behind `nlp.evaluate`.

    The parts that `exclude` can leave out on saving or loading are `classifier`, `authors` and
    `model`.
    """

    # Format 1 had no label factors, and format 2 no comparisons and no language.
    format_version = 3

    def __init__(
        self,
        name: str = "target_svm",
        *,
        author_attribute: str = "author",
        threads: int | None = None,
        scorer: Callable | None = None,
    ) -> None:
        claim_extensions()
        claim_lexicon_score()
        # This one is the user's to set or to compute.
        register(Doc, "author", default=None)
        self.name = name
        self.author_attribute = author_attribute
        self.threads = threads
        self.scorer = scorer
        self.target = ""
        # With a key, the competitors are scored too, and the aspects go in that span group.
        self.aspects_key: str | None = None
        self.classifier: Classifier | None = None
        self.authors = AuthorHistory()
        # Saved with the classifier, so that a later release's model cannot change its results.
        self.model: SentimentModel | None = None

    def predict_spans(
        self, docs: Sequence[Doc], offsets: Sequence[Sequence[Offsets]]
    ) -> list[np.ndarray]:
        """Probabilities, (spans, 3) for each Doc. A span that is no mention stands in for one."""
        targets = [
            [mentions_at(doc, *span) for span in spans]
            for doc, spans in zip(docs, offsets, strict=True)
        ]
        return self._predict(docs, targets, self._read(docs))

    def open_model(self) -> "SentimentModel":
        """For competitors and aspects: the classifier's own model, or else the bundled one."""
        from ..neural.model import bundled_model

        return self.model or bundled_model()

    def score(self, examples: Iterable[Example], **kwargs: Any) -> dict[str, Any]:
        return self.scorer(examples, predict_spans=self.predict_spans) if self.scorer else {}

    def _process(self, docs: Sequence[Doc]) -> None:
        for doc in docs:
            realign_groups(doc)
            if self.aspects_key is not None:
                doc.spans[self.aspects_key] = []
        jobs = [
            (doc, mentions)
            for doc in docs
            if (mentions := mentions_by_target(doc, self.name).get(self.target, []))
            or (self.aspects_key is not None and has_names(doc))
        ]
        docs = [doc for doc, _ in jobs]
        readings = self._read(docs)
        predictions = self._predict(docs, [[own] if own else [] for _, own in jobs], readings)
        for (doc, mentions), prediction, reading in zip(jobs, predictions, readings, strict=True):
            for mention in mentions:
                set_sentiment(mention, prediction[0])
            if self.aspects_key is not None and reading is not None:
                score_learned_terms(doc, self.target, self.open_model(), reading, self.aspects_key)

    def _trained(self) -> Classifier:
        if self.classifier is None:
            raise ValueError(
                f"{self.name} is not trained. Make a pipeline with "
                "`targetsent adapt POSTS --target NAME --output DIR`, and load that."
            )
        if self.classifier.needs_model and self.model is None:
            raise ValueError(
                f'{self.name} needs its model. Save and load it without exclude=["model"].'
            )
        return self.classifier

    def _read(self, docs: Sequence[Doc]) -> list["Reading | None"]:
        classifier = self._trained()
        model = self.open_model() if classifier.needs_model or self.aspects_key else None
        return list(read_texts(model, [doc.text for doc in docs], self.threads, classifier.lang))

    def _predict(
        self,
        docs: Sequence[Doc],
        targets: Sequence[Sequence[list[Span]]],
        readings: Sequence["Reading | None"],
    ) -> list[np.ndarray]:
        classifier = self._trained()
        predictions = []
        for doc, groups, reading in zip(docs, targets, readings, strict=True):
            if not groups:
                predictions.append(np.empty((0, len(SENTIMENTS))))
                continue
            post = ParsedPost.from_doc(doc)
            scored = ScoredPost(
                post,
                token_scores(doc),
                negation=classifier.negation,
                comparisons=classifier.comparisons,
            )
            others = self.authors.other_posts(doc._.get(self.author_attribute), post.text)
            facts = []
            for mentions in groups:
                words = list(scored.words(Places.from_doc(doc, mentions)))
                facts.append(PostFacts(post, words, others, model_probs(reading, mentions)))
            predictions.append(classifier.predict(facts))
        return predictions

    def get_state(self) -> dict[str, Any]:
        classifier = self.classifier and vars(self.classifier)
        return {"target": self.target, "classifier": classifier, "authors": self.authors.labels}

    def set_state(self, state: dict[str, Any]) -> None:
        self.target = state["target"]
        self.classifier = Classifier(**state["classifier"]) if state["classifier"] else None
        self.authors = AuthorHistory(state["authors"])

    def to_bytes(self, *, exclude: Iterable[str] = ()) -> bytes:
        model = self.model.files.to_dict() if self.model and "model" not in exclude else None
        return srsly.msgpack_dumps({"state": self._dump_state(exclude), "model": model})

    def from_bytes(self, data: bytes, *, exclude: Iterable[str] = ()) -> "TargetSVM":
        parts = srsly.msgpack_loads(data)
        self._load_state(parts["state"], exclude)
        if parts["model"] and "model" not in exclude:
            self._use(ModelFiles(**parts["model"]))
        return self

    def to_disk(self, path: str | Path, *, exclude: Iterable[str] = ()) -> None:
        super().to_disk(path, exclude=exclude)
        if self.model and "model" not in exclude:
            self.model.files.to_folder(Path(path, "model"))

    def from_disk(self, path: str | Path, *, exclude: Iterable[str] = ()) -> "TargetSVM":
        super().from_disk(path, exclude=exclude)
        if self.classifier and self.classifier.needs_model and "model" not in exclude:
            self._use(ModelFiles.from_folder(Path(path, "model")))
        return self

    def _use(self, files: ModelFiles) -> None:
        from ..neural.model import SentimentModel

        self.model = SentimentModel(files)
