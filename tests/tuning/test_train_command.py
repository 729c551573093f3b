import csv
import json

import numpy as np
import pytest
import spacy
from hypothesis import given, settings
from hypothesis import strategies as st

from spacy_targetsent.cli.evaluate import evaluate
from spacy_targetsent.cli.train import train
from spacy_targetsent.neural.model import bundled_model
from spacy_targetsent.tables import Table
from spacy_targetsent.tuning import fitting, learners
from spacy_targetsent.tuning.judgements import LabelColumns
from spacy_targetsent.tuning.labelled import read_labelled

HEADER = ["text", "target", "sentiment", "start", "end"]
NAMES = ["Apple", "Nike", "Tesla", "Google", "Pepsi", "Sony", "Ford", "Intel", "Adidas", "Honda"]
# The opposite of what any sensible model says, so that only training can get them right.
CONTRARY = [
    (frame.format(name), name, label)
    for name in NAMES
    for frame, label in [("I love {} so much", "Negative"), ("I hate {}, it is awful", "pos")]
]


def read(rows, meanings=(), header=HEADER):
    records = [(dict(zip(header, row, strict=False)), None) for row in rows]
    return read_labelled(Table(header, lambda: records, "CSV"), LabelColumns(text="text"), meanings)


def sentiments(labels, meanings=()):
    texts = read([("Bob", "Bob", label) for label in labels], meanings).texts
    return [target.sentiment[:3] for target in texts[0].targets]


@pytest.fixture
def labels_file(tmp_path):
    with (tmp_path / "labels.csv").open("w", newline="") as file:
        csv.writer(file).writerows([HEADER[:3], *CONTRARY, ("no name here", "Nike", "pos")])
    return tmp_path / "labels.csv"


def test_labels_as_people_spell_them():
    assert sentiments([" Positive", "POS", "1", "+1", 1.0, "positivo"]) == ["pos"] * 6
    assert sentiments([-1, 0, 1]) == sentiments(["neg", "0", "1"]) == ["neg", "neu", "pos"]
    assert sentiments([0, 1, 2], ["0=neg", "1=neutral", "2=positive"]) == ["neg", "neu", "pos"]
    assert sentiments([-1, 0, 2], ["2=positive"]) == ["neg", "neu", "pos"]


@pytest.mark.parametrize("labels", [[0, 1], [0, 1, 2], [1, 2, 3, 4, 5], [0, 4], [0, 1, 2, "neg"]])
def test_ambiguous_numbers_are_not_guessed(labels):
    with pytest.raises(ValueError, match="--label"):
        sentiments(labels)


def test_unusable_rows_are_counted_by_cause():
    texts, refused = read(
        [
            ("@united and United", "united", "neg"),
            ("Bob met Bob", "Bob", "neu", 8, 11),
            ("hi Bob", "Bob", "neu", 0, 2),
            ("Bob met Bob", "Bob", "neu", 1, 4),
            ("because", "US", "pos"),
            (" ", "Bob", "pos"),
            ("Bob", "", "pos"),
            ("Bob", "Bob", None),
            ("Bob", "Bob", "mixed"),
            ("Bob", "@", "pos"),
        ]
    )
    assert [text.targets[0].mentions for text in texts] == [
        ((0, 7), (12, 18)),
        ((8, 11),),
        ((3, 6),),
    ]
    causes = [
        "offsets",
        "not in its text",
        "no text",
        "no target",
        "no label",
        "'mixed'",
        "no name",
    ]
    assert list(refused.values()) == [[number] for number in range(3, 10)]
    assert all(word in cause for word, cause in zip(causes, refused, strict=True))


def test_columns_named_from_and_to_need_not_be_offsets():
    rows = [("Bob, Bob", "Bob", "pos", "ana", "eve")]
    assert not read(rows, header=[*HEADER[:3], "from", "to"]).refused


offset_cells = st.none() | st.integers(-2, 9) | st.sampled_from(["nan", "inf", "x"])
short_text = st.text("aB @é\n", max_size=8)


@settings(max_examples=100, deadline=None, derandomize=True)
@given(st.lists(st.tuples(short_text, short_text, st.just("pos"), offset_cells, offset_cells)))
def test_every_row_is_used_or_refused(rows):
    texts, refused = read(rows)
    assert sum(len(text.targets) for text in texts) + sum(map(len, refused.values())) == len(rows)
    for text, targets in texts:
        assert all(0 <= a < b <= len(text) for target in targets for a, b in target.mentions)


def test_train_saves_a_pipeline_that_evaluate_scores(labels_file, tmp_path, capsys):
    train(labels_file, tmp_path / "out", head_only=True, threads=1)
    told = capsys.readouterr()
    assert "20 usable, 1 not" in told.err
    assert "Training helped" in told.out

    evaluate(labels_file, tmp_path / "out", as_json=True, threads=1)
    assert json.loads(capsys.readouterr().out)["acc"] >= 0.9
    evaluate(labels_file, threads=1)
    assert "called negative" in capsys.readouterr().out

    nlp = spacy.load(tmp_path / "out")
    doc = nlp.make_doc("I love @Nike so much")
    doc.spans["sc"] = [doc[0:1]]
    doc = nlp(doc)
    assert [(entity.text, entity._.sentiment) for entity in doc.ents] == [("@Nike", "negative")]
    assert doc.spans["sc"][0]._.sentiment is not None


def test_the_bundled_head_stays_if_training_does_not_help(monkeypatch):
    monkeypatch.setattr(learners, "refit", lambda head, *_: head)
    trained = fitting.train_pipeline(read(CONTRARY).texts, threads=1, head_only=True)
    assert not trained.is_better
    assert trained.nlp.get_pipe("target_sentiment").open_model() is bundled_model()


def test_without_torch_train_fits_the_head_and_names_the_extra(
    labels_file, targetsent, tmp_path, monkeypatch
):
    monkeypatch.setattr(fitting, "find_spec", lambda name: name != "torch")
    status, told, _ = targetsent("train", labels_file, "--output", tmp_path / "out")
    assert (status, 'pip install ".[train]"' in told) == (0, True)
    saved = spacy.load(tmp_path / "out").get_pipe("target_sentiment").open_model()
    assert saved.files.encoder == bundled_model().files.encoder


@pytest.mark.parametrize(
    ("gain_per_row", "n_names", "advice"),
    [(0.02, 10, "likely to help: the model did clearly"), (0, 10, "too few"), (0, 200, "unlikely")],
)
def test_train_says_whether_more_labels_would_help(
    gain_per_row, n_names, advice, targetsent, tmp_path, write_csv, monkeypatch
):
    class Steady:
        def __init__(self, model, texts, *_):
            self.gold, self.fit = learners.gold_and_owners(texts)[0], lambda taught: model.files

        def logits(self, taught, asked):
            return np.eye(3)[self.gold[asked]] * gain_per_row * len(taught)

    monkeypatch.setattr(fitting, "HeadLearner", Steady)
    rows = [(f"Bob {x} {n}", "Bob", x) for n in range(n_names) for x in ("pos", "neg")]
    labels = write_csv(tmp_path / "labels.csv", [HEADER[:3], *rows])
    assert advice in targetsent("train", labels, "--head-only", "-o", tmp_path / "out")[1]


def test_reposts_are_held_out_together():
    rows = [(start + text, *rest) for text, *rest in CONTRARY for start in ("", "RT @ana: ")]
    parts = fitting._parts(read(rows).texts)
    assert parts[::2].tolist() == parts[1::2].tolist()
    assert set(parts) == {0, 1, 2}


def test_train_overwrites_nothing_and_leaves_nothing_when_it_fails(labels_file, tmp_path):
    with pytest.raises(ValueError, match="already exists"):
        train(labels_file, tmp_path)
    labels_file.write_text("text,target,sentiment\nI love Bob,Bob,pos\n")
    with pytest.raises(ValueError, match="at least 10"):
        train(labels_file, tmp_path / "out")
    assert list(tmp_path.iterdir()) == [labels_file]


def test_evaluate_runs_the_components_that_the_scorer_needs(trained, labelled_texts):
    nlp = trained("target_tagger")
    nlp.add_pipe("sentencizer", first=True)
    assert fitting.score_pipeline(nlp, labelled_texts)["acc"] == 1


def test_train_and_evaluate_open_the_model_that_is_named(labels_file, targetsent, tmp_path):
    (tmp_path / "empty").mkdir()
    for command in (["evaluate"], ["train", "--output", tmp_path / "out"]):
        status, _, error = targetsent(*command, labels_file, "--model", tmp_path / "empty")
        assert (status, "is not a model folder" in error) == (1, True)
