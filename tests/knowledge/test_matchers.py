import json

import pytest
import spacy
from hypothesis import given, settings
from hypothesis import strategies as st
from spacy.tokens import Doc

from spacy_targetsent.components.target_matcher import TargetMatcher
from spacy_targetsent.names.finding import NameFinder


def bracketed(name, text):
    for start, end, _ in reversed(NameFinder({name: []}).find(text)):
        text = f"{text[:start]}[{text[start:end]}]{text[end:]}"
    return text


@pytest.mark.parametrize(
    ("name", "expected"),
    [
        ("Apple", "[apple], [APPLE]'s and [Apple]’s"),
        ("Apple", ".[@Apple] love[#apple][#Apple] hi[@Apple] [@apple]/[@apple]"),
        ("Apple", "😍[Apple]❤️you [Apple]!!!great [Apple]™ _[Apple]_ 我爱[Apple]手机 [𝐀𝐩𝐩𝐥𝐞]"),
        ("Apple", "pineapple Applebee's apples @apple_fan @my_apple @apple123 #AppleEvent"),
        ("Apple", "https://apple.com/apple www.apple.com tim@apple.com apple@example.org"),
        ("AAPL", "[$AAPL] and [aapl]"),
        ("$CAT", "my cat bought [$cat]"),
        ("@united", "[@United] in the United States"),
        ("Burger King", "[burger  king] [#BurgerKing] [@Burger_King] [Burger-King] burger kingdom"),
        ("T-Mobile", "[TMobile] [t mobile] [@TMobile] at mobile"),
        ("AT&T", "[AT&amp;T] [at&t] [AT & T] [@ATT] at t-mobile"),
        ("H&M", "hm, [H&amp;amp;M]"),
        ("Ben & Jerry's", "[Ben and Jerrys] [ben&jerry’s]"),
        ("McDonalds", "[McDonald's] [#mcdonalds] Mr McDonald"),
        ("Nestlé", "[Nestle\u0301] [NESTLÉ] [nestle]"),
        ("Peña", "[Pen\u0303a] da pena"),
        ("Straße", "ß [STRASSE] [straße]"),
        ("iPad", "[iPad]2 [#ipad]2"),
        ("iPhone 14", "[iPhone14] [iphone 14] iPhone 145"),
        ("Dr. Pepper", "[Dr Pepper] [dr. pepper]"),
        ("U.S.", "[U.S.] and us"),
        ("C++", "[c++]17 and C"),
        ("HTTP", "[http] http://example.org"),
    ],
)
def test_spellings(name, expected):
    assert bracketed(name, expected.replace("[", "").replace("]", "")) == expected


@pytest.mark.parametrize("name", ["", " ", "@", "https://example.org"])
def test_a_name_that_cannot_match_is_refused(name):
    with pytest.raises(ValueError, match="give a name"):
        NameFinder({name: []})


def test_a_shared_spelling_is_a_mention_of_each_name():
    finder = NameFinder({"Apple": ["apple", "AAPL"], "AAPL": []})
    assert finder.find("apple AAPL") == [(0, 5, "Apple"), (6, 10, "Apple"), (6, 10, "AAPL")]


@pytest.fixture(scope="module")
def nlp():
    nlp = spacy.blank("en")
    targets = nlp.add_pipe("target_matcher")
    targets.add("Apple", ["$AAPL"], related=["battery", "music"])
    targets.add("Apple Music")
    nlp.add_pipe("competitor_matcher").add("Samsung", ["Galaxy"])
    return nlp


def named(doc, key):
    return [(span.text, span.id_) for span in doc.spans[key]]


def test_groups_and_entities(nlp):
    doc = nlp(".@Apple battery beats Galaxy's, so buy $AAPL and apple music")
    assert named(doc, "targets") == [
        ("@Apple", "Apple"),
        ("$AAPL", "Apple"),
        ("apple music", "Apple Music"),
    ]
    assert [(entity.text, entity.id_) for entity in doc.ents] == named(doc, "targets")
    assert named(doc, "related") == [("battery", "Apple")]
    assert named(doc, "competitors") == [("Galaxy", "Samsung")]


def test_a_related_term_hides_only_those_of_its_own_target():
    nlp = spacy.blank("en")
    targets = nlp.add_pipe("target_matcher")
    targets.add("Acme", related=["battery", "battery life", "life"])
    targets.add("Zeta", related="battery")
    expected = [("battery", "Zeta"), ("battery life", "Acme"), ("life", "Acme")]
    assert named(nlp("battery life for life"), "related") == expected
    targets.from_bytes(targets.to_bytes())
    assert named(nlp("battery life for life"), "related") == expected


def test_an_annotated_doc_keeps_its_tokens_and_entities(nlp):
    doc = nlp(Doc(nlp.vocab, [".@Apple", "Store"], ents=["B-FAC", "I-FAC"]))
    assert named(doc, "targets") == [(".@Apple", "Apple")]
    assert [(entity.text, entity.label_) for entity in doc.ents] == [(".@Apple Store", "FAC")]


@settings(max_examples=150, derandomize=True, deadline=None)
@given(st.text(max_size=12), st.sampled_from(["Apple", "#APPLE", "@apple"]), st.text(max_size=12))
def test_the_name_is_found_at_its_offsets_in_any_text(nlp, before, name, after):
    text = f"{before} ({name}) {after}".encode(errors="replace").decode()
    doc = nlp(text)
    assert doc.text == text
    assert (len(before) + 2, name) in [(s.start_char, s.text) for s in doc.spans["targets"]]


def test_names_survive_saving(nlp, tmp_path):
    nlp.to_disk(tmp_path)
    loaded = spacy.load(tmp_path)
    loaded.initialize()
    doc = loaded("$AAPL battery or Galaxy")
    assert [len(doc.spans[key]) for key in ("targets", "related", "competitors")] == [1, 1, 1]


@pytest.mark.parametrize(
    ("state", "message"), [({"format": 99}, "upgrade"), ({"format": 1}, "damaged"), ([], "damaged")]
)
def test_unreadable_state_is_reported(state, message):
    with pytest.raises(ValueError, match=message):
        TargetMatcher().from_bytes(json.dumps(state).encode())
