from itertools import combinations
from os.path import commonprefix

import numpy as np
import pytest
import spacy
from scipy.special import xlogy

from spacy_targetsent.crf.clusters import MergeTable
from spacy_targetsent.crf.resources import Resources, induce, plain_form, read_word_lists
from spacy_targetsent.crf.syllables import VOWELS, Syllabifier


def log_likelihood(counts):
    return sum(
        sign * xlogy(part, part).sum()
        for sign, part in [(1, counts), (-1, counts.sum(0)), (-1, counts.sum(1))]
    )


def test_merge_gains_equal_the_change_in_likelihood():
    random = np.random.default_rng(0)
    table = MergeTable(5, 1000)
    for _ in range(9):
        slot = table.in_use.argmin()
        present = table.in_use | (np.arange(5) == slot)
        table.add(slot, *(random.integers(0, 6, (2, 5)) * present))
        for a, b in combinations(np.flatnonzero(present), 2):
            merge = np.eye(5)[[a if i == b else i for i in range(5)]]
            change = log_likelihood(merge.T @ table.counts @ merge) - log_likelihood(table.counts)
            assert table.gains()[a, b] == pytest.approx(change, abs=1e-8)
        if table.in_use.all():
            table.merge_best()


def test_words_that_are_used_alike_share_a_cluster(tmp_path):
    classes = ["the a my", "cat dog bird", "sees likes hears", "Ana Bob Eve"]
    random = np.random.default_rng(0)
    texts = [" ".join(random.choice(words.split()) for words in classes) for _ in range(300)]
    resources = induce(spacy.blank("en").pipe(texts), n_clusters=8)
    for words in (words.lower().split() for words in classes):
        branch = commonprefix([resources.clusters[word] for word in words])
        assert {w for w, path in resources.clusters.items() if path.startswith(branch)} == set(
            words
        )
    assert (resources.capitals["ana"], resources.capitals["cat"]) == (4, 0)
    (tmp_path / "resources.json").write_text(resources.to_json(), "utf-8")
    assert Resources.from_disk(tmp_path / "resources.json") == resources


def test_onsets_and_codas_need_several_words():
    counts = dict.fromkeys(["tres", "tras", "tropas", "tribus", "trajes"], 10) | {
        "html5": 9,
        "lsat": 99,
    }
    syllabifier = Syllabifier.learn(counts)
    assert (syllabifier.onsets, syllabifier.codas) == ({"", "tr"}, {"", "s"})


@pytest.mark.parametrize(
    ("word", "syllables"),
    [
        ("Maestros", ["maes", "tros"]),
        ("Matías", ["ma", "tias"]),
        ("otro", ["o", "tro"]),
        ("CND", None),
        ("lsat", None),
        ("mamtra", None),
    ],
)
def test_syllables(word, syllables):
    syllabifier = Syllabifier(VOWELS, frozenset(["", "m", "t", "tr"]), frozenset(["", "s"]))
    assert syllabifier.split(word) == syllables


@pytest.mark.parametrize(
    ("word", "form"),
    [("“Perú", "peru"), ("SOOOO", "soo"), ("@bob:", "<user>"), ("#Win2012", "#win0"), (":D", ":d")],
)
def test_plain_form(word, form):
    assert plain_form(word) == form


def test_both_languages_have_the_same_lists():
    assert read_word_lists("en").keys() == read_word_lists("es").keys()
    assert "hella" in read_word_lists("en")["intensifier"]
    assert read_word_lists("fi") == {}


def test_files_of_another_kind_are_refused(tmp_path):
    (path := tmp_path / "other.json").write_text('{"format": 2}')
    with pytest.raises(ValueError, match="upgrade"):
        Resources.from_disk(path)
    with pytest.raises(ValueError, match="must have the form"):
        read_word_lists("en", path)
