import pytest

from spacy_targetsent.tone import overall_tone

MENTIONS = {"+": ("positive", 0.8), "-": ("negative", -0.8), "=": ("neutral", 0.0)}


@pytest.mark.parametrize(
    ("signs", "label"),
    [
        ("=", "neutral"),
        ("=+", "positive"),
        ("==-", "negative"),
        ("+-", "mixed"),
        ("+=-", "mixed"),
        ("++-", "mixed"),
        ("+++---==", "mixed"),
        ("++++++-", "positive"),
        ("-----==+", "negative"),
        ("=========-", "neutral"),
        ("+========-", "neutral"),
    ],
)
def test_mentions_are_weighed(signs, label):
    assert overall_tone([MENTIONS[sign] for sign in signs]) == label


def test_a_row_that_is_mixed_stays_so():
    assert (
        overall_tone([("mixed", 0.1)]) == overall_tone([("mixed", 0.1), MENTIONS["+"]]) == "mixed"
    )
