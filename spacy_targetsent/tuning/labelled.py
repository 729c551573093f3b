"""Read labelled texts, and account for the judgements that cannot be used."""

from collections import defaultdict
from collections.abc import Iterable, Mapping
from functools import lru_cache
from typing import NamedTuple

from ..corpora.records import LabelledText, Target, gather_by_text
from ..corpora.spellings import SIGNS, integer_of, sentiment_in_words, spelling_of
from ..labels import NEGATIVE, SENTIMENTS
from ..names.finding import NameFinder
from ..names.keys import name_key
from ..spans import Offsets
from ..tables import Table
from ..tables.markup import visible_text
from .judgements import Judgement, LabelColumns, judgements_in

_MAX_NAMED_LABELS = 10


class LabelledRows(NamedTuple):
    """`refused` has the row of each judgement left out, by a cause that follows "because it"."""

    texts: list[LabelledText]
    refused: dict[str, list[int]]


class _Unusable(Exception):
    pass


def read_labelled(table: Table, given: LabelColumns, meanings: Iterable[str] = ()) -> LabelledRows:
    """`meanings` such as "2=positive" add to the usual spellings of labels, or overrule them."""
    judgements = judgements_in(table, given)
    spellings = [spelling_of(each.label) for each in judgements if not each.problem]
    labels = _label_meanings(spellings, dict(map(_parse_meaning, meanings)))
    named = [label for label in dict.fromkeys(spellings) if label not in labels][:_MAX_NAMED_LABELS]

    used, refused = [], defaultdict(list)
    for each in judgements:
        try:
            if each.problem or not each.text.strip():
                raise _Unusable(each.problem or "has no text")
            sentiment = _sentiment(spelling_of(each.label), labels, named)
            used.append((visible_text(each.text).text, Target(_mentions(each), sentiment)))
        except _Unusable as cause:
            refused[str(cause)].append(each.row)
    return LabelledRows(gather_by_text(used), dict(refused))


def _parse_meaning(meaning: str) -> tuple[str, str]:
    spelling, _, word = meaning.rpartition("=")
    if not spelling.strip() or not (sentiment := sentiment_in_words(spelling_of(word))):
        raise ValueError(
            f"--label {meaning!r} needs the form 2=positive, with one of {', '.join(SENTIMENTS)}."
        )
    return spelling_of(spelling), sentiment


def _label_meanings(spellings: list[str], stated: Mapping[str, str]) -> dict[str, str]:
    """Numbers are read by their sign only if the file shows that 0 or 1 is not its negative."""
    words = {label: found for label in set(spellings) if (found := sentiment_in_words(label))}
    numbers = sorted({int(label) for label in spellings if integer_of(label) is not None})
    # Beside a word for negative, 0 is neutral, unless larger numbers hint at a scale from 0.
    has_word = NEGATIVE in words.values() and not (0 in numbers and numbers[-1] > 1)
    if numbers == [1] or -1 in numbers or (has_word and not {"0", "1"} & stated.keys()):
        return {**words, **SIGNS, **stated}
    if numbers and not stated.keys() & set(map(str, numbers)):
        shown = ", ".join(map(str, numbers[:_MAX_NAMED_LABELS]))
        raise ValueError(
            f"The labels {shown} can be read in several ways. Say what each one means, as in "
            f"--label {numbers[0]}=negative --label {numbers[-1]}=positive."
        )
    return {**words, **stated}


def _sentiment(spelling: str, labels: Mapping[str, str], named: list[str]) -> str:
    if spelling in labels:
        return labels[spelling]
    if not spelling:
        raise _Unusable("has no label")
    label = f"the label {spelling[:30]!r}" if spelling in named else "another label"
    raise _Unusable(f"has {label}, which is no sentiment (see --label)")


def _mentions(judgement: Judgement) -> tuple[Offsets, ...]:
    """The stretch at the offsets, or else every occurrence of the target, in the visible text."""
    visible = visible_text(judgement.text)
    text = visible.text
    target, mention = (visible_text(x).text.strip() for x in (judgement.target, judgement.mention))
    names = {name_key(name) for name in (target, mention) if name}
    stretches = [(visible.from_cell(a), visible.from_cell(b)) for a, b in _stretches(judgement)]
    stretches = [(start, end) for start, end in stretches if text[start:end].strip()]
    for start, end in stretches:
        if not names or name_key(text[start:end].strip()) in names:
            return ((start, end),)
    found = _occurrences(target, text) or _occurrences(mention, text)
    # The text may know the target by another name: "Coke" for Coca-Cola, "Mr Obama" for Obama.
    for start, end in stretches[:1]:
        is_around = any(start <= first and last <= end for first, last in found)
        if _are_whole_words(text, start, end) and (is_around or not found):
            return ((start, end),)
    if target and not found:
        raise _Unusable("has a target that is not in its text")
    # Wrong offsets do no harm where the target can be in only one place.
    if (judgement.start + judgement.end).strip() and len(found) != 1:
        raise _Unusable("has offsets that do not mark its target (characters from 0, end excluded)")
    if not found:
        raise _Unusable("has no target")
    return found


def _stretches(judgement: Judgement) -> list[Offsets]:
    """What the offsets may mean. Tools that run in a browser count an emoji as two characters."""
    start, end, text = integer_of(judgement.start), integer_of(judgement.end), judgement.text
    if start is None or end is None or not 0 <= start < end:
        return []
    units = text.encode("utf-16-le", "replace")
    first, last = (len(units[: 2 * n].decode("utf-16-le", "ignore")) for n in (start, end))
    return [(start, end)] * (end <= len(text)) + [(first, last)] * (2 * end <= len(units))


def _are_whole_words(text: str, start: int, end: int) -> bool:
    return not any(i and text[i - 1].isalnum() and text[i : i + 1].isalnum() for i in (start, end))


def _occurrences(name: str, text: str) -> tuple[Offsets, ...]:
    return tuple((each.start, each.end) for each in _finder(name).find(text)) if name else ()


@lru_cache(maxsize=1024)
def _finder(target: str) -> NameFinder:
    try:
        return NameFinder({target: ()})
    except ValueError:
        raise _Unusable("has a target that is no name, such as a URL") from None
