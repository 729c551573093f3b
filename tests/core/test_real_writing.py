"""The shipped weights on names as people write them, and on other languages."""

import pytest

from spacy_targetsent.neural.model import bundled_model

POSITIVE, NEGATIVE = "positive", "negative"
CONTRAST = "love my Pixel, but Verizon is awful"


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (CONTRAST.upper(), {"PIXEL": POSITIVE, "VERIZON": NEGATIVE}),
        (CONTRAST.title(), {"Pixel": POSITIVE, "Verizon": NEGATIVE}),
        ("@Airtel kindly refund my money", {"@Airtel": NEGATIVE}),
        ("Te odio, Movistar", {"Movistar": NEGATIVE}),
        ("Acme is superb", {"Acme": POSITIVE}),
        ("I love Nike Adidas Puma", dict.fromkeys(["Nike", "Adidas", "Puma"], POSITIVE)),
        ("wendys doordash the promo failed", dict.fromkeys(["wendys", "doordash"], NEGATIVE)),
        ("Lovely evening by the lake #relax #chill #nature", {}),
        ("I used booking.com and it was awful", {"booking.com": NEGATIVE}),
        ("Read it at example.com/Nike/sale today", {}),
        ("@ana.bsky.social is brilliant", {"@ana.bsky.social": POSITIVE}),
        ("I hate Uber\\nNike is great", {"Uber": NEGATIVE, "Nike": POSITIVE}),
        ("Love the Pixel\n\nVerizon is awful", {"Pixel": POSITIVE, "Verizon": NEGATIVE}),
        ('<p>I love <a href="https://a.b/Uber">Nike</a></p>', {"Nike": POSITIVE}),
    ],
)
def test_names_and_their_sentiment(nlp, text, expected):
    assert {entity.text: entity._.sentiment for entity in nlp(text).ents} == expected


def test_a_mastodon_handle_is_one_name(nlp):
    assert [e.text for e in nlp("@ana@example.social is brilliant").ents] == ["@ana@example.social"]


@pytest.mark.parametrize(
    ("text", "is_read"),
    [
        ("Я люблю @Samsung", False),
        ("삼성 최고 @Samsung", False),
        ("Ich liebe mein Samsung, der Service ist wirklich sehr gut", False),
        ("Nike 😍", True),
        ("Nike ¯\\_(ツ)_/¯", True),
        ("I met 蔡徐坤 at the Nike store yesterday", True),
        ("Cada colegio enseñará diferentes idiomas", True),
        ("\x00\ud83d\ufffe\x85", True),
        ("", True),
    ],
)
def test_only_a_clearly_foreign_text_is_not_read(text, is_read):
    assert bundled_model().reads(text) == is_read
