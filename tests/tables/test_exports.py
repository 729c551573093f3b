"""Small files in the shapes of real exports, each through `analyze` with no options."""

from datetime import datetime
from pathlib import Path

import pytest

from spacy_targetsent.tables import open_table
from spacy_targetsent.tables.dates import parse_dates

EXPORTS = Path(__file__).parent / "exports"
THREE = ["I love my Pixel", "Verizon is awful", "Delta lost my bag again"]
WHOLE = (
    "We waited a long while before we picked a carrier for the whole family and we were so excited "
    "and happy about joining Verizon but it has been a total disaster, and Comcast is even worse"
)
# The text of each row, or None for a row that is refused.
TEXTS = {
    "amazon-feedback-column.tsv": ["My Echo sounds wonderful", "Alexa never understands me"],
    "bin.parquet": ["I love Nestlé", "Verizon isn’t good"],
    "bluesky-api.json": THREE,
    "brightdata-x.csv": THREE,
    "es-dates.csv": ["Me encanta Iberia", "Odio a Iberia"],
    "escaped-newlines.csv": [
        "Worst flight ever.\n\nDelta lost my bag",
        "Two thoughts:\nNike is great\nAdidas is awful",
    ],
    "gmt-date.csv": ["I love Nike"],
    "mac-roman.csv": [
        "Me encanta Telefónica, qué atención más rápida",
        "Iberia me cobró 50 € y perdió mi maleta, pésimo",
        "José Muñoz es un señor increíble",
    ],
    "mastodon-outbox.json": THREE,
    "meltwater.csv": THREE,
    "no-header.csv": ["Iberia perdió mi maleta, un desastre", "Me encanta Renfe, siempre puntual"],
    "open-quote.csv": ["Love the Pixel", None, "I hate Comcast", "Samsung is great"],
    "pandas-index-one-column.csv": [
        "Honestly the worst\nsupport I have seen\nis at\nVerizon",
        THREE[0],
        THREE[2],
    ],
    "posts-keyed-by-id.json": THREE,
    "posts.zip": [
        "Love my Pixel, but Verizon is awful",
        "Switched from Verizon to T-Mobile and never looked back",
        "@Verizon three hours on hold and then you hung up on me",
        "The camera on the Pixel is wonderful",
        "T-Mobile will report its quarterly results on Thursday",
        "My iPhone battery is dead by noon again",
    ],
    "semicolon-formula.csv": ["Nike is great;=1+1"],
    "short.csv": ["Love the Pixel", "Verizon is awful"],
    "stream-cut-last-line.jsonl": [*THREE, None],
    "title-and-body.csv": [
        "Love my Pixel, but Verizon is awful",
        "T-Mobile fixed my bill in five minutes",
        "Question.\n\nMy iPhone battery is dead by noon again",
    ],
    "twarc2-two-pages.jsonl": THREE,
    "tweets.js": ["@jo_example I love my Pixel", *THREE[1:]],
    "unquoted-comma.csv": ["Love the Pixel", None, "Love Nike"],
    "unquoted-line-break.csv": ["Love the Pixel", None, None, "Love Nike"],
    "v1-truncated.jsonl": [WHOLE, WHOLE],
    "zero-date.csv": ["I love Nike", "I hate Nike"],
}
MARCH = [datetime(2024, 3, day, 10) for day in (1, 2, 3)]


@pytest.mark.parametrize("name", TEXTS)
def test_the_texts(name):
    with open_table(EXPORTS / name) as table:
        assert [row.text(table.text_columns()).strip() or None for row in table] == TEXTS[name]


@pytest.mark.parametrize(
    ("name", "dates", "author"),
    [
        ("bluesky-api.json", MARCH, "jo.example.social"),
        ("brightdata-x.csv", MARCH, "jo_example"),
        ("twarc2-two-pages.jsonl", MARCH, "jo_example"),
        ("stream-cut-last-line.jsonl", [*MARCH, None], "jo_example"),
        ("tweets.js", MARCH, None),
        ("gmt-date.csv", [datetime(2026, 3, 3, 7, 30)], None),
        ("es-dates.csv", [datetime(2026, 3, 2), datetime(2026, 1, 2)], None),
        ("zero-date.csv", [datetime(2026, 3, 2), None], None),
    ],
)
def test_dates_and_authors(name, dates, author):
    with open_table(EXPORTS / name) as table:
        rows = [row.values for row in table]
        assert parse_dates(row.get(table.find_column("date")) for row in rows) == dates
        assert rows[0].get(table.find_column("author")) == author


@pytest.mark.parametrize(
    ("name", "expected", "account"),
    [
        ("title-and-body.csv", "Pixel+ Verizon- T-Mobile+ iPhone-", "Read 3 rows"),
        ("escaped-newlines.csv", "Delta- Nike+ Adidas-", "Read 2 rows"),
        ("mastodon-outbox.json", "Pixel+ Verizon- Delta-", "Read 3 rows"),
        ("open-quote.csv", "Pixel+ Comcast- Samsung+", "1 refused"),
        ("unquoted-line-break.csv", "Pixel+ Nike+", "2 refused"),
        ("short.csv", "Pixel+ Verizon-", "fewer cells than the header: row 1"),
    ],
)
def test_the_results(targetsent, tmp_path, name, expected, account):
    assert account in targetsent("analyze", EXPORTS / name, "-o", tmp_path / "out.jsonl")[2]
    with open_table(tmp_path / "out.jsonl") as table:
        rows = [row.values for row in table]
    signs = {"positive": "+", "negative": "-", "neutral": "0"}
    assert [row["mention"] + signs[row["sentiment"]] for row in rows] == expected.split()


@pytest.mark.slow
@pytest.mark.parametrize("name", TEXTS)
def test_each_export_gives_a_report(targetsent, tmp_path, name):
    lang = "es" if name in ("no-header.csv", "mac-roman.csv", "es-dates.csv") else "en"
    assert targetsent("analyze", EXPORTS / name, "--lang", lang, "-o", tmp_path / "a.csv")[0] == 0
    status, _, messages = targetsent("report", tmp_path / "a.csv", "-o", tmp_path / "a.html")
    assert status == 0, messages


def test_deep_nesting_gets_one_line(targetsent):
    status, _, messages = targetsent("analyze", EXPORTS / "deep.json")
    assert (status, messages.count("\n")) == (1, 1)
    assert "nested over 200 levels" in messages
