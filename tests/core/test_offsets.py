"""Normalisation, pieces, windows and token spans, all of which index the original text."""

import pytest
import spacy
from hypothesis import given
from hypothesis import strategies as st
from spacy.tokens import Span
from tokenizers import Tokenizer

from spacy_targetsent.neural.pieces import cut_into_pieces
from spacy_targetsent.neural.storage import BUNDLED_FOLDER
from spacy_targetsent.neural.tidying import close_lines, tidy
from spacy_targetsent.neural.windows import MAX_PIECES, cut_into_windows
from spacy_targetsent.spans import spans_at
from spacy_targetsent.text import blank_markup, normalise

TOKENIZER = Tokenizer.from_file(str(BUNDLED_FOLDER / "tokenizer.json"))
BLANK = spacy.blank("en")
AWKWARD = [
    "a",
    " ",
    "\n",
    "&amp;",
    "&#10;",
    "e\u0301",
    "👍🏽",
    "https://t.co/x",
    "ﬁ",
    "▁",
    "漢",
    ".@",
    "SO BAD",
    "İß",
    "!!!!!!",
    "<br>",
]
texts = st.lists(st.sampled_from(AWKWARD) | st.text(max_size=4), max_size=20).map("".join)


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("AT&amp;T &amp;amp; &lt;3", "AT&T & <3"),
        ("see:https://t.co/Ab1, ok", "see: http, ok"),
        ("Pe\u0301rez ❤️ 👍🏽", "Pérez ❤ 👍"),
        ("it’s 𝐛𝐨𝐥𝐝\xa0…", "it's bold ..."),
    ],
)
def test_normalise(text, expected):
    assert normalise(text).text == expected


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("LOVE MY PIXEL, BUT VERIZON IS AWFUL", "Love my Pixel, but Verizon is awful"),
        ("Love My Iphone. Don'T Buy From Kwiksave", "Love my iPhone. Don't buy from Kwiksave"),
        ("ODIO A @MOVISTAR, ES PÉSIMO", "Odio a @MOVISTAR, es pésimo"),
        ("the WORST idea from NASA and NDBX", "the worst idea from NASA and NDBX"),
        ("Nike Adidas Puma", "Nike Adidas Puma"),
        ("I saw the New York Stock Exchange today", "I saw the New York Stock Exchange today"),
        ('Good\\nNike is <a href="x">here</a><br>Adidas', "Good. Nike is here. Adidas"),
        ("a line\nwrapped here.\nNext", "a line wrapped here. Next"),
        ("1 < 2 and <Nike> !!!!!!!!!!", "1 < 2 and <Nike> !!!!"),
    ],
)
def test_tidy(text, expected):
    assert close_lines(normalise(tidy(text))).text.split() == expected.split()


@given(texts)
def test_tidying_moves_no_offset(text):
    assert len(tidy(text)) == len(text)


@given(texts)
def test_normalised_characters_point_into_the_original(text):
    plain, starts, ends = normalise(text)
    assert len(plain) == len(starts) == len(ends)
    assert all(0 <= start < end <= len(text) for start, end in zip(starts, ends, strict=True))
    assert list(starts) == sorted(starts)


@given(texts)
def test_pieces_are_in_order_and_cover_every_ascii_letter(text):
    pieces = cut_into_pieces(TOKENIZER, text)
    assert list(pieces.starts) == sorted(pieces.starts)
    assert list(pieces.ends) == sorted(pieces.ends)
    assert (pieces.word_starts < pieces.word_ends).all()
    assert (pieces.word_ends[:-1] <= pieces.word_starts[1:]).all()
    covered = {i for span in zip(pieces.starts, pieces.ends, strict=True) for i in range(*span)}
    shown = blank_markup(text)
    assert {i for i, char in enumerate(shown) if char.isascii() and char.isalpha()} <= covered


@given(st.lists(st.integers(1, 300), min_size=1, max_size=8))
def test_windows_own_each_piece_once_and_keep_sentences_whole(lengths):
    text = " ".join("word " * length + "end." for length in lengths)
    pieces = cut_into_pieces(TOKENIZER, text)
    windows = cut_into_windows(text, pieces)
    assert [i for window in windows for i in window.owned] == list(range(len(pieces.ids)))
    assert all(len(read) <= MAX_PIECES and set(owned) <= set(read) for read, owned in windows)
    if max(lengths) < MAX_PIECES - 2:
        assert all(text[pieces.ends[window.read[-1]] - 1] == "." for window in windows)


@given(st.text("ab.@/ ", min_size=1, max_size=20), st.data())
def test_spans_are_exact_in_a_bare_doc(text, data):
    start = data.draw(st.integers(0, len(text) - 1))
    end = data.draw(st.integers(start + 1, len(text)))
    doc = BLANK(text)
    (span,) = spans_at(doc, [(start, end)])
    assert doc.text == text
    if text[start] != " " and text[end - 1] != " ":
        assert (span.start_char, span.end_char) == (start, end)


def test_spans_widen_once_the_doc_has_entities():
    doc = BLANK("Bob .@Apple")
    doc.ents = [Span(doc, 0, 1, "PERSON")]
    assert [span.text for span in spans_at(doc, [(5, 11)])] == [".@Apple"]


def test_splitting_keeps_sentence_boundaries_set_or_unset():
    text = "Hi there. See .@Apple now. Bye"
    doc = spacy.blank("en").add_pipe("sentencizer")(BLANK(text))
    before = [sentence.text for sentence in doc.sents]
    spans_at(doc, [(15, 21)])
    assert [sentence.text for sentence in doc.sents] == before
    doc = BLANK(text)
    spans_at(doc, [(15, 21)])
    assert not doc.has_annotation("SENT_START")


def test_splitting_keeps_everything_else():
    doc = BLANK("can't .@Apple")
    doc.cats, doc.user_data["note"], doc.spans["empty"] = {"news": 1.0}, "kept", []
    earlier_token = doc[0]
    spans_at(doc, [(7, 13)])
    assert [token.norm_ for token in doc] == ["can", "not", ".", "@apple"]
    assert (doc.cats, doc.user_data, [*doc.spans]) == ({"news": 1.0}, {"note": "kept"}, ["empty"])
    assert earlier_token.text == "ca"
