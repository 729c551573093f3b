import numpy as np
import pytest

from experiments.cli.measure_training import mitchell
from experiments.mitchell.measures import Entity, Tagged, measure
from experiments.mitchell.tables import make_tables, paired_p, summary_table


def test_measures_on_a_tweet_worked_out_by_hand():
    words = ["Barack", "Obama", "met", "Ana", "at", "Acme", "HQ", "today"]
    gold = [Entity(0, 2, "positive"), Entity(3, 4, "neutral"), Entity(5, 6, "negative")]
    found = [Entity(0, 2, "positive"), Entity(3, 4, "negative"), Entity(6, 7, "neutral")]
    result = measure([Tagged(words, gold, found, ["positive", "negative", "neutral"])])
    assert result["five"] == {"positive>positive": 1}
    assert result["scores"] == pytest.approx(
        {
            **{"NE prec": 3 / 4, "NE rec": 3 / 4, "NE spec": 3 / 4},
            **{f"Sent {name}, gold spans": 2 / 3 for name in ("prec", "rec")},
            **{f"Sent {name}, own tags": 2 / 3 for name in ("prec", "rec")},
            **{f"Sent spec, {reading}": 0 for reading in ("gold spans", "own tags")},
            **{
                "Acc-all": 5 / 8,
                "Acc-Bsent": 1 / 4,
                "Acc-all base": 4 / 8,
                "Acc-Bsent base": 1 / 4,
            },
            **{"Span F1": 2 / 3, "Span + sentiment F1": 1 / 3, "Without neutral": 1 / 2},
        }
    )


def test_a_missed_name_loses_its_sentiment_only_on_own_tags():
    gold = [Entity(0, 2, "positive"), Entity(3, 4, "neutral")]
    # Half of the first name is found, the second is missed, and a third is made up.
    found = [Entity(1, 2, "positive"), Entity(4, 5, "negative")]
    result = measure([Tagged(list("abcde"), gold, found, ["positive", "neutral"])])
    result["top_features"] = {}
    by_task = {"sentiment": {("es", strategy): [result] for strategy in ("pipe", "coll")}}
    (table,) = (table for table in make_tables(by_task) if table.title.startswith("Table 8"))
    # The paper's figure for COLL stands only beside the reading that it had.
    assert table.rows == [
        ["Sent prec, gold spans", "100.0 (45.8)", "100.0"],
        ["Sent rec, gold spans", "100.0 (40.6)", "100.0"],
        ["Sent spec, gold spans", "100.0 (75.2)", "100.0"],
        ["Sent prec, own tags", "100.0", "100.0 (42.5)"],
        ["Sent rec, own tags", "50.0", "50.0 (15.5)"],
        ["Sent spec, own tags", "100.0", "100.0 (73.3)"],
    ]


def test_the_gain_is_paired_by_fold():
    def results(*scores):
        names = ["Span F1", "Span + sentiment F1", "Without neutral", "Acc-Bsent"]
        folds = [{"scores": dict.fromkeys(names, x)} for x in scores]
        return {"sentiment": {("en", "pipe"): folds}}

    header, (row,) = summary_table(results(0.2, 0.4, 0.6), results(0.1, 0.2, 0.3))
    assert list(zip(header, row, strict=True))[-2:] == [("Gain", "+20.0"), ("p", "0.074")]


def test_paired_test():
    # Differences 1, 2 and 3 give t = 2√3 with two degrees of freedom.
    assert paired_p(np.array([2, 4, 6]), np.array([1, 2, 3])) == pytest.approx(1 - (6 / 7) ** 0.5)
    assert np.isnan(paired_p(np.array([2.0]), np.array([1.0])))


@pytest.mark.slow
def test_the_command_prints_every_table_and_resumes(mitchell_data, tmp_path, capsys):
    choice = {"lang": ["en"], "fold": [1, 2], "strategy": ["joint", "coll"], "epochs": 2}
    mitchell(mitchell_data, tmp_path, **choice, workers=2)
    first = capsys.readouterr()
    assert first.err.count("Finished") == 8
    assert all(f"Table {number}:" in first.out for number in range(6, 13))
    mitchell(mitchell_data, tmp_path, **choice, workers=1)
    assert tuple(capsys.readouterr()) == (first.out, "")
    with pytest.raises(ValueError, match="--fold takes"):
        mitchell(mitchell_data, tmp_path, fold=[11])


def test_the_command_takes_a_transformer(mitchell_data, tiny_transformer, tmp_path, capsys):
    choice = {"lang": ["en"], "fold": [1], "task": ["sentiment"], "strategy": ["joint"]}
    mitchell(mitchell_data, tmp_path, **choice, epochs=1, transformer=tiny_transformer, workers=1)
    assert "Span + sentiment F1" in capsys.readouterr().out
