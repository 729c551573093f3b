import bz2
import csv
import gzip
import io
import json
import lzma
import sys
import zipfile

import openpyxl
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from spacy_targetsent.tables import limits, open_table
from spacy_targetsent.tables.markup import visible_text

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


def as_zip(**contents):
    file = io.BytesIO()
    with zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("__MACOSX/._a.csv", "junk")
        for name, content in contents.items():
            archive.writestr(f"{name}.csv", content)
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
    "packed.csv.bz2": bz2.compress(as_csv().encode()),
    "packed.csv.xz": lzma.compress(as_csv().encode()),
    "packed.zip": as_zip(posts=as_csv()),
    "appended.json": "".join(json.dumps(record, indent=1) for record in RECORDS).encode(),
    "split.json": pd.DataFrame(RECORDS).to_json(orient="split").encode(),
    "schema.json": pd.DataFrame(RECORDS).to_json(orient="table", index=False).encode(),
    "lists.json": json.dumps(pd.DataFrame(RECORDS).to_dict("list")).encode(),
    "sheet.json": json.dumps({"range": "A1:C4", "values": [HEADER, *ROWS]}).encode(),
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
        ("a.csv", b"%PDF-1.4", "a PDF"),
        ("a.xls", "<html><table>", "web page"),
        ("a.xml", "<posts><post>", "not valid XML"),
        ("a.csv", "id,text\n1,Я люблю Samsung, отличный сервис\n".encode("cp1251"), "--encoding"),
        ("a.zip", as_zip(a="text\nhi", b="text\nho"), "--sheet: 'a.csv', 'b.csv'"),
        ("a.csv", "text" + ",a" * 5000, "over 5,000 columns"),
        ("a.json", json.dumps([{"text": "a", f"x{n}": 1} for n in range(5001)]), "5,000 columns"),
        ("a.json", "[" * 100_000, "nested over 200"),
        ("a.xml", "<a>" * 500 + "</a>" * 500, "nested over 200"),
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
    ("name", "content"),
    [("a.csv.gz", gzip.compress(b"a" * 10**6)), ("a.zip", as_zip(a="a" * 10**6))],
    ids=["gzip", "zip"],
)
def test_the_limit_on_unpacked_size(tmp_path, monkeypatch, name, content):
    monkeypatch.setattr(limits, "_UNPACKED_BYTES", 1000)
    with pytest.raises(ValueError, match="100 times its size"):
        read(tmp_path / name, content)


@pytest.mark.parametrize("encoding", ["cp1252", "mac-roman", "cp850", "utf-16-le", "utf-32"])
def test_legacy_encodings(tmp_path, encoding):
    texts = ["Me encanta Telefónica, qué atención más rápida", "José Muñoz es un señor increíble"]
    rows = read(tmp_path / "a.csv", "\n".join(["texto", *texts]).encode(encoding))
    assert [row.values["texto"] for row in rows] == texts


def test_one_cut_character_costs_only_itself(tmp_path):
    rows = read(tmp_path / "a.csv", "text\nqué día…\nolé ".encode() + b"\xf0\x9f\nm\xc3\xa1s\n")
    assert [row.values["text"] for row in rows] == ["qué día…", "olé \ufffd", "más"]


def test_a_result_row_carries_its_replies_as_a_cell(tmp_path):
    record = {"row": 0, "start": 0, "end": 4, "text": "Nike", "comments": [{"body": "I agree"}]}
    assert read(tmp_path / "a.jsonl", json.dumps(record)) == [(0, record, None)]


@pytest.mark.parametrize(("name", "start"), [("a.txt", ""), ("a.csv", "id;text\n1;")])
def test_commas_in_a_long_text_are_not_columns(tmp_path, name, start):
    (row,) = read(tmp_path / name, start + "so, " * 6000)
    assert row.values["text"] == "so, " * 6000


@pytest.mark.parametrize(
    ("cell", "text"),
    [
        ('<a href="https://a.b" rel="tag">#<span>Nike</span></a><br />1 < 2 <3', "#Nike\n1 < 2 <3"),
        (r"Nestl\u00e9 \ud83d\ude0d <U+2764>", "Nestlé 😍 ❤"),
        (r"b'Nestl\xc3\xa9'", "'Nestlé'"),
        ("NestlÃ©", "Nestlé"),
    ],
)
def test_what_readers_saw(cell, text):
    assert visible_text(cell).text == text


def test_parquet_names_its_extra(tmp_path, monkeypatch):
    monkeypatch.setitem(sys.modules, "pyarrow", None)
    with pytest.raises(ModuleNotFoundError, match=r"\.\[parquet\]"):
        read(tmp_path / "a.parquet", FORMS["table.parquet"])


def test_the_user_can_say_where_the_header_is(tmp_path):
    content = "Nike,good\nUber,bad\n"
    assert len(read(tmp_path / "a.csv", content, header=True)) == 1
    with open_table(tmp_path / "a.csv", header=False) as table:
        assert [row.values[table.require_column("text", "2")] for row in table] == ["good", "bad"]


sentences = st.text("abc é😡", min_size=1, max_size=8).map(lambda text: f"I say {text}.")
CSV_FAULTS = {None: "{},{},ana", "quote": '{},"{},ana', "comma": "{},Well, {},ana", "cut": "{}"}


@given(st.lists(st.tuples(st.sampled_from([*CSV_FAULTS]), sentences), max_size=8))
def test_no_csv_row_is_lost_uncounted(tmp_path_factory, rows):
    rows = [(None, "I say hi.")] * 3 + rows
    lines = [CSV_FAULTS[fault].format(n, text) for n, (fault, text) in enumerate(rows)]
    found = read(tmp_path_factory.getbasetemp() / "any.csv", "\n".join(["id,text,user", *lines]))
    used = [row.values.get("text") if not row.problem else None for row in found]
    assert used == [None if fault else text for fault, text in rows]


@given(st.lists(st.tuples(st.none() | st.integers(1, 20), st.lists(sentences, min_size=1))))
def test_no_page_of_json_is_lost_uncounted(tmp_path_factory, pages):
    pages = [(None, ["I say hi."])] * 2 + pages
    lines = [json.dumps({"data": [{"text": x} for x in texts]})[:cut] for cut, texts in pages]
    found = read(tmp_path_factory.getbasetemp() / "any.jsonl", "\n".join(lines))
    used = [None if row.problem else row.values["text"] for row in found]
    assert used == [text for cut, texts in pages for text in ([None] if cut else texts)]


@given(st.lists(st.sampled_from(["a", "b ", "<p>", "</b>", "\\n", "\\u00e9", "<", "<U+0001F600>"])))
def test_offsets_lead_back_through_markup(pieces):
    cell = "".join(pieces) + " Nike" + "".join(pieces)
    visible = visible_text(cell)
    start, cell_start = visible.text.index("Nike"), cell.index("Nike")
    assert visible.to_cell(start, start + 4) == (cell_start, cell_start + 4)
    assert (visible.from_cell(cell_start), visible.from_cell(cell_start + 4)) == (start, start + 4)
