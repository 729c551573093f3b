import json

import pytest

from spacy_targetsent.corpora import formats
from spacy_targetsent.corpora.crowdflower import read_crowdflower
from spacy_targetsent.corpora.mitchell import read_mitchell
from spacy_targetsent.corpora.records import gather_by_text


def shown(corpus):
    return [
        (text, [text[start:end] for start, end in target.mentions], target.sentiment)
        for text, targets in corpus
        for target in targets
    ]


NEWS = {"sentence_normalized": "Ana lost", "targets": [{"from": 0, "to": 3, "polarity": 2.0}]}
ELECTION = {
    "tokenized_text": ["#", "NHS", "cuts", "hurt", "zero", "-", "hours", "staff"],
    "targets": ["zero-hours"],
    "spans": [[15, 25]],
    "target_sentiments": ["neutral"],
}


@pytest.mark.parametrize(
    ("read", "content", "expected"),
    [
        (
            formats.read_slot_lines,
            "$T$ , oh $T$\nbo\n1\n",
            ("bo , oh bo", ["bo", "bo"], "positive"),
        ),
        (formats.read_slot_table, "h\n1\t0\tx.jpg\tno $T$\tAl\n", ("no Al", ["Al"], "negative")),
        (
            formats.read_semeval_topics,
            '1\t#ikea\t-2\t"IKEA ""help"""\n2\tikea\t0\tnot named\n',
            ('IKEA "help"', ["IKEA"], "negative"),
        ),
        (formats.read_newsmtsc, json.dumps(NEWS), ("Ana lost", ["Ana"], "negative")),
        (
            lambda path: formats.read_sentfin(path, range(1, 2)),
            "Title,Decisions\nA up,{'A': 'positive'}\nBo's Art up,{'Bo's Art': 'positive'}\n",
            ("Bo's Art up", ["Bo's Art"], "positive"),
        ),
        (
            formats.read_election,
            json.dumps(ELECTION) + '\n{"metadata": {}}',
            ("#NHS cuts hurt zero - hours staff", ["zero - hours"], "neutral"),
        ),
    ],
)
def test_formats(tmp_path, read, content, expected):
    (tmp_path / "file").write_text(content)
    assert shown(gather_by_text(read(tmp_path / "file"))) == [expected]


def test_mitchell_tokens_are_repaired(tmp_path):
    rows = [
        ("Jos\\xe9", "B-PERSON", "B-positive"),
        ("BergÃ¨s", "I-PERSON", "I-positive"),
        ("Lima", "B-PLACE", "O"),
    ]
    tweet = "".join("\t".join([token, kind, *"_" * 7, tag]) + "\n" for token, kind, tag in rows)
    (tmp_path / "mitchell-es").mkdir()
    (tmp_path / "mitchell-es" / "test.1.coll").write_text(f"{tweet}\n{tweet}", "utf-8")
    corpus = read_mitchell(tmp_path, "es", [1])
    assert shown(corpus) == [("José Bergès Lima", ["José Bergès"], "positive")] * 2
    assert corpus[0].targets[0].entity_type == "PERSON"


def test_crowdflower_test_rows_repeat_no_other_row(tmp_path, write_csv):
    texts = ["RT @a @JetBlue Late! http://t.co/x", "@JetBlue late", "b", "c", "d", "@jetblue fine"]
    rows = [[text, "Delta", "neutral", "ana"] for text in texts]
    (tmp_path / "crowdflower-airline").mkdir()
    header = ["text", "airline", "airline_sentiment", "name"]
    write_csv(tmp_path / "crowdflower-airline" / "Tweets.csv", [header, *rows])
    test = read_crowdflower(tmp_path, "crowdflower-airline", test=True)
    assert shown(test) == [("@jetblue fine", ["@jetblue"], "neutral")]
