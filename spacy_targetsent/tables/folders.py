"""The files that a list of files and folders stands for."""

from collections.abc import Iterable, Iterator
from pathlib import Path

_SUFFIXES = {
    *(".csv", ".tsv", ".tab", ".txt", ".json", ".jsonl", ".ndjson", ".js", ".xml"),
    *(".xlsx", ".xlsm", ".parquet", ".spacy", ".gz", ".bz2", ".xz", ".zip", ".tgz"),
}


def is_data_file(path: Path) -> bool:
    """By its relative path: not hidden, not a program's leftover, and of a format that is read."""
    is_hidden = any(part.startswith((".", "~$", "__MACOSX")) for part in path.parts)
    is_about_the_data = path.stem.lower() in ("readme", "license", "licence")
    return path.suffix.lower() in _SUFFIXES and not is_hidden and not is_about_the_data


def files_in(paths: Iterable[Path], ignored: Iterable[Path] = ()) -> tuple[list[Path], list[Path]]:
    """Each file once, with folders searched at any depth; and the folders' other files.

    `ignored` files, such as the output, are not taken from a folder.
    """
    left_out = {path.resolve() for path in ignored}
    found: dict[Path, Path] = {}
    passed_over: list[Path] = []
    for given in paths:
        data = [given]
        if given.is_dir():
            inside = [path for path in _files_under(given) if path.resolve() not in left_out]
            data = [path for path in inside if is_data_file(path.relative_to(given))]
            data = [path for path in data if path.stat().st_size]
            passed_over += sorted(set(inside) - set(data))
        if not data:
            raise ValueError(f"The folder {given} has no CSV, XLSX, JSON, Parquet or text file.")
        for path in data:
            found.setdefault(path.resolve(), path)
    return list(found.values()), passed_over


def _files_under(folder: Path) -> Iterator[Path]:
    for path in sorted(folder.iterdir()):
        if path.name.startswith(".") or path.name.endswith(".unfinished"):
            continue
        if path.is_file():
            yield path
        elif path.is_dir() and not path.is_symlink():
            yield from _files_under(path)
