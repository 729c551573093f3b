"""The labelled posts are kept without their texts, which are found again in the public files."""

import gzip
import json

import openpyxl
import pytest

from spacy_targetsent.corpora.fetching import read_assets
from spacy_targetsent.corpora.posts import read_labelled_posts
from spacy_targetsent.corpora.recovery import SPLITS, read_records, strip_posts, write_records

TEXTS = [
    "Acme & Zeta, at last",
    "Zeta is late 😡",
    "The second sentence is here.",
    "Look at this",
    "Olé Acme",
    "A cell of a sheet",
]


def test_texts_are_recovered_from_files_of_any_layout(tmp_path, targetsent):
    source = tmp_path / "data" / "forum"
    source.mkdir(parents=True)
    (source / "a.csv").write_text('1;"Acme &amp; Zeta,\n at last"\n2;Zeta is late <U+0001F621>\n')
    nested = {"posts": [{"body": "A first one.<br>The second sentence is here. A third."}]}
    (source / "b.json.gz").write_bytes(gzip.compress(json.dumps(nested).encode()))
    (source / "c.txt").write_bytes("Look https://a.b/c at this\nOlé Acme\n".encode("latin-1"))
    book = openpyxl.Workbook()
    book.active.append([1, "A cell of a sheet"])
    book.save(source / "d.xlsx")
    about = {"lang": "en", "kind": "forum", "source": "forum", "spans": []}
    for split in SPLITS:
        write_records([{"text": x, **about} for x in [*TEXTS, "Lost"]], tmp_path / "whole", split)

    strip_posts(tmp_path / "whole", source.parent, tmp_path / "stripped")
    assert not any("text" in record for record in read_records(tmp_path / "stripped", "dev"))
    status, table, _ = targetsent("dev", "recover", tmp_path / "stripped", source.parent)
    assert (status, table.count("85.7")) == (0, 3)
    assert [post.text for post in read_labelled_posts(source.parent, "test")] == TEXTS


@pytest.mark.slow
def test_the_projects_labels_hold_no_text_and_nearly_all_have_a_listed_source(root):
    listed = {asset.file.split("/")[0] for asset in read_assets(root / "assets" / "data.jsonl")}
    for split in SPLITS:
        records = read_records(root / "assets" / "labels", split)
        assert {key for x in records for key in x} == {
            "lang",
            "kind",
            "source",
            "spans",
            "cell",
            "at",
        }
        assert {record["source"] for record in records} <= listed
        assert sum(record["cell"] is not None for record in records) >= 0.95 * len(records)
