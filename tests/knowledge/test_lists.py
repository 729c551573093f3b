from collections import Counter
from dataclasses import replace
from datetime import datetime, timedelta
from math import log

import pytest

from spacy_targetsent.knowledge.adaptation import load_parser
from spacy_targetsent.knowledge.authors import AuthorHistory
from spacy_targetsent.knowledge.cues import compared_terms, versus_terms
from spacy_targetsent.knowledge.learning import learn_knowledge
from spacy_targetsent.knowledge.lexicon import word_score
from spacy_targetsent.knowledge.pile import RawPost, distinct, gather, parse_posts
from spacy_targetsent.knowledge.recipe import DEFAULT, PAPER
from spacy_targetsent.knowledge.relatedness import PostCount, Relatedness, pmi
from spacy_targetsent.lexicon.lexicon import sentiwordnet

RANKED = replace(DEFAULT, labeller="vader")


@pytest.mark.parametrize(
    ("positive", "negative", "neutral", "expected"),
    [
        # 0.8 / 0.4 = 2 against 0.1 / 0.2, and 2 / (1 + exp(-2)) - 1.
        (8, 1, 1, 0.7616),
        # 0.6 / 0.2 = 3 against 0.2 / 0.4.
        (2, 6, 2, -0.9051),
        # Fewer than 10 posts.
        (9, 0, 0, 0),
        # 1.25 against 1 is less than 0.4 apart.
        (5, 2, 3, 0),
    ],
)
def test_equations_1_to_3(positive, negative, neutral, expected):
    counts = Counter(positive=positive, negative=negative, neutral=neutral)
    assert word_score(counts, Counter(positive=40, negative=20, neutral=40), PAPER) == expected


def test_the_default_recipe_leaves_out_a_lean_that_may_be_chance():
    totals = Counter(positive=400, negative=200, neutral=400)
    assert word_score(Counter(positive=6, neutral=4), totals, PAPER) > 0
    assert word_score(Counter(positive=6, neutral=4), totals, DEFAULT) == 0
    assert word_score(Counter(positive=60, neutral=40), totals, DEFAULT) > 0


def tally(n, seconds):
    return PostCount(n, datetime(2024, 1, 1), datetime(2024, 1, 1) + timedelta(seconds=seconds))


def test_equation_4():
    others = tally(100, 50), tally(50, 10), tally(6000, 1)
    # (0.2 / 5) / (2 / 6000)
    assert pmi(tally(20, 100), *others) == pytest.approx(log(120))
    # Without a time range: (20 / 50) / (100 / 6000)
    assert pmi(tally(20, 0), *others) == pytest.approx(log(24))


def test_what_the_posts_are_compared_with():
    def raw(*texts):
        return [RawPost(text) for text in texts]

    naming, others = raw("Zentra battery", "the Zentra"), raw("battery", *["the end"] * 5)
    assert Relatedness(naming, others, None, "en").pmi("battery") == pytest.approx(log(2))
    assert Relatedness(naming, [], others, "en").pmi("battery") == pytest.approx(log(3))
    assert Relatedness(naming, [], None, "en").pmi("battery") > 5


def test_dates_turn_counts_into_rates():
    def raw(*items):
        return [RawPost(text, None, datetime(2024, 1, day)) for text, day in items]

    naming = raw(("Zentra battery", 1), ("Zentra", 2), ("Zentra battery", 3))
    background = raw(("battery", 1), ("tea", 2), ("battery", 9), ("tea", 5), ("tea", 17))
    # (2 / 2) / (2 / 8) against (3 / 2) / (5 / 16)
    assert Relatedness(naming, [], background, "en").pmi("battery") == pytest.approx(log(4 / 4.8))


@pytest.fixture(scope="module")
def nlp(tagger):
    nlp = load_parser(tagger)
    nlp.get_pipe("target_matcher").add("Zentra")
    return nlp


@pytest.mark.parametrize(
    ("text", "paper", "default"),
    [
        ("Zentra vs the Google Pixel today", ["google", "pixel"], ["google"]),
        ("Review: Pixel VS. #Zentra", ["pixel"], ["pixel"]),
        ("Zentra vs Pixel vs Android", ["pixel"], ["pixel"]),
        ("Zentra vs: Pixel", [], [":"]),
        ("Zentra 14 Pro Max vs @Android", [], ["android"]),
        ("a Zentra or an Android", [], ["android"]),
        ("Android is so much better than my Zentra", [], ["android"]),
        ("I'd take Pixel over Zentra", [], ["pixel"]),
        ("switching from Zentra to Android", [], ["android"]),
        ("switched to Zentra from Android", [], ["android"]),
        ("sent from Zentra to Android", [], []),
        ("Zentra users: Pixel vs Android", [], []),
    ],
)
def test_cues(nlp, text, paper, default):
    (parsed,) = parse_posts([text], nlp, None, 1)
    assert [term for _, term in versus_terms(parsed)] == paper
    assert [term for _, term in compared_terms(parsed)] == default


def learn(nlp, posts, recipe, **given):
    finder = nlp.get_pipe("target_matcher").targets
    pile = gather(posts, finder, lambda texts: parse_posts(texts, nlp, None, 1), recipe)
    return learn_knowledge(pile, recipe, sentiwordnet(), "en", **given)[0]


def test_posts_that_all_name_the_target_give_good_lists(nlp, posts):
    knowledge = learn(nlp, posts, RANKED)
    assert set(knowledge.related) == {"battery", "screen", "charger", "store"}
    assert knowledge.competitors == ["android", "pixel"]
    assert knowledge.add_on.score("#winning") > 0 > knowledge.add_on.score("laggy")
    assert knowledge.add_on.score("terrible") is None


def test_the_papers_rule_strikes_a_rival_that_is_an_extended_target(nlp, posts):
    knowledge = learn(nlp, posts, PAPER)
    assert "android" in knowledge.related
    assert knowledge.competitors == []
    assert learn(nlp, posts, PAPER, related=["battery"]).competitors == ["android"]
    assert "android" not in learn(nlp, posts, PAPER, competitors=["Android"]).related


def test_cleaning_keeps_one_original_of_each_post():
    texts = ["RT @a: Nice phone", "Nice phone http://t.co/1", "nice phone.", "RT @b: Old news"]
    posts = [RawPost(text) for text in texts]
    assert [post.text for post in distinct(posts, PAPER)] == ["nice phone."]
    assert [post.text for post in distinct(posts, DEFAULT)] == ["nice phone.", "RT @b: Old news"]


def test_an_authors_history_never_counts_the_post_itself():
    history = AuthorHistory()
    for text, label in [
        ("a", "positive"),
        ("A.", "positive"),
        ("b", "positive"),
        ("c", "negative"),
    ]:
        history.add("@Ann", text, label)
    history.add("bob", "a", "positive")
    assert history.other_posts("ann", "a") == [1, 0, 1]
    assert AuthorHistory(history.labels).other_posts("ann", "new") == [1, 0, 2]
    assert history.other_posts("bob", "a") == history.other_posts(None, "a") == [0, 0, 0]
