"""spaCy's .spacy files: a row for each Doc, with its text and its spans."""

import zlib
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from spacy.tokens import DocBin, Span
from spacy.vocab import Vocab

from .damage import damage_explained
from .limits import check_document, check_unpacked
from .table import Record, Table


def read_docbin(path: Path) -> Table:
    size = path.stat().st_size
    check_document(size)
    content, inflater, n_bytes = path.read_bytes(), zlib.decompressobj(), 0
    for start in range(0, size, 2**14):
        with damage_explained("a .spacy file"):
            n_bytes += len(inflater.decompress(content[start : start + 2**14]))
        check_unpacked(n_bytes, size)
    with damage_explained("a .spacy file"):
        docs = DocBin(store_user_data=True).from_bytes(content)

    def records() -> Iterator[Record]:
        with damage_explained("a .spacy file"):
            for doc in docs.get_docs(Vocab()):
                spans = [*doc.ents, *(span for group in doc.spans.values() for span in group)]
                yield {"text": doc.text, "spans": list(map(_fields, spans))}, None

    return Table(["text", "spans"], records, "spaCy Docs")


def _fields(span: Span) -> dict[str, Any]:
    fields = {"start": span.start_char, "end": span.end_char, "label": span.label_}
    return fields | ({"sentiment": span._.sentiment} if Span.has_extension("sentiment") else {})
