"""What a run learns from: labels on words, their variants, and patterns."""

import json
import re
import string
from collections import Counter
from itertools import islice

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from spacy_targetsent.corpora.posts import LabelledPost, PostSpan
from spacy_targetsent.corpora.records import Target
from spacy_targetsent.labels import ENTITY_TAGS
from spacy_targetsent.neural.storage import BUNDLED_FOLDER
from spacy_targetsent.training import patterns
from spacy_targetsent.training.augmentation import Renamer, in_case, join, without_marks
from spacy_targetsent.training.labelling import Labeller, label, mark_disputes
from spacy_targetsent.training.mixture import Mixture, blend
from spacy_targetsent.training.patterns import fill_patterns
from spacy_targetsent.training.sources import Seen, corpus_row, post_row, unlabelled_row
from spacy_targetsent.training.transfer import IS_NAME, labelled_words

NAMES = ["Acme", "Zeta Corp", "İnci-Su", "AT&T", "@Acme"]
PARTS = st.lists(st.sampled_from([*NAMES, "the", ",", "it's", "ß", "😀"]), min_size=1, max_size=6)


def row_of(parts):
    starts = np.cumsum([0] + [len(part) + 1 for part in parts]).tolist()
    places = [(i, i + len(part)) for i, part in zip(starts, parts, strict=False) if part in NAMES]
    spans = tuple(PostSpan(*place, "ORG", "positive") for place in places)
    return post_row(LabelledPost(" ".join(parts), "en", "social", "toy", spans))


def possible_tags(row):
    return [[ENTITY_TAGS[i] for i in tags.nonzero()[0]] for tags in row.word_tags()]


@given(PARTS, PARTS, st.sampled_from([str.lower, str.upper, string.capwords]), st.randoms())
def test_varied_texts_keep_their_labels_in_place(first, second, case, chance):
    rename = Renamer([row_of(NAMES)])
    renamed = join(rename(row_of(first), chance), row_of(second))
    assert {renamed.text[start:end] for start, end, _ in renamed.gold} <= set(NAMES)
    row = in_case(without_marks(rename.add_neighbour(renamed, chance)), case)
    words = labelled_words(row.text)
    assert (
        len(row.word_tags()) == len(row.word_sentiment()) == len(row.word_aspects()) == len(words)
    )
    assert len(row.gold) == sum(part in NAMES for part in first + second)
    in_gold = [any(a <= start < b for a, b, _ in row.gold) for start in words[:, 0]]
    assert in_gold == (row.word_tags()[:, 0] == 0).tolist()


def test_a_corpus_leaves_open_the_tags_that_it_did_not_look_for():
    targets = [Target(((0, 2),), "neutral", "PERSON")]
    row = corpus_row("Bo runs #x", "en", "mitchell-en", targets, ("PERSON", "ORG"))
    assert possible_tags(row) == [["B-PERSON"], ["O", *ENTITY_TAGS[5:]], [], []]


def test_a_teacher_fills_in_what_a_label_leaves_open():
    post = LabelledPost("@bo rules", "en", "social", "toy", (PostSpan(0, 3, None, "neutral"),))
    row = post_row(post)
    assert possible_tags(row)[0] == ["B-PERSON", "B-ORG", "B-PRODUCT", "B-LOC"]
    tags = (255 * np.eye(9, dtype=np.uint8)[[3, 4, 0]]).tobytes()
    blended = blend(row, row._replace(sentiment=bytes([0, 0, 255] * 3), entity=tags))
    assert possible_tags(blended) == [["B-ORG"], ["I-ORG"], ["O"]]
    assert blended.word_sentiment().argmax(1).tolist() == [1, 1, 2]


def test_texts_on_which_the_student_disagrees_are_drawn_more_often():
    student = Labeller.of_folder(BUNDLED_FOLDER)
    agreed, other = label([student], [unlabelled_row(f"I love {x}", "en") for x in ("Nike", "IBM")])
    other = other._replace(sentiment=other.word_sentiment()[:, ::-1].tobytes())
    rows = mark_disputes(student, [agreed, other])
    assert [row.source for row in rows] == ["unlabelled", "disputed"]
    drawn = Counter(row.source for row in islice(Mixture([], rows).draw(0), 70))
    assert drawn["disputed"] == pytest.approx(50, abs=1)


def test_a_held_out_text_is_recognised_inside_a_longer_one():
    seen = Seen(["The seats were narrow and the crew ignored us all night.", "Thanks!"])
    assert "We flew to Doha. The seats were NARROW, and the crew ignored us all night" in seen
    assert "RT @bo: thanks" in seen
    assert "We flew to Doha. Thanks!" not in seen


def test_patterns_label_names_and_aspects_and_nothing_else(tmp_path, monkeypatch):
    monkeypatch.setattr(patterns, "_MADE_UP_SHARE", 0)
    monkeypatch.setattr(patterns, "_FEWEST_TEXTS_A_FILE", 20)
    (tmp_path / "names.json").write_text(json.dumps({"org": ["Acme Inc"], "person": ["Bo"]}))
    (tmp_path / "a.txt").write_text(
        "# note\n=left left|quit\n{person1:neu} <left> {org1:neg}[!|.]\n"
        "{fees:neg>org1} at {org1:neg}"
    )
    rows = [row for seed in range(5) for row in fill_patterns(tmp_path, seed)]
    assert {row.text for row in rows} == {
        "fees at Acme Inc",
        *(f"Bo {verb} Acme Inc{end}" for verb in ("left", "quit") for end in "!."),
    }
    plain, with_aspect = rows[0], rows[-1]
    assert [x.argmax() if x.any() else None for x in plain.word_sentiment()] == [
        1,
        None,
        0,
        0,
        None,
    ]
    assert plain.word_tags().argmax(1).tolist() == [1, 0, 3, 4, 0]
    assert plain.word_aspects().any(1).tolist() == [True, False, True, True, False]
    assert with_aspect.word_aspects().argmax(1).tolist() == [1, 0, 0, 0]
    assert with_aspect.owners == (1, IS_NAME)


def test_every_pattern_of_the_project_can_be_filled(root, monkeypatch):
    monkeypatch.setattr(patterns, "_MOST_TEXTS", 4)
    monkeypatch.setattr(patterns, "_FEWEST_TEXTS_A_FILE", 1)
    rows = fill_patterns(root / "assets" / "patterns", seed=0)
    assert [row.text for row in rows if re.search(r"[{}\[\]]|<\w+>", row.text)] == []
    assert {row.lang for row in rows} == {"en", "es"}
