"""Labels as annotation tools export them."""

import json
from pathlib import Path

import pytest
import spacy
from spacy.tokens import DocBin, Span

from spacy_targetsent.tables import open_table
from spacy_targetsent.tuning.judgements import LabelColumns
from spacy_targetsent.tuning.labelled import read_labelled

EXPORTS = Path(__file__).parent / "exports"
THREE = ["Pixel positive", "Verizon negative", "Delta negative"]
EXPECTED = {
    "prodigy.jsonl": THREE,
    "label-studio.json": THREE,
    "nested-spans.json": THREE,
    "semeval.xml": ["soup positive"],
    "alias-labels.csv": ["Coke positive", "Coke negative"],
}
TEXT = "😍 Nike beats Puma, and Nike knows it"
NIKE = {"start": 2, "end": 6}


def read(path):
    with open_table(path) as table:
        texts, refused = read_labelled(table, LabelColumns())
    found = [(text, target) for text, targets in texts for target in targets]
    return [f"{text[a:b]} {x.sentiment}" for text, x in found for a, b in x.mentions], refused


@pytest.mark.parametrize("name", EXPECTED)
def test_each_export_is_evaluated(targetsent, name):
    assert read(EXPORTS / name) == (EXPECTED[name], {})
    assert targetsent("evaluate", EXPORTS / name)[0] == 0


def label_studio(*values, **more):
    results = [{"result": [{"value": value} for value in values], **more}]
    return {"data": {"text": TEXT}, "annotations": results}


@pytest.mark.parametrize(
    "record",
    [
        {"text": TEXT, "label": [[2, 6, "POS"]], "Comments": []},
        {"text": TEXT, "entities": [{"start_offset": 2, "end_offset": 6, "label": "ORG_positive"}]},
        {
            "text": TEXT,
            "spans": [NIKE | {"label": "ORG"}],
            "accept": ["positive"],
            "tokens": [NIKE],
        },
        {"text": TEXT, "spans": [NIKE], "label": "positive"},
        label_studio(NIKE | {"labels": ["Brand"]}, NIKE | {"choices": ["Positive"]}),
        label_studio({"start": 3, "end": 7, "text": "Nike", "labels": ["Positive"]})
        | {"predictions": [{"result": [{"value": NIKE | {"labels": ["Negative"]}}]}]},
    ],
    ids=["doccano", "relations", "choice", "task label", "region choice", "browser offsets"],
)
def test_nested_spans(tmp_path, record):
    (tmp_path / "a.jsonl").write_text(json.dumps(record))
    assert read(tmp_path / "a.jsonl") == (["Nike positive"], {})


def test_spans_in_a_csv_cell(tmp_path, write_csv):
    spans = json.dumps([NIKE | {"text": "Nike", "labels": ["Positive"]}])
    rows = [["text", "label"], [TEXT, spans], ["Puma lost", "{'Puma': 'negative'}"]]
    assert read(write_csv(tmp_path / "a.csv", rows)) == (["Nike positive", "Puma negative"], {})


def test_what_is_no_judgement_is_counted(tmp_path):
    good, bad = NIKE | {"label": "pos"}, NIKE | {"label": "neg"}
    records = [{"spans": [good]}, {"spans": [good], "answer": "reject"}, {"spans": [good, bad]}, {}]
    (tmp_path / "a.json").write_text(json.dumps([{"text": TEXT} | each for each in records]))
    found, refused = read(tmp_path / "a.json")
    assert (found, list(refused.values())) == (["Nike positive"], [[1], [2], [3]])


def test_semeval_2016(tmp_path):
    opinions = '<Opinion target="NULL" polarity="negative" from="0" to="0"/>' + 2 * (
        '<Opinion target="sopa" category="FOOD" polarity="positive" from="6" to="10"/>'
    )
    sentence = f"<sentence><text>Buena sopa, caro</text><Opinions>{opinions}</Opinions></sentence>"
    review = f'<Review rid="1"><sentences>{sentence}</sentences></Review>'
    (tmp_path / "a.xml").write_text(f"<Reviews>{review}</Reviews>")
    assert read(tmp_path / "a.xml") == (["sopa positive"], {"has no target": [0]})


def test_a_spacy_file(tmp_path):
    doc = spacy.blank("en")(TEXT)
    doc.ents = [Span(doc, 1, 2, "ORG"), Span(doc, 3, 4, "ORG")]
    doc.spans["sentiment"] = [Span(doc, 1, 2, "positive")]
    doc.ents[1]._.sentiment = "negative"
    DocBin(docs=[doc], store_user_data=True).to_disk(tmp_path / "a.spacy")
    assert read(tmp_path / "a.spacy") == (["Nike positive", "Puma negative"], {})


def test_the_output_of_analyze_is_read_back(targetsent, tmp_path, write_csv):
    rows = [["title", "body"], ["@Coke I love you", "<p>I hate Coke</p>"]]
    (tmp_path / "names.txt").write_text("Coca-Cola, Coke\n")
    arguments = ["--aliases", tmp_path / "names.txt", "-o", tmp_path / "out.csv"]
    targetsent("analyze", write_csv(tmp_path / "a.csv", rows), *arguments)
    found, refused = read(tmp_path / "out.csv")
    assert ([each.split()[0] for each in found], refused) == (["@Coke", "Coke"], {})
