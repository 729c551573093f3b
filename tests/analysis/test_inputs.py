"""Several inputs, several text columns, and what the output makes of them."""

import csv
import json

import pandas as pd
import pytest

from spacy_targetsent import analyze
from spacy_targetsent.tables import open_table
from spacy_targetsent.tables.outputs import resumable


@pytest.fixture
def results(targetsent, tmp_path, monkeypatch):
    """Run analyze in a scratch folder; returns the result rows and the messages."""
    monkeypatch.chdir(tmp_path)

    def run(*arguments, output="out.jsonl"):
        status, _, messages = targetsent("analyze", *arguments, "-o", output)
        assert status == 0, messages
        with open_table(output) as table:
            return [row.values for row in table], messages

    return run


def pick(rows, *names):
    return [tuple(row[name] for name in names) for row in rows]


def test_offsets_index_the_cell_of_the_text_column(results, tmp_path, write_csv):
    posts = [
        ["title", "body"],
        ["I love Nike", "<p>Sadly,</p><p><b>Verizon</b> is awful</p>"],
        ["I hate Comcast…", "I hate Comcast so much"],
        ["I hate Uber", "[removed]"],
    ]
    rows, messages = results(write_csv(tmp_path / "a.csv", posts))
    assert pick(rows, "row", "target", "text_column") == [
        (0, "Nike", "title"),
        (0, "Verizon", "body"),
        (1, "Comcast", "body"),
        (2, "Uber", "title"),
    ]
    assert all(row[row["text_column"]][row["start"] : row["end"]] == row["target"] for row in rows)
    assert "the columns 'title' and 'body'" in messages
    frame = analyze(pd.DataFrame(posts[1:], columns=posts[0]))
    assert frame[["start", "post_key"]].values.tolist() == [
        [r["start"], r["post_key"]] for r in rows
    ]


def test_a_folder_of_files_with_differing_columns(results, tmp_path):
    (tmp_path / "in" / "more").mkdir(parents=True)
    (tmp_path / "in" / "a.csv").write_text(
        "id,text,date\n1,I hate Uber,2024-03-01\n7,I love Nike,\n"
    )
    post = {"id": 7, "comment": "I love Nike", "created_at": "2024-03-02", "likes": 3}
    (tmp_path / "in" / "more" / "b.json").write_text(json.dumps([post]))
    (tmp_path / "in" / "logo.png").write_bytes(b"\x89PNG")
    results("in", output="in/out.jsonl")
    rows, messages = results("in", "in/a.csv", output="in/out.jsonl")
    assert pick(rows, "file", "row", "text_column", "post_date", "likes") == [
        ("in/a.csv", 0, "text", "2024-03-01", None),
        ("in/a.csv", 1, "text", "", None),
        ("in/more/b.json", 0, "comment", "2024-03-02", 3),
    ]
    assert rows[0]["post_key"] != rows[1]["post_key"] == rows[2]["post_key"]
    assert "in/logo.png, in/out.jsonl" in messages


def test_a_file_in_an_input_folder_is_never_overwritten(targetsent, tmp_path):
    (tmp_path / "a.csv").write_text("text\nI love Nike\n")
    assert "also an input" in targetsent("analyze", tmp_path, "-o", tmp_path / "a.csv")[2]


def test_each_text_file_as_one_document(results, tmp_path):
    for name in ("Nike", "Adidas"):
        (tmp_path / f"{name}.txt").write_text(f"Title\n\nI love {name}.\nThe end.\n")
    rows, messages = results(".", "--documents")
    assert pick(rows, "file", "row", "start") == [("Adidas.txt", 0, 14), ("Nike.txt", 0, 14)]
    assert "Read 2 rows" in messages


def test_a_long_article_is_written_once(results, tmp_path, write_csv):
    article, review = "I love Nike, and that is how it is. " * 150, "I hate Uber. " * 20
    path = write_csv(tmp_path / "a.csv", [["text"], [article], [review]])
    rows, _ = results(path, "--target", "Nike", "--target", "Uber")
    assert [row["text"] for row in rows] == [article, *[None] * 149, *[review] * 20]
    assert all("Nike" in row["excerpt"] and len(row["excerpt"]) < 400 for row in rows[:150])


def test_a_run_without_any_target_suggests_why(targetsent, tmp_path):
    (tmp_path / "a.csv").write_text("text\nit is so\n")
    messages = targetsent("analyze", tmp_path / "a.csv")[2]
    assert "No target was found in any text. The first text is 'it is so'" in messages


def test_a_csv_opens_safely_in_excel(results, tmp_path, write_csv):
    text = 'I love Nestlé;=1+1;"@a\r\n\n-2+3; and so on'
    results(write_csv(tmp_path / "a.csv", [["text"], [text]]), output="out.csv")
    assert (tmp_path / "out.csv").read_bytes().startswith(b"\xef\xbb\xbfrow,")
    for separator in ",;":
        with (tmp_path / "out.csv").open(encoding="utf-8-sig", newline="") as file:
            cells = [cell for row in csv.reader(file, delimiter=separator) for cell in row]
        assert not [cell for cell in cells if cell.lstrip().startswith(("=", "@a", "-2"))]


def test_a_second_run_leaves_the_first_alone(targetsent, tmp_path):
    (tmp_path / "a.csv").write_text("text\nI love Nike\n")
    with resumable(tmp_path / "out.csv") as folder:
        (folder / "progress").touch()
        status, _, messages = targetsent("analyze", tmp_path / "a.csv", "-o", tmp_path / "out.csv")
        assert (status, "Another run" in messages) == (1, True)
        assert (folder / "progress").exists()
