"""Text without columns."""

from collections.abc import Iterator

from .table import Record, Table
from .text_files import TextFile


def read_lines(file: TextFile) -> Table:
    def records() -> Iterator[Record]:
        return (({"text": line.rstrip("\r\n")}, None) for line in file.lines() if line.strip())

    return Table(["text"], records, "plain text")


def read_as_one_text(file: TextFile) -> Table:
    return Table(["text"], lambda: [({"text": file.whole()}, None)], "one document")
