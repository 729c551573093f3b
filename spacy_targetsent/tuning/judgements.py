"""Find the judgements in a labelled file: one in each row, or spans nested in each text's row."""

import ast
import json
from collections import defaultdict
from collections.abc import Iterator, Mapping
from contextlib import suppress
from typing import Any, NamedTuple

from ..corpora.spellings import integer_of, sentiment_in_words, sentiment_of, spelling_of
from ..tables import Row, Table, text_of
from ..tables.cells import CellKind, kind_of
from ..tables.headings import rank_for, words_of
from ..tables.writers import restore

_OFFSET_KEYS = (
    ("start", "end"),
    ("start_offset", "end_offset"),
    ("start_char", "end_char"),
    ("from", "to"),
    ("begin", "end"),
)
_TARGET_KEYS = ("text", "term", "target", "mention", "value")
_LABEL_KEYS = ("sentiment", "polarity", "choices", "label", "labels", "tag")
# These hold offsets too, but not a person's judgements.
_NOT_JUDGEMENTS = {"tokens", "predictions", "prediction", "drafts", "suggestion", "relations"}


class LabelColumns(NamedTuple):
    """The columns that the user named. The others are known by their usual names."""

    text: str | None = None
    target: str | None = None
    sentiment: str | None = None
    start: str | None = None
    end: str | None = None


class Judgement(NamedTuple):
    """As the file spells it. `mention` is the words in the text, where `target` is another name."""

    row: int
    text: str = ""
    target: str = ""
    label: str = ""
    start: str = ""
    end: str = ""
    mention: str = ""
    problem: str | None = None


def judgements_in(table: Table, given: LabelColumns) -> list[Judgement]:
    nested = {each.name for each in table.sample if each.is_mostly(CellKind.NESTED)}
    found = {role: table.find_column(role, getattr(given, role)) for role in given._fields[1:]}
    plain = {role for role, column in found.items() if column and column not in nested}
    is_flat = "sentiment" in plain and ("target" in plain or {"start", "end"} <= plain)
    if nested and not is_flat:
        text = table.require_column("text", given.text)
        label = found["sentiment"] if "sentiment" in plain else None
        judgements = [each for row in table for each in _nested_judgements(row, text, label)]
        if any(each.target or each.start for each in judgements):
            return judgements
    return _flat_judgements(table, given)


def _flat_judgements(table: Table, given: LabelColumns) -> list[Judgement]:
    start, end = table.find_column("start", given.start), table.find_column("end", given.end)
    if given.start or given.end:
        start, end = table.require_column("start", start), table.require_column("end", end)
    # The output of `analyze` says on each row which column its offsets index.
    is_result = "text_column" in table.columns and not given.text
    text = None if is_result else table.require_column("text", given.text)
    target = (table.find_column if start and end else table.require_column)("target", given.target)
    sentiment = table.require_column("sentiment", given.sentiment)
    others = (target, sentiment, end and start, start and end, table.find_column("mention"))

    def cell(row: Row, column: str | None) -> str:
        value = text_of(row.values.get(column or ""))
        return restore(value) if table.is_delimited else value

    def post_of(row: Row) -> tuple[str, str]:
        return cell(row, "post_key"), cell(row, "text_column")

    rows = list(table)
    texts = [cell(row, text or cell(row, "text_column")) for row in rows]
    if is_result:
        # A long text stands on only one of its rows.
        whole = {post_of(row): each for row, each in zip(rows, texts, strict=True) if each}
        texts = [each or whole.get(post_of(row), "") for row, each in zip(rows, texts, strict=True)]
    judgements = [
        Judgement._make([row.number, each, *(cell(row, name) for name in others), row.problem])
        for row, each in zip(rows, texts, strict=True)
    ]
    # Columns such as "from" and "to" may hold something else.
    if any(integer_of(each.start) is not None for each in judgements):
        return judgements
    return [each._replace(start="", end="") for each in judgements]


def _nested_judgements(row: Row, text_column: str, label_column: str | None) -> list[Judgement]:
    whole = Judgement(row.number, text_of(row.values.get(text_column)))
    if row.problem or row.values.get("answer") in ("reject", "ignore"):
        return [whole._replace(problem=row.problem or "was not accepted by its annotator")]
    by_place = defaultdict(list)
    for column, cell in row.values.items():
        if column != text_column and not _NOT_JUDGEMENTS & set(words_of(column)):
            for span in _spans_in(_parsed(cell), whole):
                by_place[(span.start, span.end) if span.start else span.target].append(span)
    # Prodigy's choice interface marks one span, and labels the task.
    accepted = row.values.get("accept")
    task_label = accepted[0] if isinstance(accepted, list) and accepted else None
    task_label = task_label or row.values.get(label_column or "")
    found = [_agreed(spans, text_of(task_label)) for spans in by_place.values()]
    return found or [whole._replace(problem="has no labelled span")]


def _agreed(spans: list[Judgement], task_label: str) -> Judgement:
    """One judgement of a span that has several labels, such as a type and a sentiment."""
    sentiments = {sentiment_of(span.label): span for span in spans if sentiment_of(span.label)}
    if len(sentiments) > 1:
        return spans[0]._replace(problem="has two different labels for one span")
    if sentiments:
        return next(iter(sentiments.values()))
    is_task_labelled = sentiment_of(task_label) or not spans[0].label
    return spans[0]._replace(label=task_label) if is_task_labelled else spans[0]


def _parsed(cell: Any) -> Any:
    """A CSV export spells its spans as JSON, or as Python prints them."""
    if isinstance(cell, str) and kind_of(cell) is CellKind.NESTED:
        for parse in (json.loads, ast.literal_eval):
            with suppress(ValueError, SyntaxError, TypeError, RecursionError, MemoryError):
                return parse(cell)
    return cell


def _spans_in(value: Any, whole: Judgement) -> Iterator[Judgement]:
    if isinstance(value, list | tuple):
        # doccano and spaCy write [start, end, label].
        if [type(item) for item in value] == [int, int, str]:
            yield whole._replace(start=str(value[0]), end=str(value[1]), label=value[2])
        else:
            yield from (span for item in value for span in _spans_in(item, whole))
    elif isinstance(value, dict) and not value.get("was_cancelled"):
        if spans := list(_own_spans(value, whole)):
            yield from spans
        else:
            inner = [item for key, item in value.items() if key not in _NOT_JUDGEMENTS]
            yield from (span for item in inner for span in _spans_in(item, whole))


def _own_spans(fields: Mapping[Any, Any], whole: Judgement) -> Iterator[Judgement]:
    offsets = next(((fields[a], fields[b]) for a, b in _OFFSET_KEYS if {a, b} <= fields.keys()), ())
    target = next((fields[key] for key in _TARGET_KEYS if isinstance(fields.get(key), str)), "")
    given = [fields[key] for key in _LABEL_KEYS if fields.get(key) is not None]
    labels = [text_of(x) for each in given for x in (each if isinstance(each, list) else [each])]
    if offsets or (target and labels):
        start, end = map(text_of, offsets or ("", ""))
        span = whole._replace(target=target, start=start, end=end)
        # SemEval's way to say that the target is only implied.
        span = span._replace(target="", start="", end="") if target == "NULL" else span
        yield from (span._replace(label=label) for label in labels or [""])
    elif not given and all(_is_name_with_label(*field) for field in fields.items()):
        yield from (whole._replace(target=name, label=label) for name, label in fields.items())


def _is_name_with_label(name: Any, label: Any) -> bool:
    """As in {"Nike": "positive"}."""
    is_name = isinstance(name, str) and not rank_for("sentiment", name)
    return is_name and isinstance(label, str) and bool(sentiment_in_words(spelling_of(label)))
