import re

import pytest
import spacy
from hypothesis import given
from hypothesis import strategies as st
from spacy.tokens import Doc, Span

from spacy_targetsent.extensions import set_sentiment
from spacy_targetsent.names.anaphora import follow_ups
from spacy_targetsent.names.grouping import NameMention, group_mentions

VOCAB = spacy.blank("en").vocab
NEGATIVE, NEUTRAL, POSITIVE = (0.8, 0.1, 0.1), (0.2, 0.6, 0.2), (0.0, 0.25, 0.75)


def doc_of(*names, sentiments=None):
    """Each name is a text, or a text with the Span's keyword arguments."""
    names = [name if isinstance(name, tuple) else (name, {}) for name in names]
    doc = Doc(VOCAB, [text for text, _ in names])
    doc.ents = [
        Span(doc, i, i + 1, **{"label": "PERSON", **extra}) for i, (_, extra) in enumerate(names)
    ]
    for span, probabilities in zip(doc.ents, sentiments or [NEUTRAL] * len(names), strict=True):
        set_sentiment(span, probabilities)
    return doc


@pytest.mark.parametrize(
    ("names", "expected"),
    [
        (["@apple", "APPLE", "Apple's", "Apple", "#Apple", "$apple"], {"Apple": 6}),
        (["AT&amp;T", "at&t"], {"AT&T": 2}),
        (
            [("Big Blue", {"span_id": "IBM"}), ("I.B.M.", {"span_id": "IBM"}), "big blue"],
            {"IBM": 3},
        ),
        ([("NYC", {"kb_id": "Q60"}), ("New York", {"kb_id": "Q60"})], {"New York": 2}),
        ([("Ana", {"kb_id": "NIL"}), ("Bo", {"kb_id": "NIL"})], {"Ana": 1, "Bo": 1}),
        ([("Paris", {"span_id": "city"}), ("Paris", {"span_id": "heir"})], {"city": 1, "heir": 1}),
        (["Obama", "Barack Obama", "President Barack Obama"], {"Barack Obama": 3}),
        (["Andrés López Obrador", "López Obrador"], {"Andrés López Obrador": 2}),
        (["Al Gore", "Tipper Gore", "Gore"], {"Al Gore": 1, "Tipper Gore": 1, "Gore": 1}),
        (["Henry Ford", ("Ford", {"label": "ORG"})], {"Henry Ford": 1, "Ford": 1}),
    ],
)
def test_mentions_are_grouped(names, expected):
    targets = doc_of(*names)._.target_sentiments
    assert {target["target"]: len(target["mentions"]) for target in targets} == expected


def test_a_targets_summary():
    doc = doc_of(
        "Ana", "Bo", "ana", "Bo", "Cy", sentiments=[NEGATIVE, NEUTRAL, POSITIVE, POSITIVE, NEUTRAL]
    )
    assert [target["label"] for target in doc._.target_sentiments] == [
        "mixed",
        "positive",
        "neutral",
    ]
    assert doc._.target_sentiments[0] == {
        "target": "Ana",
        "mentions": [[0, 3], [7, 10]],
        "counts": {"negative": 1, "neutral": 0, "positive": 1},
        "score": pytest.approx((-0.7 + 0.75) / 2),
        "label": "mixed",
        "aspects": [],
    }


def test_a_span_in_two_places_counts_once():
    doc = doc_of("Ana")
    doc.spans["targets"] = [Span(doc, 0, 1, span_id="Ana Ruiz")]
    assert [(t["target"], t["mentions"]) for t in doc._.target_sentiments] == [
        ("Ana Ruiz", [[0, 3]])
    ]


TYPES = {"P": "PERSON", "O": "ORG", "R": "PRODUCT", "L": "LOC"}


def marked(tagged):
    """From "[P Ana] left": the text and its mentions."""
    text, mentions = "", []
    for plain, kind, name in re.findall(r"([^\[]*)(?:\[(.) ([^\]]*)\])?", tagged):
        text += plain + name
        if name:
            mentions.append(NameMention(len(text) - len(name), len(text), TYPES[kind]))
    return text, mentions


@pytest.mark.parametrize(
    ("tagged", "name"),
    [
        ("[O @British_Airways] and [O British Airways], or [O BA]", "British Airways"),
        ("[O coca cola], [O Coca-Cola], [O @CocaCola]", "Coca-Cola"),
        ("[O nestle] is [O Nestlé], or [O Nestlé S.A.]", "Nestlé S.A."),
        ("[P Anna Keller] spoke. Ms [P Keller] won. [P Keller] left.", "Anna Keller"),
        ("[P Dr. Anna Keller] spoke. [P Ms Keller] won. [P Anna Keller] left.", "Anna Keller"),
        ("[P Anna Keller] spoke. Ms [O Keller] won.", "Anna Keller"),
        ("[P Nora Quinn] is great. [P Nora] never disappoints.", "Nora Quinn"),
        ("[P Hillary Rodham Clinton], [P Hillary Clinton], [P Clinton]", "Hillary Rodham Clinton"),
        ("[P Martin Luther King Jr.] spoke, and [P King] wrote.", "Martin Luther King Jr."),
        ("[P Pedro Sánchez Pérez] habló. El [P presidente Sanchez] calló.", "Pedro Sánchez Pérez"),
        ("[P Marta Ruiz] llegó. La Sra. [P Ruiz] habló.", "Marta Ruiz"),
        ("[O Acme] is [O Acme Corp.], or [O the Acme Corporation]", "the Acme Corporation"),
        ("[O Delta Air Lines] and [O @Delta]", "Delta Air Lines"),
        ("[O Grupo Bimbo] y [O Bimbo]", "Grupo Bimbo"),
        ("[O @AppleSupport] help, [O Apple] broke it", "Apple"),
        ("[O McDonald's] or [O McDonalds]", "McDonalds"),
        (
            "[O Northern Development Bank] ([O NDB]) said. The [O NDB] is.",
            "Northern Development Bank",
        ),
        ("[O NDB] ([O Northern Development Bank]) said", "Northern Development Bank"),
        ("[O Petróleos Mexicanos] ([O Pemex]) y [O PEMEX]", "Petróleos Mexicanos"),
        ("[O Apple] (NASDAQ: [O AAPL]) rose, and [O $AAPL] fell", "Apple"),
        ("[O @Ryanair] thank you [O ryan]", "@Ryanair"),
        ("[P Yuto Totsuka] fell, and [O Totsuka] lost", "Yuto Totsuka"),
        ("[P Tom Brady] won. [P Tom Brady Bill] and [P Tom Brady] left", "Tom Brady"),
        ("My [R Galaxy S23] is fine; the [R S23] lasts", "Galaxy S23"),
    ],
)
def test_one_target_in_a_text(tagged, name):
    text, mentions = marked(tagged)
    assert group_mentions(text, mentions) == [(name, list(range(len(mentions))))]


@pytest.mark.parametrize(
    "tagged",
    [
        "[P Bill Clinton] and [P Hillary Clinton] met. [P Clinton] spoke.",
        "[P Nora Quinn] and [P Nora Webb] met. [P Nora] spoke.",
        "Mr [P Keller] and Mrs [P Keller]",
        "El [P Sr. Ruiz] y la [P Sra. Ruiz]",
        "[P Donald Trump] and [P Donald Trump Jr.]",
        "[P George W. Bush] and [P George H. W. Bush]",
        "[P Prince Harry] met [P Harry Kane]",
        "[P Anna Keller] wrote to [P @keller]",
        "[P Paris Hilton] flew to [L Paris]",
        "[P Michael Jordan] visited [L Jordan]",
        "[R Galaxy S23] or [R Galaxy S24] or [R Galaxy S23+] or [R Galaxy S23 Ultra]",
        "[R iPhone 14], [R iPhone 14 Pro], [R iPhone]",
        "[R Pixel 4] and [R Pixel 4s]",
        "[R Coke] or [R Diet Coke] or [R Coke Zero]",
        "[O Apple] makes [R Apple Music] and [R AppleCare]",
        "[O Manchester United], [O Manchester City], [L Manchester]",
        "[O Real Madrid] juega en [L Madrid]",
        "[O American Airlines], [O American Express], [O American]",
        "[O Bank of America] and [O British Airways]: [O BA] fell",
        "[P Sam Reed] ([O SNP]) and [O Unisys] ([L US])",
        "[O Acme] ([O Zenith]) and [O Amazon] ([R Alexa])",
        "[L US] and [L US Samoa]",
        "[O UPS] and [O UP]",
    ],
)
def test_names_that_stay_apart_in_a_text(tagged):
    text, mentions = marked(tagged)
    assert len({name for name, _ in group_mentions(text, mentions)}) == len(mentions)


@pytest.mark.parametrize(
    ("tagged", "expected"),
    [
        (
            "[P Leo Marsh] led. [P Marsh] won. [P Marsh] thanked [P Ida Marsh]. [P Marsh] left.",
            [("Leo Marsh", [0, 1, 2, 4]), ("Ida Marsh", [3])],
        ),
        (
            "[P Leo Marsh] founded [P Marsh Co]. [P Marsh] left [O the Marsh Company].",
            [("Leo Marsh", [0, 2]), ("the Marsh Company", [1, 3])],
        ),
    ],
)
def test_a_surname_is_the_main_persons(tagged, expected):
    assert group_mentions(*marked(tagged)) == expected


def test_a_subject_takes_its_other_spellings_and_needs_none():
    text, mentions = marked("[O Monzo] beats [O Revolut Ltd]")
    assert group_mentions(text, mentions, "revolut") == [("Monzo", [0]), ("revolut", [1])]
    assert group_mentions(text, mentions[:1], "Wise") == [("Monzo", [0]), ("Wise", [])]


WORDS = st.sampled_from(
    ["Mr", "Mrs", "Ana", "Ruiz", "Inc", "Jr.", "the", "AR", "&", "@a", "(", "s"]
)


@given(st.lists(st.tuples(st.sampled_from("POLR"), st.lists(WORDS, min_size=1, max_size=4))))
def test_every_mention_is_in_exactly_one_target(names):
    text, mentions = marked(" (".join(f"[{kind} {' '.join(words)}]" for kind, words in names))
    groups = group_mentions(text, mentions)
    assert sorted(position for _, own in groups for position in own) == list(range(len(names)))


@pytest.mark.parametrize(
    ("tagged", "expected"),
    [
        ("[O Acme Corp.] reported. The company lied. The firm paid.", ["The company", "The firm"]),
        ("[O Acme] informó. La empresa mintió.", ["La empresa"]),
        ("Dr. [P Ana Ruiz] spoke in [L Oslo]. But she lied.", ["she"]),
        ("[O Acme] reported. Rain fell. The company lied.", []),
        ("[O Acme] reported. The airline [O Iberia] lied.", []),
        ("[O Acme] reported. The Bank of Spain lied.", []),
        ("[O Acme] reported. It lied. The firm paid.", ["It", "The firm"]),
        ("[O Acme] reported. He lied.", []),
        ("[P @ana] look. She lied.", []),
        ("[P Ana Ruiz] spoke. She said it was awful.", []),
    ],
)
def test_sentences_that_go_on_about_the_first_name(tagged, expected):
    text, mentions = marked(tagged)
    found = [(position, text[start:end]) for position, (start, end) in follow_ups(text, mentions)]
    assert found == [(0, words) for words in expected]
