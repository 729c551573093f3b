"""Compressed files, archives and standard input, as a plain file that can be read again."""

import bz2
import gzip
import io
import lzma
import sys
import tarfile
import zipfile
import zlib
from collections.abc import Callable, Sequence
from contextlib import ExitStack
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import IO, Any

from .folders import is_data_file
from .limits import check_unpacked

_DECOMPRESSORS: dict[bytes, Callable[[Path], Any]] = {
    b"\x1f\x8b": gzip.open,
    b"BZh91AY": bz2.open,
    b"\xfd7zXZ": lzma.open,
}
_DAMAGE = (EOFError, OSError, zlib.error, lzma.LZMAError, zipfile.BadZipFile, tarfile.TarError)
# The posts in an X archive, among dozens of other files.
_ARCHIVED_POSTS = ("tweets.js", "tweet.js")
_MAX_LISTED = 20


def first_bytes(path: Path) -> bytes:
    with path.open("rb") as file:
        return file.read(512)


def unpacked(path: Path, member: str | None, cleanup: ExitStack) -> tuple[Path, str]:
    """A plain file, which lasts until `cleanup` closes, and the name that tells its format."""
    name = path.name
    if str(path) == "-":
        path = _copy(sys.stdin.buffer, cleanup)
    elif not path.is_file():
        path = _copy(cleanup.enter_context(path.open("rb")), cleanup)
    size, start = path.stat().st_size, first_bytes(path)
    try:
        for magic, decompress in _DECOMPRESSORS.items():
            if start.startswith(magic):
                with decompress(path) as stream:
                    path, name = _copy(stream, cleanup, size), Path(name).stem
                start = first_bytes(path)
        if start.startswith(b"PK\x03\x04"):
            return _from_zip(path, name, member, cleanup, size)
        if start[257:263] in (b"ustar\0", b"ustar "):
            with tarfile.open(path, "r:") as tar:
                name = _chosen([each.name for each in tar if each.isfile()], member)
                return _copy(tar.extractfile(name) or io.BytesIO(), cleanup, size), name
    except _DAMAGE as error:
        if getattr(error, "errno", None):
            raise
        raise ValueError(f"it is damaged or cut short ({error}).") from error
    return path, name


def _from_zip(
    path: Path, name: str, member: str | None, cleanup: ExitStack, size: int
) -> tuple[Path, str]:
    with zipfile.ZipFile(path) as archive:
        names = archive.namelist()
        if "[Content_Types].xml" in names or "mimetype" in names:
            if not any(each.startswith("xl/") for each in names):
                raise ValueError("it is an office document, but not XLSX. Save it as XLSX or CSV.")
            check_unpacked(sum(each.file_size for each in archive.infolist()), size)
            return path, name
        name = _chosen(names, member)
        check_unpacked(archive.getinfo(name).file_size, size)
        try:
            stream = archive.open(name)
        except RuntimeError:
            raise ValueError("it is encrypted, or packed in an unusual way. Unpack it.") from None
        with stream:
            return _copy(stream, cleanup, size), name


def _chosen(names: Sequence[str], member: str | None) -> str:
    found = [name for name in names if is_data_file(Path(name))]
    named = [x for x in names if member in (x, Path(x).name)]
    posts = [name for name in found if Path(name).name in _ARCHIVED_POSTS]
    has_more_posts = any("tweets-part" in name for name in found)
    chosen = named or (posts if posts and not member and not has_more_posts else found)
    if len(chosen) == 1:
        return chosen[0]
    if not chosen:
        raise ValueError("it is an archive with no CSV, XLSX, JSON, Parquet or text file.")
    raise ValueError(
        f"it holds {len(chosen):,} files. Unpack it and give the folder, or choose one with "
        f"--sheet: {', '.join(map(repr, chosen[:_MAX_LISTED]))}."
    )


def _copy(stream: IO[bytes], cleanup: ExitStack, packed_size: int | None = None) -> Path:
    copy = Path(cleanup.enter_context(TemporaryDirectory()), "input")
    with copy.open("wb") as file:
        while block := stream.read(2**20):
            file.write(block)
            if packed_size is not None:
                check_unpacked(file.tell(), packed_size)
    return copy
