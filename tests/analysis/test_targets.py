"""Names across a whole table, subjects, aspects and other languages."""

import json

import pandas as pd
import pytest

from spacy_targetsent import analyze
from spacy_targetsent.analysis.aliases import format_aliases, read_aliases
from spacy_targetsent.analysis.file_names import FileNames
from spacy_targetsent.analysis.pipelines import PipelineSettings
from spacy_targetsent.analysis.rows import read_aspects
from spacy_targetsent.analysis.scoring import TextScorer, TextToScore
from spacy_targetsent.names.census import NameCensus
from spacy_targetsent.names.grouping import NameMention
from spacy_targetsent.names.recall import FrequentNames
from spacy_targetsent.neural.reading import Reading
from spacy_targetsent.opinions import Opinion, TargetOpinions
from spacy_targetsent.tables import open_table

REVIEW = "The Pixel's screen is great, but the Pixel's battery is awful. Verizon's support is rude"
RUSSIAN = "Я люблю @Samsung, отличный сервис"
DRINKS = ["I love Coca-Cola", "Coca-Cola is great", "I hate Coke", "Pepsi is awful"]


def rows(texts, *columns, **options):
    return analyze(pd.DataFrame({"text": texts}), **options)[list(columns)].values.tolist()


def records(path):
    with open_table(path) as table:
        return [row.values for row in table]


def test_a_target_has_one_name_in_all_posts():
    texts = ["@British_Airways you are great", "I love British Airways", "BA lost my bag"]
    texts += ["Barack Obama gave a speech", "I admire President Obama"]
    expected = [["British Airways"]] * 3 + [["Barack Obama"]] * 2
    assert rows(texts, "target") == rows(texts[::-1], "target")[::-1] == expected


def test_named_targets_are_never_joined():
    texts = ["I love British Airways", "BA lost my bag"]
    names = ["British Airways", "BA"]
    for targets in (names, [*names, "*"]):
        assert rows(texts, "target", targets=targets) == [["British Airways"], ["BA"]]


@pytest.mark.parametrize("targets", [(), ["Pepsi", "*"]], ids=["without Docs", "with Docs"])
def test_a_frequent_name_is_counted_where_the_model_misses_it(monkeypatch, targets):
    names = Reading.names
    monkeypatch.setattr(Reading, "names", lambda self: [] if "awful" in self.text else names(self))
    texts = [f"I love Burger King{'!' * n}" for n in range(3)] + ["burgerking is awful"]
    found = rows(texts, "target", "mention", "sentiment", targets=targets)
    assert found[-1] == ["Burger King", "burgerking", "negative"]


def frequent_names(posts):
    """From posts that are each a text and the names that were found in it."""
    census, sample = NameCensus(), []
    for text, *names in posts:
        census.add_post((name, "ORG") for name in names)
        starts = map(text.index, names)
        pairs = zip(starts, names, strict=True)
        sample.append((text, [NameMention(i, i + len(name), "ORG") for i, name in pairs]))
    targets = census.group()
    return FileNames(targets, FrequentNames(targets, census.n_posts, sample, "en"))


def test_a_name_that_is_mostly_an_ordinary_word_is_not_matched():
    names = frequent_names([("the WHO said", "WHO")] * 5 + [("who said that " * 9,)] * 20)
    assert names.missed("who is it", []) == ()


@pytest.mark.parametrize(
    ("written", "entity_type", "inner"),
    [
        ("Nike Air Max", "PRODUCT", ["Nike"]),
        ("Anna Nike", "PERSON", []),
        ("@nike_fan", "ORG", []),
        ("Manchester United", "ORG", []),
        ("Galaxy S23 Ultra", "PRODUCT", []),
        ("Fox News", "ORG", []),
    ],
)
def test_a_frequent_brand_counts_inside_a_longer_name(written, entity_type, inner):
    frequent = ("Nike", "United", "Galaxy S23", "Fox", "Fox News", "Fox News")
    names = frequent_names([(name, name) for name in frequent] * 5)
    found = TargetOpinions(written, [Opinion.of(0, len(written), entity_type, [0, 0, 1])], [])
    targets = names.applied(written, [found])
    assert [(target.name, target.label) for target in targets] == [
        (name, "positive") for name in (written, *inner)
    ]


def test_likely_aliases_are_written_and_can_be_passed_back(targetsent, tmp_path):
    posts, output = tmp_path / "posts.txt", tmp_path / "out.csv"
    posts.write_text("\n".join(DRINKS))
    assert "Coca-Cola, Coke\n" in targetsent("analyze", posts, "-o", output)[2]
    suggested = tmp_path / "out.aliases.txt"
    assert suggested.read_text() == "Coca-Cola, Coke\n*\n"
    assert targetsent("analyze", posts, "-o", output, "--aliases", suggested)[0] == 0
    assert [row["target"] for row in records(output)] == ["Coca-Cola"] * 3 + ["Pepsi"]

    suggested.write_text("My own edits")
    assert "Read 4 rows" in targetsent("analyze", tmp_path, "-o", output)[2]
    assert suggested.read_text() == "My own edits"


def test_aliases_read_back_as_written(tmp_path):
    aliases = {"Apple, Inc.": ["#Apple", "A;B"], "Nestlé": [], "*": []}
    (tmp_path / "names.txt").write_text(format_aliases(aliases), "utf-8")
    assert read_aliases(tmp_path / "names.txt") == aliases


def test_every_row_gets_a_result_for_its_subject(targetsent, tmp_path, write_csv):
    table = [
        ["product", "review"],
        ["Blorp Home Mini", "Keeps crashing, and no reply from support. Terrible."],
        ["Zorb Home Max", "I love zorb home max so much"],
        ["", "Works perfectly, I love it"],
    ]
    posts, output = write_csv(tmp_path / "in.csv", table), tmp_path / "out.jsonl"
    options = ["--about-column", "Product", "--about", "Other", "--per", "target"]
    assert targetsent("analyze", posts, "-o", output, *options)[0] == 0
    assert [(r["target"], r["mention"], r["end"], r["sentiment"]) for r in records(output)] == [
        ("Blorp Home Mini", "", 0, "negative"),
        ("Zorb Home Max", "zorb home max", 20, "positive"),
        ("Other", "", 0, "positive"),
    ]
    status, _, message = targetsent("analyze", posts, "--about-column", "brand")
    assert (status, "no column 'brand'" in message) == (1, True)


def test_a_subject_goes_by_its_named_target():
    texts = ["Terrible, it never works", "I love Big Blue and Nike"]
    found = rows(texts, "target", "sentiment", about="big blue", targets={"IBM": ["Big Blue"]})
    assert found == [["IBM", "negative"], ["IBM", "positive"]]


@pytest.mark.parametrize("suffix", ["csv", "jsonl", "parquet", "xlsx"])
def test_rows_carry_their_targets_aspects(targetsent, tmp_path, suffix):
    (tmp_path / "in.txt").write_text(REVIEW)
    targetsent("analyze", tmp_path / "in.txt", "-o", tmp_path / f"out.{suffix}", "--per", "target")
    found = {
        row["target"]: [REVIEW[a["start"] : a["end"]] for a in read_aspects(row["aspects"])]
        for row in records(tmp_path / f"out.{suffix}")
    }
    assert found == {"Pixel": ["screen", "battery"], "Verizon": ["support"]}


def test_each_aspect_is_on_the_row_of_one_mention():
    listed = [
        [aspect["text"] for aspect in json.loads(cell)] for (cell,) in rows([REVIEW], "aspects")
    ]
    assert listed == [["screen"], ["battery"], ["support"]]


def test_a_row_for_each_aspect():
    texts = ["The batteries are awful", "Verizon's support is awful"]
    columns = ("target", "aspect", "mention", "sentiment")
    support = ["Verizon", "support", "support", "negative"]
    for subject in (None, "Blorp"):
        battery = [subject or "", "battery", "batteries", "negative"]
        assert rows(texts, *columns, per="aspect", about=subject) == [battery, support]
    assert rows(texts, *columns, per="aspect", targets="Verizon") == [support]


def test_an_aspect_in_the_body_of_a_subject_in_the_title():
    frame = pd.DataFrame({"title": ["Blorp is terrible"], "body": ["<b>The</b> battery is awful"]})
    (cell,) = analyze(frame, ["title", "body"], about="Blorp", per="target")["aspects"]
    (aspect,) = json.loads(cell)
    assert frame[aspect["text_column"]][0][aspect["start"] : aspect["end"]] == "battery"


def test_other_languages_are_counted(targetsent, tmp_path):
    (tmp_path / "in.txt").write_text(f"I love Nike\n{RUSSIAN}\n", "utf-8")
    _, summary, messages = targetsent("analyze", tmp_path / "in.txt")
    assert "1 with targets, 0 without targets, 1 in other languages, 0 refused" in messages
    assert "Samsung" not in summary
    assert "Samsung" in targetsent("analyze", tmp_path / "in.txt", "--any-language")[1]
    assert rows([RUSSIAN], "target", targets="Samsung") == []


def test_scoring_without_docs_gives_what_docs_give():
    scorer = TextScorer(PipelineSettings())
    texts = [
        TextToScore(text, subject=subject)
        for text in (REVIEW, "", ".@Acme sued Mr Ruiz. The company is awful.", "bad battery")
        for subject in ("", "Acme")
    ]
    assert scorer.score(texts) == scorer._score_docs(texts)


def test_a_model_folder_takes_the_place_of_the_bundled_model(targetsent, root, tmp_path):
    folder = next(root.glob("tests/**/model-format-1"))
    (tmp_path / "in.txt").write_text("I love @Nike")
    command = ["analyze", tmp_path / "in.txt", "--model", folder]
    assert "@Nike" in targetsent(*command)[1]
    assert "too old to score a subject" in targetsent(*command, "--about", "Nike")[2]
    assert "not both" in targetsent(*command, "--pipeline", tmp_path)[2]
    assert "not 'de'" in targetsent(*command, "--lang", "de")[2]
    assert rows([RUSSIAN], "target", targets="Samsung", model=folder) == [["Samsung"]]
