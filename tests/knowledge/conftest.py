import random

import pytest
import spacy
from spacy.tokens import Doc

from spacy_targetsent.knowledge.pile import RawPost

TAGS = {
    "NOUN": "battery screen charger people time store",
    "PROPN": "zentra android pixel pro",
    "ADJ": "snappy laggy great terrible",
    "VERB": "love hate",
}
PATTERNS = [
    "I love my Zentra, the {part} is great and so snappy",
    "Great Zentra {part} #winning",
    "I hate my Zentra, the {part} is terrible and so laggy",
    "Terrible @Zentra {part} #fail",
    "Is the Zentra {part} sold at the store",
    "The Zentra {part} comes on Tuesday",
]
COMPARISONS = [
    "Zentra vs Android",
    "Android vs. Zentra 14 Pro",
    "Should people get a Zentra or an Android",
    "I switched from Pixel to Zentra",
    "The Zentra is lighter than a Pixel",
]


@pytest.fixture(scope="session")
def parsed():
    """Makes a Doc from "word/TAG/head" items."""
    vocab = spacy.blank("en").vocab

    def make(items):
        words, tags, heads = zip(*(item.split("/") for item in items.split()), strict=True)
        heads = list(map(int, heads))
        deps = ["ROOT" if i == head else "dep" for i, head in enumerate(heads)]
        return Doc(vocab, list(words), pos=list(tags), heads=heads, deps=deps)

    return make


@pytest.fixture(scope="session")
def tagger(tmp_path_factory):
    """The folder of a pipeline that tags the words of the made-up posts by rule."""
    nlp = spacy.blank("en")
    ruler = nlp.add_pipe("attribute_ruler")
    ruler.add([[{}]], {"POS": "X"})
    for tag, words in TAGS.items():
        ruler.add([[{"LOWER": {"IN": words.split()}}]], {"POS": tag})
    folder = tmp_path_factory.mktemp("tagger")
    nlp.to_disk(folder)
    return folder


@pytest.fixture(scope="session")
def posts():
    """Made-up posts about a made-up phone, by 24 authors who each keep to one pattern."""
    choose = random.Random(0).choice
    texts = [
        PATTERNS[n % 6].format(part=choose(["battery", "screen", "charger"])) for n in range(120)
    ]
    return [RawPost(f"({n}) {text}", f"user{n % 24}") for n, text in enumerate(texts)] + [
        RawPost(text) for text in COMPARISONS
    ]
