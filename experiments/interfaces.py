"""The bundled model's speed through each way that users call it, and how far each can scale."""

import os
import shutil
import sys
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, redirect_stderr
from functools import partial
from io import StringIO
from pathlib import Path
from tempfile import TemporaryDirectory
from time import perf_counter, process_time, thread_time
from typing import Any, NamedTuple
from unittest.mock import patch

import pandas as pd
import spacy

from spacy_targetsent import analyze
from spacy_targetsent.analysis.workers import Workers
from spacy_targetsent.cli.analyze import analyze as analyze_command
from spacy_targetsent.neural.model import default_threads

Interface = Callable[[Sequence[str]], object]


class InterfaceTimes(NamedTuple):
    """Seconds. `serial` is the part of `main_thread` that no other process can take over."""

    wall: float
    cpu: float
    main_thread: float
    serial: float


def interfaces(target: str) -> dict[str, Interface]:
    plain, with_aspects = spacy.blank("en"), spacy.blank("en")
    plain.add_pipe("target_sentiment")
    with_aspects.add_pipe("target_sentiment", config={"aspects_key": "aspects"})
    return {
        "nlp(text)": lambda texts: [len(plain(text)) for text in texts],
        "nlp.pipe": lambda texts: [*map(len, plain.pipe(texts))],
        "nlp.pipe, with aspects": lambda texts: [*map(len, with_aspects.pipe(texts))],
        "analyze, CSV to CSV": _through_files,
        "analyze --target": partial(_through_files, target=[target]),
        "pandas": lambda texts: analyze(pd.DataFrame({"text": texts})),
    }


def time_interface(run: Interface, texts: Sequence[str]) -> InterfaceTimes:
    """It all stays in this process, so that all CPU time is seen."""
    begin, shared = Workers.begin, []

    def timed_begin(*arguments: Any) -> Any:
        started = thread_time()
        scoring = begin(*arguments)
        shared.append(thread_time() - started)
        return scoring

    clocks = (perf_counter, process_time, thread_time)
    with patch.multiple(Workers, begin=timed_begin, plan=lambda *_: None):
        starts = [clock() for clock in clocks]
        run(texts)
        wall, cpu, main = (clock() - start for clock, start in zip(clocks, starts, strict=True))
    return InterfaceTimes(wall, cpu, main, main - sum(shared))


@contextmanager
def spark_interface() -> Iterator[Interface | None]:
    """A local session on the same cores; None without Java."""
    if not shutil.which("java"):
        yield None
        return
    from pyspark.sql import SparkSession

    os.environ |= {"PYSPARK_PYTHON": sys.executable, "SPARK_LOCAL_IP": "127.0.0.1"}
    builder = SparkSession.builder.master(f"local[{default_threads()}]")
    settings = {"spark.ui.enabled": "false", "spark.ui.showConsoleProgress": "false"}
    with builder.config(map={**settings}).getOrCreate() as spark:
        yield lambda texts: analyze(spark.createDataFrame([(x,) for x in texts], ["text"])).count()


def _through_files(texts: Sequence[str], target: list[str] | None = None) -> None:
    with TemporaryDirectory() as folder, redirect_stderr(StringIO()):
        posts = Path(folder, "posts.csv")
        pd.DataFrame({"text": texts}).to_csv(posts, index=False)
        analyze_command([posts], Path(folder, "results.csv"), target)
