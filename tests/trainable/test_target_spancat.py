import numpy as np
import pytest
import spacy
from spacy.tokens import Span
from spacy.training import Example

from spacy_targetsent.spans import token_ranges

CNN = {
    "@architectures": "spacy.HashEmbedCNN.v2",
    **{"width": 16, "depth": 2, "embed_size": 100, "window_size": 1, "maxout_pieces": 2},
    **{"subword_features": False, "pretrained_vectors": None},
}


def test_a_cnn_overfits_and_reloads(trained, make_examples, tmp_path):
    trained("target_spancat", {"model": {"tok2vec": CNN, "context": 3}}).to_disk(tmp_path)
    nlp = spacy.load(tmp_path)
    assert nlp.evaluate(make_examples(nlp))["sentiment_acc"] == 1
    doc = nlp.make_doc("we hate Bob today")
    doc.ents = [Span(doc, 2, 3, "PERSON"), Span(doc, 3, 4, "DATE")]
    assert [entity._.sentiment for entity in nlp(doc).ents] == ["negative", None]


def test_a_span_group_may_overlap_or_be_missing(trained):
    nlp = trained("target_spancat", {"model": {"tok2vec": CNN}, "spans_key": "sc"})
    doc = nlp.make_doc("we love Ana Ruiz today")
    doc.spans["sc"] = [Span(doc, 2, 4, "A"), Span(doc, 2, 3, "B")]
    other, doc = nlp.pipe(["nothing here", doc])
    assert [(s.label_, s._.sentiment) for s in doc.spans["sc"]] == [
        ("A", "positive"),
        ("B", "positive"),
    ]
    assert "sc" not in other.spans


def test_the_frozen_encoder_starts_from_the_bundled_head(trained, tmp_path):
    trained("target_spancat", steps=0).to_disk(tmp_path)
    nlp = spacy.load(tmp_path)
    docs, offsets = [nlp.make_doc("I love Apple but not Samsung")], [[(7, 12), (21, 28)]]
    expected = spacy.blank("en").add_pipe("target_sentiment").predict_spans(docs, offsets)
    assert np.allclose(
        nlp.get_pipe("target_spancat").predict_spans(docs, offsets), expected, atol=1e-4
    )
    # The pipeline brings its own encoder, so that a later release's cannot break it.
    assert (tmp_path / "target_spancat" / "model").stat().st_size > 10_000_000


def test_the_frozen_encoder_refuses_other_languages():
    nlp = spacy.blank("de")
    nlp.add_pipe("target_spancat")
    with pytest.raises(ValueError, match="reads en and es"):
        nlp.initialize()


@pytest.mark.parametrize("factory", ["target_spancat", "target_tagger"])
@pytest.mark.parametrize(
    ("key", "message"), [("sc", "no gold sentiment"), ("sentiment", "must be negative")]
)
def test_gold_under_another_key_or_label_is_refused(factory, key, message):
    nlp = spacy.blank("en")
    nlp.add_pipe(factory)
    example = Example.from_dict(nlp.make_doc("Bob"), {"spans": {key: [(0, 3, "POS")]}})
    with pytest.raises(ValueError, match=message):
        nlp.initialize(lambda: [example, example])


def test_offsets_widen_to_whole_tokens():
    doc = spacy.blank("en")("hi@Apple is ok ")
    assert token_ranges(doc, [(3, 8), (8, 9), (9, 14), (14, 15)]) == [
        (0, 1),
        (1, 2),
        (1, 3),
        (2, 3),
    ]
    with pytest.raises(ValueError, match="no stretch"):
        token_ranges(doc, [(20, 30)])


@pytest.mark.parametrize("factory", ["target_spancat", "target_tagger"])
def test_a_link_that_another_model_calls_an_entity_gets_no_sentiment(factory):
    nlp = spacy.blank("en")
    nlp.add_pipe(factory, config={"entity_bias": -100.0} if factory == "target_tagger" else {})
    nlp.initialize()
    doc = nlp.make_doc("Bob https://t.co/x")
    doc.ents = [doc.char_span(0, 3, "PERSON"), doc.char_span(4, 18, "ORG")]
    assert [entity._.sentiment is None for entity in nlp(doc).ents] == [False, True]
