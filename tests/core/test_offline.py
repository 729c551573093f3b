"""ONNX Runtime's telemetry stays off."""

import os
import subprocess
import sys

import pytest

from spacy_targetsent.neural.model import SentimentModel, bundled_model

SCORE = """
import spacy
nlp = spacy.blank("en")
nlp.add_pipe("target_sentiment")
print(nlp("I love Nike").ents[0]._.sentiment)
"""


@pytest.mark.slow
def test_scoring_leaves_an_empty_home_empty(tmp_path):
    # ONNX Runtime is also quiet where it sees a variable such as CI, so pass on next to nothing.
    kept = {name: os.environ[name] for name in ("PATH", "SYSTEMROOT") if name in os.environ}
    environment = {**kept, "HOME": str(tmp_path), "USERPROFILE": str(tmp_path)}
    done = subprocess.run(
        [sys.executable, "-c", SCORE], env=environment, capture_output=True, text=True, check=True
    )
    assert (done.stdout, done.stderr) == ("positive\n", "")
    assert list(tmp_path.iterdir()) == []


def test_telemetry_is_switched_off_in_a_runtime_that_was_imported_earlier(monkeypatch):
    files, calls = bundled_model().files, []
    monkeypatch.setattr("onnxruntime.disable_telemetry_events", lambda: calls.append("off"))
    SentimentModel(files)
    assert calls == ["off"]
