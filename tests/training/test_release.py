"""From public files to a model at toy size: teach, label, distil, export and score."""

import json

import numpy as np
import pytest
import spacy

from spacy_targetsent.cli.main import main
from spacy_targetsent.corpora.catalogue import read_split
from spacy_targetsent.corpora.posts import read_labelled_posts
from spacy_targetsent.training import large
from spacy_targetsent.training.transfer import labelled_words, read_transfer

QUICK = ["--learning-rate", 3e-3, "--batch-pieces", 200]
LEARNED = [("Zeta", "ORG", label) for label in ("negative", "neutral", "positive")]


def dev(*arguments):
    with pytest.raises(SystemExit) as stopped:
        main(["dev", *map(str, arguments)])
    assert stopped.value.code == 0


def opinions(model):
    nlp = spacy.blank("en")
    nlp.add_pipe("target_sentiment", config={"model": str(model)})
    docs = list(nlp.pipe(f"I {verb} Zeta 12" for verb in ("hate", "saw", "love")))
    return [(e.text, e.label_, e._.sentiment) for doc in docs for e in doc.ents]


@pytest.fixture(scope="module")
def runs(base, roberta, toy_data, tmp_path_factory):
    folder, data = tmp_path_factory.mktemp("runs"), ["--data", toy_data]
    dev("teach", folder / "en", *data, "--start", roberta, "--lang", "en", "--epochs", 16, *QUICK)
    dev("teach", folder / "multi", *data, "--start", base, "--adapter", "--epochs", 24, *QUICK)
    dev("export", folder / "multi", folder / "large", *data, "--adapter", folder / "adapter")
    teachers = ["--teacher", folder / "en", "--teacher", folder / "large"]
    dev("label", folder / "transfer", *teachers, "--student", "bundled", *data)
    return folder


def test_the_student_learns_from_the_teachers(runs, base, toy_data, targetsent):
    data = ["--data", toy_data]
    dev(
        "distil",
        runs / "transfer",
        runs / "student",
        "--start",
        base,
        "--steps",
        160,
        *data,
        *QUICK,
    )
    dev("export", runs / "student", runs / "model", *data)
    assert opinions(runs / "model") == LEARNED
    status, table, _ = targetsent("dev", "score", toy_data, "--test", "--model", runs / "model")
    assert status == 0
    assert "100.0" in next(line for line in table.splitlines() if "dong2014" in line)
    rows = [[cell.strip() for cell in line.split("|")[1:-1]] for line in table.splitlines()]
    assert ["en", "12", "100.0", "100.0", "100.0", "0.0", "0.0", "+0.0"] in rows
    assert ["amazon-alexa", "4", "100.0", "100.0", "100.0"] in rows


def test_an_exported_teacher_is_a_model(runs):
    dev("export", runs / "en", runs / "teacher-model")
    assert opinions(runs / "teacher-model") == LEARNED


def test_get_model_builds_the_exported_model_from_its_adapter(
    runs, targetsent, write_csv, monkeypatch, tmp_path
):
    monkeypatch.setattr(large, "LARGE_ADAPTER", runs / "adapter")
    assert targetsent("get-model", "large", "--output", tmp_path / "model")[0] == 0
    assert opinions(tmp_path / "model") == opinions(runs / "large") == LEARNED
    assert (tmp_path / "model/meta.json").read_text() == (runs / "large/meta.json").read_text()

    posts = write_csv(tmp_path / "posts.csv", [["text"], ["I hate Zeta 12"]])
    output = tmp_path / "results.jsonl"
    assert targetsent("analyze", posts, "--model", tmp_path / "model", "--output", output)[0] == 0
    assert json.loads(output.read_text())["sentiment"] == "negative"


@pytest.mark.parametrize(
    ("fault", "message"), [("hash", "SHA-256"), ("network", "Cannot download")]
)
def test_a_failed_get_model_leaves_nothing(
    runs, roberta, targetsent, monkeypatch, tmp_path, fault, message
):
    def fail(*arguments):
        raise ConnectionError("No route")

    monkeypatch.setattr("spacy_targetsent.training.pretrained.hf_hub_download", fail)
    if fault == "hash":
        monkeypatch.setattr(large, "LARGE_ADAPTER", runs / "adapter")
    base = ["--base", roberta] if fault == "hash" else []
    status, _, error = targetsent("get-model", "large", "--output", tmp_path / "model", *base)
    assert (status, message in error, list(tmp_path.iterdir())) == (1, True, [])


def test_the_large_model_can_be_trained_further(runs, toy_data, monkeypatch, tmp_path):
    monkeypatch.setattr(large, "LARGE_ADAPTER", runs / "adapter")
    dev("teach", tmp_path / "run", "--data", toy_data, "--start", "large", "--epochs", 0.1)
    dev("export", tmp_path / "run", tmp_path / "model")
    assert opinions(tmp_path / "model") == LEARNED


def test_the_transfer_texts_hold_further_texts_and_no_test_text(runs, toy_data):
    rows = read_transfer(runs / "transfer")
    texts = {row.text for row in rows}
    assert not texts & {x.text for corpus in read_split(toy_data, "test").values() for x in corpus}
    assert not texts & {post.text for post in read_labelled_posts(toy_data, "test")}
    assert "I love Zeta and that is what I have to say a" in texts
    assert {"posts", "dong2014"} <= {row.source for row in rows}
    assert {row.lang for row in rows} == {"en", "es"}


def test_users_texts_are_labelled_to_their_last_word(runs, write_csv, targetsent, tmp_path):
    texts = ["I love Acme 1. " * 80, "I hate Zeta &amp; http://a.b/c 😀", "?!"]
    posts = write_csv(tmp_path / "posts.csv", [["text"], *zip(texts)])
    own = ["--teacher", runs / "en", "--texts", posts]
    status, summary, _ = targetsent("dev", "label", tmp_path / "transfer", *own)
    assert (status, "Left out 1 row" in summary) == (0, True)
    rows = read_transfer(tmp_path / "transfer")
    assert {row.text for row in rows} == set(texts[:2])
    for row in rows:
        assert len(row.word_tags()) == len(labelled_words(row.text))
        assert np.allclose(row.word_sentiment().sum(1), 255, atol=2)

    status, _, error = targetsent("dev", "label", tmp_path / "other", *own, "--lang", "es")
    assert (status, "No teacher reads es" in error) == (1, True)
    assert not (tmp_path / "other").exists()
