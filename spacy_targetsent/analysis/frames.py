"""A DataFrame in, a DataFrame out: pandas in this process, or Spark across a cluster."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import closing
from functools import lru_cache
from pathlib import Path
from typing import Any

from ..tables import Table
from ..tables.sample import SAMPLE_ROWS
from ..tables.table import unique_names
from ..tables.text_columns import UnclearText
from .analyser import Analyser
from .columns import RESULT_COLUMNS, Per, carried_names
from .pipelines import PipelineSettings, Targets
from .posts import Cells, PostColumns, results_of


def analyze(
    frame: Any,
    text_column: str | Sequence[str] | None = None,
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
    `row`; a Spark frame has neither. `text_column` may list several, such as a title and a body.
    `targets` limits it to those names, or maps names to aliases. `pipeline` is a saved
    pipeline's folder, which Spark's workers must all reach.
    """
    is_spark = hasattr(type(frame), "mapInArrow")
    if not is_spark and not hasattr(frame, "iloc"):
        raise TypeError(f"Expected a pandas or Spark DataFrame, not {type(frame).__name__}.")
    if per not in tuple(Per):
        raise ValueError(f'per must be "mention" or "target", not {per!r}.')
    names = unique_names(map(str, frame.columns))
    if not is_spark:
        first_rows = _pandas_rows(frame.head(SAMPLE_ROWS), names)
    else:
        head = [] if frame.isStreaming else frame.head(SAMPLE_ROWS)
        first_rows = [dict(zip(names, row, strict=True)) for row in head]
    columns = _choose_columns(names, first_rows, text_column, author_column)
    # Spark runs a task on each core already.
    settings = PipelineSettings.of(lang, targets, pipeline, threads or (1 if is_spark else None))
    run = _analyze_spark if is_spark else _analyze_pandas
    return run(frame, names, columns, settings, Per(per))


def _choose_columns(
    names: list[str], first_rows: list[dict[str, Any]], text: Any, author: Any
) -> PostColumns:
    table = Table(names, lambda: ((row, None) for row in first_rows), "DataFrame")
    texts = [] if text is None else text if isinstance(text, list | tuple) else [text]
    try:
        return PostColumns.of(table, list(map(str, texts)), None if author is None else str(author))
    except UnclearText as error:
        raise ValueError(f"No text column is obvious: give text_column. {error.detail}") from None


def _pandas_rows(frame: Any, names: Sequence[str]) -> list[dict[str, Any]]:
    cells = frame.astype(object)
    rows = cells.where(cells.notna(), None).values.tolist()
    return [dict(zip(names, row, strict=True)) for row in rows]


def _analyze_pandas(
    frame: Any, names: list[str], columns: PostColumns, settings: PipelineSettings, per: Per
) -> Any:
    import pandas as pd

    types = {"row": int, **RESULT_COLUMNS[per]}
    renamed = carried_names(list(frame.columns), list(types))
    output_names = dict(zip(names, map(str, renamed), strict=True))
    rows = _pandas_rows(frame.iloc[:, list(map(names.index, columns.used))], columns.used)
    with closing(Analyser(settings, per)) as analyser:
        positions, results = _results(analyser, rows, columns, output_names)
    carried = frame.iloc[positions].set_axis(renamed, axis=1)
    values = {"row": positions, **results}
    ours = pd.DataFrame({name: pd.Series(values[name], dtype=kind) for name, kind in types.items()})
    # Joined by position: the index repeats where a text has several mentions.
    return pd.concat([ours, carried.reset_index(drop=True)], axis=1).set_axis(carried.index)


def _analyze_spark(
    frame: Any, names: list[str], columns: PostColumns, settings: PipelineSettings, per: Per
) -> Any:
    import pyarrow as pa
    from pyspark.sql import types

    # A wrong setting should fail here, and not later in a worker's stack trace.
    settings.build()
    ours = RESULT_COLUMNS[per]
    renamed = carried_names(frame.columns, ["row", *ours])
    output_names = dict(zip(names, renamed, strict=True))
    positions_used = list(map(names.index, columns.used))
    # Spark takes a dot in a name for a nested field, so the names are put back afterwards.
    plain = frame.toDF(*(f"column_{position}" for position in range(len(names))))
    spark_types = {str: types.StringType(), int: types.LongType(), float: types.DoubleType()}
    fields = [types.StructField(name, spark_types[kind]) for name, kind in ours.items()]

    def analyze_partition(batches: Iterator[pa.RecordBatch]) -> Iterator[pa.RecordBatch]:
        arrow_types = {str: pa.string(), int: pa.int64(), float: pa.float64()}
        for batch in batches:
            cells = zip(*(batch.column(i).to_pylist() for i in positions_used), strict=True)
            rows = (dict(zip(columns.used, row, strict=True)) for row in cells)
            analyser = _worker_analyser(settings, per)
            positions, results = _results(analyser, rows, columns, output_names)
            arrays = [pa.array(results[name], arrow_types[kind]) for name, kind in ours.items()]
            carried = batch.take(pa.array(positions, pa.int64()))
            yield pa.record_batch([*arrays, *carried.columns], [*ours, *carried.schema.names])

    schema = types.StructType([*fields, *plain.schema.fields])
    return plain.mapInArrow(analyze_partition, schema).toDF(*ours, *renamed)


@lru_cache(maxsize=1)
def _worker_analyser(settings: PipelineSettings, per: Per) -> Analyser:
    """Spark keeps its Python workers between tasks, so each loads the model once."""
    return Analyser(settings, per)


def _results(
    analyser: Analyser, rows: Iterable[Cells], columns: PostColumns, output_names: Mapping[str, str]
) -> tuple[list[int], dict[str, list[Any]]]:
    """The position of each result's row, and the result columns."""
    posts = list(map(columns.read, rows))
    for text in (post.passage.text for post in posts):
        if problem := analyser.problem_with(text):
            raise ValueError(f"The row that begins {text[:40]!r} {problem}. Split or drop it.")
    found = results_of(analyser, posts, output_names)
    flat = [result for results in found for result in results]
    values = {name: [result[name] for result in flat] for name in RESULT_COLUMNS[analyser.per]}
    return [position for position, results in enumerate(found) for _ in results], values
