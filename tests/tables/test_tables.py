import csv
import gzip
import io
import json
import sys
from datetime import datetime

import openpyxl
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from spacy_targetsent.tables import open_table
from spacy_targetsent.tables.dates import parse_dates

HEADER = ["Tweet ID", "Text", "User"]
ROWS = [
    ["1576633101744078848", 'Café "Sol", it’s good; really', "ana"],
    ["007", "two\nlines", "bo"],
    ["3", "=1+1 €", "cy"],
]
RECORDS = [dict(zip(HEADER, row, strict=True)) for row in ROWS]


def as_csv(rows=(HEADER, *ROWS), **dialect):
    file = io.StringIO()
    csv.writer(file, **dialect).writerows(rows)
    return file.getvalue()


def as_workbook(**sheets):
    book, file = openpyxl.Workbook(), io.BytesIO()
    for name, rows in sheets.items():
        sheet = book.create_sheet(name)
        for row in rows:
            sheet.append(row)
        for cell in (cell for row in sheet.rows for cell in row if cell.data_type == "f"):
            cell.data_type = "s"
    book.save(file)
    return file.getvalue()


TITLED = [["Tweets", "", ""], ["Title", "March", ""], [], HEADER, ROWS[0], ["", " ", ""], *ROWS[1:]]
FORMS = {
    "clean.csv": as_csv().encode(),
    "bom.csv": as_csv().encode("utf-8-sig"),
    "windows.CSV": as_csv(delimiter=";").encode("cp1252"),
    "hint.csv": ("sep=;\r\n" + as_csv(delimiter=";")).encode(),
    "unicode.txt": as_csv(delimiter="\t").encode("utf-16"),
    "mac.tsv": as_csv(delimiter="\t", lineterminator="\r", quoting=csv.QUOTE_ALL).encode(),
    "titled.csv": as_csv(TITLED).encode(),
    "no_last_newline.csv": as_csv().rstrip().encode(),
    "packed.csv.gz": gzip.compress(as_csv().encode()),
    "lines.jsonl": "\n\n".join(map(json.dumps, RECORDS)).encode(),
    "lines.json": "\n".join(map(json.dumps, RECORDS)).encode("utf-8-sig"),
    "list.json": json.dumps(RECORDS, indent=2).encode(),
    "wrapped.json": json.dumps({"data": RECORDS, "meta": {"n": 3}}).encode(),
    "columns.json": pd.DataFrame(RECORDS).to_json().encode(),
    "table.parquet": pd.DataFrame(RECORDS).to_parquet(),
    "book.xlsx": as_workbook(Notes=[["read me"]], Posts=TITLED),
}


def read(path, content, **options):
    path.write_bytes(content.encode() if isinstance(content, str) else content)
    with open_table(path, **options) as table:
        return list(table)


@pytest.mark.parametrize("name", FORMS)
@pytest.mark.parametrize("source", ["file", "stdin"])
def test_every_form_gives_the_same_rows(tmp_path, monkeypatch, name, source):
    (tmp_path / name).write_bytes(FORMS[name])
    monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(FORMS[name])))
    with open_table(tmp_path / name if source == "file" else "-") as table:
        assert list(table) == [(number, record, None) for number, record in enumerate(RECORDS)]
        roles = [table.find_column(role) for role in ("id", "text", "author", "date")]
    assert roles == [*HEADER, None]


cells = st.text('ab ,;"\n\té😡', min_size=1, max_size=8).filter(str.strip)


@given(st.lists(st.tuples(cells, cells), min_size=1, max_size=6), st.sampled_from(",;\t"))
def test_any_cells_come_back(tmp_path_factory, rows, separator):
    content = as_csv([("id", "text"), *rows], delimiter=separator)
    found = read(tmp_path_factory.getbasetemp() / "any.csv", content)
    assert [tuple(row.values.values()) for row in found] == rows


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("posts.txt", 'Nice text, Apple\n\n"Bad," he said\n'),
        ("posts.csv", 'text\nNice text, Apple\n"Bad," he said\n'),
        ("posts.tsv", 'id\ttext\n1\tNice text, Apple\n2\t"Bad," he said\n'),
    ],
)
def test_unquoted_texts_stay_whole(tmp_path, name, content):
    rows = read(tmp_path / name, content)
    assert [(row.values["text"], row.problem) for row in rows] == [
        ("Nice text, Apple", None),
        ('"Bad," he said', None),
    ]


def test_an_accent_after_much_ascii(tmp_path):
    rows = read(tmp_path / "a.csv", ("id,text\n" + "1,plain words\n" * 20_000 + "2,olé\n").encode())
    assert rows[-1].values["text"] == "olé"


def test_utf8_with_emoji_as_r_writes_them(tmp_path):
    content = "id,text\n1,it’s olé…\n2,wow \ud83d\ude0d\n".encode("utf-8", "surrogatepass")
    assert [row.values["text"] for row in read(tmp_path / "a.csv", content)] == [
        "it’s olé…",
        "wow 😍",
    ]


def test_nested_fields_and_half_an_emoji(tmp_path):
    content = '{"id": 1576633101744078849, "text": "a \\ud83d", "user": {"screen_name": "bo"}}\n'
    (row,) = read(tmp_path / "a.jsonl", content)
    assert row.values == {"id": 1576633101744078849, "text": "a \ufffd", "user.screen_name": "bo"}


def test_a_bad_row_spoils_no_other(tmp_path):
    rows = read(tmp_path / "a.csv", 'id,text\n1,a,b\n2,"open\n3,ok\n4,"x, y"\nid,text\n')
    assert [row.problem for row in rows] == [
        "has more cells than the header",
        "has a stray quotation mark",
        None,
        None,
        "repeats the header",
    ]


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("a.csv", b"", "empty"),
        ("a.csv", b" \n\n", "empty"),
        ("a.csv", bytes(range(256)) * 9, "not text"),
        ("a.csv", 'id,text\n1,"cut in the', "cut short"),
        ("a.csv", "id,text,user\n1,a,b\n2,cut in", "cut short"),
        ("a.jsonl", '{"text": "a"}\n{"text": "cut', "cut short"),
        ("a.json", FORMS["list.json"][:-20], "cut short"),
        ("a.csv.gz", FORMS["packed.csv.gz"][:-20], "cut short"),
        ("a.parquet", FORMS["table.parquet"][:-20], "cut short"),
        ("a.xlsx", FORMS["book.xlsx"][:-200], "cut short"),
        ("a.xlsx", as_workbook(A=[HEADER], B=[HEADER]), "--sheet"),
    ],
    ids=lambda value: value if isinstance(value, str) and len(value) < 12 else "",
)
def test_an_unreadable_file_is_explained(tmp_path, name, content, message):
    with pytest.raises(ValueError, match=message):
        read(tmp_path / name, content)


def test_an_unclear_text_column_is_asked_for(tmp_path):
    (tmp_path / "a.csv").write_text("review,comment\na,b\n")
    with open_table(tmp_path / "a.csv") as table:
        with pytest.raises(ValueError, match=r"--text-column.*'review' \('a'\), 'comment'"):
            table.require_column("text")
        assert table.require_column("text", "COMMENT") == "comment"


@pytest.mark.parametrize(
    "spelling",
    [
        "2015-02-24 11:30:00 -0800",
        "2015-02-24T19:30:00.000Z",
        "Tue Feb 24 19:30:00 +0000 2015",
        "2/24/2015 7:30 PM",
        "24/02/15 19:30",
        "24.2.2015 19:30",
        "24 February 2015, 19:30",
        1424806200,
        "1424806200000",
        42059.8125,
    ],
)
def test_date_spellings(spelling):
    assert parse_dates([spelling]) == [datetime(2015, 2, 24, 19, 30)]


def test_dates_are_never_guessed():
    assert parse_dates(["17 Feb", "", None, "NA", "12"]) == [None] * 5
    assert parse_dates(["01/02/2024", "13/02/2024"])[0] == datetime(2024, 2, 1)
    with pytest.raises(ValueError, match="--day-first"):
        parse_dates(["01/02/2024"])
    with pytest.raises(ValueError, match="mix two orders"):
        parse_dates(["13/02/2024", "02/13/2024"])
