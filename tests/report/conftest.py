"""Result files written by hand, so that most of these tests need no model."""

import json
import re
from datetime import datetime, timedelta
from pathlib import Path

import pytest

COLUMNS = ["row", "target", "mention", "entity_type", "start", "end", "sentiment", "score"]
SIGNS = {"+": ("positive", 0.9), "-": ("negative", -0.9), "=": ("neutral", 0.0)}
# [-Acme] is a name, [=Tom:PERSON] has a type, and {-battery} is an aspect of the first name.
MARK = re.compile(r"\[([-+=])([^\]:]+)(?::(\w+))?\]|\{([-+])([^}]+)\}")


def rows_of(number, marked):
    text, names, aspects, done = "", [], [], 0
    for mark in MARK.finditer(marked):
        words = mark[2] or mark[5]
        text += marked[done : mark.start()] + words
        start, end, done = len(text) - len(words), len(text), mark.end()
        if mark[2]:
            names.append([number, words, words, mark[3] or "ORG", start, end, *SIGNS[mark[1]]])
        else:
            aspects.append({"start": start, "end": end, "sentiment": SIGNS[mark[4]][0]})
    return text + marked[done:], names, aspects


@pytest.fixture(scope="session")
def write_results(write_csv):
    """Posts are marked texts, or dicts with one as "text". Without aspects it is 0.2.0's format."""

    def write(path, posts):
        posts = [{"text": post} if isinstance(post, str) else post for post in posts]
        carried = list(dict.fromkeys(key for post in posts for key in post))
        has_aspects = any("{-" in post["text"] or "{+" in post["text"] for post in posts)
        rows = [[*COLUMNS, *["aspects", "text_column"] * has_aspects, *carried]]
        for number, post in enumerate(posts):
            text, names, aspects = rows_of(number, post["text"])
            cells = [{**post, "text": text}.get(key) for key in carried]
            for i, name in enumerate(names):
                rows.append(
                    [*name, *[json.dumps([] if i else aspects), "text"] * has_aspects, *cells]
                )
        return write_csv(path, rows)

    return write


@pytest.fixture
def report(targetsent, tmp_path, write_results):
    """Run `report` on a list of posts or on files. Gives the figures, the page and stderr."""

    def run(*arguments):
        given = [
            write_results(tmp_path / f"results{i}.csv", item) if isinstance(item, list) else item
            for i, item in enumerate(arguments)
        ]
        page, data = tmp_path / "report.html", tmp_path / "figures.json"
        status, _, errors = targetsent("report", *given, "-o", page, "--data", data)
        assert status == 0, errors
        figures = json.loads(data.read_text("utf-8"))
        named = {target["target"]: target for target in figures["targets"]}
        return {**figures, "named": named, "page": page.read_text("utf-8"), "errors": errors}

    return run


@pytest.fixture(scope="session")
def inputs():
    return Path(__file__).with_name("inputs")


@pytest.fixture(scope="session")
def month():
    """Two airlines in March. Acme is liked, except on the 14th, when it loses luggage."""
    usual = [
        "[+Acme] has such a friendly crew",
        "the crew at [+Acme] was friendly again",
        "comfortable seats on [+Acme]",
        "flying [=Acme] to Oslo",
        "[-Zeta] delayed us once more",
        "another delay with [-Zeta]",
        "[-Zeta] kept me on hold",
        "[+Zeta] has low prices",
    ]
    crisis = ["[-Acme] lost my bag", "no sign of my luggage, [-Acme]", "[-Acme] lost my bags too"]
    posts = []
    for day in range(31):
        for text in usual * 2 + (crisis * 14 if day == 13 else []):
            when = datetime(2026, 3, 1 + day) + timedelta(minutes=len(posts) * 37 % 1440)
            wave = "late" if day > 12 else "early"
            posts.append({"text": f"{text} on trip {len(posts)}", "date": when, "wave": wave})
    return posts
