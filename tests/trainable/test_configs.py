"""Every file in configs/ goes through stock `spacy train` and `spacy evaluate`."""

from pathlib import Path

import pytest
import spacy
from spacy.cli.evaluate import evaluate
from spacy.cli.train import train

CONFIGS = Path(__file__).parents[2] / "configs"

pytestmark = pytest.mark.slow


def run(config, corpus, output, **overrides):
    steps = {"training.max_steps": 4, "training.eval_frequency": 2}
    paths = {"paths.train": str(corpus), "paths.dev": str(corpus)}
    train(config, output, overrides={**steps, **paths, **overrides})
    return output / "model-last"


@pytest.mark.parametrize(
    "config",
    [
        pytest.param(path, id=path.stem, marks=[pytest.mark.torch] * ("transformer" in path.stem))
        for path in sorted(CONFIGS.glob("*.cfg"))
        # The tests of `training` have the tiny model that it needs.
        if path.stem != "tagger_pretrained"
    ],
)
def test_config_trains_saves_and_evaluates(config, corpus_file, tmp_path, request):
    overrides = {}
    if "transformer" in config.stem:
        overrides["components.transformer.model.name"] = request.getfixturevalue("tiny_transformer")
    saved = run(config, corpus_file, tmp_path, **overrides)
    scores = evaluate(str(saved), corpus_file, silent=True)
    nlp = spacy.load(saved)
    assert scores["sentiment_macro_f"] > 0
    assert scores["sentiment_macro_f"] == pytest.approx(
        nlp.meta["performance"]["sentiment_macro_f"]
    )
    # The gradient reached the first trainable component, be it a transformer or ours.
    assert min(v for k, v in nlp.meta["performance"].items() if k.endswith("_loss")) > 0
    docs = [nlp.make_doc(text) for text in ("", "we love Bob")]
    docs[1].ents = [spacy.tokens.Span(docs[1], 2, 3, "PERSON")]
    assert list(nlp.pipe(docs))[1][2:3]._.sentiment is not None


def test_a_new_language_starts_from_a_lexicon_and_raw_text(corpus_file, labelled_texts, tmp_path):
    from spacy_targetsent.cli.induce import induce

    files = {"lexicon": "love\tpositive\n", "word_lists": '{"lists": {"bad": "hate"}}'}
    files["raw.txt"] = "\n".join(text for text, _ in labelled_texts)
    for name, content in files.items():
        (tmp_path / name).write_text(content)
    induce([tmp_path / "raw.txt"], tmp_path / "resources", lang="fi", clusters=4)
    paths = {f"paths.{n}": str(tmp_path / n) for n in ("lexicon", "word_lists", "resources")}
    saved = run(
        CONFIGS / "tagger_features.cfg", corpus_file, tmp_path, **paths, **{"nlp.lang": "fi"}
    )
    for path in paths.values():
        Path(path).unlink()
    top = spacy.load(saved).get_pipe("target_tagger").top_features(10_000)
    positive, negative = dict(top["positive"]), dict(top["negative"])
    assert positive["polarity=strong positive @ -1"] > 0
    assert negative["list=bad @ -1"] > 0
    assert any(name.startswith("brown5=") for name in positive)
