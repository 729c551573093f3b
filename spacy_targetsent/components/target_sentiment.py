"""`target_sentiment`: find names and score them with a ready-made model."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np
import srsly
from spacy.tokens import Doc, Span
from spacy.training import Example

from ..extensions import add_aspects, by_label, claim_extensions, set_sentiment, subject_of
from ..labels import NUMERIC_TYPES, SIGILS
from ..names.entries import SUBJECT_TYPE
from ..names.grouping import NameMention
from ..names.junk import is_junk, reposted_accounts
from ..names.marking import MATCHER_KEYS
from ..neural.storage import BUNDLED_LANGUAGES, ModelFiles
from ..spans import Offsets, add_entities, realign_groups, spans_at
from .batched import BatchedPipe
from .verdicts import names_in, read_verdicts, subject_mentions

if TYPE_CHECKING:
    from ..neural.model import SentimentModel
    from ..neural.reading import Reading

# The span group for the names that are scored but cannot be entities.
EXTRA_NAMES_KEY = "sentiment_names"


class TargetSentiment(BatchedPipe):
    """Scores the entities in a Doc, after adding the names that they miss.

    It needs no other component, and never changes or removes an existing entity.

    Args:
        find_entities: Add the names that overlap no existing entity, as `PERSON`, `ORG`, `PRODUCT`
            or `LOC`. With `False`, score only what is there.
        spans_key: Also score `doc.spans[spans_key]`. Those spans may overlap, and need not be
            names.
        aspects_key: Write the parts, features and services on which an opinion is given to
            `doc.spans[aspects_key]`.
        labels: The entity types to score. `None` is all but `CARDINAL`, `DATE`, `MONEY`,
            `ORDINAL`, `PERCENT`, `QUANTITY` and `TIME`.
        any_language: Also score a text that is clearly in a language that the model does not read.
            Such scores are often wrong.
        model: A model folder, as a string. It is opened on first use, and is required for a
            language other than `en` or `es`.
        threads: Threads for the model. `None` is one for each core, up to eight, and one in a
            worker process.
        scorer: The function behind `nlp.evaluate`.

    Attributes:
        span._.sentiment: `"positive"`, `"negative"` or `"neutral"`; `None` if it is not scored.
        span._.sentiment_probs: A dict of the three labels' probabilities.
        span._.sentiment_score: P(positive) − P(negative).
        span._.sentiment_target: For an aspect, the name of its target, or `None`.
        doc._.target_sentiments: A dict for each target, in order of first mention.
        doc._.sentiment_subject: Set by you before the component runs: the name of what the text
            is about. It becomes a target whether or not the text names it.
        doc._.sentiment_subject_probs: The whole text's probabilities toward a subject that it
            does not name; otherwise `None`.
    """

    def __init__(
        self,
        name: str = "target_sentiment",
        *,
        lang: str | None = "en",
        find_entities: bool = True,
        spans_key: str | None = None,
        aspects_key: str | None = None,
        labels: Iterable[str] | None = None,
        any_language: bool = False,
        model: str | None = None,
        threads: int | None = None,
        scorer: Callable | None = None,
    ) -> None:
        if threads is not None and threads < 1:
            raise ValueError(f"threads must be at least 1, or None for all cores, not {threads}.")
        if model is None and lang not in BUNDLED_LANGUAGES:
            raise ValueError(
                f"The bundled model reads English and Spanish, and this pipeline's language is "
                f"{lang!r}. Give a model for it with "
                'nlp.add_pipe("target_sentiment", config={"model": "path/to/folder"}).'
            )
        if aspects_key is not None and aspects_key in (spans_key, EXTRA_NAMES_KEY, *MATCHER_KEYS):
            raise ValueError(
                f"doc.spans[{aspects_key!r}] holds targets, which the aspects would replace. "
                'Give another aspects_key, such as "aspects".'
            )
        claim_extensions()
        self.name = name
        self.lang = lang
        self.find_entities = find_entities
        self.spans_key = spans_key
        self.aspects_key = aspects_key
        self.any_language = any_language
        self.scored_types = None if labels is None else frozenset(labels)
        self.model_folder = model
        self.threads = threads
        self.scorer = scorer
        self._model: SentimentModel | None = None

    def open_model(self) -> "SentimentModel":
        """The model that was loaded from a saved pipeline, or named, or else bundled.

        It is opened on first use: the folder in a saved pipeline's config may be long gone.
        """
        if self._model is None and self.model_folder is not None:
            self._use(ModelFiles.from_folder(Path(self.model_folder).expanduser()))
        if self._model is None:
            from ..neural.model import bundled_model

            self._model = bundled_model()
        return self._model

    def predict_spans(
        self, docs: Sequence[Doc], offsets: Sequence[Sequence[Offsets]]
    ) -> list[np.ndarray]:
        """Probabilities, (spans, 3) for each Doc, at any character offsets. Changes no Doc."""
        readings = self.read([doc.text for doc in docs])
        return [reading.sentiment(spans) for reading, spans in zip(readings, offsets, strict=True)]

    def score(self, examples: Iterable[Example], **kwargs: Any) -> dict[str, Any]:
        return self.scorer(examples, predict_spans=self.predict_spans) if self.scorer else {}

    def read(self, texts: Sequence[str]) -> Iterator["Reading"]:
        for_aspects = self.aspects_key is not None
        return self.open_model().read(texts, self.threads, self.lang, for_aspects=for_aspects)

    def reads(self, text: str) -> bool:
        """Whether a text is scored: False if it is clearly in a language that is not read."""
        return self.any_language or self.open_model().reads(text)

    def require_aspects_model(self, purpose: str) -> None:
        if not self.open_model().finds_aspects:
            raise ValueError(
                f"This pipeline's model is too old to {purpose}. Use the bundled model, "
                "or train the pipeline again with this version."
            )

    def _process(self, docs: Sequence[Doc]) -> None:
        subjects = list(map(subject_of, docs))
        if self.aspects_key is not None:
            self.require_aspects_model("find aspects")
        if any(subjects):
            self.require_aspects_model("score a subject")
        jobs = []
        for doc, subject in zip(docs, subjects, strict=True):
            realign_groups(doc)
            # Without names to find or to score, only aspects and a subject are worth a reading.
            if self.find_entities or subject or self.aspects_key or self._spans_to_score(doc):
                jobs.append((doc, subject))
        readings = self.read([doc.text for doc, _ in jobs])
        for (doc, subject), reading in zip(jobs, readings, strict=True):
            self._annotate(doc, reading, subject)

    def _annotate(self, doc: Doc, reading: "Reading", subject: str | None) -> None:
        if self.find_entities:
            self._add_names(doc, reading.text, names_in(reading, subject))
        elif subject:
            self._add_names(doc, reading.text, subject_mentions(reading.text, subject))
        if self.aspects_key is not None:
            doc.spans[self.aspects_key] = []
        if not self.reads(reading.text):
            return
        spans = self._spans_to_score(doc)
        verdicts = read_verdicts(
            self.open_model(),
            reading,
            list(map(NameMention.of, spans)),
            subject,
            with_aspects=self.aspects_key is not None,
            has_all_names=self.find_entities and self.scored_types is None,
        )
        for span, probabilities in zip(spans, verdicts.mentions, strict=True):
            set_sentiment(span, probabilities)
        if subject:
            doc._.sentiment_subject_probs = verdicts.subject and by_label(verdicts.subject)
        if self.aspects_key is not None and verdicts.aspects:
            add_aspects(doc, self.aspects_key, verdicts.aspects, spans)

    def _add_names(self, doc: Doc, text: str, names: Sequence[NameMention]) -> None:
        """As entities where there is room, and else in a span group if only junk is in the way."""
        entities = doc.ents
        # spaCy's own models often take a hashtag's "#" for a number; the name is still there.
        signs = {e.start_char for e in entities if text[e.start_char : e.end_char] in SIGILS}
        spans = spans_at(doc, [(name.start + (name.start in signs), name.end) for name in names])
        for span, name in zip(spans, names, strict=True):
            span.label_ = name.entity_type
            if name.id:
                span.id_ = name.id
        if self.find_entities:
            add_entities(doc, spans)
            if not entities:
                return
        sound = [entity for entity in doc.ents if not _is_junk(entity)]
        taken = {
            i for span in (*sound, *self._given_spans(doc)) for i in range(span.start, span.end)
        }
        authors = reposted_accounts(text)
        extra = [
            span
            for span, name in zip(spans, names, strict=True)
            if taken.isdisjoint(range(span.start, span.end))
            and name.start not in authors
            and not is_junk(span.text)
        ]
        if extra:
            doc.spans[EXTRA_NAMES_KEY] = extra

    def _given_spans(self, doc: Doc) -> Iterable[Span]:
        return doc.spans.get(self.spans_key, ())

    def _spans_to_score(self, doc: Doc) -> list[Span]:
        """Each stretch once, in text order."""
        entities = [*doc.ents, *doc.spans.get(EXTRA_NAMES_KEY, ())]
        spans = [e for e in entities if self._is_scored_type(e.label_) and not _is_junk(e)]
        if len(spans) > 1 or self.spans_key is not None:
            by_place = {(span.start, span.end): span for span in (*spans, *self._given_spans(doc))}
            return [by_place[place] for place in sorted(by_place)]
        return spans

    def _is_scored_type(self, entity_type: str) -> bool:
        if self.scored_types is None:
            return entity_type not in NUMERIC_TYPES
        return entity_type in self.scored_types or entity_type == SUBJECT_TYPE

    def _use(self, files: ModelFiles) -> "TargetSentiment":
        from ..neural.model import SentimentModel

        self._model = SentimentModel(files)
        return self

    def to_bytes(self, *, exclude: Iterable[str] = ()) -> bytes:
        return srsly.msgpack_dumps({} if "model" in exclude else self.open_model().files.to_dict())

    def from_bytes(self, data: bytes, *, exclude: Iterable[str] = ()) -> "TargetSentiment":
        parts = srsly.msgpack_loads(data)
        return self._use(ModelFiles(**parts)) if parts and "model" not in exclude else self

    def to_disk(self, path: str | Path, *, exclude: Iterable[str] = ()) -> None:
        if "model" not in exclude:
            self.open_model().files.to_folder(Path(path))

    def from_disk(self, path: str | Path, *, exclude: Iterable[str] = ()) -> "TargetSentiment":
        return self if "model" in exclude else self._use(ModelFiles.from_folder(Path(path)))


def _is_junk(entity: Span) -> bool:
    """An entity with an id comes from the user's own patterns, and is what they asked for."""
    return not entity.id and is_junk(entity.text)
