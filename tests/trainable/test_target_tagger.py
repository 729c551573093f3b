import numpy as np
import pytest
import spacy
import srsly
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st
from spacy.tokens import Span
from spacy.training import Example

from spacy_targetsent.crf.context import prior_scores
from spacy_targetsent.crf.extraction import graph_of
from spacy_targetsent.crf.features import Describer
from spacy_targetsent.crf.resources import Resources, read_word_lists
from spacy_targetsent.crf.strategies import Scores


def found(doc):
    return [(entity.text, entity.label_, entity._.sentiment) for entity in doc.ents]


@pytest.mark.parametrize("objective", ["likelihood", "risk"])
@pytest.mark.parametrize("strategy", ["pipe", "joint", "coll"])
def test_every_strategy_overfits(trained, make_examples, strategy, objective):
    nlp = trained("target_tagger", {"strategy": strategy, "objective": objective}, rate=0.003)
    assert nlp.evaluate(make_examples(nlp))["sentiment_span_f"] == 1
    assert found(nlp("we hate Ana Ruiz today")) == [("Ana Ruiz", "VOLITIONAL", "negative")]


@pytest.mark.parametrize("strategy", ["pipe", "joint", "coll"])
def test_subjectivity_claims_no_polarity(trained, make_examples, strategy):
    nlp = trained("target_tagger", {"strategy": strategy, "task": "subjectivity"})
    assert nlp.evaluate(make_examples(nlp))["sentiment_span_f"] == 1
    doc = nlp("we hate Bob today")
    assert [span.label_ for span in doc.spans["subjectivity"]] == ["subjective"]
    assert doc.spans["subjectivity"].attrs["scores"][0] > 0.5
    assert doc.ents[0]._.sentiment is None
    with pytest.raises(ValueError, match="no polarity"):
        nlp.get_pipe("target_tagger").predict_spans([doc], [[(8, 11)]])


def test_typed_entities_survive_saving(trained, tmp_path):
    trained("target_tagger", {"typed": True}).to_disk(tmp_path)
    nlp = spacy.load(tmp_path)
    assert found(nlp("we love Zenith Labs today")) == [("Zenith Labs", "ORG", "positive")]
    saved = tmp_path / "target_tagger" / "cfg"
    srsly.write_json(saved, {**srsly.read_json(saved), "format": 2})
    with pytest.raises(ValueError, match="upgrade"):
        spacy.load(tmp_path)


def test_existing_entities_are_kept_and_scored(trained):
    nlp = trained("target_tagger")
    doc = nlp.make_doc("we love Ana Ruiz today")
    doc.ents = [Span(doc, 2, 3, "MINE")]
    assert found(nlp(doc)) == [("Ana", "MINE", "positive")]
    probabilities = nlp.get_pipe("target_tagger").predict_spans([doc], [[(8, 11)]])[0][0]
    assert np.allclose(probabilities, list(doc.ents[0]._.sentiment_probs.values()))


def test_any_text_gets_the_same_result_alone_and_in_a_batch(trained):
    nlp = trained("target_tagger", {"strategy": "joint"})
    words = st.sampled_from(["Bob", "bob", "we", "love", "Acme", "\n", "😍"]) | st.text(max_size=4)

    @settings(
        max_examples=30, deadline=None, derandomize=True, suppress_health_check=list(HealthCheck)
    )
    @given(st.lists(st.lists(words, max_size=8).map(" ".join), max_size=4))
    def check(texts):
        for text, doc in zip(texts, nlp.pipe(texts), strict=True):
            alone = nlp(text)
            assert found(doc) == found(alone)
            scores = [[entity._.sentiment_score for entity in d.ents] for d in (doc, alone)]
            assert np.allclose(*scores, atol=1e-5)

    check()


def test_only_what_is_annotated_teaches(trained):
    nlp = trained("target_tagger", steps=0)
    tagger = nlp.get_pipe("target_tagger")
    names_only = Example.from_dict(nlp.make_doc("we love Bob"), {"entities": [(8, 11, "PERSON")]})
    bare = Example(nlp.make_doc("we hate Bob"), nlp.make_doc("we hate Bob"))
    scores = tagger.predict([names_only.predicted, bare.predicted])
    gradient = tagger.get_loss([names_only, bare], scores)[1].tokens
    assert gradient[2, tagger.crf.columns.index("B-VOLITIONAL")] < 0
    assert np.allclose(gradient[:, tagger.crf.is_sentiment_only], 0)
    assert not gradient[3:].any()
    assert nlp.update([bare])["target_tagger"] == 0


def test_the_gradient_of_each_table_is_that_of_its_scores(trained):
    nlp = trained("target_tagger", steps=0)
    model, docs = nlp.get_pipe("target_tagger").model, [nlp.make_doc("we love Bob")] * 2
    random = np.random.default_rng(0)
    scores, backprop = model.begin_update(docs)
    upstream = Scores(*(random.normal(size=part.shape) for part in scores))
    backprop(upstream)
    for name in model.param_names:
        # The scores are linear in the weights, which start at zero.
        step = random.normal(size=model.get_param(name).shape).astype(np.float32)
        with model.use_params({(model.id, name): step}):
            change = sum((a * b).sum() for a, b in zip(model.predict(docs), upstream, strict=True))
        assert (model.get_grad(name) * step).sum() == pytest.approx(change, rel=1e-3)


def test_skip_edges_join_identical_words_if_one_has_a_capital():
    docs = list(spacy.blank("en").pipe(["the Apple or the apple or APPLE", "apple Apple"]))
    assert graph_of(docs, skip_chains=True).skips.tolist() == [[1, 4], [4, 6], [7, 8]]
    assert not len(graph_of(docs, skip_chains=False).skips)


def test_prior_scores_are_those_of_the_lexicon_component():
    nlp = spacy.blank("es")
    nlp.add_pipe("target_lexicon").add({"malo": -1.0})
    doc = nlp("un hotel malo")
    assert prior_scores([doc]).tolist() == [token._.lexicon_score for token in doc] == [0, 0, -1]


@pytest.mark.parametrize(
    ("word", "features"),
    [
        ("muuuuy", ["list=intensifier", "repeats=letter,2"]),
        ("jajajaj", ["list=laugh"]),
        ("Juancito", ["list=positive_suffix", "first capital", "rare=title,o"]),
        ("CND", ["3 or 4 letters", "several capitals", "syllabifies=False"]),
        ("Casa", ["word=casa", "brown3=011", "brown5=01101", "syllabifies=True"]),
        ("anti-2", ["has dash", "has digit", "list=negative_prefix"]),
        (":(", ["emoticon=sad"]),
        ("!!!", ["has !", "repeats=!,1"]),
    ],
)
def test_features_of_words(word, features):
    resources = Resources({"casa": "0110111"}, {}, "aeiou", ["", "c", "s"], [""])
    assert set(features) <= set(
        Describer(read_word_lists("es"), resources, {"casa"}).word(word).window
    )
