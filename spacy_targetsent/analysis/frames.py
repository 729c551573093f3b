"""A DataFrame in, a DataFrame out: pandas in this process, or Spark across a cluster."""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import closing
from functools import lru_cache
from pathlib import Path
from typing import Any

import pyarrow as pa

from ..tables.columns import choose_column, list_columns
from .analyser import RESULT_COLUMNS, Analyser, Per, Post, carried_names, text_of
from .pipelines import PipelineSettings, Targets

_ARROW_TYPES = {str: pa.string(), int: pa.int64(), float: pa.float64()}


def analyze(
    frame: Any,
    text_column: str | None = None,
    *,
    author_column: str | None = None,
    lang: str = "en",
    targets: Targets = (),
    pipeline: str | Path | None = None,
    per: str = "mention",
    threads: int | None = None,
) -> Any:
    """Sentiment toward the names in a pandas or Spark DataFrame, as a frame of the same kind.

    The result has a row for each mention, or with `per="target"` for each text and target,
    and carries the input's columns. From pandas it keeps the index and adds the position as
    `row`; a Spark frame has neither. `targets` limits it to those names, or maps names to
    aliases. `pipeline` is a saved pipeline's folder, which Spark's workers must all reach.
    """
    is_spark = hasattr(type(frame), "mapInArrow")
    if not is_spark and not hasattr(frame, "iloc"):
        raise TypeError(f"Expected a pandas or Spark DataFrame, not {type(frame).__name__}.")
    if per not in tuple(Per):
        raise ValueError(f'per must be "mention" or "target", not {per!r}.')
    names = [str(column) for column in frame.columns]
    text, author = (
        choose_column(role, names, None if given is None else str(given))
        for role, given in (("text", text_column), ("author", author_column))
    )
    if text is None:
        raise ValueError(f"No text column is obvious: give text_column. {list_columns(names)}")
    # The positions of a post's fields.
    fields = [names.index(name) for name in (text, author) if name is not None]
    # Spark runs a task on each core already.
    settings = PipelineSettings.of(lang, targets, pipeline, threads or (1 if is_spark else None))
    return (_analyze_spark if is_spark else _analyze_pandas)(frame, fields, settings, Per(per))


def _analyze_pandas(frame: Any, fields: list[int], settings: PipelineSettings, per: Per) -> Any:
    import pandas as pd

    cells = frame.iloc[:, fields].astype(object)
    with closing(Analyser(settings, per)) as analyser:
        rows, results = _results(analyser, cells.where(cells.notna(), None).values.tolist())
    carried = frame.iloc[rows].set_axis(carried_names(list(frame.columns), per), axis=1)
    ours = pa.table({"row": pa.array(rows, pa.int64()), **results}).to_pandas()
    # Joined by position: the index repeats where a text has several mentions.
    return pd.concat([ours, carried.reset_index(drop=True)], axis=1).set_axis(carried.index)


def _analyze_spark(frame: Any, fields: list[int], settings: PipelineSettings, per: Per) -> Any:
    from pyspark.sql import types

    # A wrong setting should fail here, and not later in a worker's stack trace.
    settings.build()
    spark_types = {str: types.StringType(), int: types.LongType(), float: types.DoubleType()}
    frame = frame.toDF(*carried_names(frame.columns, per))
    ours = [types.StructField(n, spark_types[kind]) for n, kind in RESULT_COLUMNS[per].items()]

    def analyze_partition(batches: Iterator[pa.RecordBatch]) -> Iterator[pa.RecordBatch]:
        for batch in batches:
            cells = zip(*(batch.column(field).to_pylist() for field in fields), strict=True)
            rows, results = _results(_worker_analyser(settings, per), cells)
            carried = batch.take(pa.array(rows, pa.int64()))
            names = [*results, *carried.schema.names]
            yield pa.record_batch([*results.values(), *carried.columns], names)

    return frame.mapInArrow(analyze_partition, types.StructType([*ours, *frame.schema.fields]))


@lru_cache(maxsize=1)
def _worker_analyser(settings: PipelineSettings, per: Per) -> Analyser:
    """Spark keeps its Python workers between tasks, so each loads the model once."""
    return Analyser(settings, per)


def _results(
    analyser: Analyser, cells: Iterable[Sequence[Any]]
) -> tuple[list[int], dict[str, pa.Array]]:
    """For rows of a post's fields: the position of each result's row, and the result columns."""
    posts = [Post(*map(text_of, row)) for row in cells]
    for post in posts:
        if problem := analyser.problem_with(post.text):
            raise ValueError(f"The row that begins {post.text[:40]!r} {problem}. Split or drop it.")
    found = analyser.results(posts)
    flat = [result for results in found for result in results]
    columns = {
        name: pa.array([result[name] for result in flat], _ARROW_TYPES[kind])
        for name, kind in RESULT_COLUMNS[analyser.per].items()
    }
    return [row for row, results in enumerate(found) for _ in results], columns
