"""From a command's output to the docs."""

import json

import pytest

from experiments.pages import block_names, captioned, fill_blocks
from spacy_targetsent.cli.console import aligned_table
from spacy_targetsent.corpora.records import LabelledText, Target
from spacy_targetsent.corpora.suite import vader_macro_f

PAGE = "a\n<!-- begin x -->\nold\n<!-- end x -->\nb\n<!-- begin x-2 -->\nkept\n<!-- end x-2 -->\n"


def test_every_table_gets_a_caption():
    caption = "\n*Workflow `all`: `run`*\n"
    assert captioned("# Title\n\n| a |\n| b |\n\n- note\n\n| c |", "all", "run") == (
        f"# Title\n\n| a |\n| b |\n{caption}\n- note\n\n| c |\n{caption}"
    )
    with pytest.raises(ValueError, match="printed no table"):
        captioned("words", "all", "run")


def test_only_the_named_block_changes():
    filled = fill_blocks(PAGE, {"x": r"new \1"})
    assert filled == PAGE.replace("old", "\nnew \\1\n")
    assert fill_blocks(filled, {"x": r"new \1"}) == filled


def test_a_block_without_its_end_is_refused():
    assert block_names(PAGE) == ["x", "x-2"]
    with pytest.raises(ValueError, match="needs its <!-- end x -->"):
        block_names(PAGE.replace("<!-- end x -->", ""))


def test_a_bar_in_a_cell_stays_text():
    assert aligned_table(["word"], [["a|b"]]).endswith(r"| a\|b |")


def test_record_then_publish(experiments, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "page.md").write_text(PAGE)
    scores = {"sentiment_macro_f": 0.5, "sentiment_acc": 0.75, "sentiment_span_f": 0.0}
    (tmp_path / "s.json").write_text(json.dumps({"speed": 1, "target_spancat": scores}))
    record = ["record", "all", "tables/x.md", "--", "spacy-scores", "s.json"]
    status, shown, _ = experiments(*record)
    assert (status, shown.split()[-10::2]) == (0, ["target_spancat", "50.0", "75.0", "–", "–"])

    (tmp_path / "s.json").write_text('{"token_acc": 1.0}')
    assert "--per-component" in experiments(*record)[2]
    assert experiments(*record, "--unknown")[0] == 2

    assert experiments("publish", "tables", ".")[0] == 0
    caption = "*Workflow `all`: `python -m experiments spacy-scores s.json`*"
    assert (tmp_path / "page.md").read_text() == PAGE.replace("old", f"\n{shown}\n{caption}\n")

    (tmp_path / "page.md").write_text("no markers")
    assert "<!-- begin x -->" in experiments("publish", "tables", ".")[2]


def test_hardware_names_the_libraries_in_use(experiments):
    from spacy import __version__

    assert f"spacy {__version__}" in experiments("hardware")[1]


def test_vader_gives_every_target_the_label_of_the_whole_text():
    ana, bob = Target(((0, 3),), "positive"), Target(((21, 24),), "neutral")
    corpus = [
        LabelledText("Ana is wonderful and Bob came", (ana, bob)),
        LabelledText("Ana is terrible", (ana._replace(sentiment="negative"),)),
        LabelledText("Ana came", (ana._replace(sentiment="neutral"),)),
    ]
    assert vader_macro_f(corpus) == pytest.approx((1 + 2 / 3 + 2 / 3) / 3)
