"""The labelled posts are other people's texts, so the project keeps only where each one is.

A stripped post has, in place of its text, the hash of a cell of its source and offsets into it.
"""

import gzip
import hashlib
import json
from collections import defaultdict
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any

from ..tables.outputs import whole_file
from .cells import forms_of, read_cells

Record = dict[str, Any]
SPLITS = ("train", "dev", "test")
_OPENING = 20


def recover_posts(stripped: Path, data: Path, output: Path) -> dict[str, tuple[int, int]]:
    """Write each split with its texts. Returns how many were recovered, and of how many."""
    splits = {split: read_records(stripped, split) for split in SPLITS}
    for source, records in _by_source(splits.values()).items():
        cells = {_hash(cell): cell for cell in _all_forms(data / source)}
        for record in records:
            cell, (start, end) = record.pop("cell"), record.pop("at")
            if cell in cells:
                record["text"] = cells[cell][start:end]
    counts = {}
    for split, records in splits.items():
        found = [record for record in records if "text" in record]
        write_records(found, output, split)
        counts[split] = len(found), len(records)
    return counts


def strip_posts(labelled: Path, data: Path, output: Path) -> None:
    """The reverse. A text that no file holds keeps its labels, with no cell."""
    splits = {split: read_records(labelled, split) for split in SPLITS}
    for source, records in _by_source(splits.values()).items():
        places = _places({record["text"] for record in records}, _all_forms(data / source))
        for record in records:
            text = record.pop("text")
            cell, start = places.get(text, (None, 0))
            record |= {"cell": cell, "at": [start, start + len(text)]}
    for split, records in splits.items():
        write_records(records, output, split)


def read_records(folder: Path, split: str) -> list[Record]:
    with gzip.open(folder / f"{split}.jsonl.gz", "rb") as lines:
        return list(map(json.loads, lines))


def write_records(records: Iterable[Record], folder: Path, split: str) -> None:
    lines = "".join(json.dumps(record, separators=(",", ":")) + "\n" for record in records)
    folder.mkdir(parents=True, exist_ok=True)
    with whole_file(folder / f"{split}.jsonl.gz") as path:
        path.write_bytes(gzip.compress(lines.encode(), mtime=0))


def _places(texts: set[str], cells: Iterable[str]) -> dict[str, tuple[str, int]]:
    """For each text, the hash of a cell that holds it from the start of a word, and the offset."""
    by_opening = defaultdict(list)
    for text in texts:
        by_opening[text[:_OPENING].partition(" ")[0]].append(text)
    places = {}
    for cell in cells:
        start = 0
        for word in cell.split(" "):
            candidates = by_opening.get(word[:_OPENING], [])
            if candidates and cell.startswith(tuple(candidates), start):
                for text in [x for x in candidates if cell.startswith(x, start)]:
                    places[text] = _hash(cell), start
                    candidates.remove(text)
            start += len(word) + 1
    return places


def _all_forms(folder: Path) -> Iterator[str]:
    return (form for cell in read_cells(folder) for form in forms_of(cell))


def _by_source(splits: Iterable[list[Record]]) -> dict[str, list[Record]]:
    groups = defaultdict(list)
    for records in splits:
        for record in records:
            groups[record["source"]].append(record)
    return groups


def _hash(cell: str) -> str:
    return hashlib.sha256(cell.encode()).hexdigest()[:12]
