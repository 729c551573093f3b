"""How long each component and command takes, on small and on large inputs."""

import csv
import subprocess
import sys
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import cycle, islice
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory
from time import perf_counter
from typing import Any, NamedTuple

import spacy
from spacy.lang.en import STOP_WORDS
from spacy.language import Language
from spacy.training import Example
from spacy.util import minibatch

from spacy_targetsent.corpora.docs import make_gold_doc
from spacy_targetsent.corpora.records import LabelledText
from spacy_targetsent.knowledge.adaptation import adapt

N_NAMES = 50
_N_COMPETITORS = 10
_N_TRAINING_TWEETS = 200
_N_SINGLE_TWEETS = 25
_N_CROWDED_TEXTS = 3
# These run the encoder, whose time for a tweet is so long that they read only every tenth.
_ENCODING = ("target_svm", "target_spancat", "target_sentiment")
_ENCODING_STRIDE = 10

# A child's peak memory starts from its parent's, so a small process has to launch it.
_LAUNCHER = """
import resource, subprocess, sys, time
started = time.perf_counter()
status = subprocess.call(sys.argv[1:], stdout=subprocess.DEVNULL)
print(time.perf_counter() - started, resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss)
sys.exit(status)
"""
_PEAK_UNITS_IN_MB = 2**20 if sys.platform == "darwin" else 2**10


class Workload(NamedTuple):
    """Raw texts, and names to put before them so that every component has work in each."""

    texts: Sequence[str]
    labelled: Sequence[LabelledText]
    targets: list[str]
    competitors: list[str]

    @classmethod
    def of(cls, texts: Sequence[str], labelled: Sequence[LabelledText]) -> "Workload":
        counts = Counter(text[slice(*t.mentions[0])] for text, found in labelled for t in found)
        names = [
            name
            for name, _ in counts.most_common()
            if name.isalpha() and name.istitle() and name.lower() not in STOP_WORDS
        ]
        return cls(texts, labelled, names[:N_NAMES], names[N_NAMES:][:_N_COMPETITORS])

    def tweets(self, n: int) -> list[str]:
        """All name the first target."""
        return [f"{self.targets[0]} {text}" for text in self.texts[:n]]

    def passages(self) -> Iterator[str]:
        """Each names the next target."""
        return map("{} {}".format, cycle(self.targets), self.texts)

    def document(self, n_words: int) -> str:
        return " ".join(islice((w for text in self.passages() for w in text.split()), n_words))


class ComponentTimes(NamedTuple):
    """Seconds, but for `n_tweets`, the number that `tweets` stands for."""

    one_tweet: float
    n_tweets: int
    tweets: float
    document: float
    tenth_of_document: float
    many_names: float


class CommandTimes(NamedTuple):
    seconds: float
    peak_mb: float


def build_pipelines(work: Workload) -> list[Language]:
    """Every component, trained just enough to do its real work. There is no parser."""
    nlp = adapt(work.tweets(_N_TRAINING_TWEETS), work.targets[0], pipeline="blank:en").nlp
    for pipe, names in (("target_matcher", work.targets), ("competitor_matcher", work.competitors)):
        for name in names:
            nlp.get_pipe(pipe).add(name)  # type: ignore[attr-defined]
    examples = [Example(nlp.make_doc(t.text), make_gold_doc(nlp, t)) for t in work.labelled]
    # It starts from the bundled head, and so needs no training.
    spancat: Any = nlp.add_pipe("target_spancat")
    spancat.initialize(lambda: examples)
    tagger: Any = nlp.add_pipe("target_tagger")
    tagger.initialize(lambda: examples, nlp=nlp)
    optimizer = nlp.create_optimizer()
    for batch in minibatch(examples, 32):
        tagger.update(batch, sgd=optimizer)
    alone = spacy.blank("en")
    alone.add_pipe("target_sentiment")
    return [nlp, alone]


def time_components(nlp: Language, work: Workload, size: int) -> dict[str, ComponentTimes]:
    """Each component's own time, on Docs that those before it have prepared."""
    tweets, document = work.tweets(size), work.document(size)
    nlp.max_length = max(nlp.max_length, len(document))
    crowded = islice(minibatch(work.passages(), N_NAMES), _N_CROWDED_TEXTS)
    singles = [_stage_seconds(nlp, [tweet]) for tweet in work.tweets(_N_SINGLE_TWEETS)]
    many, long = _stage_seconds(nlp, tweets), _stage_seconds(nlp, [document])
    tenth = _stage_seconds(nlp, [work.document(size // 10)])
    crowds = [_stage_seconds(nlp, [" ".join(passages)]) for passages in crowded]
    return {
        name: ComponentTimes(
            median(seconds[name] for seconds in singles),
            len(tweets[:: _stride(name)]),
            many[name],
            long[name],
            tenth[name],
            median(seconds[name] for seconds in crowds),
        )
        for name in nlp.pipe_names
    }


def time_commands(tweets: Sequence[str]) -> dict[str, CommandTimes]:
    """`analyze` on a CSV file of the tweets, and `report` on its output, start-up included."""
    with TemporaryDirectory() as folder:
        posts, results, page = (Path(folder, name) for name in ("in.csv", "out.csv", "out.html"))
        with posts.open("w", encoding="utf-8", newline="") as file:
            csv.writer(file).writerows([text] for text in ("text", *tweets))
        return {"analyze": _run("analyze", posts, results), "report": _run("report", results, page)}


def _stride(component: str) -> int:
    return _ENCODING_STRIDE if component in _ENCODING else 1


def _stage_seconds(nlp: Language, texts: Sequence[str]) -> dict[str, float]:
    seconds = dict.fromkeys(nlp.pipe_names, 0.0)
    pipes: list[Any] = nlp.pipeline
    # Batches keep memory flat. The slow components get one of the usual size, too.
    for batch in minibatch(texts, nlp.batch_size * _ENCODING_STRIDE):
        docs = list(map(nlp.make_doc, batch))
        for name, pipe in pipes:
            started = perf_counter()
            list(pipe.pipe(docs[:: _stride(name)], batch_size=nlp.batch_size))
            seconds[name] += perf_counter() - started
    return seconds


def _run(command: str, source: Path, output: Path) -> CommandTimes:
    arguments = [sys.executable, "-m", "spacy_targetsent", command, str(source), "-o", str(output)]
    done = subprocess.run([sys.executable, "-c", _LAUNCHER, *arguments], capture_output=True)
    if done.returncode:
        raise ValueError(f"targetsent {command} failed: {done.stderr.decode(errors='replace')}")
    seconds, peak = map(float, done.stdout.split())
    return CommandTimes(seconds, peak / _PEAK_UNITS_IN_MB)
