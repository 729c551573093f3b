"""Read rows of text, target and sentiment, and account for those that cannot be used."""

from collections import defaultdict
from collections.abc import Iterable, Mapping
from functools import lru_cache
from typing import NamedTuple

from ..corpora.records import LabelledText, Target, gather_by_text
from ..labels import NEGATIVE, NEUTRAL, POSITIVE, SENTIMENTS
from ..names.finding import NameFinder
from ..spans import Offsets
from ..tables import Table, text_of

_WORDS = {
    **dict.fromkeys(["negative", "neg", "-", "negativo", "negativa", "very negative"], NEGATIVE),
    **dict.fromkeys(["neutral", "neu", "neut", "neutro", "neutra"], NEUTRAL),
    **dict.fromkeys(["positive", "pos", "+", "positivo", "positiva", "very positive"], POSITIVE),
}
_SIGNS = {"-1": NEGATIVE, "0": NEUTRAL, "1": POSITIVE}
_MAX_NAMED_LABELS = 10


class Columns(NamedTuple):
    """The columns that the user named. The others are known by their usual names."""

    text: str | None = None
    target: str | None = None
    sentiment: str | None = None
    start: str | None = None
    end: str | None = None


class LabelledRows(NamedTuple):
    """`refused` has the numbers of the rows left out, by a cause that follows "because it"."""

    texts: list[LabelledText]
    refused: dict[str, list[int]]


class _Unusable(Exception):
    pass


def read_labelled(table: Table, given: Columns, meanings: Iterable[str] = ()) -> LabelledRows:
    """`meanings` such as "2=positive" add to the usual spellings of labels, or overrule them."""
    columns = _choose_columns(table, given)
    rows = [(row, [text_of(row.values.get(name or "")) for name in columns]) for row in table]
    spellings = [_spelling(label) for row, (_, _, label, *_) in rows if not row.problem]
    labels = _label_meanings(spellings, dict(map(_parse_meaning, meanings)))
    named = [label for label in dict.fromkeys(spellings) if label not in labels][:_MAX_NAMED_LABELS]
    # Columns such as "from" and "to" may hold something else.
    has_offsets = any(_integer(start) is not None for _, (*_, start, _) in rows)

    used, refused = [], defaultdict(list)
    for row, (text, target, label, start, end) in rows:
        try:
            if row.problem or not text.strip():
                raise _Unusable(row.problem or "has no text")
            sentiment = _sentiment(_spelling(label), labels, named)
            offsets = (start, end) if has_offsets else ("", "")
            used.append((text, Target(_mentions(text, target.strip(), *offsets), sentiment)))
        except _Unusable as cause:
            refused[str(cause)].append(row.number)
    return LabelledRows(gather_by_text(used), dict(refused))


def _choose_columns(table: Table, given: Columns) -> Columns:
    text = table.require_column("text", given.text)
    start, end = table.find_column("start", given.start), table.find_column("end", given.end)
    if given.start or given.end:
        start, end = table.require_column("start", start), table.require_column("end", end)
    target = (table.find_column if start and end else table.require_column)("target", given.target)
    sentiment = table.require_column("sentiment", given.sentiment)
    return Columns(text, target, sentiment, end and start, start and end)


def _integer(cell: str) -> int | None:
    try:
        number = float(cell.replace("−", "-"))
    except ValueError:
        return None
    return int(number) if number.is_integer() else None


def _spelling(cell: str) -> str:
    number = _integer(cell)
    return " ".join(cell.casefold().replace("_", " ").split()) if number is None else str(number)


def _parse_meaning(meaning: str) -> tuple[str, str]:
    spelling, _, sentiment = meaning.rpartition("=")
    if not spelling.strip() or _spelling(sentiment) not in _WORDS:
        raise ValueError(
            f"--label {meaning!r} needs the form 2=positive, with one of {', '.join(SENTIMENTS)}."
        )
    return _spelling(spelling), _WORDS[_spelling(sentiment)]


def _label_meanings(spellings: list[str], stated: Mapping[str, str]) -> dict[str, str]:
    """Numbers are read by their sign only if the file shows that 0 or 1 is not its negative."""
    numbers = sorted({int(label) for label in spellings if _integer(label) is not None})
    # Beside a word for negative, 0 is neutral, unless larger numbers hint at a scale from 0.
    has_word = NEGATIVE in map(_WORDS.get, spellings) and not (0 in numbers and numbers[-1] > 1)
    if numbers == [1] or -1 in numbers or (has_word and not {"0", "1"} & stated.keys()):
        return {**_WORDS, **_SIGNS, **stated}
    if numbers and not stated.keys() & set(map(str, numbers)):
        shown = ", ".join(map(str, numbers[:_MAX_NAMED_LABELS]))
        raise ValueError(
            f"The labels {shown} can be read in several ways. Say what each one means, as in "
            f"--label {numbers[0]}=negative --label {numbers[-1]}=positive."
        )
    return {**_WORDS, **stated}


def _sentiment(spelling: str, labels: Mapping[str, str], named: list[str]) -> str:
    if spelling in labels:
        return labels[spelling]
    if not spelling:
        raise _Unusable("has no label")
    label = f"the label {spelling[:30]!r}" if spelling in named else "another label"
    raise _Unusable(f"has {label}, which is no sentiment (see --label)")


def _mentions(text: str, target: str, start_cell: str, end_cell: str) -> tuple[Offsets, ...]:
    """The stretch at the offsets, or else every occurrence of the target."""
    has_offsets = bool(start_cell.strip() or end_cell.strip())
    start, end = _integer(start_cell), _integer(end_cell)
    if start is not None and end is not None and 0 <= start < end <= len(text):
        covered = text[start:end].strip()
        if covered and _bare(target) in ("", _bare(covered)):
            return ((start, end),)
    found = tuple((m.start, m.end) for m in _finder(target).find(text)) if target else ()
    if target and not found:
        raise _Unusable("has a target that is not in its text")
    # Wrong offsets do no harm where the target can be in only one place.
    if has_offsets and len(found) != 1:
        raise _Unusable("has offsets that do not mark its target (characters from 0, end excluded)")
    if not found:
        raise _Unusable("has no target")
    return found


def _bare(name: str) -> str:
    return name.lstrip("@#$").casefold()


@lru_cache(maxsize=1024)
def _finder(target: str) -> NameFinder:
    try:
        return NameFinder({target: ()})
    except ValueError:
        raise _Unusable("has a target that is no name, such as a URL") from None
