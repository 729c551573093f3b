import json
import unicodedata

import pytest
import spacy
from spacy.pipeline.functions import merge_entities
from spacy.tokens import Doc, DocBin, Span

from spacy_targetsent import doc_to_json, render
from spacy_targetsent.neural.language import detect_language

REVIEW = "The Pixel's screen is great, but the Pixel's battery is awful. Verizon's support is rude"
RUSSIAN = "Я люблю @Samsung, отличный сервис"
FILLER = "The committee met on a weekday and went through the agenda item by item. "


def make(lang="en", **settings):
    nlp = spacy.blank(lang)
    nlp.add_pipe("target_sentiment", config=settings)
    return nlp


@pytest.fixture(scope="module")
def with_aspects():
    return make(aspects_key="aspects")


def aspects(doc):
    return [(span.text, span._.sentiment, span._.sentiment_target) for span in doc.spans["aspects"]]


def labels(doc):
    return {target["target"]: target["label"] for target in doc._.target_sentiments}


def about(nlp, subject, text):
    doc = nlp.make_doc(text)
    doc._.sentiment_subject = subject
    return nlp(doc)


def test_aspects_belong_to_their_targets(with_aspects):
    doc = with_aspects(REVIEW)
    assert aspects(doc) == [
        ("screen", "positive", "Pixel"),
        ("battery", "negative", "Pixel"),
        ("support", "negative", "Verizon"),
    ]
    listed = {t["target"]: [a["text"] for a in t["aspects"]] for t in doc._.target_sentiments}
    assert listed == {"Pixel": ["screen", "battery"], "Verizon": ["support"]}


def test_aspects_are_off_by_default_and_change_no_name(nlp, with_aspects):
    assert not nlp(REVIEW).spans
    assert doc_to_json(nlp(REVIEW))["mentions"] == doc_to_json(with_aspects(REVIEW))["mentions"]
    assert aspects(with_aspects("")) == []


def test_an_aspect_of_nobody(with_aspects):
    doc = with_aspects("The battery is awful")
    assert (aspects(doc), doc._.target_sentiments) == ([("battery", "negative", None)], [])
    assert doc_to_json(doc)["aspects"][0]["text"] == "battery"


def test_an_unscored_name_keeps_its_aspects_from_the_named_target():
    nlp = spacy.blank("en")
    nlp.add_pipe("target_matcher").add("Pixel")
    nlp.add_pipe("target_sentiment", config={"find_entities": False, "aspects_key": "aspects"})
    assert [target for *_, target in aspects(nlp(REVIEW))] == ["Pixel", "Pixel", None]


def test_aspects_survive_saving_and_merging(with_aspects):
    doc = about(with_aspects, "My phone", REVIEW)
    names = ["sentiment", "sentiment_probs", "sentiment_score"]
    names += ["sentiment_target", "sentiment_subject", "sentiment_subject_probs"]
    stored = DocBin(store_user_data=True, docs=[doc]).to_bytes()
    for restored in (
        Doc(doc.vocab).from_json(json.loads(json.dumps(doc.to_json(names)))),
        *DocBin().from_bytes(stored).get_docs(doc.vocab),
        merge_entities(doc.copy()),
    ):
        assert doc_to_json(restored) == doc_to_json(doc)


def test_render_shows_aspects_and_keeps_names_as_text(with_aspects):
    assert "negative aspect of Pixel" in render(with_aspects(REVIEW), jupyter=False)
    page = render(about(with_aspects, "<script>", "The battery is awful"), jupyter=False)
    assert "aspect of &lt;script&gt;" in page
    assert "<script>" not in page


def test_aspects_never_replace_targets():
    with pytest.raises(ValueError, match="another aspects_key"):
        make(spans_key="mine", aspects_key="mine")


@pytest.mark.parametrize(
    ("lang", "text", "label"),
    [
        ("en", "Keeps crashing, and no reply from support. Terrible.", "negative"),
        ("en", "Works perfectly, I love it. " * 80, "positive"),
        ("en", "I love blorp so much", "positive"),
        ("es", "No funciona nunca, es un desastre", "negative"),
    ],
    ids=["unnamed", "long", "named", "Spanish"],
)
def test_a_subject_is_a_target_whether_named_or_not(lang, text, label):
    assert labels(about(make(lang), "Blorp", text)) == {"Blorp": label}


def test_a_named_subject_does_not_take_a_rivals_sentiment(nlp):
    doc = about(nlp, "Revolut", "Monzo is awful, terrible and useless. I love revolut")
    assert labels(doc) == {"Monzo": "negative", "Revolut": "positive"}
    assert doc._.sentiment_subject_probs is None


def test_a_named_subject_is_judged_by_the_whole_review(nlp):
    text = "I opened a Revolut account in May. " + "Nothing works, and support is useless. " * 3
    (target,) = about(nlp, "Revolut", text)._.target_sentiments
    assert (target["label"], target["mentions"]) == ("negative", [[11, 18]])


def test_aspects_of_nobody_go_to_the_subject(with_aspects):
    doc = about(with_aspects, "Blorp", "The battery is awful")
    (target,) = doc._.target_sentiments
    assert (target["mentions"], target["aspects"][0]["text"]) == ([], "battery")
    assert aspects(doc) == [("battery", "negative", "Blorp")]


def test_a_subject_is_found_without_changing_the_entities():
    doc = about(make(find_entities=False), "Blorp", "I love blorp")
    assert (doc.ents, doc._.target_sentiments[0]["mentions"]) == ((), [[7, 12]])


def test_an_earlier_model_says_what_it_cannot_do(root):
    folder = str(next(root.glob("tests/**/model-format-1")))
    with pytest.raises(ValueError, match="too old to find aspects"):
        make(model=folder, aspects_key="aspects")("text")
    with pytest.raises(ValueError, match="too old to score a subject"):
        about(make(model=folder), "Blorp", "text")


def test_other_languages_get_no_score_unless_asked(with_aspects):
    doc = about(with_aspects, "Samsung", RUSSIAN)
    assert [(entity.text, entity._.sentiment) for entity in doc.ents] == [("@Samsung", None)]
    assert (doc._.target_sentiments, aspects(doc)) == ([], [])
    assert list(labels(make(any_language=True)(RUSSIAN))) == ["@Samsung"]


def test_decomposed_accents_do_not_hide_the_language():
    text = unicodedata.normalize("NFD", "Qué pésima atención telefónica, jamás vi algo así")
    assert detect_language(text, ("en", "es")) == "es"


@pytest.mark.parametrize("n_before", [0, 6, 7, 8, 40])
def test_a_name_is_carried_into_the_next_sentence(nlp, n_before):
    story = (
        "Acme Corp reported results on Monday. "
        "The company defrauded its customers and was fined $2bn. "
    )
    assert labels(nlp(FILLER * n_before + story + FILLER * n_before)) == {"Acme Corp": "negative"}


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (
            "The Northern Development Bank (NDB) said growth would slow. The NDB is based in Oslo.",
            {"Northern Development Bank": 3, "Oslo": 1},
        ),
        (
            "Anna Keller opened the debate. Ms Keller was praised. Keller left early.",
            {"Anna Keller": 3},
        ),
        ("Nora Quinn is a great actor. Nora never disappoints.", {"Nora Quinn": 2}),
        ("@British_Airways lost my bag. British Airways is awful", {"British Airways": 2}),
        ("I love Coca-Cola. I drink coca cola daily, thanks @CocaCola", {"Coca-Cola": 3}),
        ("Nestlé raised prices again, so I boycott nestle", {"Nestlé": 2}),
    ],
)
def test_the_models_names_are_grouped(nlp, text, expected):
    targets = nlp(text)._.target_sentiments
    assert {target["target"]: len(target["mentions"]) for target in targets} == expected


def test_junk_entities_stay_but_are_not_scored_and_hide_no_name(nlp):
    doc = nlp.make_doc("RT @ana: @Delta @United you are awful https://t.co/abc")
    doc.ents = [Span(doc, 0, 3, "ORG"), Span(doc, 3, 5, "PERSON"), Span(doc, 8, 9, "ORG")]
    before = [entity.text for entity in doc.ents]
    doc = nlp(doc)
    assert [(entity.text, entity._.sentiment) for entity in doc.ents] == [(x, None) for x in before]
    assert labels(doc) == {"@Delta": "negative", "@United": "negative"}


@pytest.mark.slow
def test_no_link_is_a_target_after_a_trained_pipeline():
    nlp = spacy.load("en_core_web_sm")
    nlp.add_pipe("target_sentiment")
    found = labels(nlp("@British_Airways thanks for the upgrade! #BA100 https://t.co/abc"))
    assert found["@British_Airways"] == "positive"
    assert not [name for name in found if "http" in name]


@pytest.mark.parametrize(
    ("subject", "text", "mentions"),
    [
        ("monzo-bank", "Monzo is great", [[0, 5]]),
        ("N26 Mobile Banking", "I hate n26", [[7, 10]]),
        ("Spot Insurance", "Their advice was spot on", []),
    ],
)
def test_a_brand_alone_names_a_subject_that_describes_it(nlp, subject, text, mentions):
    doc = nlp.make_doc(text)
    doc._.sentiment_subject = subject
    targets = nlp(doc)._.target_sentiments
    assert [(target["target"], target["mentions"]) for target in targets] == [(subject, mentions)]
