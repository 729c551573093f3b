"""What `adapt` learns, as `analyze --pipeline` and `report` use it."""

import json

import pandas as pd
import pytest

from spacy_targetsent.analysis.frames import analyze
from spacy_targetsent.knowledge.adaptation import adapt
from spacy_targetsent.knowledge.recipe import DEFAULT, PAPER

pytestmark = pytest.mark.slow


@pytest.fixture(scope="module", params=[DEFAULT, PAPER], ids=["default", "paper"])
def pipeline(request, posts, tmp_path_factory):
    folder = tmp_path_factory.mktemp("adapted")
    lists = {"related": ["battery", "mornings"], "competitors": ["Nokia", "Spirit"]}
    adapt(posts, "Zentra", recipe=request.param, pipeline="blank:en", **lists).to_disk(folder)
    return folder


def rows_of(pipeline, texts, columns, **settings):
    frame = analyze(pd.DataFrame({"text": texts}), pipeline=pipeline, threads=1, **settings)
    return list(frame[["row", *columns]].itertuples(index=False, name=None))


def test_competitors_get_rows_of_their_own(pipeline):
    texts = [
        "I hate my terrible Nokia",
        "I love the great Zentra",
        "They all have a good team spirit",
        "Я люблю Zentra, отличный сервис",
    ]
    assert rows_of(pipeline, texts, ["target", "entity_type", "sentiment"]) == [
        (0, "Nokia", "COMPETITOR", "negative"),
        (1, "Zentra", "TARGET", "positive"),
    ]
    assert rows_of(pipeline, texts, ["target"], targets=["Zentra"], any_language=True) == [
        (1, "Zentra"),
        (3, "Zentra"),
    ]


def test_related_terms_are_aspects_where_they_are_judged(pipeline):
    texts = [
        "The Zentra battery is terrible",
        "The Zentra battery comes on Tuesday",
        "Zentra is out. The Nokia battery is terrible",
        "I hate my terrible Zentra, and I hate mornings",
        "The battery is terrible",
    ]
    assert rows_of(pipeline, texts, ["target", "aspect", "sentiment"], per="aspect") == [
        (0, "Zentra", "battery", "negative"),
        (2, "Nokia", "battery", "negative"),
        (3, "Zentra", "morning", "negative"),
    ]


def test_the_report_compares_the_target_with_a_rare_competitor(
    pipeline, posts, targetsent, write_csv, tmp_path
):
    texts = [post.text for post in posts]
    texts += [f"I love my great Zentra, but I hate Nokia ({n})" for n in range(5)]
    source = write_csv(tmp_path / "posts.csv", [["text"], *([text] for text in texts)])
    results, figures = tmp_path / "results.csv", tmp_path / "figures.json"
    assert targetsent("analyze", source, "--pipeline", pipeline, "-o", results)[0] == 0
    assert targetsent("report", results, "-o", tmp_path / "page.html", "--data", figures)[0] == 0
    found = json.loads(figures.read_text("utf-8"))
    assert [(t["target"], t["main"]) for t in found["targets"]] == [
        ("Zentra", True),
        ("Nokia", True),
    ]
    assert found["head_to_head"] == [
        {"targets": ["Zentra", "Nokia"], "first_better": 5, "even": 0, "second_better": 0}
    ]
