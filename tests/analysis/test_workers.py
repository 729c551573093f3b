import subprocess
import sys

import pytest
import spacy
from spacy.language import Language

from spacy_targetsent.analysis import analyser, workers

NAMES = ["Nike", "Uber", "Sony", "Tesla", "Monzo"]
TEXTS = [
    f"I {verb} {name}, day {n}" for n in range(4) for name in NAMES for verb in ("love", "hate")
]


@pytest.fixture
def posts(tmp_path, write_csv):
    return write_csv(tmp_path / "posts.csv", [["text"], *([text] for text in TEXTS * 2)])


@pytest.fixture
def scored_here(monkeypatch):
    """Use two processes after the first batch, and list the texts that they do not get."""
    texts, score = [], analyser.Analyser._score
    monkeypatch.setattr(analyser, "_MAX_BATCH_TEXTS", 7)
    monkeypatch.setattr(workers, "plan_processes", lambda cores, *_: cores)
    monkeypatch.setattr(
        analyser.Analyser, "_score", lambda self, batch: texts.extend(batch) or score(self, batch)
    )
    return texts


@pytest.mark.parametrize(
    ("cores", "python_share", "seconds_left", "n_processes"),
    [
        (2, 0.3, 600, 1),
        (8, 0.3, 600, 4),
        (8, 0.3, 5, 1),
        (8, 0.05, 600, 1),
        (2, 0.9, 600, 2),
        (1, 1, 600, 1),
    ],
)
def test_processes_are_for_long_jobs_that_python_holds_back(
    cores, python_share, seconds_left, n_processes
):
    assert workers.plan_processes(cores, python_share, seconds_left) == n_processes


@pytest.mark.slow
@pytest.mark.parametrize("options", [[], ["--target", "Nike"]])
def test_processes_write_the_same_file(options, posts, scored_here, targetsent, tmp_path):
    targetsent("analyze", posts, "-o", tmp_path / "two.csv", "--threads", 2, *options)
    assert len(scored_here) == 7
    targetsent("analyze", posts, "-o", tmp_path / "one.csv", "--threads", 1, *options)
    assert (tmp_path / "two.csv").read_bytes() == (tmp_path / "one.csv").read_bytes()


@pytest.mark.slow
def test_a_pipeline_that_workers_cannot_load_is_run_here(posts, scored_here, targetsent, tmp_path):
    Language.component("only_in_this_process", func=lambda doc: doc)
    nlp = spacy.blank("en")
    for name in ("only_in_this_process", "target_sentiment"):
        nlp.add_pipe(name)
    nlp.to_disk(tmp_path / "own")
    status, told, _ = targetsent("analyze", posts, "--pipeline", tmp_path / "own", "--threads", 2)
    assert (status, "Tesla" in told) == (0, True)
    assert {item.text for item in scored_here} == set(TEXTS)


@pytest.mark.slow
def test_a_script_needs_no_main_guard_and_hears_nothing_from_workers(tmp_path):
    (tmp_path / "script.py").write_text(f"""
import pandas as pd
from spacy_targetsent import analyze
from spacy_targetsent.analysis import analyser, workers

analyser._MAX_BATCH_TEXTS = 7
workers.plan_processes = lambda cores, *_: cores
workers.Workers._give_up = None
frame = pd.DataFrame({{"text": {TEXTS}}})
print(analyze(frame, threads=2).equals(analyze(frame, threads=1)))
""")
    done = subprocess.run([sys.executable, tmp_path / "script.py"], capture_output=True, text=True)
    assert (done.stdout, done.stderr) == ("True\n", "")
