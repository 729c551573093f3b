"""From public files to a model at toy size: teach, label, distil, export and score."""

import numpy as np
import pytest
import spacy
from hypothesis import given
from hypothesis import strategies as st

from spacy_targetsent.cli.main import main
from spacy_targetsent.corpora.catalogue import read_split
from spacy_targetsent.corpora.names import NamedText, _tweet
from spacy_targetsent.corpora.records import Target
from spacy_targetsent.labels import ENTITY_TAGS
from spacy_targetsent.training.augmentation import Renamer, gold_names, join, lower_case
from spacy_targetsent.training.sources import labelled_row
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
    dev("teach", folder / "en", *data, "--start", roberta, "--lang", "en", "--epochs", 12, *QUICK)
    dev("teach", folder / "multi", *data, "--start", base, "--epochs", 12, *QUICK)
    teachers = ["--teacher", folder / "en", "--teacher", folder / "multi"]
    dev("label", folder / "transfer", *teachers, *data)
    return folder


def test_the_student_learns_from_the_teachers(runs, base, toy_data, targetsent):
    data = ["--data", toy_data]
    dev(
        "distil", runs / "transfer", runs / "student", "--start", base, "--steps", 90, *data, *QUICK
    )
    dev("export", runs / "student", runs / "model", *data)
    assert opinions(runs / "model") == LEARNED
    status, table, _ = targetsent("dev", "score", toy_data, "--test", "--model", runs / "model")
    assert status == 0
    assert "100.0" in next(line for line in table.splitlines() if "dong2014" in line)


def test_an_exported_teacher_is_a_model(runs):
    dev("export", runs / "en", runs / "teacher-model")
    assert opinions(runs / "teacher-model") == LEARNED


def test_the_transfer_texts_hold_no_test_text(runs, toy_data):
    rows = read_transfer(runs / "transfer")
    test_texts = {text for corpus in read_split(toy_data, "test").values() for text, _ in corpus}
    assert not test_texts & {row.text for row in rows}
    assert {row.source for row in rows} == {"train", "unlabelled", "renamed", "joined"}
    assert {row.lang for row in rows} == {"en", "es"}


def test_users_texts_are_labelled_to_their_last_word(runs, write_csv, targetsent, tmp_path):
    texts = ["I love Acme 1. " * 80, "I hate Zeta &amp; http://a.b/c 😀", "?!"]
    posts = write_csv(tmp_path / "posts.csv", [["text"], *zip(texts)])
    own = ["--teacher", runs / "en", "--texts", posts]
    status, summary, _ = targetsent("dev", "label", tmp_path / "transfer", *own)
    assert (status, "Left out 1 row" in summary) == (0, True)
    rows = [row for row in read_transfer(tmp_path / "transfer") if row.source == "unlabelled"]
    assert {row.text for row in rows} == set(texts[:2])
    for row in rows:
        assert len(row.word_tags()) == len(labelled_words(row.text))
        assert np.allclose(row.word_sentiment().sum(1), 255, atol=2)

    status, _, error = targetsent("dev", "label", tmp_path / "other", *own, "--lang", "es")
    assert (status, "No teacher reads es" in error) == (1, True)
    assert not (tmp_path / "other").exists()


def test_a_corpus_leaves_open_the_tags_that_it_did_not_look_for():
    named = _tweet(["@\tB-PER", "bo\tB-PER", "runs\tO", "#\tO", "x\tO"], ("PERSON", "ORG", "LOC"))
    assert named.text == "@bo runs #x"
    tags = labelled_row(named, "en", "names").word_tags()
    assert [[ENTITY_TAGS[i] for i in row.nonzero()[0]] for row in tags] == [
        ["B-PERSON"],
        ["I-PERSON"],
        ["O", "B-PRODUCT", "I-PRODUCT"],
        *[list(ENTITY_TAGS)] * 2,
    ]


NAMES = ["Acme", "Zeta Corp", "İnci-Su", "AT&T"]
PARTS = st.lists(st.sampled_from([*NAMES, "the", "!", "it's", "😀"]), min_size=1, max_size=6)


def row_of(parts):
    starts = np.cumsum([0] + [len(part) + 1 for part in parts]).tolist()
    spans = [(i, i + len(part)) for i, part in zip(starts, parts, strict=False) if part in NAMES]
    targets = [Target((span,), "positive") for span in spans]
    return labelled_row(NamedText(" ".join(parts), [], ()), "en", "toy", targets)


@given(PARTS, PARTS, st.randoms(use_true_random=False))
def test_varied_texts_keep_their_labels_in_place(first, second, chance):
    rename = Renamer([row_of(NAMES)], gold_names)
    row = lower_case(join(rename(row_of(first), chance), row_of(second)))
    assert len(row.word_tags()) == len(row.word_sentiment()) == len(labelled_words(row.text))
    assert len(row.gold) == sum(part in NAMES for part in first + second)
    assert {row.text[a:b] for a, b, _ in row.gold} <= {"acme", "zeta corp", "inci-su", "at&t"}
