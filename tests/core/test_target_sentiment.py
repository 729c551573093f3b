import pytest
import spacy
from hypothesis import given
from hypothesis import strategies as st
from spacy.tokens import Span
from spacy.training import Example


def found(doc):
    return [(entity.text, entity._.sentiment) for entity in doc.ents]


def make(lang="en", **settings):
    nlp = spacy.blank(lang)
    nlp.add_pipe("target_sentiment", config=settings)
    return nlp


@pytest.mark.parametrize(
    ("lang", "text", "expected"),
    [
        (
            "en",
            "love my Pixel, but Verizon is awful",
            [("Pixel", "positive"), ("Verizon", "negative")],
        ),
        ("en", "Nokia will report results on Monday", [("Nokia", "neutral")]),
        (
            "es",
            "Me encanta Iberia, pero Ryanair es un desastre",
            [("Iberia", "positive"), ("Ryanair", "negative")],
        ),
    ],
)
def test_each_name_gets_its_own_sentiment(lang, text, expected):
    assert found(make(lang)(text)) == expected


def test_attributes_agree(nlp):
    doc = nlp("I love Nike")
    probabilities = doc.ents[0]._.sentiment_probs
    assert list(probabilities) == ["negative", "neutral", "positive"]
    assert sum(probabilities.values()) == pytest.approx(1)
    assert doc.ents[0]._.sentiment_score == probabilities["positive"] - probabilities["negative"]
    assert doc[:1]._.sentiment is None


def test_opposite_opinions_of_one_name_are_mixed(nlp):
    doc = nlp("Netflix makes wonderful shows, but Netflix has terrible support.")
    assert found(doc) == [("Netflix", "positive"), ("Netflix", "negative")]
    assert [target["label"] for target in doc._.target_sentiments] == ["mixed"]


@pytest.mark.parametrize(
    "filler",
    ["The committee met on a weekday and went through the agenda item by item. " * 360]
    + ["and then we went over to the other side of it " * 64],
    ids=["article", "one sentence"],
)
def test_names_at_both_ends_of_a_long_text(nlp, filler):
    doc = nlp(f"I really love Toyota and {filler}but I absolutely hate Verizon")
    assert found(doc)[0] == ("Toyota", "positive")
    assert found(doc)[-1] == ("Verizon", "negative")


def test_no_given_span_is_dropped_or_cut_at_a_window_edge():
    nlp = make(find_entities=False, spans_key="sc")
    doc = nlp.make_doc("word after word " * 240)
    doc.spans["sc"] = [doc[i : i + 3] for i in range(len(doc) - 2)] + [doc[:]]
    assert all(span._.sentiment for span in nlp(doc).spans["sc"])


@pytest.mark.parametrize("text", ["", " ", "\n\t \n", "😍😡", "❤️", "\u200d\ufe0f", "&amp;"])
def test_text_without_names(nlp, text):
    doc = nlp(text)
    assert (doc.text, doc.ents, doc._.target_sentiments) == (text, (), [])


@pytest.mark.parametrize("symbols", ["😂", "=", "😂😍!"])
def test_a_flood_of_symbols_is_one_token_and_hides_no_name(nlp, symbols):
    flood = symbols * 300
    restored = spacy.blank("en").tokenizer.from_bytes(nlp.tokenizer.to_bytes())
    assert len(nlp.make_doc(flood)) == len(restored(flood)) == 1
    assert len(nlp.make_doc("😂" * 20)) == 20
    assert [name for name, _ in found(nlp(f"I love @Nike{flood}"))] == ["@Nike"]


def test_a_huge_token(nlp):
    assert found(nlp("x" * 10_000 + " . I love Nike"))[-1] == ("Nike", "positive")


@pytest.mark.parametrize(
    ("text", "names"),
    [
        ("Apple❤️you are the best", ["Apple"]),
        (".@Apple fix this", ["@Apple"]),
        ("I can't choose between Apple/Samsung phones", ["Apple", "Samsung"]),
        ("ask @united/@delta about it", ["@united", "@delta"]),
        ("I hate AT&amp;T so much", ["AT&amp;T"]),
        ("I admire Jose\u0301 Pe\u0301rez so much", ["Jose\u0301 Pe\u0301rez"]),
        ("bought $AAPL for $150", ["$AAPL"]),
        ("my new #iPhone is great #happy", ["#iPhone"]),
        ("see https://apple.com/iPhone or write to tim@apple.com", []),
    ],
)
def test_names_in_messy_text(nlp, text, names):
    doc = nlp(text)
    assert doc.text == text
    assert [text[entity.start_char : entity.end_char] for entity in doc.ents] == names


FRAGMENTS = [
    "Apple",
    " ",
    "@a",
    "#",
    "$X",
    "&amp;",
    "❤️",
    "e\u0301",
    "\n",
    "http://t.co/x",
    "…",
    ".",
]


@given(st.lists(st.sampled_from(FRAGMENTS) | st.text(max_size=3), max_size=12).map("".join))
def test_any_text_is_kept_and_every_entity_is_scored(nlp, text):
    doc = nlp(text)
    assert doc.text == text
    assert all(entity.text == entity.text.strip() and entity._.sentiment for entity in doc.ents)


def test_existing_entities_stay_and_missed_names_are_added():
    nlp = spacy.blank("en")
    ruler = nlp.add_pipe("entity_ruler")
    ruler.add_patterns([{"label": "GADGET", "pattern": "my Pixel", "id": "pixel"}])
    ruler.add_patterns([{"label": "DATE", "pattern": "Monday"}])
    nlp.add_pipe("target_sentiment")
    doc = nlp("On Monday: love my Pixel, but Verizon is awful")
    assert found(doc) == [("Monday", None), ("my Pixel", "positive"), ("Verizon", "negative")]
    assert (doc.ents[1].label_, doc.ents[1].id_) == ("GADGET", "pixel")
    assert found(nlp(".@Apple you are awful")) == [("@Apple", "negative")]


def test_after_a_trained_pipeline():
    nlp = spacy.load("en_core_web_sm")
    text = "Tim Cook gave a brilliant talk on Monday. But @Verizon is awful."
    before = nlp(text)
    nlp.add_pipe("target_sentiment")
    after = nlp(text)
    assert [(t.text, t.dep_) for t in after] == [(t.text, t.dep_) for t in before]
    assert {(e.text, e.label_) for e in before.ents} <= {(e.text, e.label_) for e in after.ents}
    assert {("Tim Cook", "positive"), ("@Verizon", "negative")} <= set(found(after))


def test_settings_choose_what_is_scored():
    text = "Maria Lopez loves Nike shoes"
    assert not make(find_entities=False)(text).ents
    scored = [name for name, label in found(make(labels=["PERSON"])(text)) if label]
    assert scored == ["Maria Lopez"]


@pytest.mark.parametrize(
    ("lang", "settings", "message"),
    [
        ("de", {}, "language is 'de'"),
        ("en", {"threads": 0}, "at least 1"),
        ("en", {"model": "no/such/folder"}, "not a model folder"),
    ],
)
def test_bad_settings_are_explained(lang, settings, message):
    with pytest.raises((ValueError, OSError), match=message):
        make(lang, **settings)("text")


def test_another_getter_named_sentiment_is_reported():
    Span.set_extension("sentiment", getter=len, force=True)
    try:
        with pytest.raises(ValueError, match="Other code computes"):
            make()
    finally:
        Span.set_extension("sentiment", default=None, force=True)


def test_evaluate_scores_gold_spans_and_found_spans(nlp):
    reference = nlp.make_doc("love my Pixel, but Verizon is awful")
    reference.spans["sentiment"] = [
        Span(reference, 2, 3, "positive"),
        Span(reference, 5, 6, "neutral"),
    ]
    scores = nlp.evaluate([Example(nlp.make_doc(reference.text), reference)])
    assert scores["sentiment_acc"] == scores["sentiment_span_f"] == 0.5
    assert scores["sentiment_macro_f"] == pytest.approx(1 / 3)
    assert scores["sentiment_confusion"]["neutral"]["negative"] == 1
