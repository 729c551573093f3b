"""A DataFrame in, a DataFrame out: pandas in this process, or Spark across a cluster."""

import json
from bisect import bisect_right
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import closing
from dataclasses import replace
from functools import lru_cache
from itertools import accumulate
from pathlib import Path
from typing import Any

from ..tables import Table
from ..tables.sample import SAMPLE_ROWS
from ..tables.table import unique_names
from ..tables.text_columns import UnclearText
from .analyser import Analyser
from .columns import RESULT_COLUMNS, Per, carried_names
from .file_names import FileNames
from .pipelines import PipelineSettings, Targets
from .posts import Cells, InputPost, PostColumns, results_of

# Spark's workers cannot see the whole frame, so the driver learns the names from this many rows.
_SPARK_SAMPLE_ROWS, _SPARK_SAMPLE_CHARACTERS = 10_000, 3_000_000


def analyze(
    frame: Any,
    text_column: str | Sequence[str] | None = None,
    *,
    author_column: str | None = None,
    about: str | None = None,
    about_column: str | None = None,
    lang: str = "en",
    any_language: bool = False,
    targets: Targets = (),
    pipeline: str | Path | None = None,
    model: str | Path | None = None,
    per: str = "mention",
    threads: int | None = None,
) -> Any:
    """Sentiment toward the names in a pandas or Spark DataFrame, as a frame of the same kind.

    The result has the result columns of `targetsent analyze` and then the input's columns. From
    pandas it keeps the index and adds the position as `row`; a Spark frame has neither.

    Args:
        frame: A pandas or Spark DataFrame with a text in each row.
        text_column: The column with the text, or several, such as a title and a body. By default
            it is the obvious one.
        author_column: The column with the author. Only a pipeline that `adapt` trained on authors
            reads it.
        about: The name of what every text is about. Each row gets a result for it, named or not.
        about_column: The column that says what each text is about. Where it is empty, `about`
            serves.
        lang: `"en"` or `"es"`.
        any_language: Also score the texts that are clearly in another language.
        targets: Report only these names: a list, or a dict from names to lists of aliases. The
            name `"*"` keeps all other names too.
        pipeline: A saved pipeline's folder, which Spark's workers must all reach.
        model: A model folder to use in place of the bundled model, which they must reach too.
        per: A row for each `"mention"`, for each text and `"target"`, or for each `"aspect"`.
        threads: How many cores to use. By default all, up to eight, and 1 in each Spark task.
    """
    is_spark = hasattr(type(frame), "mapInArrow")
    if not is_spark and not hasattr(frame, "iloc"):
        raise TypeError(f"Expected a pandas or Spark DataFrame, not {type(frame).__name__}.")
    if per not in tuple(Per):
        raise ValueError(f'per must be "mention", "target" or "aspect", not {per!r}.')
    names = unique_names(map(str, frame.columns))
    if not is_spark:
        first_rows = _pandas_rows(frame.head(SAMPLE_ROWS), names)
    else:
        head = [] if frame.isStreaming else frame.head(SAMPLE_ROWS)
        first_rows = [dict(zip(names, row, strict=True)) for row in head]
    columns = _choose_columns(names, first_rows, text_column, author_column, about_column, about)
    # Spark runs a task on each core already.
    threads = threads or (1 if is_spark else None)
    settings = PipelineSettings.of(lang, targets, pipeline, threads, any_language, model)
    run = _analyze_spark if is_spark else _analyze_pandas
    return run(frame, names, columns, settings, Per(per))


def _choose_columns(
    names: list[str],
    first_rows: list[dict[str, Any]],
    text: Any,
    author: Any,
    about: Any,
    subject: str | None,
) -> PostColumns:
    table = Table(names, lambda: ((row, None) for row in first_rows), "DataFrame")
    texts = [] if text is None else text if isinstance(text, list | tuple) else [text]
    author, about = (None if name is None else str(name) for name in (author, about))
    try:
        return PostColumns.of(table, list(map(str, texts)), author, about, subject)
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
        posts = _posts(analyser, rows, columns)
        analyser.learn_names((post.to_score for post in posts), len(posts))
        positions, results = _results(analyser, posts, output_names)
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

    ours = RESULT_COLUMNS[per]
    renamed = carried_names(frame.columns, ["row", *ours])
    output_names = dict(zip(names, renamed, strict=True))
    positions_used = list(map(names.index, columns.used))
    # Spark takes a dot in a name for a nested field, so the names are put back afterwards.
    plain = frame.toDF(*(f"column_{position}" for position in range(len(names))))
    file_names, scored = _learn_from_sample(plain, positions_used, columns, settings, per)
    spark_types = {str: types.StringType(), int: types.LongType(), float: types.DoubleType()}
    fields = [types.StructField(name, spark_types[kind]) for name, kind in ours.items()]

    def analyze_partition(batches: Iterator[pa.RecordBatch]) -> Iterator[pa.RecordBatch]:
        arrow_types = {str: pa.string(), int: pa.int64(), float: pa.float64()}
        analyser = _worker_analyser(settings, per)
        analyser.file_names = file_names
        analyser.store_results(scored)
        for batch in batches:
            cells = zip(*(batch.column(i).to_pylist() for i in positions_used), strict=True)
            rows = (dict(zip(columns.used, row, strict=True)) for row in cells)
            positions, results = _results(analyser, _posts(analyser, rows, columns), output_names)
            arrays = [pa.array(results[name], arrow_types[kind]) for name, kind in ours.items()]
            carried = batch.take(pa.array(positions, pa.int64()))
            yield pa.record_batch([*arrays, *carried.columns], [*ours, *carried.schema.names])

    schema = types.StructType([*fields, *plain.schema.fields])
    return plain.mapInArrow(analyze_partition, schema).toDF(*ours, *renamed)


def _learn_from_sample(
    frame: Any, positions: list[int], columns: PostColumns, settings: PipelineSettings, per: Per
) -> tuple[FileNames | None, list[tuple[bytes, str]]]:
    """The names, and the sample's results, which the workers need not find again."""
    from pyspark.sql.functions import xxhash64

    # A wrong setting also fails here, and not later in a worker's stack trace.
    with closing(Analyser(replace(settings, threads=None), per)) as analyser:
        if columns.has_subject:
            analyser.scorer.require_aspects_model("score a subject")
        if frame.isStreaming or settings.is_named_only:
            return None, []
        used = [frame.columns[position] for position in positions]
        # Ordered by hash, the sample is random and the same however the frame is partitioned.
        sample = frame.select(used).orderBy(xxhash64(*used)).take(_SPARK_SAMPLE_ROWS)
        rows = (dict(zip(columns.used, row, strict=True)) for row in sample)
        texts = [post.to_score for post in _posts(analyser, rows, columns)]
        lengths = list(accumulate(len(item.text) for item in texts))
        analyser.learn_names(texts[: bisect_right(lengths, _SPARK_SAMPLE_CHARACTERS)])
        return analyser.file_names, analyser.stored_results()


@lru_cache(maxsize=1)
def _worker_analyser(settings: PipelineSettings, per: Per) -> Analyser:
    """Spark keeps its Python workers between tasks, so each loads the model once."""
    return Analyser(settings, per)


def _posts(analyser: Analyser, rows: Iterable[Cells], columns: PostColumns) -> list[InputPost]:
    posts = list(map(columns.read, rows))
    for text in (post.passage.text for post in posts):
        if problem := analyser.problem_with(text):
            raise ValueError(f"The row that begins {text[:40]!r} {problem}. Split or drop it.")
    return posts


def _results(
    analyser: Analyser, posts: Sequence[InputPost], output_names: Mapping[str, str]
) -> tuple[list[int], dict[str, list[Any]]]:
    """The position of each result's row, and the result columns."""
    found = [results or [] for results in results_of(analyser, posts, output_names)]
    flat = [result for results in found for result in results]
    values = {name: [result[name] for result in flat] for name in RESULT_COLUMNS[analyser.per]}
    if "aspects" in values:
        # As text, the frame can still be deduplicated and saved in any format.
        values["aspects"] = [json.dumps(cell, ensure_ascii=False) for cell in values["aspects"]]
    return [position for position, results in enumerate(found) for _ in results], values
