"""`target_svm`: the classifier that `targetsent adapt` trains for one target."""

from collections.abc import Callable, Iterable, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np
import srsly
from spacy.language import Language
from spacy.tokens import Doc, Span
from spacy.training import Example

from ..extensions import SPAN_ATTRIBUTES, claim_extensions, set_sentiment
from ..knowledge.authors import AuthorHistory
from ..knowledge.classifier import Classifier
from ..knowledge.features import Evidence, model_probs, read_texts
from ..knowledge.marking import mentions_at, mentions_by_target, token_scores
from ..knowledge.posts import Post
from ..knowledge.scoring import Places, sentiment_words
from ..labels import SENTIMENTS
from ..lexicon.attributes import claim_attributes
from ..neural.storage import ModelFiles
from ..spans import Offsets
from .batched import BatchedPipe
from .json_pipe import JsonPipe

if TYPE_CHECKING:
    from ..neural.model import SentimentModel


@Language.factory(
    "target_svm",
    requires=["token._.lexicon_score", "doc.spans"],
    assigns=[f"span._.{name}" for name in SPAN_ATTRIBUTES],
    default_config={
        "author_attribute": "author",
        "threads": None,
        "scorer": {"@scorers": "targetsent.sentiment_scorer.v1"},
    },
    default_score_weights={"sentiment_macro_f": 1.0, "sentiment_acc": 0.0, "sentiment_span_f": 0.0},
)
def make_target_svm(
    nlp: Language, name: str, author_attribute: str, threads: int | None, scorer: Callable | None
) -> "TargetSVM":
    return TargetSVM(name, author_attribute=author_attribute, threads=threads, scorer=scorer)


class TargetSVM(BatchedPipe, JsonPipe):
    """Gives a post one label toward its target, and writes it on every mention."""

    # Format 1 had no label factors.
    format_version = 2

    def __init__(
        self,
        name: str = "target_svm",
        *,
        author_attribute: str = "author",
        threads: int | None = None,
        scorer: Callable | None = None,
    ) -> None:
        claim_extensions()
        claim_attributes()
        self.name = name
        self.author_attribute = author_attribute
        self.threads = threads
        self.scorer = scorer
        self.target = ""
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
        return self._predict(docs, targets)

    def score(self, examples: Iterable[Example], **kwargs: Any) -> dict[str, Any]:
        return self.scorer(examples, predict_spans=self.predict_spans) if self.scorer else {}

    def _process(self, docs: Sequence[Doc]) -> None:
        found = [mentions_by_target(doc, self.name).get(self.target) for doc in docs]
        groups = [mentions for mentions in found if mentions]
        predictions = self._predict([group[0].doc for group in groups], [[g] for g in groups])
        for mentions, (probabilities,) in zip(groups, predictions, strict=True):
            for mention in mentions:
                set_sentiment(mention, probabilities)

    def _predict(
        self, docs: Sequence[Doc], targets: Sequence[Sequence[list[Span]]]
    ) -> list[np.ndarray]:
        if self.classifier is None:
            raise ValueError(
                f"{self.name} is not trained. Make a pipeline with "
                "`targetsent adapt POSTS --target NAME --output DIR`, and load that."
            )
        predictions = []
        readings = read_texts(self.model, [doc.text for doc in docs], self.threads)
        for doc, groups, reading in zip(docs, targets, readings, strict=True):
            post = Post.from_doc(doc)
            scores = token_scores(doc)
            others = self.authors.other_posts(doc._.get(self.author_attribute), post.text)
            evidence = []
            for mentions in groups:
                places = Places.from_doc(doc, mentions)
                words = sentiment_words(post, scores, places, negation=self.classifier.negation)
                evidence.append(Evidence(post, words, others, model_probs(reading, mentions)))
            predictions.append(
                self.classifier.predict(evidence) if evidence else np.empty((0, len(SENTIMENTS)))
            )
        return predictions

    def get_state(self) -> dict[str, Any]:
        classifier = self.classifier and vars(self.classifier)
        return {"target": self.target, "classifier": classifier, "authors": self.authors.labels}

    def set_state(self, state: dict[str, Any]) -> None:
        self.target = state["target"]
        self.classifier = Classifier(**state["classifier"]) if state["classifier"] else None
        self.authors = AuthorHistory(state["authors"])

    def to_bytes(self, *, exclude: Iterable[str] = ()) -> bytes:
        model = self.model and self.model.files.to_dict()
        return srsly.msgpack_dumps({"state": self.to_json(), "model": model})

    def from_bytes(self, data: bytes, *, exclude: Iterable[str] = ()) -> "TargetSVM":
        parts = srsly.msgpack_loads(data)
        return self.from_json(parts["state"])._open_model(lambda: ModelFiles(**parts["model"]))

    def to_disk(self, path: str | Path, *, exclude: Iterable[str] = ()) -> None:
        super().to_disk(path)
        if self.model:
            self.model.files.to_folder(Path(path, "model"))

    def from_disk(self, path: str | Path, *, exclude: Iterable[str] = ()) -> "TargetSVM":
        return (
            super().from_disk(path)._open_model(lambda: ModelFiles.from_folder(Path(path, "model")))
        )

    def _open_model(self, read_files: Callable[[], ModelFiles]) -> "TargetSVM":
        self.model = None
        if self.classifier and self.classifier.needs_model:
            from ..neural.model import SentimentModel

            self.model = SentimentModel(read_files())
        return self
