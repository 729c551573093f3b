"""Which column holds the date, the author and so on, judged by its name and its content."""

from collections.abc import Sequence

from .cells import CellKind
from .dates import parse_date
from .headings import COMMENT_WORDS, THREAD_WORDS, is_foreign, path_of, rank_for, words_of
from .sample import ColumnSample, Sample

_MAX_LISTED = 40


def named_column(given: str, columns: Sequence[str]) -> str | None:
    """The column that a user means: by its name in any letter case, or its number from 1."""
    if given in columns:
        return given
    found = [column for column in columns if words_of(column) == words_of(given)]
    if not found and given.isdecimal() and 1 <= int(given) <= len(columns):
        return columns[int(given) - 1]
    return found[0] if len(found) == 1 else None


def require_named(given: str, columns: Sequence[str]) -> str:
    if (column := named_column(given, columns)) is None:
        raise ValueError(f"There is no column {given!r}. {list_columns(columns)}")
    return column


def list_columns(columns: Sequence[str]) -> str:
    shown = ", ".join(repr(column[:40]) for column in columns[:_MAX_LISTED])
    return f"The columns are {shown}{', …' if len(columns) > _MAX_LISTED else '.'}"


def obvious_column(role: str, sample: Sample, text: str = "") -> str | None:
    """The column for any role but the text's, if one stands out. `text` is the text's column."""
    others = [each for each in sample if each.name != text]
    if role in ("date", "author", "id"):
        if role == "id":
            # The id of the thread or video is not the post's.
            n_texts = sum(each.n_distinct for each in sample if each.name == text)
            others = [each for each in others if 2 * each.n_distinct > n_texts]
        return _best_for_post(role, others, text)
    named = [each for each in others if rank_for(role, each.name)]
    named = [each for each in named if each.cells] or named
    ranks = {each.name: (rank_for(role, each.name), -len(path_of(each.name))) for each in named}
    best = [name for name, rank in ranks.items() if rank == max(ranks.values())]
    return best[0] if len(best) == 1 else None


def shared_words(one: str, other: str) -> int:
    """`comment_author` belongs with `comment_text`, and `record.createdAt` with `record.text`."""
    return len(set(words_of(one)) & set(words_of(other)))


def _best_for_post(role: str, sample: Sample, text: str) -> str | None:
    filled = [each for each in sample if each.cells]
    named = [each for each in filled if rank_for(role, each.name)]
    if role == "date":
        dated = [each for each in filled if _holds_dates(each)]
        # App stores date a review by its last change only, and Facebook dates it from outside.
        own = [each for each in dated if not is_foreign(role, each.name)]
        own = own or [each for each in dated if {"updated", "parent"} & set(words_of(each.name))]
        # Dates such as "3 years ago" are no use, but the user should hear that they are left out.
        found = own or [each for each in named if _is_surely_a_date(each.name)]
    else:
        found = [each for each in named if not is_foreign(role, each.name) and _holds_names(each)]
    most_distinct = max((each.n_distinct for each in found), default=0)

    def merit(column: ColumnSample) -> tuple[int, ...]:
        words = set(words_of(column.name))
        return (
            # A table of comments may also have the author, date and id of their thread.
            bool(words & COMMENT_WORDS & set(words_of(text))),
            not words & THREAD_WORDS or 2 * column.n_distinct > most_distinct,
            not column.is_mostly(CellKind.LINK),
            rank_for(role, column.name),
            shared_words(column.name, text),
            -len(path_of(column.name)),
            len(column.cells),
        )

    return max(found, key=merit).name if found else None


def _is_surely_a_date(name: str) -> bool:
    return rank_for("date", name) >= rank_for("date", "date") and not is_foreign("date", name)


def _holds_dates(column: ColumnSample) -> bool:
    if column.is_mostly(CellKind.DATE):
        return True
    # Any number might be a Unix time, so these need a name.
    tried = column.spread[:10] if rank_for("date", column.name) else []
    return 2 * sum(parse_date(cell, False) is not None for cell in tried) >= len(tried) > 0


def _holds_names(column: ColumnSample) -> bool:
    is_flag = {text.lower() for text in column.texts} <= {"true", "false"}
    return not (
        is_flag or column.mean_words > 5 or column.is_mostly(CellKind.NESTED, CellKind.DATE)
    )
