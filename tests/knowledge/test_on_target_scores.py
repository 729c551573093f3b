import shutil
from math import inf

import pytest
import spacy
from spacy.tokens import DocBin

from spacy_targetsent.knowledge.features import PostFacts, extract_features
from spacy_targetsent.knowledge.learning import Knowledge
from spacy_targetsent.knowledge.pile import PreparedPost, vader_label
from spacy_targetsent.knowledge.posts import ParsedPost
from spacy_targetsent.knowledge.recipe import PAPER
from spacy_targetsent.knowledge.scoring import SentimentWord, Tree, target_label
from spacy_targetsent.lexicon.lexicon import Lexicon, sentiwordnet

MOM = (
    "I/PRON/1 hate/VERB/1 when/SCONJ/5 my/PRON/4 mom/NOUN/5 annoying/VERB/1 me/PRON/5 with/ADP/5 "
    "questions/NOUN/7 about/ADP/8 her/PRON/11 iphone/NOUN/9"
)
ANDROID = (
    "I/PRON/1 lost/VERB/1 my/PRON/3 iPhone/PROPN/1 and/CCONJ/1 have/VERB/1 to/PART/7 use/VERB/5 "
    "this/DET/10 shitty/ADJ/10 Android/PROPN/7"
)


def relabel(label, words):
    return target_label(label, words, PAPER.neutral_threshold, PAPER.invert_threshold)


def facts(doc, target, related=(), competitors=()):
    knowledge = Knowledge(sentiwordnet(), Lexicon(), related, competitors)
    parsed = PreparedPost(ParsedPost.from_doc(doc), [range(target, target + 1)], None)
    return knowledge.facts(parsed, [0, 0, 0], PAPER)


def test_distance_follows_the_tree_and_crosses_sentences_at_their_roots():
    assert Tree([1, 1, 1, 4, 4, 6, 6]).distances([0]) == [0, 1, 2, 3, 2, 4, 3]
    assert Tree([0, 0, 1, 2, 3]).distances([0, 4]) == [0, 1, 2, 1, 0]
    assert Tree([0, 0]).distances([]) == [inf, inf]


def test_a_target_is_scored_as_if_it_were_the_only_one():
    def words(*targets):
        nlp = spacy.blank("en")
        matcher = nlp.add_pipe("target_matcher")
        for target in targets:
            matcher.add(target)
        nlp.add_pipe("competitor_matcher").add("Zeta Air")
        nlp.add_pipe("target_lexicon").add({"snappy": 0.8, "laggy": -0.6})
        nlp.add_pipe("target_scorer")
        # The second target is part of the competitor's name, so their competitors' tokens differ.
        doc = nlp("Zorp is not laggy, but snappy Zeta Air is laggy")
        return {span.id_: span._.on_target_words for span in doc.spans["targets"]}

    assert words("Zorp", "Zeta") == words("Zorp") | words("Zeta")
    assert [word["to_competitor"] for word in words("Zorp", "Zeta")["Zeta"]] == [5, 2, 2]


def test_the_papers_example_of_mom_turns_neutral(parsed):
    doc = parsed(MOM)
    words = facts(doc, 11).words
    assert words[0] == (1, -0.75, 5, inf, 0)
    assert vader_label(PreparedPost(ParsedPost.from_doc(doc), [range(11, 12)], None)) == "negative"
    assert relabel("negative", words) == "neutral"


def test_vader_does_not_read_the_targets_name(parsed):
    post = ParsedPost.from_doc(parsed("@united/PROPN/0 flight/NOUN/0"))
    assert vader_label(PreparedPost(post, [], None)) == "positive"
    assert vader_label(PreparedPost(post, [range(1)], None)) == "neutral"


def test_a_complaint_about_a_competitor_is_inverted(parsed):
    doc = parsed(ANDROID)
    # Algorithm 2 wants opposite signs, and with no kind word both scores are negative.
    words = facts(doc, 3, competitors=["android"]).words
    assert words[-1] == (9, -0.75, 5, 1, 0)
    assert relabel("negative", words) == "neutral"
    doc = parsed("iPhone/PROPN/1 good/ADJ/1 unlike/ADP/1 shitty/ADJ/4 Android/PROPN/2")
    # On the target: 0.634 / 1 - 0.75 / 4 = 0.447. On the competitor: 0.634 / 2 - 0.75 = -0.433.
    assert relabel("negative", facts(doc, 0, competitors=["android"]).words) == "positive"


@pytest.mark.parametrize(
    ("label", "words", "expected"),
    [
        # Algorithm 1: |0.6 - 0.6 / d| / 0.6 is 0.5 at distance 2, and 0.667 at 3.
        ("positive", [(0.6, 2, inf)], "positive"),
        ("positive", [(0.6, 3, inf)], "neutral"),
        ("negative", [(-0.6, 3, inf)], "neutral"),
        ("positive", [], "positive"),
        ("positive", [(0.1, 1, inf), (0.2, 1, inf), (-0.3, 9, inf)], "positive"),
        # Algorithm 2: on the target 0.5 - 0.2 = 0.3, on the competitor 0.125 - 0.8 = -0.675.
        ("negative", [(0.5, 1, 4), (-0.8, 4, 1)], "positive"),
        ("positive", [(-0.5, 1, 4), (0.8, 4, 1)], "negative"),
        ("neutral", [(0.5, 1, 4), (-0.8, 4, 1)], "neutral"),
        # The label is not the competitor's: 0.8 - 0.125 and 0.2 - 0.5. Algorithm 1 gives 1.25.
        ("positive", [(0.8, 1, 4), (-0.5, 4, 1)], "neutral"),
        # The scores share a sign: -0.4 and -0.8.
        ("negative", [(-0.8, 2, 1)], "negative"),
        # They differ by 0.1 only: 0.05 and -0.05.
        ("negative", [(0.1, 1, 2), (-0.1, 2, 1)], "negative"),
    ],
)
def test_algorithms_1_and_2(label, words, expected):
    assert relabel(label, [SentimentWord(0, *word) for word in words]) == expected


@pytest.mark.parametrize(
    ("word", "expected"),
    [
        ((0.6, 2, 3), 0.3),
        ((-0.6, 2, 3), -0.3),
        ((-0.6, 3, 2), 0.3),
        ((0.6, 3, 1), -0.6),
        ((0.6, 2, 2), 0.3),
    ],
)
def test_equation_5(word, expected):
    assert SentimentWord(0, *word).on_target_score == expected


def test_a_related_term_stands_for_the_target_at_a_distance_of_at_least_1(parsed):
    doc = parsed("iPhone/PROPN/1 has/VERB/1 problem/NOUN/1")
    assert [word.to_target for word in facts(doc, 0).words] == [2]
    assert [word.to_target for word in facts(doc, 0, related=["problem"]).words] == [1]


def test_features(parsed):
    post = ParsedPost.from_doc(parsed("the/DET/1 phone/NOUN/1 not/PART/1 phone/NOUN/1"))
    words = [SentimentWord(0, *word) for word in [(0.5, 2, inf), (-0.5, 4, 1), (-0.5, 1, 2)]]
    features = extract_features(PostFacts(post, words, [1, 0, 3], None), PAPER.features)
    assert features == {
        "word:phone": 1,
        "word:not": 1,
        "pos:NOUN": 1,
        "pos:PART": 1,
        "on-target:positive": 0.75,
        "on-target:negative": -0.5,
        "author:negative": 0.25,
        "author:neutral": 0,
        "author:positive": 0.75,
    }


@pytest.fixture(scope="module")
def nlp():
    nlp = spacy.blank("en")
    matcher = nlp.add_pipe("target_matcher")
    matcher.add("Best Buy", related=["staff"])
    matcher.add("Costco")
    nlp.add_pipe("competitor_matcher").add("Walmart")
    nlp.add_pipe("target_lexicon").base = Lexicon.from_scores({"best": 1, "good": 0.6, "bad": -0.6})
    nlp.add_pipe("target_scorer")
    return nlp


@pytest.mark.parametrize(
    ("text", "scores"),
    [
        ("Best Buy", [0]),
        ("Best Buy is good", [0.3]),
        ("Best Buy is not good", [-0.2]),
        ("Best Buy ? No , good", [0.15]),
        ("Best Buy beats that bad Walmart", [0.6]),
        ("Best Buy and Costco have good staff", [0.6, 0.3]),
    ],
)
def test_without_a_parser_distance_is_in_tokens(nlp, text, scores):
    doc = nlp(text)
    assert [span._.on_target_score for span in doc.spans["targets"]] == pytest.approx(scores)


@pytest.mark.parametrize(
    ("text", "sign"),
    [
        ("Pepsi is better than Coke", 1),
        ("Coke is better than Pepsi", -1),
        ("Pepsi is so much better than Coke", 1),
        ("Coke is so much better than my #Pepsi", -1),
        ("Coke is worse than Pepsi", 1),
        ("Coke is not better than Pepsi", 1),
        ("Pepsi is less tasty than Coke", -1),
        ("Water is better than Pepsi", -1),
        ("Pepsi is better than ever", 1),
        ("Pepsi es mucho mejor que Coke", 1),
        ("Coke es mejor que Pepsi", -1),
        ("Coke es más rica que la Pepsi", -1),
        ("Qué rica que es Pepsi", 1),
    ],
)
def test_a_comparison_counts_by_its_direction(text, sign):
    assert sign * colas()(text).ents[0]._.on_target_score > 0


def colas():
    nlp = spacy.blank("en")
    nlp.add_pipe("target_matcher").add("Pepsi")
    nlp.add_pipe("competitor_matcher").add("Coke")
    scores = {"better": 1, "worse": -1, "tasty": 1, "mejor": 1, "rica": 1}
    nlp.add_pipe("target_lexicon").base = Lexicon.from_scores(scores)
    nlp.add_pipe("target_scorer")
    return nlp


def test_a_scorer_that_an_earlier_release_saved_still_gives_a_tie_to_the_target(tmp_path):
    def score(folder):
        return spacy.load(folder)("Coke is better than Pepsi").ents[0]._.on_target_score

    colas().to_disk(tmp_path / "first")
    assert score(tmp_path / "first") == -0.5
    shutil.rmtree(tmp_path / "first" / "target_scorer")
    spacy.load(tmp_path / "first").to_disk(tmp_path / "second")
    assert score(tmp_path / "first") == score(tmp_path / "second") == 0.5


def test_each_word_is_available_as_data_that_can_be_saved(nlp):
    saved = DocBin(docs=[nlp("Costco is good")], store_user_data=True).to_bytes()
    (doc,) = DocBin().from_bytes(saved).get_docs(nlp.vocab)
    assert list(doc.spans["targets"][0]._.on_target_words) == [
        {
            "text": "good",
            "start": 10,
            "lexicon_score": 0.6,
            "to_target": 2,
            "to_competitor": None,
            "score": 0.3,
        }
    ]


def test_the_scorer_says_that_it_needs_the_matcher(nlp):
    with pytest.raises(ValueError, match="target_matcher"):
        nlp("Costco", disable=["target_matcher"])
