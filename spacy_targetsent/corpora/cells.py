"""Every piece of text in a public file, whatever its layout: table cells, JSON strings, lines."""

import csv
import gzip
import html
import io
import json
import re
import tarfile
import unicodedata
import zipfile
from collections.abc import Iterator
from pathlib import Path
from typing import Any

_TAG = re.compile(r"</?[A-Za-z]+(?:\s[\w-]+=[^<>]{0,300})?\s?/?>")
_CONTROL = re.compile(r"[\x00-\x08\x0e-\x1f\x7f-\x9f\u200b\ud800-\udfff]")
_LINK = re.compile(r"https?://\S+")
# One set masks its handles and its emoji.
_MASK = re.compile(r"\b_(?:usr|emo|url)\b")
_R_ESCAPE = re.compile(r"<U\+((?:000[0-9A-F])?[0-9A-F]{4})>")
_LARGEST_CELL = 2**24


def read_cells(folder: Path) -> Iterator[str]:
    """The different cells of a folder's files that hold a letter, cleaned."""
    csv.field_size_limit(max(csv.field_size_limit(), _LARGEST_CELL))
    cells = (
        x for path in sorted(folder.glob("[!.]*")) for x in _cells(path.name, path.read_bytes())
    )
    return (clean(cell) for cell in dict.fromkeys(cells) if any(map(str.isalpha, cell)))


def clean(cell: str) -> str:
    """Without HTML, control characters and runs of white space, in NFC."""
    plain = _CONTROL.sub("", _TAG.sub(" ", html.unescape(html.unescape(cell))))
    return unicodedata.normalize("NFC", " ".join(_MASK.sub("", plain).split()))


def forms_of(cell: str) -> list[str]:
    """With R's escapes decoded, as it is, and both without links."""
    decoded = clean(_R_ESCAPE.sub(lambda x: chr(int(x[1], 16)), cell)) if "<U+" in cell else cell
    forms = [decoded, cell]
    if "http" in cell:
        forms += [" ".join(_LINK.sub("", form).split()) for form in forms]
    return list(dict.fromkeys(forms))


def _cells(name: str, content: bytes) -> Iterator[str]:
    if name.endswith(".gz"):
        yield from _cells(name.removesuffix(".gz"), gzip.decompress(content))
    elif name.endswith(".zip"):
        with zipfile.ZipFile(io.BytesIO(content)) as archive:
            for member in archive.namelist():
                yield from _cells(member, archive.read(member))
    elif name.endswith(".tar"):
        with tarfile.open(fileobj=io.BytesIO(content)) as bundle:
            for entry in bundle:
                if file := bundle.extractfile(entry):
                    yield from _cells(entry.name, file.read())
    elif name.endswith(".xlsx"):
        import openpyxl

        for sheet in openpyxl.load_workbook(io.BytesIO(content), read_only=True):
            yield from _strings(list(sheet.values))
    else:
        for text in _decodings(content):
            yield from _text_cells(name, text)


def _text_cells(name: str, text: str) -> Iterator[str]:
    lines = text.split("\n")
    if name.endswith((".json", ".jsonl")):
        try:
            yield from _strings(json.loads(text))
        except json.JSONDecodeError:
            yield from _strings([json.loads(line) for line in lines if line.strip()])
    elif name.endswith(".csv"):
        separator = max(",;\t", key=lambda mark: sum(mark in line for line in lines[:200]))
        yield from _strings(list(csv.reader(io.StringIO(text, newline=""), delimiter=separator)))
    else:
        for cell in (cell.strip() for line in lines for cell in line.split("\t")):
            is_quoted = cell.startswith('"') and cell.endswith('"')
            yield from [cell, cell[1:-1].replace('""', '"')] if is_quoted else [cell]


def _decodings(content: bytes) -> list[str]:
    """A file that is not UTF-8 may be Latin-1, or UTF-8 with some damaged characters."""
    try:
        return [content.decode("utf-8-sig")]
    except UnicodeDecodeError:
        return [content.decode("latin-1"), content.decode("utf-8", "ignore")]


def _strings(value: Any) -> Iterator[str]:
    if isinstance(value, str):
        yield value
    elif isinstance(value, dict | list | tuple):
        for item in value.values() if isinstance(value, dict) else value:
            yield from _strings(item)
