import pytest

from experiments.cli.measure_training import mitchell


@pytest.mark.slow
def test_results_are_reused_until_the_source_changes(mitchell_data, tmp_path, capsys):
    def run():
        choice = {"lang": ["en"], "fold": [1], "task": ["sentiment"], "strategy": ["joint"]}
        mitchell(mitchell_data, tmp_path, **choice, objective="risk", epochs=1, summary=True)
        shown = capsys.readouterr()
        assert shown.out.splitlines()[-1].startswith("| en joint, sentiment |")
        return shown.err.count("Finished")

    (tmp_path / "notes.json").touch()
    assert run() == 1
    # The first release wrote no stamp.
    (tmp_path / "source.sha256").unlink()
    assert run() == 0
    (tmp_path / "source.sha256").write_text("other")
    assert run() == 1
    moved = sorted(path.name for path in (tmp_path / "outdated-other").iterdir())
    assert moved == ["en-1-sentiment-joint-risk-1.json", "resources-en.json"]
