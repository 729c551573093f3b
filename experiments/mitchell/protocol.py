"""Ten-fold cross-validation of `target_tagger`, as in Mitchell et al. 2013."""

import json
import random
import re
import time
from collections.abc import Iterator, Sequence
from concurrent.futures import ProcessPoolExecutor
from functools import cache, partial
from pathlib import Path
from typing import Any, NamedTuple

import spacy
from spacy.language import Language
from spacy.tokenizer import Tokenizer
from spacy.training import Example
from spacy.util import minibatch, registry
from thinc.api import Adam, Model, Optimizer, chain, fix_random_seed, warmup_linear
from threadpoolctl import threadpool_limits

from spacy_targetsent.corpora.docs import make_gold_doc
from spacy_targetsent.corpora.mitchell import read_mitchell
from spacy_targetsent.corpora.raw_text import read_raw_texts
from spacy_targetsent.crf.resources import induce
from spacy_targetsent.crf.tasks import SUBJECTIVITY_KEY, class_of
from spacy_targetsent.labels import GOLD_KEY
from spacy_targetsent.lexicon.lexicon import Lexicon
from spacy_targetsent.spans import offsets_of
from spacy_targetsent.tables.outputs import whole_file
from spacy_targetsent_factories.pretrained import pretrained_encoder

from ..provenance import SOURCES, fingerprint
from .measures import Entity, Tagged, measure

FOLDS = range(1, 11)
DEV_FOLD = 3
_SHARED_ENCODER = "experiments.SharedEncoder.v1"
# Later files overrule earlier ones. English has the bundled SentiWordNet beneath them.
_LEXICONS = {
    "en": {"lexicons/subjclueslen1-HLTEMNLP05.tff": "mpqa"},
    "es": {
        "lex-perez-rosas/mediumStrengthLexicon.txt": "perez-rosas",
        "lex-perez-rosas/fullStrengthLexicon.txt": "perez-rosas",
        "lex-elhpolar/ElhPolar_esV1.lex": "tsv",
    },
}


class Job(NamedTuple):
    """One model, trained on the nine other folds.

    A `transformer` is fine-tuned in the features' place. An `encoder` is frozen, beside them.
    """

    lang: str
    fold: int
    task: str = "sentiment"
    strategy: str = "pipe"
    objective: str = "likelihood"
    epochs: int = 4
    transformer: str | None = None
    encoder: str | None = None

    def path(self, folder: Path) -> Path:
        parts = filter(None, self._replace(encoder=self.encoder and f"frozen-{self.encoder}"))
        return folder / (re.sub(r"[^\w.-]", "_", "-".join(map(str, parts))) + ".json")

    def default(self) -> "Job":
        """The same fold, task and strategy, on features alone and trained by likelihood."""
        return Job(self.lang, self.fold, self.task, self.strategy)


def open_folder(folder: Path) -> None:
    """Make the folder of results. Those of another version of the source move to a subfolder."""
    folder.mkdir(parents=True, exist_ok=True)
    stamp, current = folder / "source.sha256", fingerprint(SOURCES)
    if stamp.exists() and (earlier := stamp.read_text()) != current:
        outdated = folder / f"outdated-{earlier[:8]}"
        outdated.mkdir(exist_ok=True)
        for lang in _LEXICONS:
            for path in [
                *folder.glob(f"{lang}-[0-9]*.json"),
                *folder.glob(f"resources-{lang}.json"),
            ]:
                path.replace(outdated / path.name)
    stamp.write_text(current)


def run_jobs(data: Path, folder: Path, jobs: Sequence[Job], workers: int) -> Iterator[Job]:
    """Save each job's results in `folder`, unless they are there. Yields the jobs that ran."""
    open_folder(folder)
    waiting = [job for job in jobs if not job.path(folder).exists()]
    languages = {job.lang for job in waiting if not job.transformer}
    prepare, run = partial(resources_file, data, folder), partial(_run, data, folder)
    if workers == 1:
        list(map(prepare, languages))
        yield from map(run, waiting)
        return
    pool = ProcessPoolExecutor(workers, initializer=threadpool_limits, initargs=(1,))
    try:
        list(pool.map(prepare, languages))
        yield from pool.map(run, waiting)
    finally:
        pool.shutdown(cancel_futures=True)


def read_results(folder: Path, jobs: Sequence[Job]) -> dict[str, dict[tuple[str, str], list[Any]]]:
    """By task, then by language and strategy, the results of each fold."""
    by_task: dict[str, dict[tuple[str, str], list[Any]]] = {}
    for job in jobs:
        result = json.loads(job.path(folder).read_text())
        by_task.setdefault(job.task, {}).setdefault((job.lang, job.strategy), []).append(result)
    return by_task


def resources_file(data: Path, folder: Path, lang: str) -> Path:
    """Clusters and syllables from the unlabelled sets, induced if they are not in `folder`."""
    path = folder / f"resources-{lang}.json"
    if not path.exists():
        resources = induce(map(spacy.blank(lang).tokenizer, read_raw_texts(data, lang)))
        with whole_file(path) as unfinished:
            unfinished.write_text(resources.to_json(), "utf-8")
    return path


def lexicon_pipeline(data: Path, lang: str) -> Language:
    nlp = spacy.blank(lang)
    lexicon: Any = nlp.add_pipe("target_lexicon")
    for name, file_format in _LEXICONS[lang].items():
        lexicon.add(Lexicon.read(data / name, file_format))
    return nlp


@cache
def _folds(data: Path, lang: str) -> dict[int, list[Example]]:
    """Examples on the corpus's own tokens, with lexicon scores set."""
    nlp = lexicon_pipeline(data, lang)
    nlp.tokenizer = Tokenizer(nlp.vocab)
    return {
        fold: [
            Example(nlp(t.text), make_gold_doc(nlp, t)) for t in read_mitchell(data, lang, [fold])
        ]
        for fold in FOLDS
    }


def train(data: Path, folder: Path, job: Job) -> tuple[Language, float]:
    """A pipeline without the lexicon component, and the seconds that training took."""
    examples = [eg for fold in FOLDS if fold != job.fold for eg in _folds(data, job.lang)[fold]]
    nlp = spacy.blank(job.lang, vocab=examples[0].predicted.vocab)
    config: dict[str, Any] = {key: getattr(job, key) for key in ("task", "strategy", "objective")}
    if job.transformer:
        config["model"] = _add_transformer(nlp, job.transformer)
    else:
        resources = str(resources_file(data, folder, job.lang))
        nlp.config["initialize"]["components"]["target_tagger"] = {"resources": resources}
    if job.encoder:
        config["model"] = {"tok2vec": {"@architectures": _SHARED_ENCODER, "name": job.encoder}}
    nlp.add_pipe("target_tagger", config=config)

    started = time.perf_counter()
    fix_random_seed(0)
    batches = [batch for _ in range(job.epochs) for batch in _batches(examples, job)]
    optimizer = nlp.initialize(lambda: examples, sgd=_optimizer(job, len(batches)))
    pipes: list[Any] = [pipe for _, pipe in nlp.pipeline]
    if job.transformer:
        # The embeddings are most of the weights, and so small a corpus teaches them little.
        pipes[0].model.transformer.get_input_embeddings().requires_grad_(False)
    for batch in batches:
        # Not nlp.update, which spends much of its time on copies of the Docs.
        for pipe in pipes:
            pipe.update(batch, drop=0.5 if job.encoder else 0.3)
        for pipe in pipes:
            pipe.finish_update(optimizer)
        optimizer.step_schedules()
    layers = {layer.id: layer for layer in pipes[-1].model.walk()}
    for (number, name), average in (optimizer.averages or {}).items():
        layers[number].set_param(name, average)
    return nlp, time.perf_counter() - started


_first_encoder = cache(pretrained_encoder)


@registry.architectures(_SHARED_ENCODER)
def _shared_encoder(name: str) -> Model:
    """A new trainable layer over one frozen encoder for all folds, which keeps what it has read."""
    return chain(_first_encoder(name).layers[0], pretrained_encoder(name).layers[1])


def _add_transformer(nlp: Language, name: str) -> dict[str, Any]:
    """Returns the config of a tagger model that listens to it."""
    if not nlp.has_factory("transformer"):
        raise ValueError("A transformer needs spacy-transformers: pip install spacy-transformers")
    nlp.add_pipe("transformer", config={"model": {"name": name}})
    listener = {
        "@architectures": "spacy-transformers.TransformerListener.v1",
        "pooling": {"@layers": "reduce_mean.v1"},
    }
    return {"features": False, "tok2vec": listener}


def _batches(examples: list[Example], job: Job) -> list[list[Example]]:
    shuffled = random.sample(examples, len(examples))
    if not job.transformer:
        return list(minibatch(shuffled, 64))
    # Texts of like length need little padding.
    batches = list(minibatch(sorted(shuffled, key=lambda eg: len(eg.text) // 20), 24))
    return random.sample(batches, len(batches))


def _optimizer(job: Job, n_steps: int) -> Optimizer:
    if job.transformer:
        rates: Any = warmup_linear(5e-5, n_steps // 10 + 1, n_steps + 2)
        return Adam(rates, L2=0.01, use_averages=False)
    # A large eps keeps the steps of rare features small.
    return Adam(0.0015, L2=0.01, eps=0.001, use_averages=True)


def _run(data: Path, folder: Path, job: Job) -> Job:
    examples = _folds(data, job.lang)[job.fold]
    started = time.process_time()
    nlp, _ = train(data, folder, job)
    seconds = time.process_time() - started
    tagger: Any = nlp.get_pipe("target_tagger")
    docs = list(nlp.pipe((example.predicted.copy() for example in examples), batch_size=64))
    golds = [example.reference.spans[GOLD_KEY] for example in examples]
    tweets = []
    for doc, gold, rows in zip(
        docs, golds, tagger.span_marginals(docs, list(map(offsets_of, golds))), strict=True
    ):
        found = [Entity(s.start, s.end, s._.sentiment) for s in doc.ents]
        if job.task == "subjectivity":
            found = [Entity(s.start, s.end, s.label_) for s in doc.spans[SUBJECTIVITY_KEY]]
        truth = [Entity(s.start, s.end, class_of(s.label_, tagger.cfg["task"])) for s in gold]
        given = [tagger.classes[best] for best in rows.argmax(1)]
        tweets.append(Tagged([token.text for token in doc], truth, found, given))
    top = {} if job.transformer else tagger.top_features(5)
    with whole_file(job.path(folder)) as path:
        path.write_text(json.dumps({**measure(tweets), "seconds": seconds, "top_features": top}))
    return job
