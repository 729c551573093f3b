import pytest

from experiments.kaewpitakkun import cases
from experiments.kaewpitakkun.cases import Case
from experiments.kaewpitakkun.default_recipe import default_tables, run_default_recipe
from experiments.kaewpitakkun.outcomes import TargetOutcome, accuracy_gain, mcnemar
from experiments.kaewpitakkun.protocol import WHOLE_TWEET, Experiment
from experiments.kaewpitakkun.tables import paper_tables
from experiments.kaewpitakkun.whole_tweet import WholeTweetClassifier
from spacy_targetsent.knowledge.adaptation import load_parser
from spacy_targetsent.knowledge.pile import RawPost

JUDGED = {
    "I love my great Zentra": "positive",
    "I hate my terrible Zentra": "negative",
    "The Zentra comes on Tuesday": "neutral",
}


@pytest.fixture
def case(posts):
    return Case("Zentra", posts, [RawPost(text, "user0") for text in JUDGED], [*JUDGED.values()])


def test_two_systems_are_compared_post_by_post():
    predictions = {"one": list("aaaaaabab"), "other": list("bbbbbbaab")}
    outcome = TargetOutcome("target", list("aaaaaaaaa"), None, predictions)
    # 6 against 1: 2 * (1 + 7) / 2 ** 7
    assert mcnemar([outcome], "one", "other") == 0.125
    assert mcnemar([outcome], "one", "one") == 1


def test_the_margin_of_a_gain():
    predictions = {"one": ["neutral"] * 4, "other": ["neutral", "positive"] * 2}
    outcome = TargetOutcome("target", ["neutral"] * 4, None, predictions)
    # 1.96 * sqrt(1/3 / 4)
    assert accuracy_gain([outcome], "one", "other") == "+50.0 ± 56.6"


def test_the_test_posts_are_balanced_and_kept_out_of_the_pile(tmp_path, write_csv, monkeypatch):
    (tmp_path / "export").mkdir()
    rows = [("I love my GREAT Zentra &amp; http://t.co/x", "ann"), ("Another Zentra", "bob")]
    write_csv(tmp_path / "export" / "posts.csv", [("text", "author_id"), *rows])
    labels = {**JUDGED, "Zentra today": "neutral"}
    monkeypatch.setattr(cases, "labels_toward", lambda *_: labels)
    case = cases.paper_case(tmp_path, "Zentra", "export")
    assert case.gold == ["negative", "neutral", "positive"]
    assert case.posts == [RawPost("Another Zentra", "bob")]
    assert case.judged[-1] == RawPost("I love my great Zentra", "ann")


def test_the_whole_tweet_baseline_is_neutral_where_it_is_unsure(tmp_path):
    (tmp_path / cases.SENTIMENT140).mkdir()
    for label, word in (("negative", "hate"), ("positive", "love")):
        (tmp_path / cases.SENTIMENT140 / f"{label}.txt").write_text(f"{word} it\n" * 100)
    found = WholeTweetClassifier(tmp_path).predict(["love it", "hate it", "Tuesday"])
    assert found == ["positive", "negative", "neutral"]


@pytest.mark.slow
def test_the_papers_tables(case, tagger):
    # Algorithm 1 makes both neutral, as the sentiment word is far from the target.
    labelled = {"Zentra a b c d terrible": "negative", "Zentra w x y z great": "neutral", **JUDGED}
    outcome = Experiment(case, load_parser(tagger)).run([RawPost("A day out")] * 99, labelled)
    outcome.predictions[WHOLE_TWEET] = ["neutral"] * 3
    claims, systems, algorithms, _, sizes, lists = (t.rows for t in paper_tables([outcome]))
    assert systems[0][:2] == ["Sentiment140", "16.7 / 0.0 / 33.3"]
    assert systems[2][:2] == ["SVM-SS", "100.0 / 100.0 / 100.0"]
    assert claims[0][3] == "+100.0"
    assert algorithms[0][3:] == ["2 of 5", "1 (50%)", "1 (50%)", "25%"]
    assert sizes[0][:3] == ["Zentra", "125", "125"]
    assert lists[0][2] == "android"


@pytest.mark.slow
def test_the_default_recipe_beside_the_bundled_model(case):
    scores, lists = (table.rows for table in default_tables([run_default_recipe(case, 1)]))
    assert scores[0][:6] == ["Zentra", "125", "3", "100.0 / 100.0", "100.0 / 100.0", "+0.0"]
    assert "battery" in lists[0][1]
