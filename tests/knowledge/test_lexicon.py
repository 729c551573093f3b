import pytest
import spacy
from hypothesis import given, settings
from hypothesis import strategies as st

from experiments.word_tables import frequency_lines, sentiwordnet_lines
from spacy_targetsent.knowledge.learning import Knowledge
from spacy_targetsent.knowledge.list_files import read_terms, write_lists
from spacy_targetsent.knowledge.posts import ParsedPost
from spacy_targetsent.lexicon.lexicon import Lexicon, sentiwordnet
from spacy_targetsent.lexicon.words import shorten_repeats

SENTIWORDNET = (
    "# POS\tID\tPosScore\tNegScore\tSynsetTerms\tGloss\n"
    "a\t1\t0.75\t0\tcool#1 all_right#1\tgloss\n"
    "a\t2\t0\t0.375\tcool#2\tgloss\n"
    "v\t3\t0\t0\tcool#1 table#1\tgloss\n"
    "\t\t\t\t#\t\n"
)


def read(tmp_path, content, format="tsv"):
    (tmp_path / "words").write_text(content, encoding="utf-8")
    return Lexicon.read(tmp_path / "words", format)


@pytest.mark.parametrize(
    ("format", "content", "table"),
    [
        (
            "tsv",
            "# note\n#fail\t-0.5\nÓptimo\tpositive\tadj\nmeh -0.1\n",
            {"#fail": {"": -0.5}, "optimo": {"ADJ": 1}, "meh": {"": -0.1}},
        ),
        (
            "mpqa",
            "type=weaksubj len=1 word1=abandon pos1=verb priorpolarity=negative",
            {"abandon": {"VERB": -0.5}},
        ),
        (
            "perez-rosas",
            "abundancia\t5119096\tneg\tpos\nodio\t1\tneg",
            {"abundancia": {"": 1}, "odio": {"": -1}},
        ),
    ],
)
def test_formats(tmp_path, format, content, table):
    assert read(tmp_path, content, format).table == table


def test_the_sentiwordnet_table_weights_senses_by_rank(tmp_path):
    (tmp_path / "source").write_text(SENTIWORDNET)
    notice, *lines = sentiwordnet_lines(tmp_path / "source")
    assert "CC BY-SA" in notice
    # (0.75 / 1 - 0.375 / 2) / (1 + 1 / 2)
    assert lines == ["cool\t0.375\tADJ", "cool\t0\tVERB"]


def test_the_frequency_table_folds_words():
    assert list(frequency_lines({"sí": 6e-4, "si": 4e-4, "00": 0.1}))[1:] == ["6.0 si"]


@pytest.mark.parametrize("line", ["good", "good\tfine", "good\tnan", "good\t1\tADJECTIVE"])
def test_a_bad_line_is_named(tmp_path, line):
    with pytest.raises(ValueError, match="Line 2 of"):
        read(tmp_path, f"ok\t1\n{line}\n")


def test_lookup_by_lemma_and_pos_or_else_by_form():
    lexicon = Lexicon({"cool": {"ADJ": 0.5, "VERB": 0.0}})
    assert lexicon.score("cooler", "cool", "ADJ") == 0.5
    assert lexicon.score("cooled", "cool", "VERB") == 0
    assert lexicon.score("cool", "cool", "NOUN") is None
    assert lexicon.score("COOL") == 0.25
    assert sentiwordnet().score("hates", "hate", "VERB") == -0.75


def test_a_phrase_counts_once():
    lexicon = Lexicon.from_scores({"a_la_deriva": -1, "deriva": 0.5})
    assert lexicon.scores(["va", "a", "la", "deriva", "deriva"]) == [None, -1, 0, 0, 0.5]
    assert lexicon.scores(["A", "la_deriva", "a", "la"]) == [-1, 0, None, None]
    assert lexicon.scores(["a", "las", "derivas"], ["a", "la", "deriva"]) == [-1, 0, 0]


@pytest.mark.parametrize(
    ("word", "plain"),
    [
        ("heellllooooo", "hello"),
        ("gooood", "good"),
        ("sooo", "so"),
        ("too", "too"),
        ("zqqqq", "zqq"),
    ],
)
def test_letter_repeats(word, plain):
    assert shorten_repeats(word, "en") == plain


def test_stop_words_and_urls_go_but_negations_stay():
    post = ParsedPost.from_doc(spacy.blank("en")("It isn’t the BEST, never #Again http://t.co/x"))
    kept = [form for form, is_kept in zip(post.forms, post.kept, strict=True) if is_kept]
    assert kept == ["n't", "best", ",", "never", "#", "#again"]


def test_the_component_prefers_the_add_on_and_survives_saving(tmp_path):
    nlp = spacy.blank("es")
    component = nlp.add_pipe("target_lexicon")
    with pytest.raises(ValueError, match="no lexicon for the language 'es'"):
        nlp("hola")
    component.base = Lexicon.from_scores({"pésimo": -1, "brutal": -1})
    component.add({"brutal": 0.8, "#chévere": 0.5})
    nlp.to_disk(tmp_path)
    doc = spacy.load(tmp_path)("Pesiiiimo y brutal #Chevere")
    assert [token._.lexicon_score for token in doc] == [-1, 0, 0.8, 0, 0.5]


WORDS = st.from_regex(r"#?[a-zñ]{1,6}", fullmatch=True)


@settings(max_examples=30, derandomize=True, deadline=None)
@given(st.dictionaries(WORDS, st.integers(-1000, 1000).map(lambda n: n / 1000)), st.lists(WORDS))
def test_lists_read_back_as_written(tmp_path_factory, scores, terms):
    folder = tmp_path_factory.mktemp("lists")
    knowledge = Knowledge(Lexicon(), Lexicon.from_scores(scores), terms, terms[::-1])
    write_lists(folder, knowledge)
    assert Lexicon.read(folder / "lexicon.tsv").table == knowledge.add_on.table
    assert read_terms(folder / "related.txt") == terms
    assert read_terms(folder / "competitors.txt") == terms[::-1]
