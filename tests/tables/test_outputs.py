import io
import sys
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from spacy_targetsent.cli.main import main
from spacy_targetsent.tables.outputs import whole_file
from spacy_targetsent.tables.writers import defuse, restore


@pytest.fixture
def like_windows(monkeypatch):
    """There, nothing can be moved onto a folder."""
    replace = Path.replace

    def strict_replace(self, target):
        if Path(target).is_dir():
            raise PermissionError(13, "Access is denied")
        return replace(self, target)

    monkeypatch.setattr(Path, "replace", strict_replace)


def test_a_folder_replaces_an_empty_one(tmp_path, like_windows):
    (tmp_path / "model").mkdir()
    with whole_file(tmp_path / "model") as folder:
        # Its parent's permissions are the usual ones, which Windows passes on.
        assert folder.parent.stat().st_mode == (tmp_path / "model").stat().st_mode
        folder.mkdir()
        (folder / "weights").touch()
    assert sorted(path.name for path in tmp_path.rglob("*")) == ["model", "weights"]


def test_finished_work_is_kept_if_another_run_took_its_place(tmp_path):
    def write_both():
        with whole_file(tmp_path / "model") as first, whole_file(tmp_path / "model") as second:
            for folder in (first, second):
                folder.mkdir()
                (folder / "weights").touch()

    with pytest.raises(OSError, match="The finished work is in"):
        write_both()
    assert len(list(tmp_path.rglob("weights"))) == 2


def test_an_overwritten_file_keeps_its_mode_and_its_links(tmp_path):
    (tmp_path / "out.csv").touch(0o600)
    (tmp_path / "link.csv").symlink_to("out.csv")
    with whole_file(tmp_path / "link.csv") as path:
        path.write_text("new")
    assert (tmp_path / "out.csv").read_text() == "new"
    assert (tmp_path / "out.csv").stat().st_mode & 0o777 == 0o600


def test_a_legacy_console_shows_any_name(tmp_path, monkeypatch):
    (tmp_path / "a.txt").write_text("I love @Łukasz\n", "utf-8")
    console = io.BytesIO()
    monkeypatch.setattr(sys, "stdout", io.TextIOWrapper(console, "cp1252", write_through=True))
    with pytest.raises(SystemExit, match="0"):
        main(["analyze", str(tmp_path / "a.txt"), "--target", "Łukasz"])
    assert b"\\u0141ukasz" in console.getvalue()


@given(st.text("'=+-@\t ;\n\r\"a", max_size=8))
def test_no_part_of_a_cell_starts_a_formula(text):
    guarded = defuse(text)
    assert restore(guarded) == text
    parts = guarded.replace("\r", ";").replace("\n", ";").split(";")
    assert not any(part.lstrip(' \t"').startswith(tuple("=+-@")) for part in parts[1:])
    assert not parts[0].lstrip().startswith(tuple("=+-@"))
