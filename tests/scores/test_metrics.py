import numpy as np
import pytest
import spacy

from spacy_targetsent.corpora.docs import make_gold_doc
from spacy_targetsent.corpora.records import LabelledText, Target
from spacy_targetsent.scores.metrics import calibration_error, label_scores, span_scores
from spacy_targetsent.scores.scorer import pool_targets


def test_label_scores():
    gold = ["negative", "negative", "neutral", "positive"]
    scores = label_scores(gold, ["negative", "neutral", "neutral", "neutral"])
    assert scores["acc"] == 0.5
    assert scores["per_type"]["negative"] == {"p": 1, "r": 0.5, "f": pytest.approx(2 / 3)}
    assert scores["macro_f"] == pytest.approx((2 / 3 + 1 / 2 + 0) / 3)
    assert scores["confusion"]["positive"] == {"negative": 0, "neutral": 1, "positive": 0}


def test_span_scores():
    assert span_scores({1, 2, 3, 4}, {1}) == {"p": 1, "r": 0.25, "f": 0.4}
    assert span_scores(set(), set())["f"] == 0


def test_calibration_error():
    probabilities = np.array([[0.95, 0.05, 0], [0.95, 0.05, 0], [0.2, 0.55, 0.25]])
    error = calibration_error(["negative", "neutral", "neutral"], probabilities)
    assert error == pytest.approx((2 * 0.45 + 0.45) / 3)


def test_the_mentions_of_one_target_are_one_prediction():
    targets = (Target(((0, 1), (4, 5)), "positive"), Target(((2, 3),), "positive", "ORG"))
    doc = make_gold_doc(spacy.blank("en"), LabelledText("a b a", targets))
    labels, pooled = pool_targets(list(doc.spans["sentiment"]), np.eye(3))
    assert labels == ["positive", "positive"]
    assert pooled.tolist() == [[0.5, 0.5, 0], [0, 0, 1]]
    assert [(entity.text, entity.label_) for entity in doc.ents] == [("b", "ORG")]
