from collections import Counter

import pytest
from hypothesis import given
from hypothesis import strategies as st

from experiments.behaviour import (
    N_FILLINGS,
    Sentence,
    SlotResult,
    fill,
    found_rightly,
    label_slots,
    read_names,
    read_sentences,
)
from experiments.cli.measure_behaviour import behaviour

HEADER = "kind\tlang\tsentence\n"
KINDS = {"plain", "comparison", "contrast", "off-target emotion", "negation", "emoji", "Spanish"}


@pytest.fixture(scope="module")
def folder(root):
    return root / "assets" / "behaviour"


@pytest.fixture(scope="module")
def names(folder):
    return read_names(folder / "names.tsv")


def test_the_sets_cover_every_kind_and_share_no_sentence(folder, names):
    test, dev = (read_sentences(folder / f"{split}.tsv", names) for split in ("test", "dev"))
    for sentences, least in ((test, 50), (dev, 20)):
        counts = Counter(sentence.kind for sentence in sentences)
        assert set(counts) == KINDS
        assert min(counts.values()) >= least
    assert len({sentence.text for sentence in test + dev}) == len(test) + len(dev)


@given(
    opening=st.text("añ😍 ", max_size=4),
    slots=st.lists(
        st.tuples(
            st.sampled_from(["brand", "given"]),
            st.sampled_from(["positive", "neutral"]),
            st.text("añ😍 ,", max_size=4),
        ),
        min_size=1,
        max_size=4,
    ),
)
def test_fillings_put_different_names_of_the_group_at_the_offsets(names, opening, slots):
    text = opening + "".join(f"{{{group}:{label}}}{after}" for group, label, after in slots)
    fillings = fill(Sentence("plain", "en", text), names)
    assert fillings == fill(Sentence("plain", "en", text), names)
    used = [[text[slice(*t.mentions[0])] for t in targets] for text, targets in fillings]
    for filling, row in zip(fillings, used, strict=True):
        assert len(set(row)) == len(slots)
        assert [target.sentiment for target in filling.targets] == [slot[1] for slot in slots]
        assert filling.text == opening + "".join(n + s[2] for n, s in zip(row, slots, strict=True))
    for (group, _, _), column in zip(slots, zip(*used, strict=True), strict=True):
        assert len(set(column) & set(names[group])) == N_FILLINGS


def test_changes_are_counted_over_pairs_of_fillings():
    labels = ["positive"] * 3 + ["neutral"]
    slot = SlotResult(Sentence("plain", "en", "{brand:neutral}"), "brand", "neutral", labels)
    assert (slot.accuracy, slot.changed) == (1 / 4, 3 / 6)


def test_each_slot_gets_its_own_labels(names):
    sentences = [
        Sentence("contrast", "en", "I love {given:positive} but I hate {brand:negative}."),
        Sentence("Spanish", "es", "Odio a {given:negative}, es horrible."),
        Sentence("plain", "en", "I love {brand:positive}, it is wonderful!"),
    ]
    results = label_slots(sentences, names, None)
    assert [slot.group for slot in results] == ["given", "brand", "brand", "given"]
    assert all(len(slot.labels) == N_FILLINGS and slot.accuracy > 0.7 for slot in results)


def test_the_command_prints_tables_by_kind_and_by_group(folder, tmp_path, capsys):
    (tmp_path / "names.tsv").write_bytes((folder / "names.tsv").read_bytes())
    (tmp_path / "test.tsv").write_text(
        f"{HEADER}plain\ten\tI love {{given:positive}}, what a wonderful friend!\n"
        "wrong\ten\tI hate {brand:positive} and {brand:positive}, they are awful.\n"
    )
    behaviour(tmp_path, test=True)
    lines = capsys.readouterr().out.splitlines()
    rows = [[cell.strip() for cell in line.split("|")[1:-1]] for line in lines]
    assert ["plain", "1", "1", "100.0", "0.0"] in rows
    assert ["all", "2", "3", "33.3", "0.0"] in rows
    assert ["brand", "1", "2", "0.0", "0.0"] in rows


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (HEADER, "at least one row"),
        ("plain\ten\t{few:neutral}\n" * 2, "needs a header"),
        (HEADER + "plain\t{few:neutral}", "line 2, needs the tab-separated columns"),
        (HEADER + "plain\ten\tNo slot", "needs slots"),
        (HEADER + "plain\ten\t{few:good}", "needs slots"),
        (HEADER + "plain\ten\t{city:neutral}", "needs slots"),
        (HEADER + "plain\ten\t{few:neutral} and {few}", "needs slots"),
        (HEADER + "plain\ten\t{few:neutral}", "needs 10 names in the group few"),
    ],
)
def test_a_faulty_file_is_refused(tmp_path, content, message):
    (tmp_path / "dev.tsv").write_text(content)
    with pytest.raises(ValueError, match=message):
        read_sentences(tmp_path / "dev.tsv", {"few": ["Ana", "Bo"]})


def test_the_shipped_weights_stay_above_a_floor_in_any_letter_case(folder, names):
    sentences = read_sentences(folder / "dev.tsv", names)[::2]
    for case, floor in ((str, 0.87), (str.upper, 0.83)):
        right = found_rightly(sentences, names, None, case)
        assert sum(right) / len(right) >= floor
