import pytest

from experiments.kaewpitakkun.protocol import Experiment, TargetOutcome
from experiments.kaewpitakkun.tables import mcnemar, result_tables
from spacy_targetsent.corpora.crowdflower import Post
from spacy_targetsent.knowledge.adaptation import load_parser
from spacy_targetsent.neural.model import bundled_model


def test_mcnemar():
    predictions = {"one": list("aaaaaabab"), "other": list("bbbbbbaab")}
    outcome = TargetOutcome("corpus", "target", list("aaaaaaaaa"), predictions=predictions)
    # 6 against 1: 2 * (1 + 7) / 2 ** 7
    assert mcnemar([outcome], "one", "other") == 0.125
    assert mcnemar([outcome], "one", "one") == 1


@pytest.mark.slow
def test_the_tables_score_only_the_posts_judged_toward_the_target(posts, tagger):
    judged = [
        Post("I love my great Zentra", ("Zentra",), "positive", "user0"),
        Post("I hate my terrible Zentra", ("Zentra",), "negative", None),
        Post("The Zentra comes on Tuesday", ("Zentra",), "neutral", None),
        Post("Zentra?", ("Zentra",), None, None),
        Post("Pixel beats Zentra", ("Pixel",), "positive", None),
    ]
    experiment = Experiment("Zentra", load_parser(tagger), bundled_model(), 1)
    outcome = experiment.run("made-up", posts, judged)
    tables = {t.title: t.rows for t in result_tables([outcome], outcome.knowledge["default"])}
    assert tables["Data (Table 1)"] == [["Zentra", 125, 125, 24, 3]]
    assert tables["One step (Table 2)"][0][:3] == ["Zentra", "100.0 / 100.0", "100.0 / 100.0"]
    assert tables["User-aware features (Table 12)"][0][1] == "1.7"
