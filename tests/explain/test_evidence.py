import pytest

from experiments.faithfulness import evidence_faithfulness
from spacy_targetsent import evidence, render


def test_each_name_has_its_own_evidence(nlp):
    doc = nlp("The Pixel is wonderful. My bill from Verizon this month is awful.")
    for span, expected in zip(doc.ents, ["wonderful", "awful"], strict=True):
        strongest = evidence(nlp, span)[0]
        assert strongest.word == doc.text[strongest.start : strongest.end] == expected


def test_a_long_text_is_weighed_only_near_the_span(nlp):
    doc = nlp("We met again on a weekday. " * 300 + "I hate Verizon.")
    words = evidence(nlp, doc.ents[-1], limit=None)
    assert (words[0].word, len(words)) == ("hate", 51)


def test_an_unscored_span_is_refused(nlp):
    with pytest.raises(ValueError, match="no sentiment"):
        evidence(nlp, nlp("hello there")[:1])


def test_evidence_matters_more_than_random_words(nlp, root):
    lines = (root / "examples" / "posts.csv").read_text("utf-8").splitlines()[1:]
    found = evidence_faithfulness(
        nlp, [line.split(",", 2)[2].strip('"') for line in lines], n_words=1
    )
    assert found["drop_top"] > 2 * found["drop_random"]


def test_the_view_is_coloured_and_escaped(nlp):
    html = render(nlp("love my Pixel, but Verizon is awful <script>alert(1)</script>"), page=True)
    assert "<script>" not in html
    assert (
        html.index("#9cc9ee") < html.index("Pixel") < html.index("#f6b58f") < html.index("Verizon")
    )
