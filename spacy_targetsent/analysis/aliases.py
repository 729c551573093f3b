"""A user's file of targets and their other names."""

import csv
import json
import re
from collections.abc import Iterable, Mapping
from pathlib import Path

from ..tables import Format, open_table
from ..tables.headings import is_name_for

_QUOTED = re.compile(r'"[^"]*"')
# What Excel and chat programs put around a table.
_WRAPPING = re.compile(r"sep=.?|```\w*")
_MAX_TITLE_ROWS = 5
_HEADER_WORDS = ("alias", "aliases", "name", "names")


def read_aliases(path: Path) -> dict[str, list[str]]:
    """Each line is a target's name and then its aliases; a JSON file maps names to lists.

    A line with only `*` asks for all other names too, and comes back as the name `ALL_OTHERS`.
    """
    with open_table(path, file_format=Format.TEXT, header=True) as table:
        rows = [[str(cell) for cell in row.values.values() if cell is not None] for row in table]
        if table.columns != ["text"]:
            rows.insert(0, table.columns)
        elif path.suffix.lower() == ".json":
            rows = _json_rows(path, "\n".join(line for (line,) in rows))
        else:
            rows = [_cells(line) for (line,) in rows if not _WRAPPING.fullmatch(line.strip())]
    rows = [names for row in rows if (names := [name.strip() for name in row if name.strip()])]
    headers = [number for number, row in enumerate(rows[:_MAX_TITLE_ROWS]) if _is_header(row)]
    # Only titles, which are single cells, may stand above the header.
    if headers and all(len(row) == 1 for row in rows[: headers[0]]):
        del rows[: headers[0] + 1]
    if not rows:
        raise ValueError(f"{path} names no target. Write one a line: Apple, AAPL, @AppleSupport")
    aliases: dict[str, list[str]] = {}
    for name, *others in rows:
        aliases.setdefault(name, []).extend(others)
    return aliases


def format_aliases(aliases: Mapping[str, Iterable[str]]) -> str:
    """The lines of an alias file, which `read_aliases` reads back."""

    def quoted(name: str) -> str:
        name = name.replace('"', "")
        return f'"{name}"' if re.search("[,;]", name) else name

    return "".join(", ".join(map(quoted, (name, *rest))) + "\n" for name, rest in aliases.items())


def _cells(line: str) -> list[str]:
    """Where tabs or semicolons separate the names, a comma is part of one: Apple, Inc."""
    unquoted = _QUOTED.sub("", line)
    separator = next((mark for mark in "\t;" if mark in unquoted), ",")
    return next(csv.reader([line], delimiter=separator, skipinitialspace=True))


def _is_header(row: list[str]) -> bool:
    # "Target" alone is a shop.
    is_first_a_heading = is_name_for("target", row[0]) or row[0].lower() in _HEADER_WORDS
    return is_first_a_heading and len(row) > 1 and row[1].lower().startswith(_HEADER_WORDS)


def _json_rows(path: Path, text: str) -> list[list[str]]:
    try:
        return [
            [name, others] if isinstance(others, str) else [name, *map(str, others)]
            for name, others in json.loads(text).items()
        ]
    except (AttributeError, TypeError, ValueError):
        raise ValueError(f'{path} should look like {{"Apple": ["AAPL", "@Apple"]}}.') from None
