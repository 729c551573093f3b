import csv
import json

import openpyxl
import pandas as pd
import pytest
import spacy
from hypothesis import given
from hypothesis import strategies as st

from spacy_targetsent.analysis import analyser
from spacy_targetsent.analysis.aliases import read_aliases
from spacy_targetsent.analysis.tally import Shares
from spacy_targetsent.tables import open_table
from spacy_targetsent.tables.writers import defuse, restore

LONG_ID = 1576633101744078849
POSTS = [
    ["id", "text", "Score"],
    [LONG_ID, "love my Pixel, but Verizon is awful", "5"],
    ["002", "nothing here", "-3"],
    ["003", "@Nike I love you. Nike is the best", "=1+1"],
]


@pytest.fixture
def posts(tmp_path, write_csv):
    return write_csv(tmp_path / "posts.csv", POSTS)


@pytest.fixture
def scored(monkeypatch):
    """The texts that reach the model."""
    texts, score = [], analyser.Analyser._score
    monkeypatch.setattr(
        analyser.Analyser,
        "_score",
        lambda self, batch: texts.extend(p.text for p in batch) or score(self, batch),
    )
    return texts


def records(path):
    with open_table(path) as table:
        return [row.values for row in table]


def picked(path, *columns):
    return [tuple(restore(str(record[name])) for name in columns) for record in records(path)]


@pytest.mark.parametrize("suffix", ["csv", "tsv", "jsonl", "parquet", "xlsx"])
def test_a_row_for_each_mention(targetsent, posts, suffix):
    output = posts.with_name(f"out.{suffix}")
    status, _, messages = targetsent("analyze", posts, "--output", output)
    assert status == 0
    assert "Read 3 rows: 2 with targets, 1 without targets, 0 refused." in messages
    assert picked(output, "row", "target", "start", "end", "sentiment", "id", "input_Score") == [
        ("0", "Pixel", "8", "13", "positive", str(LONG_ID), "5"),
        ("0", "Verizon", "19", "26", "negative", str(LONG_ID), "5"),
        ("2", "Nike", "0", "5", "positive", "003", "=1+1"),
        ("2", "Nike", "18", "22", "positive", "003", "=1+1"),
    ]
    assert {path.name for path in posts.parent.iterdir()} == {"posts.csv", output.name}


def test_a_row_for_each_text_and_target(targetsent, posts):
    targetsent("analyze", posts, "-o", posts.with_name("out.jsonl"), "--per", "target")
    found = picked(posts.with_name("out.jsonl"), "target", "n_positive")
    assert found == [("Pixel", "1"), ("Verizon", "0"), ("Nike", "2")]


def test_the_summary(targetsent, posts):
    lines = [
        line.replace("|", " ").split() for line in targetsent("analyze", posts)[1].splitlines()
    ]
    assert ["Verizon", "1", "0%", "0%", "100%", "0%", "-100"] in lines


def test_formulas_stay_text(targetsent, posts):
    targetsent("analyze", posts, "-o", posts.with_name("out.csv"))
    last = list(csv.DictReader(posts.with_name("out.csv").read_text().splitlines()))[-1]
    assert (last["input_Score"], last["text"][:6]) == ("'=1+1", "'@Nike")
    targetsent("analyze", posts, "-o", posts.with_name("out.xlsx"))
    sheet = openpyxl.load_workbook(posts.with_name("out.xlsx")).active
    assert not [cell for row in sheet.rows for cell in row if cell.data_type == "f"]


@given(st.text("'=+-@\t 1a.", max_size=6))
def test_defusing_can_be_undone(text):
    assert restore(defuse(text)) == text
    assert not defuse(text).lstrip().startswith(("=", "@"))


def test_typed_values_stay_exact(targetsent, tmp_path):
    rows = [{"text": "I love Nike\x0b", "id": LONG_ID, "n": 1}, {"text": "I love Nike", "n": 0.5}]
    (tmp_path / "in.jsonl").write_text("".join(json.dumps(row) + "\n" for row in rows))
    for name in ("out.parquet", "out.xlsx"):
        targetsent("analyze", tmp_path / "in.jsonl", "-o", tmp_path / name)
        first, second = records(tmp_path / name)
        assert (int(first["id"]), first["text"], second["n"]) == (LONG_ID, rows[0]["text"], 0.5)
    assert pd.read_parquet(tmp_path / "out.parquet")["score"].dtype == float


def test_named_targets_and_aliases(targetsent, tmp_path):
    (tmp_path / "posts.txt").write_text("the blorp is awful, unlike Nike\nI love #BigBlue❤️\n")
    (tmp_path / "names.csv").write_text("target,aliases\nBlorp\nIBM, Big Blue\nNobody\n")
    output = tmp_path / "out.csv"
    arguments = [
        "analyze",
        tmp_path / "posts.txt",
        "-o",
        output,
        "--aliases",
        tmp_path / "names.csv",
    ]
    assert "No text names Nobody" in targetsent(*arguments)[2]
    assert picked(output, "target", "sentiment") == [("Blorp", "negative"), ("IBM", "positive")]
    targetsent(*arguments, "--target", "ibm")
    assert picked(output, "target", "mention") == [("IBM", "#BigBlue")]


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("a.tsv", "My brands\ntarget\taliases\nApple\tAAPL\tApple, Inc.\n"),
        ("b.csv", 'sep=,\n"Apple","AAPL","Apple, Inc.",""\n'),
        ("a.json", '{"Apple": ["AAPL", "Apple, Inc."]}'),
        ("a.csv", 'Apple;AAPL\n\nApple;"Apple, Inc.";\n'),
    ],
)
def test_alias_files(tmp_path, name, content):
    (tmp_path / name).write_text(content)
    assert read_aliases(tmp_path / name) == {"Apple": ["AAPL", "Apple, Inc."]}


def test_a_saved_pipeline_misses_no_named_target(targetsent, posts, tmp_path):
    nlp = spacy.blank("en")
    nlp.add_pipe("target_sentiment", config={"labels": ["LOC"]})
    nlp.to_disk(tmp_path / "saved")
    settings = ["--pipeline", tmp_path / "saved", "--target", "verizon"]
    targetsent("analyze", posts, "-o", tmp_path / "out.csv", *settings)
    assert picked(tmp_path / "out.csv", "target", "sentiment") == [("verizon", "negative")]


def test_refused_rows_are_listed(targetsent, tmp_path):
    lines = [
        '{"text": "I love Nike"}',
        "{oops",
        "{oops",
        '{"id": 1}',
        json.dumps({"text": "a" * 1_000_001}),
    ]
    (tmp_path / "in.jsonl").write_text("\n".join(lines) + "\n")
    status, _, messages = targetsent("analyze", tmp_path / "in.jsonl")
    assert status == 0
    assert "1 with targets, 0 without targets, 4 refused" in messages
    for cause in ("not valid JSON: row 1-2", "no 'text': row 3", "1,000,000 characters: row 4"):
        assert cause in messages


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("missing.csv -o old.csv", "No such file"),
        ("cut.csv -o old.csv", "cut short"),
        ("posts.csv -o posts.csv", "also an input"),
        ("posts.csv -o old.doc", "must end in"),
        ("posts.csv -o no/out.csv", "does not exist"),
        ("posts.csv -o old.csv --lang de", "en and es"),
        ("posts.csv -o old.csv --pipeline nowhere", "saved pipeline"),
        ("posts.csv -o old.csv --text-column body", "'id', 'text', 'Score'"),
    ],
)
def test_bad_input_gets_one_line_and_changes_nothing(
    targetsent, posts, monkeypatch, arguments, message
):
    monkeypatch.chdir(posts.parent)
    posts.with_name("cut.csv").write_text('id,text\n1,"I love')
    posts.with_name("old.csv").write_text("earlier results")
    before = {path: path.read_bytes() for path in posts.parent.iterdir()}
    status, _, messages = targetsent("analyze", *arguments.split())
    assert (status, messages.count("\n")) == (1, 1)
    assert message in messages
    assert {path: path.read_bytes() for path in posts.parent.iterdir()} == before


def test_repeated_texts_are_scored_once(targetsent, tmp_path, scored):
    (tmp_path / "posts.txt").write_text("I love Nike\nI hate Uber\n" * 1200)
    targetsent("analyze", tmp_path / "posts.txt", "-o", tmp_path / "out.csv")
    assert scored == ["I love Nike", "I hate Uber"]
    assert len(records(tmp_path / "out.csv")) == 2400


def test_a_stopped_run_resumes(targetsent, posts, monkeypatch, scored):
    output = posts.with_name("out.csv")
    monkeypatch.setattr(analyser, "_MAX_BATCH_TEXTS", 1)
    score = analyser.Analyser._score

    def stop_at_the_second(self, batch):
        if scored:
            raise KeyboardInterrupt
        return score(self, batch)

    with monkeypatch.context() as patch:
        patch.setattr(analyser.Analyser, "_score", stop_at_the_second)
        assert targetsent("analyze", posts, "-o", output)[0] != 0
    assert not output.exists()
    assert "Resuming" in targetsent("analyze", posts, "-o", output)[2]
    assert scored == [row[1] for row in POSTS[1:]]
    targetsent("analyze", posts, "-o", posts.with_name("whole.csv"))
    assert output.read_bytes() == posts.with_name("whole.csv").read_bytes()


def test_net_sentiment_interval():
    shares = Shares(positive=500, neutral=300, negative=200)
    # The variance of one post's score is 0.7 - 0.3².
    margin = 1.96 * (0.61 / 1000) ** 0.5
    assert shares.net_interval() == pytest.approx((0.3 - margin, 0.3 + margin), abs=0.002)
    assert Shares(positive=1).net_interval()[0] < 0
