"""Open a file or standard input, and hand it to the reader for its format."""

import codecs
import gzip
import shutil
import sys
import zlib
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from enum import Enum
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import IO, TextIO

from .delimited import OpenText, has_table_header, read_delimited, read_document, read_plain_text
from .structured import read_json, read_parquet, read_workbook
from .table import Table


class Format(str, Enum):
    """The formats that are text. Workbooks, Parquet and gzip are known by their first bytes."""

    CSV = "csv"
    JSON = "json"
    TEXT = "text"
    DOCUMENT = "document"


_READERS = {
    Format.CSV: read_delimited,
    Format.JSON: read_json,
    Format.TEXT: read_plain_text,
    Format.DOCUMENT: read_document,
}
_FORMAT_OF_SUFFIX = {
    **dict.fromkeys((".csv", ".tsv", ".tab"), Format.CSV),
    **dict.fromkeys((".json", ".jsonl", ".ndjson"), Format.JSON),
}
_ENCODINGS = ("ascii", "utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "cp1252")
_SAMPLE_BYTES = 200_000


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
    """Read `path`, or standard input for "-". A file that cannot be read raises ValueError."""
    name = "Standard input" if str(path) == "-" else str(path)
    suffix = Path(name.lower().removesuffix(".gz")).suffix
    with ExitStack() as cleanup:
        try:
            plain = _plain_file(Path(path), cleanup)
            known_format = file_format or _FORMAT_OF_SUFFIX.get(suffix)
            known_format = known_format or (Format.DOCUMENT if documents else None)
            table = _read(plain, known_format, encoding, sheet, cleanup)
        except ValueError as error:
            raise ValueError(f"{name}: {error}") from error
        table.name = name
        yield table


def _plain_file(path: Path, cleanup: ExitStack) -> Path:
    """An uncompressed file that can be read more than once."""

    def copy_of(stream: IO[bytes] | gzip.GzipFile) -> Path:
        copy = _scratch_file(cleanup)
        with copy.open("wb") as file:
            shutil.copyfileobj(stream, file)
        return copy

    if str(path) == "-":
        path = copy_of(sys.stdin.buffer)
    elif not path.is_file():
        path = copy_of(cleanup.enter_context(path.open("rb")))
    if _first_bytes(path).startswith(b"\x1f\x8b"):
        try:
            path = copy_of(cleanup.enter_context(gzip.GzipFile(path)))
        except (EOFError, gzip.BadGzipFile, zlib.error) as error:
            raise ValueError(f"its gzip data is damaged or cut short ({error}).") from error
    return path


def _scratch_file(cleanup: ExitStack) -> Path:
    return Path(cleanup.enter_context(TemporaryDirectory()), "input")


def _read(
    path: Path,
    file_format: Format | None,
    encoding: str | None,
    sheet: str | None,
    cleanup: ExitStack,
) -> Table:
    start = _first_bytes(path)
    if not start:
        raise ValueError("it is empty.")
    if start.startswith(b"PK\x03\x04"):
        return read_workbook(path, sheet)
    if start.startswith(b"PAR1"):
        return read_parquet(path)
    if start.startswith(b"\xd0\xcf\x11\xe0"):
        raise ValueError("it is an old or password-protected Excel file. Save it as XLSX or CSV.")
    encoding = name = _checked(encoding) if encoding else _detect_encoding(path)
    if encoding == "Windows-1252":
        path, encoding = _repaired(path, _scratch_file(cleanup)), "utf-8"
        name += " or damaged UTF-8"

    def open_text() -> TextIO:
        return path.open(encoding=encoding, errors="replace", newline="")

    table = _READERS[file_format or _guess_format(open_text)](open_text)
    table.kind += f", {name}"
    table.is_delimited = (file_format or _guess_format(open_text)) is Format.CSV
    return table


def _first_bytes(path: Path) -> bytes:
    with path.open("rb") as file:
        return file.read(8)


def _checked(encoding: str) -> str:
    try:
        name = codecs.lookup(encoding).name
    except LookupError:
        raise ValueError(f"{encoding!r} is not an encoding. Try utf-8 or cp1252.") from None
    return "utf-8-sig" if name == "utf-8" else name


def _detect_encoding(path: Path) -> str:
    import chardet

    with path.open("rb") as file:
        sample = bytearray(file.read(4096) + file.readline(_SAMPLE_BYTES))
        # The first accent may come after megabytes of ASCII, which tells nothing.
        while len(sample) < _SAMPLE_BYTES and (line := file.readline()):
            sample += b"" if line.isascii() else line
    found = chardet.detect(sample, max_bytes=len(sample), include_encodings=_ENCODINGS)["encoding"]
    if found is None:
        raise ValueError("it is not text, XLSX or Parquet. If it is text, give its --encoding.")
    return found


def _repaired(path: Path, copy: Path) -> Path:
    """UTF-8 with one bad byte, as R writes emoji, passes for Windows-1252. ftfy reads both."""
    import ftfy

    with (
        path.open(encoding="sloppy-windows-1252", newline="") as lines,
        copy.open("w", encoding="utf-8", errors="replace", newline="") as file,
    ):
        file.writelines(map(ftfy.fix_encoding, lines))
    return copy


def _guess_format(open_text: OpenText) -> Format:
    with open_text() as file:
        start = "".join(file.read(1000).split())
    if start.startswith(('{"', '[{"', '["')):
        return Format.JSON
    return Format.CSV if has_table_header(open_text) else Format.TEXT
