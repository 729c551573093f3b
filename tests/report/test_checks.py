import csv

import numpy as np
import pytest
from openpyxl import load_workbook

from spacy_targetsent.report.correction import CheckedPosts, correct
from spacy_targetsent.report.findings import Standing
from spacy_targetsent.report.records import SIGNS


@pytest.fixture
def results(write_results, tmp_path):
    """The model takes Acme's sarcastic posts for praise: it says +20 where the truth is −40."""
    kinds = ["[+@Acme] lovely"] * 3 + ["[+@Acme] oh great, no bag"] * 3 + ["[-@Acme] awful"] * 4
    posts = [f"{text} trip {i}" for i, text in enumerate(kinds * 40)]
    posts += [f"[-Zeta] awful in [=Oslo:LOC] trip {i}" for i in range(200)]
    return write_results(tmp_path / "results.csv", posts)


def truth(text):
    return "positive" if "lovely" in text else "negative"


def read(path):
    with path.open(encoding="utf-8-sig", newline="") as file:
        return list(csv.DictReader(file))


def test_a_sample_is_random_even_and_blind(targetsent, results, tmp_path):
    def draw(*options):
        assert targetsent("sample", results, "-o", tmp_path / "check.csv", *options)[0] == 0
        return read(tmp_path / "check.csv")

    rows = draw("--size", 100)
    assert list(rows[0]) == ["text", "target", "sentiment", "start", "end"]
    assert sorted(row["target"].lstrip("'@") for row in rows) == ["Acme"] * 50 + ["Zeta"] * 50
    assert {row["sentiment"] for row in rows} == {""}
    assert len({row["text"] for row in rows}) == 100
    assert len({row["target"] for row in rows[:20]}) == 2
    assert draw("--size", 100) == rows != draw("--size", 100, "--seed", 1)
    assert len(draw("--size", 5000)) == 600
    assert {row["target"] for row in draw("--target", "oslo")} == {"Oslo"}


def test_checks_in_a_workbook_correct_the_figures(report, targetsent, results, tmp_path):
    path = tmp_path / "check.xlsx"
    assert targetsent("sample", results, "-o", path)[0] == 0
    assert "no labels yet" in targetsent("report", results, "--checked", path)[2]
    book = load_workbook(path)
    rows = list(book.active.iter_rows(min_row=2))
    for text, _, sentiment, *_ in rows[:-5]:
        sentiment.value = f" {truth(text.value).upper()}"
    book.save(path)

    before, after = report(results), report(results, "--checked", path)
    assert "leave out the model's own errors" in before["page"]
    acme = after["targets"][0]
    assert before["targets"][0]["net"] == acme["checked"]["model_net"] == 20
    assert acme["low"] < -40 < acme["high"] < 0
    assert sum(acme["shares"].values()) == pytest.approx(100, abs=0.2)
    n_wrong = sum("oh great" in text.value for text, *_ in rows[:-5])
    assert after["checked"] == {"posts": 195, "agreed": 195 - n_wrong}
    assert f"agreed with the model on {195 - n_wrong} of 195 posts" in after["page"]
    assert after["named"]["Oslo"]["checked"] is None
    assert "5 rows without a label" in after["errors"]
    assert "already has labels" in targetsent("sample", results, "-o", path)[2]


def test_a_filled_in_sample_feeds_evaluate(targetsent, results, write_csv, tmp_path):
    path = tmp_path / "check.csv"
    targetsent("sample", results, "-o", path, "--size", 40)
    rows = [{**row, "sentiment": truth(row["text"])} for row in read(path)]
    write_csv(path, [list(rows[0]), *(row.values() for row in rows)])
    status, output, errors = targetsent("evaluate", path)
    assert status == 0
    assert "40" in output + errors


@pytest.mark.parametrize(
    ("row", "message"),
    [
        (["Zeta awful in Oslo trip 1", "Zeta", "grumpy"], "'grumpy'"),
        (["Some other post", "Zeta", "negative"], "None of the checked posts"),
    ],
)
def test_unusable_checks_are_explained(targetsent, results, write_csv, tmp_path, row, message):
    path = write_csv(tmp_path / "check.csv", [["text", "target", "sentiment"], row])
    output = ["-o", tmp_path / "r.html"]
    assert message in targetsent("report", results, "--checked", path, *output)[2]
    assert "model's own labels" in targetsent("report", results, "--checked", results, *output)[2]


@pytest.mark.parametrize("accuracy", [0.8, 0.97, 0.0])
def test_corrected_intervals_hold_the_truth_however_good_the_model(accuracy):
    random = np.random.default_rng(0)
    held, widths = [], []
    for _ in range(300):
        truths = random.choice([0, 1, 3], 2000, p=[0.2, 0.3, 0.5])
        labels = np.where(random.random(2000) < accuracy, truths, random.choice([0, 1], 2000))
        checked = np.arange(50)
        posts = CheckedPosts(labels, 0.8 * SIGNS[labels], checked, truths[checked])
        fixed = correct({"Acme": posts})["Acme"]
        alone = Standing.of(np.bincount(truths[checked], minlength=4))
        held.append(fixed.low <= -0.3 <= fixed.high)
        widths.append((fixed.high - fixed.low) / (alone.high - alone.low))
    assert np.mean(held) >= 0.93
    assert np.mean(widths) < (0.8 if accuracy else 1.15)
