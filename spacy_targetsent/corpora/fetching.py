"""Fill a folder with the public files of a list, each checked against its SHA-256."""

import hashlib
import io
import json
from http.client import HTTPException
from pathlib import Path
from typing import NamedTuple
from urllib.request import urlopen
from zipfile import BadZipFile, ZipFile

from ..tables.outputs import whole_file

MIRROR_VARIABLE = "TARGETSENT_MIRROR"
_TIMEOUT_SECONDS = 60


class Asset(NamedTuple):
    """A public file. With `in_zip`, the address is that of an archive which holds it."""

    file: str
    url: str
    sha256: str
    terms: str
    credit: str
    in_zip: bool = False

    def matches(self, content: bytes) -> bool:
        return hashlib.sha256(content).hexdigest() == self.sha256


def read_assets(path: Path) -> list[Asset]:
    try:
        assets = [Asset(**json.loads(line)) for line in path.read_bytes().splitlines() if line]
    except (TypeError, ValueError) as error:
        raise ValueError(f"{path} is not a list of files like assets/data.jsonl: {error}") from None
    for asset in assets:
        if Path(asset.file).anchor or ".." in Path(asset.file).parts:
            raise ValueError(f"{path} names {asset.file}, which is outside the data folder.")
    return assets


def fetch_asset(asset: Asset, folder: Path, mirror: Path | None) -> bool:
    """Put a sound copy in `folder`, from `mirror` if there is one. False if one was there."""
    path = folder / asset.file
    if path.is_file() and asset.matches(path.read_bytes()):
        return False
    source = mirror / asset.file if mirror else asset.url
    advice = (
        f"Put a sound copy there, or unset {MIRROR_VARIABLE} to download it."
        if mirror
        else f"Try again, or set {MIRROR_VARIABLE} to a folder that holds {asset.file}."
    )
    try:
        content = source.read_bytes() if isinstance(source, Path) else _download(asset)
    except (OSError, HTTPException, BadZipFile) as error:
        cause = getattr(error, "strerror", None) or error
        raise ValueError(f"Cannot get {source}: {cause}. {advice}") from None
    if not asset.matches(content):
        raise ValueError(f"{source} is corrupt: its SHA-256 is not {asset.sha256}. {advice}")
    path.parent.mkdir(parents=True, exist_ok=True)
    with whole_file(path) as unfinished:
        unfinished.write_bytes(content)
    return True


def _download(asset: Asset) -> bytes:
    with urlopen(asset.url, timeout=_TIMEOUT_SECONDS) as response:
        content = response.read()
    if not asset.in_zip:
        return content
    with ZipFile(io.BytesIO(content)) as archive:
        for member in archive.namelist():
            if Path(member).name == Path(asset.file).name:
                return archive.read(member)
    raise BadZipFile(f"the archive holds no {Path(asset.file).name}")
