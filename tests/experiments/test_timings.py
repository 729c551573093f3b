import pytest

from experiments.interfaces import interfaces, time_interface
from experiments.timings import Workload, build_pipelines, time_commands, time_components
from spacy_targetsent.corpora.records import LabelledText, Target

pytestmark = pytest.mark.slow

OPENINGS = ["is great, we love it", "is awful, we hate it", "is listed on Monday"]


@pytest.fixture(scope="module")
def work():
    labelled = [
        LabelledText(f"{name} is good", (Target(((0, len(name)),), "positive", "ORG"),))
        for name in ("The", "The", "The", "Zeta", "Acme", "Acme")
    ]
    return Workload.of([f"{text} ({n})" for n in range(30) for text in OPENINGS], labelled)


def test_the_inputs_have_the_size_asked_for_and_name_the_targets(work):
    assert work.targets == ["Acme", "Zeta"]
    assert work.tweets(2) == ["Acme is great, we love it (0)", "Acme is awful, we hate it (0)"]
    assert work.document(9) == "Acme is great, we love it (0) Zeta is"


def test_every_component_does_its_work_and_is_timed(work):
    pipelines = build_pipelines(work)
    doc = pipelines[0]("Zeta is great")
    assert doc.ents[0]._.on_target_score > 0
    assert doc.ents[0]._.sentiment is not None
    times = {n: t for nlp in pipelines for n, t in time_components(nlp, work, 30).items()}
    assert {name: measured.n_tweets for name, measured in times.items()} == {
        **dict.fromkeys(["target_matcher", "competitor_matcher", "target_lexicon"], 30),
        **dict.fromkeys(["target_scorer", "target_tagger"], 30),
        **dict.fromkeys(["target_svm", "target_spancat", "target_sentiment"], 3),
    }
    assert all(min(measured) > 0 for measured in times.values())


def test_commands_report_their_time_and_memory(work):
    times = time_commands(work.tweets(1))
    assert list(times) == ["analyze", "report"]
    assert all(seconds > 0 and 50 < peak_mb < 5000 for seconds, peak_mb in times.values())


def test_only_tables_have_work_that_processes_could_share(work):
    times = {name: time_interface(run, work.tweets(20)) for name, run in interfaces("Acme").items()}
    shared = [name for name, seconds in times.items() if seconds.serial < seconds.main_thread]
    assert shared == ["analyze, CSV to CSV", "analyze --target", "pandas"]
