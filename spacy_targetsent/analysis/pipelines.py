"""The pipeline behind `analyze`, the DataFrame function and Spark."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import spacy
from spacy.language import Language

from ..labels import TARGETS_KEY
from ..names.census import ALL_OTHERS
from ..neural.storage import BUNDLED_LANGUAGES

# Names alone, or each name with its aliases.
Targets = str | Iterable[str] | Mapping[str, Iterable[str]]


@dataclass(frozen=True)
class PipelineSettings:
    """Enough to build the same pipeline again in another process."""

    lang: str = "en"
    # Each named target with its aliases. With none, the pipeline finds names by itself.
    targets: tuple[tuple[str, tuple[str, ...]], ...] = ()
    # A saved pipeline's folder or package, in place of the bundled model.
    pipeline: str | None = None
    threads: int | None = None
    # Whether names are found by the model even though some are named.
    finds_others: bool = False
    any_language: bool = False
    # A model folder, in place of the bundled model.
    model: str | None = None

    @classmethod
    def of(
        cls,
        lang: str = "en",
        targets: Targets = (),
        pipeline: str | Path | None = None,
        threads: int | None = None,
        any_language: bool = False,
        model: str | Path | None = None,
    ) -> "PipelineSettings":
        if model is not None and pipeline is not None:
            raise ValueError("Give a model or a pipeline, not both: a pipeline has its own model.")

        def listed(names: str | Iterable[str]) -> tuple[str, ...]:
            return (names,) if isinstance(names, str) else tuple(names)

        aliases = targets if isinstance(targets, Mapping) else dict.fromkeys(listed(targets), ())
        named = tuple((name, listed(rest)) for name, rest in aliases.items() if name != ALL_OTHERS)
        saved, folder = (None if path is None else str(path) for path in (pipeline, model))
        return cls(lang.lower(), named, saved, threads, ALL_OTHERS in aliases, any_language, folder)

    @property
    def is_named_only(self) -> bool:
        return bool(self.targets) and not self.finds_others

    def build(self) -> Language:
        nlp = self._blank() if self.pipeline is None else _load(self.pipeline)
        scorer = sentiment_component(nlp)
        if self.threads and hasattr(scorer, "threads"):
            scorer.threads = self.threads
        if self.any_language and hasattr(scorer, "any_language"):
            scorer.any_language = True
        if self.targets:
            if not nlp.has_pipe("target_matcher"):
                nlp.add_pipe("target_matcher", first=True)
            matcher: Any = nlp.get_pipe("target_matcher")
            for name, aliases in self.targets:
                matcher.add(known_as(nlp, name), aliases)
        return nlp

    def _blank(self) -> Language:
        if self.model is None and self.lang not in BUNDLED_LANGUAGES:
            raise ValueError(
                f"The bundled model reads en and es, not {self.lang!r}. "
                "For another language, give a model or a pipeline trained for it."
            )
        try:
            nlp = spacy.blank(self.lang)
        except ImportError as error:
            raise ValueError(f"spaCy cannot read the language {self.lang!r}: {error}") from None
        named_only = {"find_entities": False, "spans_key": TARGETS_KEY, "labels": []}
        config: dict[str, Any] = named_only if self.is_named_only else {}
        component: Any = nlp.add_pipe("target_sentiment", config={**config, "model": self.model})
        languages = component.open_model().languages if self.model else [self.lang]
        if self.lang not in languages and not self.any_language:
            raise ValueError(f"{self.model} reads {', '.join(languages)}, not {self.lang!r}.")
        return nlp


def known_as(nlp: Language, name: str) -> str:
    """The pipeline's own name for a target, which may be spelled otherwise than the user's."""
    matcher: Any = nlp.get_pipe("target_matcher")
    whole = (found for found in matcher.targets.find(name) if found.end - found.start == len(name))
    return next((found.name for found in whole), name)


def sentiment_component(nlp: Language) -> Any:
    """The last component that predicts sentiment, whose results are the ones that stay."""
    for _, component in reversed(nlp.pipeline):
        if hasattr(component, "predict_spans"):
            return component
    raise ValueError(
        f"None of the pipeline's components ({', '.join(nlp.pipe_names)}) predicts sentiment "
        'toward targets. Add one, for example with nlp.add_pipe("target_sentiment").'
    )


def _load(name: str) -> Language:
    if not Path(name, "config.cfg").is_file() and not spacy.util.is_package(name):
        raise ValueError(f"{name} is neither a saved pipeline's folder nor an installed package.")
    return spacy.load(name)
