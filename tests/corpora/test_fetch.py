import hashlib
import json
import zipfile
from functools import partial
from http.server import HTTPServer, SimpleHTTPRequestHandler
from threading import Thread

import pytest

from spacy_targetsent.corpora.fetching import read_assets

FILES = {"one/a.txt": b"first\n", "two/b.txt": b"second\n"}


class Handler(SimpleHTTPRequestHandler):
    def send_header(self, keyword, value):
        is_cut = keyword == "Content-Length" and self.path.endswith("?cut")
        super().send_header(keyword, 1000 if is_cut else value)

    def log_message(self, *_):
        pass


@pytest.fixture
def source(tmp_path):
    for name, content in FILES.items():
        (tmp_path / "source" / name).parent.mkdir(parents=True)
        (tmp_path / "source" / name).write_bytes(content)
    return tmp_path / "source"


@pytest.fixture
def server(source, monkeypatch):
    """The address of a loopback server of `source`."""
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    monkeypatch.delenv("TARGETSENT_MIRROR", raising=False)
    with HTTPServer(("127.0.0.1", 0), partial(Handler, directory=source)) as running:
        Thread(target=running.serve_forever, args=[0.01]).start()
        yield f"http://127.0.0.1:{running.server_port}"
        running.shutdown()


@pytest.fixture
def fetch(targetsent, server, tmp_path):
    """Fetch FILES into `data`. Keywords replace the last file's fields."""

    def run(**changes):
        assets = [
            {"file": name, "url": f"{server}/{name}", "terms": "MIT", "credit": "this test"}
            | {"sha256": hashlib.sha256(content).hexdigest()}
            for name, content in FILES.items()
        ]
        assets[-1] |= changes
        (tmp_path / "assets.jsonl").write_text("\n".join(map(json.dumps, assets)))
        return targetsent("dev", "fetch", tmp_path / "assets.jsonl", tmp_path / "data")

    return run


@pytest.fixture(params=["download", "mirror"])
def either_route(request, server, source, monkeypatch):
    if request.param == "mirror":
        monkeypatch.setenv("TARGETSENT_MIRROR", str(source))


def held(folder):
    files = (path for path in (folder / "data").rglob("*") if path.is_file())
    return {path.relative_to(folder / "data").as_posix(): path.read_bytes() for path in files}


@pytest.mark.usefixtures("either_route")
def test_only_missing_and_corrupt_copies_are_fetched(fetch, source, tmp_path):
    assert "2 newly fetched" in fetch()[1]
    assert held(tmp_path) == FILES
    (source / "one/a.txt").unlink()
    (tmp_path / "data/two/b.txt").write_text("damaged")
    assert "1 newly fetched" in fetch()[1]
    assert held(tmp_path) == FILES


@pytest.mark.usefixtures("either_route")
@pytest.mark.parametrize(("content", "message"), [(None, "Cannot get"), ("other", "is corrupt")])
def test_a_bad_source_fails_and_leaves_no_file(fetch, source, tmp_path, content, message):
    (source / "two/b.txt").unlink()
    if content:
        (source / "two/b.txt").write_text(content)
    status, _, error = fetch()
    assert status == 1
    assert all(part in error for part in (message, "b.txt", "TARGETSENT_MIRROR"))
    assert list(held(tmp_path)) == ["one/a.txt"]


def test_a_mirror_is_the_only_source(fetch, source, server, tmp_path, monkeypatch):
    monkeypatch.setenv("TARGETSENT_MIRROR", str(tmp_path / "empty"))
    assert fetch()[0] == 1
    monkeypatch.setenv("TARGETSENT_MIRROR", str(source))
    assert fetch(url=f"{server}/absent")[0] == 0


def test_a_broken_download_leaves_no_file(fetch, server, tmp_path):
    status, _, error = fetch(url=f"{server}/two/b.txt?cut")
    assert (status, list(held(tmp_path))) == (1, ["one/a.txt"])
    assert "Cannot get" in error


def test_a_file_can_come_in_an_archive(fetch, source, server, tmp_path):
    assert "Cannot get" in fetch(in_zip=True)[2]
    with zipfile.ZipFile(source / "b.zip", "w") as archive:
        archive.writestr("folder/b.txt", FILES["two/b.txt"])
    assert fetch(url=f"{server}/b.zip", in_zip=True)[0] == 0
    assert held(tmp_path) == FILES


def test_a_bad_list_is_refused(fetch, tmp_path):
    assert "outside the data folder" in fetch(file="../b.txt")[2]
    assert "not a list of files" in fetch(size=3)[2]
    assert not (tmp_path / "data").exists()


def test_the_projects_list_is_complete(root):
    assets = read_assets(root / "assets" / "data.jsonl")
    assert len({asset.file for asset in assets}) == len(assets)
    for asset in assets:
        assert asset.url.startswith("https://")
        assert len(bytes.fromhex(asset.sha256)) == 32
        assert asset.terms
        assert asset.credit
