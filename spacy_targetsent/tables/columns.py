"""Which column holds the text, the date, and so on, judged by its name."""

import re
from collections.abc import Sequence
from functools import lru_cache


def _names(words: str) -> tuple[str, ...]:
    return tuple(words.split())


# For each role, groups of names from the surest down. Names in one group are equally likely,
# so a table with two of them is ambiguous.
_NAMES = {
    "text": (
        _names("fulltext"),
        _names("text texto"),
        _names("tweettext reviewtext posttext commenttext messagetext reviewbody rawcontent"),
        _names(
            "tweet tweets content body message review reviews comment comments post posts "
            "sentence feedback selftext caption tuit contenido mensaje comentario reseña opinión"
        ),
        _names("headline title titular"),
    ),
    "date": (
        _names("createdat created tweetcreated createdutc"),
        _names("date fecha datetime postdate postedat publishedat published posted reviewdate"),
        _names("timestamp timestampms"),
    ),
    "author": (
        _names("screenname userscreenname authorusername userusername"),
        _names("author autor username handle"),
        _names("user usuario authorname reviewer"),
        _names("authorid userid"),
        _names("name"),
    ),
    "id": (_names("idstr"), _names("tweetid postid statusid reviewid commentid"), _names("id")),
    "target": (_names("target objetivo"), _names("entity aspect entidad"), _names("brand marca")),
    "sentiment": (_names("sentiment sentimiento"), _names("label polarity etiqueta polaridad")),
    "start": (_names("start startchar"), _names("from begin inicio")),
    "end": (_names("end endchar"), _names("to fin")),
}
# Failing those, a longer name that ends in one of these words: "Customer comment", "data.text".
_LAST_WORDS = {
    "text": {"text", "tweet", "content", "body", "message", "review", "comment", "feedback"},
    "date": {"date", "created", "timestamp"},
    "sentiment": {"sentiment"},
}


def candidates_for(role: str, columns: Sequence[str]) -> list[str]:
    """The columns likeliest to have the role. It is obvious if there is exactly one."""
    for group in _NAMES[role]:
        if found := [column for column in columns if "".join(_words(column)) in group]:
            return found
    endings = _LAST_WORDS.get(role, set())
    return [column for column in columns if _ends_in(_words(column), endings)]


def is_name_for(role: str, cell: str) -> bool:
    """Whether a cell is one of the usual names of that column, and so probably in a header."""
    return len(cell) < 40 and any("".join(_words(cell)) in group for group in _NAMES[role])


def is_column_name(cell: str) -> bool:
    return any(is_name_for(role, cell) for role in _NAMES)


def choose_column(role: str, columns: Sequence[str], given: str | None) -> str | None:
    """The column that the user named, in any letter case, or else the obvious one, if any."""
    if given is None:
        found = candidates_for(role, columns)
    elif given in columns:
        found = [given]
    else:
        found = [column for column in columns if _words(column) == _words(given)]
        if len(found) != 1:
            raise ValueError(f"There is no column {given!r}. {list_columns(columns)}")
    return found[0] if len(found) == 1 else None


def list_columns(columns: Sequence[str]) -> str:
    shown = ", ".join(repr(column[:40]) for column in columns[:40])
    return f"The columns are {shown}{', …' if len(columns) > 40 else '.'}"


def _ends_in(words: Sequence[str], endings: set[str]) -> bool:
    return 1 < len(words) <= 3 and words[-1] in endings and words[0] not in ("is", "has", "n")


@lru_cache(maxsize=1024)
def _words(name: str) -> tuple[str, ...]:
    return tuple(re.findall(r"[^\W_]+", re.sub("(?<=[a-z])(?=[A-Z])", " ", name).casefold()))
