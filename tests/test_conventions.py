"""What spaCy users expect of any extension."""

import json
import subprocess
import sys

import pytest
import spacy
from hypothesis import given
from hypothesis import strategies as st
from spacy.pipeline.functions import merge_entities
from spacy.tokens import Doc

from spacy_targetsent import doc_to_json, spans
from spacy_targetsent.extensions import SPAN_ATTRIBUTES

OTHER_PROGRAM = """
import sys, spacy
from spacy.tokens import Doc, Span
spacy.blank("en").add_pipe("sentencizer")
for kind in ("architectures", "callbacks", "scorers"):
    getattr(spacy.registry, kind).get_all()
print("spacy_targetsent" in sys.modules)
Span.set_extension("sentiment", default="theirs")
Doc.set_extension("target_sentiments", default=None)
Doc.remove_extension("target_sentiments")
import spacy_targetsent
print(Span.has_extension("sentiment_score"), Doc.has_extension("target_sentiments"))
"""
TEXT = "Bank of America is awful. I love Nike Puma is terrible. I love BofA"
BLANK = spacy.blank("en")


@pytest.fixture(scope="module")
def named():
    nlp = spacy.blank("en")
    matcher = nlp.add_pipe("target_matcher")
    matcher.add("Bank of America", ["BofA"])
    for name in ("Nike", "Puma"):
        matcher.add(name)
    nlp.add_pipe("target_sentiment", config={"spans_key": "targets", "find_entities": False})
    return nlp


def merge(doc, text):
    start = doc.text.index(text)
    with doc.retokenize() as retokenizer:
        retokenizer.merge(doc.char_span(start, start + len(text)))
    return doc


@pytest.mark.slow
def test_a_program_that_does_not_use_us_is_left_alone():
    run = subprocess.run([sys.executable, "-c", OTHER_PROGRAM], capture_output=True, text=True)
    assert run.stdout == "False\nTrue True\n", run.stderr


@pytest.mark.parametrize("name", ["target_scorer", "target_svm"])
def test_analyze_pipes_reports_a_missing_matcher(name):
    nlp = spacy.blank("en")
    for factory in ("span_ruler", "competitor_matcher", "target_lexicon", name):
        nlp.add_pipe(factory)
    assert nlp.analyze_pipes()["problems"][name] == ["doc._.target_mentions"]
    nlp.add_pipe("target_matcher", first=True).add("Acme", ["ACM"])
    assert nlp.analyze_pipes()["problems"][name] == []
    doc = nlp("ACM is Acme", disable=[name, "span_ruler"])
    assert [span.text for span in doc._.target_mentions["Acme"]] == ["ACM", "Acme"]


def test_factories_declare_the_attributes_that_are_written():
    assigns = BLANK.get_factory_meta("target_spancat").assigns
    assert assigns == [f"span._.{name}" for name in SPAN_ATTRIBUTES]


def test_lists_come_from_a_config(tmp_path):
    (tmp_path / "targets.json").write_text(json.dumps({"Apple": ["$AAPL", "@AppleSupport"]}))
    (tmp_path / "words.tsv").write_text("laggy\t-1\n")
    nlp = spacy.blank("en")
    for name in ("target_matcher", "competitor_matcher", "target_lexicon"):
        nlp.add_pipe(name)
    targets = {"@readers": "srsly.read_json.v1", "path": str(tmp_path / "targets.json")}
    nlp.config["initialize"]["components"] = {
        "target_matcher": {"targets": targets, "related": {"Apple": ["battery"]}},
        "competitor_matcher": {"competitors": ["Samsung"]},
        "target_lexicon": {"base": str(tmp_path / "words.tsv"), "add_on": {"snappy": 0.5}},
    }
    nlp.initialize()
    nlp.to_disk(tmp_path / "saved")
    doc = spacy.load(tmp_path / "saved")("$AAPL battery is laggy, good Samsung is snappy")
    found = {key: [span.id_ for span in group] for key, group in doc.spans.items()}
    assert found == {"targets": ["Apple"], "related": ["Apple"], "competitors": ["Samsung"]}
    scores = {token.text: token._.lexicon_score for token in doc if token._.lexicon_score}
    assert scores == {"laggy": -1, "snappy": 0.5}


def test_an_excluded_part_is_neither_saved_nor_loaded(tmp_path):
    def matcher(name):
        component = spacy.blank("en").add_pipe("target_matcher")
        component.add(name, related=[f"{name} store"])
        return component

    assert b"store" not in matcher("Acme").to_bytes(exclude=["related"])
    matcher("Acme").to_disk(tmp_path, exclude=["related"])
    for loaded in (
        matcher("Zeta").from_disk(tmp_path),
        matcher("Zeta").from_bytes(matcher("Acme").to_bytes(), exclude=["related"]),
    ):
        assert [*loaded.targets.spellings, *loaded.related.spellings] == ["Acme", "Zeta"]


def test_the_model_can_be_excluded(nlp, tmp_path):
    component = nlp.get_pipe("target_sentiment")
    component.to_disk(tmp_path, exclude=["model"])
    assert not list(tmp_path.iterdir())
    saved = component.to_bytes(exclude=["model"])
    assert len(saved) < 100
    other = spacy.blank("en").add_pipe("target_sentiment")
    other.from_bytes(saved).from_disk(tmp_path, exclude=["model"])
    assert doc_to_json(other(nlp.make_doc(TEXT))) == doc_to_json(nlp(TEXT))


@pytest.mark.parametrize(
    "attributes",
    [SPAN_ATTRIBUTES, ("sentiment", "sentiment_probs", "target_sentiments")],
)
def test_results_survive_json(named, attributes):
    doc = named(TEXT)
    restored = Doc(named.vocab).from_json(json.loads(json.dumps(doc.to_json([*attributes]))))
    assert len(doc._.target_sentiments) == 3
    assert restored._.target_sentiments == doc._.target_sentiments


def test_labels_alone_survive_json(named):
    doc = named("I hate BofA")
    restored = Doc(named.vocab).from_json(doc.to_json(["sentiment"]))
    (target,) = restored._.target_sentiments
    assert (target["target"], target["label"]) == ("Bank of America", "negative")


def test_merging_entities_afterwards_changes_no_result(named):
    assert doc_to_json(merge_entities(named(TEXT))) == doc_to_json(named(TEXT))


def test_a_span_that_slides_onto_another_does_not_take_its_sentiment(named):
    expected = doc_to_json(named(TEXT))
    # One token fewer puts the group's "Nike" where "Puma" is.
    assert doc_to_json(merge(named(TEXT), "is awful")) == expected


def test_a_merge_between_the_matcher_and_the_model_widens_spans_and_moves_none(named):
    doc = merge(merge_entities(named(TEXT, disable=["target_sentiment"])), "love Nike")
    named.get_pipe("target_sentiment")(doc)
    assert [(span.id_, span.text) for span in doc.spans["targets"] if span._.sentiment] == [
        ("Bank of America", "Bank of America"),
        ("Nike", "love Nike"),
        ("Puma", "Puma"),
        ("Bank of America", "BofA"),
    ]


@given(st.text("ab.@'N ", min_size=2, max_size=30), st.booleans(), st.data())
def test_both_ways_of_splitting_give_the_same_doc(text, has_sentences, data):
    starts = data.draw(st.lists(st.integers(0, len(text) - 1), min_size=1, max_size=4))
    arrays = []
    for limit in (0, 10**9):
        doc = BLANK(text)
        if has_sentences:
            spacy.pipeline.Sentencizer()(doc)
        with pytest.MonkeyPatch.context() as patch:
            patch.setattr(spans, "_MAX_RETOKENIZER_STEPS", limit)
            spans.spans_at(doc, [(start, start + 1) for start in starts])
        arrays.append(doc.to_array(["ORTH", "SPACY", "IDX", "NORM", "SENT_START", "HEAD"]).tolist())
    assert arrays[0] == arrays[1]


def test_the_imports_that_earlier_docs_show_still_work():
    from spacy_targetsent.knowledge.lexicon import Lexicon as shown
    from spacy_targetsent.lexicon import Lexicon

    assert shown is Lexicon


def test_a_config_that_an_earlier_release_saved_still_adds_its_lexicon(tmp_path):
    (tmp_path / "words.tsv").write_text("laggy\t-1\n")
    nlp = spacy.blank("en")
    nlp.add_pipe("target_lexicon")
    callback = {"@callbacks": "targetsent.add_lexicon.v1", "path": str(tmp_path / "words.tsv")}
    nlp.config["initialize"]["before_init"] = callback
    nlp.initialize()
    assert nlp("laggy")[0]._.lexicon_score == -1
