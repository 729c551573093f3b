"""The whole chain on a tiny BERT: vocabulary, training, pruning, export and import."""

import json
import re
from dataclasses import replace

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq
import pytest
import spacy
import torch
import transformers
from tokenizers import Tokenizer

from spacy_targetsent.neural.decoding import softmax
from spacy_targetsent.neural.model import SentimentModel, bundled_model
from spacy_targetsent.neural.pieces import cut_into_pieces, framed
from spacy_targetsent.neural.storage import ModelFiles
from spacy_targetsent.training import trainer
from spacy_targetsent.training.calibration import Predictions, fit_calibration
from spacy_targetsent.training.examples import make_example
from spacy_targetsent.training.export import export_model, import_model
from spacy_targetsent.training.mixture import Mixture
from spacy_targetsent.training.pretrained import load_pretrained
from spacy_targetsent.training.pruning import count_layer_weights
from spacy_targetsent.training.settings import RunSettings
from spacy_targetsent.training.transfer import read_transfer

VERBS = {"hate": 0, "saw": 1, "love": 2}
NAMES = ["Acme", "Zeta"]
SETTINGS = RunSettings(
    steps=160,
    batch_pieces=120,
    learning_rate=3e-3,
    embedding_rate=3e-3,
    layer_weights=40_000,
    pruning_steps=(20, 30),
    pruning_batches=4,
)


@pytest.fixture(scope="module")
def transfer(tmp_path_factory):
    rows = []
    for verb, label in VERBS.items():
        for text in (f"I {verb} {name}{'!' * n}" for name in NAMES for n in range(3)):
            words = re.findall(r"\w+|[^\w\s]", text)
            sentiment = np.tile(np.eye(3, dtype=np.uint8)[label] * 255, (len(words), 1))
            entity = np.eye(9, dtype=np.uint8)[[3 * (word in NAMES) for word in words]] * 255
            labels = {"sentiment": sentiment.tobytes(), "entity": entity.tobytes()}
            rows.append({"text": text, "lang": "en", "source": "train", **labels})
    folder = tmp_path_factory.mktemp("transfer")
    pq.write_table(pa.Table.from_pylist(rows), folder / "part-0.parquet")
    return folder


def start(base, transfer):
    return load_pretrained(str(base), [row.text for row in read_transfer(transfer)], 100)


def train(base, transfer, run, settings=SETTINGS):
    mixture = Mixture([], read_transfer(transfer))
    trainer.train(lambda: start(base, transfer), mixture.draw, run, settings)
    return trainer.load_run(run)


@pytest.fixture(scope="module")
def trained(base, transfer, tmp_path_factory):
    return train(base, transfer, tmp_path_factory.mktemp("run"))


@pytest.mark.parametrize(("kind", "end_id"), [("base", 1), ("roberta", 2)])
def test_the_network_computes_what_transformers_does(kind, end_id, request):
    folder = request.getfixturevalue(kind)
    network, tokenizer = load_pretrained(str(folder))
    network.open_sides.zero_()
    source_ids = Tokenizer.from_file(str(folder / "tokenizer.json")).encode("I love Acmes").ids
    original = transformers.AutoModel.from_pretrained(folder).eval()
    hidden = original(torch.tensor([[0, *source_ids, end_id]])).last_hidden_state
    ids = torch.tensor(framed(cut_into_pieces(tokenizer, "I love Acmes").ids))
    assert torch.allclose(
        network(ids, [len(ids)])["sentiment"], network.sentiment(hidden[0]), atol=1e-5
    )


def test_a_words_pieces_share_a_row_and_texts_do_not_affect_each_other(trained):
    network, tokenizer, *_ = trained
    texts = ["I love Acmes!", "I saw Zeta!", "Zetas hate Acmes"]
    inputs = [torch.tensor(framed(cut_into_pieces(tokenizer, text).ids)) for text in texts]
    assert network.begins_row(inputs[0]).tolist() == [1, 1, 1, 1, 0, 1, 1]
    alone = torch.cat([network(ids, [len(ids)])["sentiment"] for ids in inputs])
    assert torch.equal(alone[3], alone[4])
    assert torch.allclose(
        network(torch.cat(inputs), list(map(len, inputs)))["sentiment"], alone, atol=1e-4
    )


def test_the_vocabulary_loses_unused_pieces_and_gains_emoji(base, transfer):
    vocabulary = start(base, transfer)[1].get_vocab()
    assert {"▁love", "🥰"} <= vocabulary.keys()
    assert not {"▁unused", ".@"} & vocabulary.keys()


def test_pieces_take_their_words_labels(base, transfer):
    example = make_example(
        start(base, transfer)[1], read_transfer(transfer)[1]._replace(gold=[(7, 11, 0)])
    )
    assert example.entity.argmax(1).tolist() == [0, 0, 0, 3, 0, 0]
    assert example.is_word_start.tolist() == [False, True, True, True, True, False]
    assert example.gold == [(3, 4, 0)]


def test_the_pruned_int8_model_has_learned_the_task(trained, tmp_path):
    assert 30_000 < count_layer_weights(trained[0]) <= SETTINGS.layer_weights
    export_model(trained).to_folder(tmp_path)
    nlp = spacy.blank("en")
    nlp.add_pipe("target_sentiment", config={"model": str(tmp_path)})
    docs = list(nlp.pipe(f"I {verb} Zeta!" for verb in VERBS))
    assert [(e.text, e.label_, e._.sentiment) for doc in docs for e in doc.ents] == [
        ("Zeta", "ORG", label) for label in ("negative", "neutral", "positive")
    ]


@pytest.mark.parametrize("has_fixed_ranges", [True, False])
def test_the_graph_computes_what_the_network_does(trained, has_fixed_ranges):
    files = export_model(trained if has_fixed_ranges else trained._replace(sample=()))
    (reading,) = SentimentModel(files).read(["I hate Acmes!! Zetass"])
    ids = torch.tensor(framed(reading.pieces.ids))
    for network in (trained.network, import_model(files).network):
        for head, logits in network(ids, [len(ids)]).items():
            assert np.allclose(reading.logits[head], logits[1:-1].detach(), atol=0.2), head


def test_a_stopped_run_resumes_exactly(base, transfer, trained, tmp_path, monkeypatch):
    save = trainer._save_checkpoint

    def save_and_stop(*arguments):
        save(*arguments)
        raise KeyboardInterrupt

    with monkeypatch.context() as patch:
        patch.setattr(trainer, "_save_checkpoint", save_and_stop)
        with pytest.raises(KeyboardInterrupt):
            train(base, transfer, tmp_path)
    resumed = train(base, transfer, tmp_path)[0].state_dict()
    assert all(torch.equal(resumed[name], w) for name, w in trained[0].state_dict().items())


def test_a_model_of_an_earlier_format_gains_the_new_heads(root):
    files = ModelFiles.from_folder(root / "tests" / "core" / "model-format-1")
    (reading,) = SentimentModel(export_model(import_model(files))).read(["I love Acme"])
    assert reading.aspects([]) == []
    assert np.allclose(reading.logits["subject"], reading.logits["sentiment"], atol=1e-5)


def test_the_seed_matters(base, transfer, tmp_path):
    runs = [
        train(base, transfer, tmp_path / str(n), replace(SETTINGS, steps=1, seed=n)) for n in (0, 1)
    ]
    assert not torch.equal(runs[0][0].entity.weight, runs[1][0].entity.weight)


def test_the_bundled_model_survives_dequantising():
    imported = import_model(bundled_model().files)
    texts = ["I love Nike", "Uber was late again, and @Lyft is no better!"]
    sample = [torch.tensor(framed(cut_into_pieces(imported.tokenizer, t).ids)) for t in texts]
    files = export_model(imported._replace(sample=sample))
    readings = [
        next(model.read(["I love Nike"])) for model in (bundled_model(), SentimentModel(files))
    ]
    assert np.allclose(*(softmax(reading.logits["entity"]) for reading in readings), atol=0.01)


def test_the_commands_continue_from_a_model_folder(trained, transfer, targetsent, tmp_path):
    export_model(trained).to_folder(tmp_path / "first")
    settings = ["--start", tmp_path / "first", "--steps", 2, "--batch-pieces", 60]
    assert targetsent("dev", "distil", transfer, tmp_path / "run", *settings)[0] == 0
    assert targetsent("dev", "export", tmp_path / "run", tmp_path / "next", "--lang", "de")[0] == 0
    assert json.loads((tmp_path / "next" / "meta.json").read_text())["languages"] == ["de"]


def test_calibration_undoes_each_languages_lean_and_overconfidence():
    random = np.random.default_rng(0)
    logits = 2 * random.normal(size=(2000, 3))
    gold = (logits + random.gumbel(size=logits.shape)).argmax(1)
    leans = {"en": [0, 0, 1], "es": [1, 0, 1]}
    fitted = fit_calibration(
        [Predictions(gold, [1] * len(gold), 1.5 * logits + x, lang) for lang, x in leans.items()]
    )
    assert fitted["class_biases"] == pytest.approx((0, 0, -1), abs=0.45)
    assert fitted["language_biases"]["es"] == pytest.approx((-1, 0, 0), abs=0.1)
    assert fitted["temperature"] == pytest.approx(1.5, abs=0.2)


def test_an_error_in_net_sentiment_costs_merit():
    gold = np.array([0, 1, 1, 2] * 2)
    balanced, leaning = ([0, 0, 1, 2, 0, 2, 1, 2], [0, 2, 1, 2, 0, 2, 1, 2])
    merits = [
        Predictions(gold, [1] * 8, np.eye(3)[labels], "en").merit(np.zeros(3))
        for labels in (balanced, leaning)
    ]
    assert merits == pytest.approx([(0.8 + 2 / 3 + 0.8) / 3, (1 + 4 / 3) / 3 - 4 * (2 / 8) ** 2])
