import pytest

from spacy_targetsent.names.aspects import aspect_form
from spacy_targetsent.names.finding import NameFinder
from spacy_targetsent.names.junk import is_junk
from spacy_targetsent.names.keys import name_key


@pytest.mark.parametrize(
    "spellings",
    [
        "Coca-Cola|coca cola|@CocaCola|#coca_cola|Coca‑Cola’s|Coca-Cola®",
        "Nestlé|NESTLE|Nestle\u0301",
        "AT&amp;T|at&t|AT & T",
        "Muñoz|@Munoz",
        "U.S.|US",
        "Disney+|Disney Plus",
    ],
)
def test_spellings_with_one_key(spellings):
    assert len(set(map(name_key, spellings.split("|")))) == 1


def test_punctuation_that_tells_names_apart():
    names = ["C", "C#", "C++", "GPT-3.5", "GPT-35", "S23", "S23+", "@", "#"]
    assert len(set(map(name_key, names))) == len(names)


@pytest.mark.parametrize(
    ("lang", "form", "spellings"),
    [
        ("en", "battery", "Batteries|battery|the battery|battery's"),
        ("en", "movie", "movies|movie"),
        ("en", "price", "prices|#Price"),
        ("en", "sandwich", "sandwiches"),
        ("en", "shoe", "shoes"),
        ("en", "check in", "check-in|Check in"),
        ("en", "customer service", "customer services"),
        ("en", "fries", "fries"),
        ("en", "status", "status"),
        ("es", "bateria", "baterías|la Batería|bateria"),
        ("es", "aplicacion", "aplicaciones|aplicación"),
        ("es", "luz", "luces"),
        ("es", "cable", "cables"),
        ("es", "atencion al cliente", "atención al cliente"),
    ],
)
def test_an_aspects_form(lang, form, spellings):
    assert {aspect_form(words, lang) for words in spellings.split("|")} == {form}


@pytest.mark.parametrize(
    "text",
    ["https://t.co/abc", "BA100 https://t.co/abc", "RT", "RT @ana:", "@ana @bo", "@united thanks"]
    + ["ana@example.com", "😡😡", "#"],
)
def test_junk(text):
    assert is_junk(text)


@pytest.mark.parametrize(
    "text", ["@ana", "@ana.bsky.social", "@ana@example.social", "booking.com", "RT News", "3M"]
)
def test_names_are_not_junk(text):
    assert not is_junk(text)


def test_many_names_that_begin_alike():
    finder = NameFinder(f"Brand {number}" for number in range(1, 500))
    assert [found.name for found in finder.find("brand 12, #Brand123 and Brand 0")] == [
        "Brand 12",
        "Brand 123",
    ]
