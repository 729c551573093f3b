import sys

import pandas as pd
import pytest

from spacy_targetsent import analyze

FRAME = pd.DataFrame(
    {
        "id": pd.array([1576633101744078849, 2, None, 4], "Int64"),
        "Tweet": ["love my Pixel, but Verizon is awful", None, "I hate Uber", "nothing"],
        "score": [1.0, 2.0, 3.0, 4.0],
    },
    index=list("abcd"),
)


def test_pandas():
    result = analyze(FRAME)
    assert list(result.index) == ["a", "a", "c"]
    assert result[["row", "target", "sentiment", "input_score"]].values.tolist() == [
        [0, "Pixel", "positive", 1.0],
        [0, "Verizon", "negative", 1.0],
        [2, "Uber", "negative", 3.0],
    ]
    assert result["id"].iloc[0] == 1576633101744078849


def test_named_targets_and_an_empty_result():
    assert analyze(FRAME, targets={"Google": ["Pixel"]}, per="target")["target"].tolist() == [
        "Google"
    ]
    nothing = analyze(FRAME, targets="Nike")
    assert nothing.empty
    assert nothing.dtypes.equals(analyze(FRAME).dtypes)


def test_bad_arguments():
    with pytest.raises(ValueError, match="give text_column"):
        analyze(FRAME[["id"]])
    with pytest.raises(TypeError, match="DataFrame"):
        analyze(["a text"])


@pytest.mark.spark
def test_spark_equals_one_process(monkeypatch):
    from pyspark.sql import SparkSession

    monkeypatch.setenv("PYSPARK_PYTHON", sys.executable)
    monkeypatch.setenv("SPARK_LOCAL_IP", "127.0.0.1")
    texts = [f"{text} {'!' * n}" for n in range(8) for text in FRAME["Tweet"].dropna()] + [None]
    rows = [(1576633101744078849 + n, text) for n, text in enumerate(texts)]
    builder = SparkSession.builder.master("local[2]").config("spark.ui.enabled", "false")
    with builder.getOrCreate() as spark:
        frame = spark.createDataFrame(rows, "id long, `data.text` string").repartition(4)
        found = [row.asDict() for row in analyze(frame).orderBy("id", "start").collect()]
    expected = analyze(pd.DataFrame(rows, columns=["id", "data.text"])).drop(columns="row")
    assert len(found) == 24
    assert found == expected.to_dict("records")
