import spacy
from spacy.tokens import DocBin

from spacy_targetsent.corpora.conversion import convert_corpus


def gold(path):
    docs = DocBin().from_disk(path).get_docs(spacy.blank("en").vocab)
    return [[(s.text, s.label_, s.id_) for s in doc.spans["sentiment"]] for doc in docs]


def test_the_command_writes_docbins_and_counts_what_it_leaves_out(targetsent, write_csv, tmp_path):
    about = "Positive emotion"
    rows = [
        ("my iPad,my iPad", "iPad", about),
        ("Google is down", "", "Negative emotion"),
        ("Apple?", "", "I can't tell"),
        ("no name", "", about),
        ("no name either", "iPad", about),
        ("RT @ana google is down!", "", about),
    ]
    (tmp_path / "crowdflower-brands").mkdir()
    file = tmp_path / "crowdflower-brands" / "judge-1377884607_tweet_product_company.csv"
    write_csv(file, [("text", "about", "label"), *rows])
    output = tmp_path / "corpus"
    _, table, _ = targetsent("dev", "convert", tmp_path, output, "--corpus", "crowdflower-brands")
    assert [cell.strip() for cell in table.splitlines()[2].split("|")[2:-1]] == [
        *("–", "1", "1", "2"),
        "test row that repeats another: 1; judges could not tell: 1; target not in the text: 2",
    ]
    assert gold(output / "crowdflower-brands/dev.spacy") == [[("Google", "negative", "")]]
    assert gold(output / "crowdflower-brands/test.spacy") == [
        [("iPad", "positive", "target 0")] * 2
    ]
    assert "--corpus takes" in targetsent("dev", "convert", tmp_path, output, "--corpus", "x")[2]


def test_topics_that_are_absent_or_off_topic_are_counted(tmp_path):
    (tmp_path / "semeval-topic").mkdir()
    parts = ["2015train-BD", "2015test-BD", "2016train-CE", "2016devtest-CE", "2016test-CE"]
    names = [f"twitter-{part}.tsv" for part in (*parts, "2016dev-CE")]
    for name in (*names, "SemEval2017-task4-test.subtask-CE.english.txt"):
        lines = [f"1\tikea\t2\tIKEA {name}", "2\tikea\t0\tnot named", "3\tikea\toff topic\tIKEA"]
        (tmp_path / "semeval-topic" / name).write_text("\n".join(lines))
    assert convert_corpus(tmp_path, tmp_path / "corpus", "semeval-topic") == (
        {"train": 5, "dev": 1, "test": 1},
        7,
        {"target not in the text": 7, "labelled off topic": 7},
    )
