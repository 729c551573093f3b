"""Bytes to text."""

import re
from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from typing import TextIO

from .limits import MAX_LINE, check_document

_EXAMINED_BYTES = 2**26
# chardet names a legacy encoding by the language that it makes of the bytes. If that is far
# from the languages that are analysed, it has gone by too few accents.
_LIKELY_LANGUAGES = ("en", "es", "ca", "de", "fr", "gl", "it", "pt")
_UTF8_CHARACTER = re.compile(rb"[\xc2-\xdf][\x80-\xbf]|[\xe0-\xf4][\x80-\xbf]{2,3}")
_DAMAGED_UTF8 = "UTF-8 with damaged bytes"
_ASCII = bytes(range(128))


class TextFile:
    """A file that can be read as text any number of times.

    With a given `encoding`, bytes that it cannot read become U+FFFD. Otherwise they are an error.
    """

    def __init__(self, path: Path, encoding: str | None = None) -> None:
        self.path = path
        self.encoding = encoding or _detect(path)
        self._codec, self._errors = self.encoding, "replace" if encoding else "strict"
        if self.encoding == _DAMAGED_UTF8:
            import ftfy.bad_codecs  # noqa: F401

            # This codec also reads emoji as R and Java write them, the commonest such damage.
            self._codec, self._errors = "utf-8-variants", "replace"
        _check_name(self._codec)

    def start(self) -> str:
        with self._open() as file:
            return file.read(1000).lstrip("\ufeff")

    def whole(self) -> str:
        check_document(self.path.stat().st_size)
        with self._open() as file:
            return file.read().lstrip("\ufeff")

    def lines(self) -> Iterator[str]:
        """Each line with its line end."""
        with self._open() as file:
            for line in iter(partial(file.readline, MAX_LINE + 1), ""):
                if len(line) > MAX_LINE:
                    raise ValueError(f"it has a line of over {MAX_LINE:,} characters.")
                # Files that were joined have a byte-order mark at the start of each.
                yield line.lstrip("\ufeff")

    @contextmanager
    def _open(self) -> Iterator[TextIO]:
        try:
            with self.path.open(encoding=self._codec, errors=self._errors, newline="") as file:
                yield file
        except UnicodeError:
            raise ValueError(
                f"it begins as {self.encoding}, but is cut short or goes on otherwise. "
                "Give its --encoding, such as utf-8 or cp1252."
            ) from None


def _detect(path: Path) -> str:
    import chardet

    with path.open("rb") as file:
        content = file.read(min(path.stat().st_size, _EXAMINED_BYTES))
    found = chardet.detect(content, max_bytes=_EXAMINED_BYTES, prefer_superset=True)
    encoding = found["encoding"]
    if encoding is None:
        raise ValueError("it is not text, XLSX or Parquet. If it is text, give its --encoding.")
    if encoding.lower().startswith("utf"):
        return encoding
    if content.isascii():
        return "utf-8"
    # A legacy encoding reads any bytes without an error, so a wrong one would garble silently.
    n_in_utf8 = sum(len(match[0]) for match in _UTF8_CHARACTER.finditer(content))
    if 3 * n_in_utf8 >= 2 * len(content.translate(None, _ASCII)):
        return _DAMAGED_UTF8
    if found["language"] not in _LIKELY_LANGUAGES:
        raise ValueError(
            f"its encoding is unclear, perhaps {encoding}. Give --encoding: Excel writes cp1252 "
            "on Windows and mac-roman on a Mac. Or save the file as UTF-8."
        )
    return encoding


def _check_name(encoding: str) -> None:
    try:
        "a".encode(encoding)
    except LookupError:
        raise ValueError(f"{encoding!r} is not an encoding. Try utf-8 or cp1252.") from None
