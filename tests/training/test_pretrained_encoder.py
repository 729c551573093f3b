"""`targetsent.PretrainedEncoder.v1`, over tiny models of random weights."""

import pickle
import shutil
import sys

import numpy as np
import pytest
import spacy
import torch
import transformers
from spacy.cli.train import train
from tokenizers import Tokenizer

from experiments.cli.measure_training import mitchell
from spacy_targetsent.training import frozen


def over(name, **settings):
    layer = {"@architectures": "targetsent.PretrainedEncoder.v1", "name": str(name), "layers": 2}
    return {"tok2vec": layer | settings}


def opinions(nlp):
    docs = nlp.pipe(["we hate Ana Ruiz today", "", " ", "we love Acme today " * 100])
    return [[(e.text, e._.sentiment, round(e._.sentiment_score, 4)) for e in d.ents] for d in docs]


@pytest.mark.parametrize("n_layers", [1, 2])
def test_vectors_are_those_of_the_chosen_layer(roberta, n_layers):
    text = "I love Acme"
    layer = frozen.build_pretrained_encoder(str(roberta), n_layers, 1).initialize()
    (vectors,) = layer.predict([spacy.blank("en")(text)])
    ids = Tokenizer.from_file(str(roberta / "tokenizer.json")).encode(text).ids
    source = transformers.AutoModel.from_pretrained(roberta)
    with torch.no_grad():
        states = source(torch.tensor([[0, *ids, 2]]), output_hidden_states=True).hidden_states
    errors = [abs(vectors - state[0, 1:-1].numpy()).mean() for state in states]
    assert np.argmin(errors) == n_layers
    assert min(errors) < 0.02


def test_a_saved_tagger_needs_neither_its_base_nor_torch(roberta, trained, tmp_path, monkeypatch):
    base = shutil.copytree(roberta, tmp_path / "base")
    nlp = trained("target_tagger", {"model": {"features": False, **over(base)}}, 60, 0.003)
    expected = opinions(nlp)
    assert [row[:2] for row in expected[0]] == [("Ana Ruiz", "negative")]
    nlp.to_disk(tmp_path / "saved")
    shutil.rmtree(base)
    monkeypatch.setitem(sys.modules, "spacy_targetsent.training.export", None)
    assert opinions(spacy.load(tmp_path / "saved")) == expected
    # As for a spawned process.
    assert opinions(pickle.loads(pickle.dumps(nlp))) == expected
    with pytest.raises(ModuleNotFoundError, match=r"\.\[train\]"):
        trained("target_tagger", {"model": over(roberta)})


def test_target_spancat_learns_over_it(base, trained, make_examples):
    nlp = trained("target_spancat", {"model": over(base)}, 60)
    assert nlp.evaluate(make_examples(nlp))["sentiment_acc"] == 1


@pytest.mark.parametrize(("layers", "message"), [(3, "has 2 layers"), (0, "1 or more")])
def test_layers_that_the_model_lacks_are_refused(roberta, trained, layers, message):
    with pytest.raises(ValueError, match=message):
        trained("target_tagger", {"model": over(roberta, layers=layers)})


def test_the_config_trains(root, roberta, corpus_file, tmp_path):
    overrides = {
        "paths.train": str(corpus_file),
        "paths.dev": str(corpus_file),
        "paths.encoder": str(roberta),
        "components.target_tagger.model.tok2vec.layers": 2,
        "training.max_steps": 40,
        "training.eval_frequency": 40,
    }
    train(root / "configs" / "tagger_pretrained.cfg", tmp_path, overrides=overrides)
    (entity,) = spacy.load(tmp_path / "model-best")("we hate Bob today").ents
    assert (entity.text, entity._.sentiment) == ("Bob", "negative")


def test_folds_share_the_encoder_and_nothing_learned(
    roberta, mitchell_data, tmp_path, monkeypatch, capsys
):
    exported = []

    def export(name, _, real=frozen._export_lower_layers):
        exported.append(name)
        return real(name, 2)

    def run(folds, folder):
        choice = {"lang": ["en"], "task": ["sentiment"], "strategy": ["pipe"], "workers": 1}
        mitchell(mitchell_data, folder, fold=folds, **choice, encoder=str(roberta), gain=True)
        (path,) = folder.glob("en-2-*frozen*")
        return path.read_text().partition('"top_features"')[2]

    monkeypatch.setattr(frozen, "_export_lower_layers", export)
    assert run([1, 2], tmp_path / "after") == run([2], tmp_path / "alone") != ""
    assert exported == [str(roberta)]
    assert "Gain" in capsys.readouterr().out
