"""Open a file or standard input, and hand it to the reader for its format."""

import re
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from enum import Enum
from pathlib import Path

from .archives import first_bytes, unpacked
from .delimited import is_table, read_delimited
from .docbins import read_docbin
from .json_files import is_json, read_json
from .markup import visible_text
from .parquet import read_parquet
from .plain_text import read_as_one_text, read_lines
from .table import Table
from .text_files import TextFile
from .workbooks import read_workbook
from .xml_files import read_xml


class Format(str, Enum):
    """The formats that are text. Workbooks, Parquet and archives are known by their first bytes."""

    CSV = "csv"
    JSON = "json"
    XML = "xml"
    TEXT = "text"


_FORMAT_OF_SUFFIX = {
    **dict.fromkeys((".csv", ".tsv", ".tab"), Format.CSV),
    **dict.fromkeys((".json", ".jsonl", ".ndjson", ".js"), Format.JSON),
    ".xml": Format.XML,
}
_UNREAD_FORMATS = {
    b"\xd0\xcf\x11\xe0": "an old or password-protected Excel file. Save it as XLSX or CSV.",
    b"%PDF-": "a PDF. Save its text as a .txt file.",
    b"{\\rtf": "a rich-text document. Save it as plain text.",
    b"\x28\xb5\x2f\xfd": "compressed with Zstandard. Unpack it with zstd -d.",
    b"SQLite format 3\0": "a database. Export the table as CSV.",
}
_WEB_PAGE = re.compile(r"\s*<(?:!doctype html|html|table)\b", re.IGNORECASE)
_XML = re.compile(r"\s*<(?:\?xml|[\w:.-]+(?:\s[^<>]*)?>\s*<\w)")


@contextmanager
def open_table(
    path: str | Path,
    *,
    file_format: Format | None = None,
    encoding: str | None = None,
    sheet: str | None = None,
    header: bool | None = None,
    documents: bool = False,
) -> Iterator[Table]:
    """Read `path`, or standard input for "-". A file that cannot be read raises ValueError.

    `sheet` chooses a workbook's sheet or an archive's file. `header` says whether the first row
    names the columns. With `documents`, a plain text file is one row, and not one for each line.
    """
    name = "Standard input" if str(path) == "-" else str(path)
    with ExitStack() as cleanup:
        try:
            plain, inner_name = unpacked(Path(path), sheet, cleanup)
            inner = Path(inner_name.lower())
            if sheet and Path(sheet.lower()).name == inner.name:
                sheet = None
            known = file_format or _FORMAT_OF_SUFFIX.get(inner.suffix)
            table = _read_binary(plain, inner.suffix, known, sheet, header)
            if table is None:
                file = TextFile(plain, encoding)
                if documents and known in (None, Format.TEXT):
                    table = read_as_one_text(file)
                else:
                    table = _read_text(file, file_format or _guess(file, known, header), header)
                table.kind += f", {file.encoding}"
        except ValueError as error:
            raise ValueError(f"{name}: {error}") from error
        table.name = name
        yield table


def _read_binary(
    path: Path, suffix: str, known: Format | None, sheet: str | None, header: bool | None
) -> Table | None:
    """The table, if the format is one that settles its own encoding."""
    start = first_bytes(path)
    if not start:
        raise ValueError("it is empty.")
    for magic, what in _UNREAD_FORMATS.items():
        if start.startswith(magic):
            raise ValueError(f"it is {what}")
    if start.startswith(b"PK\x03\x04"):
        return read_workbook(path, sheet, header)
    if start.startswith(b"PAR1"):
        return read_parquet(path)
    if suffix == ".spacy":
        return read_docbin(path)
    return read_xml(path) if known is Format.XML else None


def _guess(file: TextFile, by_name: Format | None, header: bool | None) -> Format:
    """Structured data is known by its start, whatever the file is called."""
    start = file.start()
    if is_json(start):
        return Format.JSON
    if _WEB_PAGE.match(start):
        raise ValueError("it is a web page. Save its table as CSV, or its text as a .txt file.")
    if _XML.match(visible_text(start).text):
        return Format.XML
    if by_name:
        return by_name
    return Format.CSV if header or is_table(file) else Format.TEXT


def _read_text(file: TextFile, file_format: Format, header: bool | None) -> Table:
    if file_format is Format.CSV:
        return read_delimited(file, header)
    if file_format is Format.JSON:
        return read_json(file, header)
    return read_xml(file.path) if file_format is Format.XML else read_lines(file)
