import re
from collections import Counter
from dataclasses import replace
from datetime import datetime, timedelta
from functools import cache
from itertools import zip_longest
from math import log

import numpy as np
import pytest
import spacy

from spacy_targetsent.knowledge.adaptation import load_parser
from spacy_targetsent.knowledge.authors import AuthorHistory
from spacy_targetsent.knowledge.cues import compared_names, versus_terms
from spacy_targetsent.knowledge.learning import learn_knowledge
from spacy_targetsent.knowledge.lexicon import confirmed_words, word_judge, word_score
from spacy_targetsent.knowledge.pile import (
    OtherName,
    Pile,
    PreparedPost,
    RawPost,
    Sample,
    distinct,
    gather,
    parse_posts,
)
from spacy_targetsent.knowledge.posts import ParsedPost
from spacy_targetsent.knowledge.recipe import DEFAULT, PAPER
from spacy_targetsent.knowledge.relatedness import PostCount, Relatedness, pmi
from spacy_targetsent.lexicon.lexicon import Lexicon, sentiwordnet
from spacy_targetsent.neural.model import bundled_model

blank = cache(spacy.blank)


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
    ("text", "terms"),
    [
        ("Zentra vs the Google Pixel today", ["google", "pixel"]),
        ("Review: Pixel VS. #Zentra", ["pixel"]),
        ("Zentra vs Pixel vs Android", ["pixel"]),
        ("Zentra vs: Pixel", []),
        ("Zentra 14 Pro Max vs @Android", []),
        ("Zentra users: Pixel vs Android", []),
    ],
)
def test_the_papers_cue(nlp, text, terms):
    (parsed,) = parse_posts([text], nlp, None, 1)
    assert list(versus_terms(parsed)) == terms


def prepared(text, lang="en", aspects=(), sentiment="neutral"):
    """As if a model had found every run of capitalised words, and was positive."""
    post = ParsedPost.from_doc(blank(lang)(text))
    found = [
        (match[0], *post.tokens_at([match.span()]))
        for match in re.finditer(r"@?(?:\b[A-Z]\w+ ?)+(?<! )", text)
    ]
    mentions = [tokens for name, tokens in found if name == "Zentra"]
    names = tuple(
        OtherName(tokens, name, "place" if name == "Paris" else "brand", sentiment)
        for name, tokens in found
        if name != "Zentra"
    )
    return PreparedPost(post, mentions, np.array([0, 0, 1]), "brand", names, tuple(aspects))


@pytest.mark.parametrize(
    ("lang", "text", "expected"),
    [
        ("en", "Zentra vs the Google Pixel today", [("vs", "Google Pixel")]),
        ("en", "review: Pixel vs. #Zentra", [("vs", "Pixel")]),
        ("en", "Zentra 14 pro max vs @Android", [("vs", "@Android")]),
        ("en", "a Zentra or an Android", [("or", "Android")]),
        ("en", "Android is so much better than my Zentra", [("than", "Android")]),
        ("en", "Android is slow. it is better than Zentra", []),
        ("en", "Zentra, you are worse than Nokia", [("than", "Nokia")]),
        ("en", "I'd take Pixel over Zentra", [("over", "Pixel")]),
        ("en", "switching from Zentra to Android", [("switch", "Android")]),
        ("en", "moved to Zentra from Android", [("switch", "Android")]),
        ("en", "sent from Zentra to Android", []),
        ("en", "Zentra users: Pixel vs Android", []),
        ("es", "Entel es mucho mejor que Zentra", [("than", "Entel")]),
        ("es", "creo que Entel compra Zentra", []),
        ("es", "¿Zentra o Entel?", [("or", "Entel")]),
        ("es", "me cambié de Zentra a Entel", [("switch", "Entel")]),
    ],
)
def test_cues(lang, text, expected):
    found = compared_names(prepared(text, lang), lang)
    assert [(cue, name.text) for cue, name in found] == expected


def pile_of(parsed, authors=()):
    samples = [
        Sample(RawPost(post.post.text, author), post, "positive")
        for post, author in zip_longest(parsed, authors)
    ]
    return Pile(len(samples), samples, samples, [], AuthorHistory())


def ranked_lists(parsed, authors=()):
    return learn_knowledge(pile_of(parsed, authors), DEFAULT, Lexicon())[0]


def test_a_competitor_is_another_name_of_the_targets_kind():
    rivals = ["Samsung", "@Samsung", "Samsung Galaxy", "Pixel A7", "Paris", "Zentras", "@Ana"]
    parsed = [prepared(f"Zentra vs {rival}") for rival in rivals * 2]
    # Its maker comes up all the time, and so at a cue now and then.
    parsed += [prepared("Zentra by Acme")] * 300 + [prepared("Zentra vs Acme")] * 2
    # A name that is blamed wherever the target is praised.
    parsed += [prepared("Zentra works and Nokia does not", sentiment="negative")] * 5
    assert ranked_lists(parsed).competitors == ["Samsung", "Pixel", "Nokia"]


def test_the_targets_initials_are_no_competitor():
    posts = [prepared(f"Zentra vs {rival}") for rival in ("ZA", "Nokia") * 2]
    spelled = posts[0].post.text.replace("Zentra", "ZenAir")
    posts[0] = posts[0]._replace(post=replace(posts[0].post, text=spelled))
    assert ranked_lists(posts).competitors == ["Nokia"]


def test_one_busy_account_makes_no_term():
    parsed = [prepared("Zentra vs Nokia, a charger", aspects=["charger"])] * 9
    assert (ranked_lists(parsed).related, ranked_lists(parsed).competitors) == (
        ["charger"],
        ["Nokia"],
    )
    knowledge = ranked_lists(parsed, ["ann"] * 9)
    assert (knowledge.related, knowledge.competitors) == ([], [])


def test_related_terms_are_the_aspects_as_most_people_write_them():
    written = ["Atención al cliente", "atención al cliente", "atencion al cliente", "techguy99"]
    parsed = [prepared(f"Zentra {x} @techguy99", "es", [x]) for x in written * 3]
    assert ranked_lists(parsed).related == ["atención al cliente"]


def learn(nlp, posts, recipe, **given):
    finder = nlp.get_pipe("target_matcher").targets
    pile = gather(posts, finder, lambda texts: parse_posts(texts, nlp, None, 1), recipe)
    return learn_knowledge(pile, recipe, sentiwordnet(), **given)[0]


def test_the_papers_lists(nlp, posts):
    knowledge = learn(nlp, posts, replace(PAPER, word_min_posts=4))
    assert set(knowledge.related) == {"battery", "screen", "charger", "store"}
    assert knowledge.competitors == ["android"]
    assert knowledge.add_on.score("#winning") > 0 > knowledge.add_on.score("laggy")
    assert knowledge.add_on.score("terrible") is None


def test_as_written_the_papers_rule_strikes_a_rival_that_is_an_extended_target(nlp, posts):
    recipe = replace(PAPER, word_min_posts=1, competitors_win=False)
    knowledge = learn(nlp, posts, recipe)
    assert "android" in knowledge.related
    assert knowledge.competitors == []
    assert learn(nlp, posts, recipe, related=["battery"]).competitors == ["android"]
    assert "android" not in learn(nlp, posts, recipe, competitors=["Android"]).related


def test_user_names_stay_out_of_the_papers_lists():
    nlp = load_parser("blank:en")
    nlp.get_pipe("target_matcher").add("Zentra")
    ends = ["@michael great #jo88 jo88 charger", "terrible", "Zentra vs @michael"]
    posts = [RawPost(f"{n} Zentra {end}", f"jo{n}") for n in range(70, 90) for end in ends]
    knowledge = learn(nlp, posts, PAPER)
    learned = {*knowledge.related, *knowledge.competitors, *knowledge.add_on.table}
    assert "charger" in learned
    assert not [term for term in learned if "michael" in term or "jo88" in term]


def test_a_word_must_lean_by_itself_and_not_only_by_its_topic():
    scores = {"horrible": -0.9, "airport": -0.6, "wonderful": -0.5, "#zentrafail": -0.8}
    judge = word_judge(bundled_model(), "Zentra", "en", 1)
    assert list(confirmed_words(scores, judge)) == ["horrible", "#zentrafail"]


def test_cleaning_keeps_one_original_of_each_post():
    texts = ["RT @a: Nice phone", "Nice phone http://t.co/1", "nice phone.", "RT @b: Old news"]
    assert distinct([RawPost("rt ana: an export without signs")], PAPER) == []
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
