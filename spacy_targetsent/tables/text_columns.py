"""Which columns hold a post's text, judged by their names and their content."""

from collections.abc import Sequence
from typing import NamedTuple

from .cells import CellKind
from .columns import list_columns, require_named, shared_words
from .headings import COMMENT_WORDS, THREAD_WORDS, is_foreign, path_of, rank_for, words_of
from .sample import SAMPLE_ROWS, ColumnSample, Sample

_SURE, _USUAL, _WEAK = (rank_for("text", name) for name in ("text", "body", "description"))
# Review sites ask for the good and the bad apart.
_TWO_SIDES = (
    ("pros", "cons"),
    ("positive", "negative"),
    ("liked", "disliked"),
    ("likes", "dislikes"),
    ("ventajas", "desventajas"),
)
_FULLER_WORDS = {"extended", "retweeted", "retweet", "note", "full"}


class TextColumns(NamedTuple):
    """`parts` are read in order as one post; `body` is the main one among them.

    `fuller` may hold the whole of a text that is cut short in the body.
    """

    body: str
    parts: tuple[str, ...]
    fuller: tuple[str, ...] = ()


class UnclearText(ValueError):
    """No column, or more than one, could be the text. `detail` lists the likely ones."""

    def __init__(self, detail: str, advice: str = "") -> None:
        super().__init__(f"{advice} {detail}".strip())
        self.detail = detail


def choose_text(sample: Sample, given: Sequence[str] = ()) -> TextColumns:
    """The columns that the user named, or else the obvious ones."""
    if given:
        names = [each.name for each in sample]
        parts = tuple(dict.fromkeys(require_named(name, names) for name in given))
        return TextColumns(parts[-1], parts)
    likely = _likely_columns(sample)
    bodies = _bodies(likely, sample)
    body = bodies[0]
    # Posts and their comments, or two exports joined, keep their texts in different columns.
    for other in likely:
        is_apart = not any(other.cells.keys() & each.cells.keys() for each in bodies)
        if other.cells and is_apart and _rank(other) >= _USUAL:
            bodies.append(other)
    parts = tuple(dict.fromkeys(each.name for each in (*_title(sample, body), *bodies)))
    fuller = [each.name for each in sample if each.name not in parts and _is_fuller(each.name)]
    return TextColumns(body.name, parts, tuple(fuller))


def _rank(column: ColumnSample) -> int:
    return rank_for("text", column.name)


def _is_wordy(column: ColumnSample) -> bool:
    return column.is_mostly(CellKind.WORD, CellKind.PHRASE)


def _likely_columns(sample: Sample) -> list[ColumnSample]:
    """Those that hold words, and are not a mere label or context beside a better one."""
    if not any(each.cells for each in sample):
        return [each for each in sample if _rank(each) and not is_foreign("text", each.name)]
    wordy = [each for each in sample if _is_wordy(each)]
    likely = [each for each in wordy if _rank(each) or each.mean_words >= 3 or len(sample) == 1]
    likely = [each for each in likely if not is_foreign("text", each.name)] or [
        each for each in likely if _rank(each)
    ]
    # A column that is empty so far may fill up further down.
    if not likely and any(SAMPLE_ROWS - 1 in each.cells for each in sample):
        return [each for each in sample if _rank(each) >= _USUAL and not each.cells]
    prose = [each for each in likely if each.mean_words >= (2 if _rank(each) else 4)]
    return [each for each in likely if not any(_outdoes(other, each) for other in prose)]


def _outdoes(other: ColumnSample, column: ColumnSample) -> bool:
    """Whether `other` shows `column` to be no text, whatever its name."""
    n_filled = len(column.cells)
    if other.n_distinct > column.n_distinct == 1 < n_filled:
        return True
    if _rank(column) >= _SURE or other is column:
        return False
    is_context = column.n_distinct <= n_filled / 2 and other.n_distinct >= 2 * column.n_distinct
    return is_context or column.mean_words < 1.5


def _bodies(likely: list[ColumnSample], sample: Sample) -> list[ColumnSample]:
    if not likely:
        raise UnclearText(f"None holds text. {list_columns([each.name for each in sample])}")
    best_rank = max(map(_rank, likely))
    best = [each for each in likely if _rank(each) == best_rank]
    unnamed = [each for each in likely if not _rank(each) and each.mean_words >= 5]
    if sides := _two_sides(likely if best_rank < _USUAL else []):
        return sides
    if best_rank and best_rank < _SURE:
        # A name counts for less where another column has far more to say.
        factor = 2 if best_rank <= _WEAK else 20
        if larger := [x for x in unnamed if x.volume > factor * max(y.volume for y in best)]:
            best = larger if best_rank <= _WEAK else [*best, *larger]
            if best_rank > _WEAK:
                raise _unclear(best)
    # A table of comments may also have the text of the post that they are under.
    comments = [each for each in best if COMMENT_WORDS & set(words_of(each.name))]
    if comments and any(THREAD_WORDS & set(words_of(each.name)) for each in best):
        best = comments
    best.sort(key=lambda each: (len(path_of(each.name)), -each.volume))
    first, *others = best
    if rivals := [each for each in others if _rivals(each, first)]:
        raise _unclear([first, *rivals])
    return [first]


def _rivals(other: ColumnSample, first: ColumnSample) -> bool:
    """Whether `other` says something else on the same rows, and not far less of it."""
    if not first.cells:
        return True
    rows = first.cells.keys() & other.cells.keys()
    n_same = sum(str(first.cells[row])[:20] == str(other.cells[row])[:20] for row in rows)
    is_named_apart = not rows and _rank(other) >= _USUAL
    is_copy = bool(rows) and 2 * n_same >= len(rows)
    return not (is_named_apart or is_copy) and 3 * other.volume > first.volume


def _two_sides(likely: Sample) -> list[ColumnSample]:
    for good, bad in _TWO_SIDES:
        for one in (each for each in likely if good in words_of(each.name)):
            opposite = tuple(bad if word == good else word for word in words_of(one.name))
            if other := next((each for each in likely if words_of(each.name) == opposite), None):
                return [one, other]
    return []


def _title(sample: Sample, body: ColumnSample) -> list[ColumnSample]:
    """The post's own title, if it has one, but not that of the video or thread it is under."""
    if rank_for("title", body.name):
        return []
    is_comment = bool(COMMENT_WORDS & set(words_of(body.name)))

    def is_own(title: ColumnSample) -> bool:
        posts = {(text, body.cells.get(row)) for row, text in title.cells.items()}
        variety = title.n_distinct / len(posts)
        if "summary" in words_of(title.name) and title.mean_words > 12:
            return False
        if is_comment:
            return variety > 0.8 and not THREAD_WORDS & set(words_of(title.name))
        return variety > 0.5 or (variety > 0.25 and title.share_of_repeats < 0.3)

    titles = [each for each in sample if rank_for("title", each.name) and _is_wordy(each)]
    titles = [each for each in titles if not is_foreign("title", each.name) and is_own(each)]
    titles.sort(key=lambda x: (shared_words(x.name, body.name), rank_for("title", x.name)))
    return titles[-1:]


def _is_fuller(name: str) -> bool:
    words = set(words_of(name))
    is_text = rank_for("text", name) > _WEAK
    return is_text and bool(words & _FULLER_WORDS) and not words & {"quoted", "quote", "user"}


def _unclear(columns: Sample) -> UnclearText:
    shown = [
        repr(each.name[:40]) + "".join(f" ({text[:40]!r})" for text in each.texts[:1])
        for each in columns[:8]
    ]
    return UnclearText(f"The likely ones are {', '.join(shown)}.")
