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

from spacy_targetsent.corpora.records import LabelledText, Target
from spacy_targetsent.neural.model import SentimentModel, bundled_model
from spacy_targetsent.neural.pieces import cut_into_pieces, framed
from spacy_targetsent.training import distillation, trainer
from spacy_targetsent.training.calibration import Predictions, fit_calibration
from spacy_targetsent.training.examples import make_example
from spacy_targetsent.training.export import export_model, import_model
from spacy_targetsent.training.patterns import fill_patterns
from spacy_targetsent.training.pretrained import load_pretrained
from spacy_targetsent.training.pruning import count_layer_weights
from spacy_targetsent.training.recipe import Recipe
from spacy_targetsent.training.transfer import TransferText, read_transfer

VERBS = {"hate": 0, "saw": 1, "love": 2}
NAMES = ["Acme", "Zeta"]
RECIPE = Recipe(
    steps=120,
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


def train(base, transfer, run, recipe=RECIPE):
    gold = [[LabelledText("I love Acme", (Target(((7, 11),), "positive"),))]]
    distillation.distil(lambda: start(base, transfer), read_transfer(transfer), gold, run, recipe)
    return trainer.load_run(run)


@pytest.fixture(scope="module")
def trained(base, transfer, tmp_path_factory):
    return train(base, transfer, tmp_path_factory.mktemp("run"))


@pytest.mark.parametrize(("kind", "end_id"), [("base", 1), ("roberta", 2)])
def test_the_network_computes_what_transformers_does(kind, end_id, request):
    folder = request.getfixturevalue(kind)
    network, tokenizer = load_pretrained(str(folder))
    source_ids = Tokenizer.from_file(str(folder / "tokenizer.json")).encode("I love Acmes").ids
    original = transformers.AutoModel.from_pretrained(folder).eval()
    hidden = original(torch.tensor([[0, *source_ids, end_id]])).last_hidden_state
    ids = torch.tensor(framed(cut_into_pieces(tokenizer, "I love Acmes").ids))
    assert torch.allclose(network(ids, [len(ids)])[0], network.sentiment(hidden[0]), atol=1e-5)


def test_a_words_pieces_share_a_row_and_texts_do_not_affect_each_other(trained):
    network, tokenizer, *_ = trained
    texts = ["I love Acmes!", "I saw Zeta!", "Zetas hate Acmes"]
    inputs = [torch.tensor(framed(cut_into_pieces(tokenizer, text).ids)) for text in texts]
    assert network.begins_row(inputs[0]).tolist() == [1, 1, 1, 1, 0, 1, 1]
    alone = torch.cat([network(ids, [len(ids)])[0] for ids in inputs])
    assert torch.equal(alone[3], alone[4])
    assert torch.allclose(network(torch.cat(inputs), list(map(len, inputs)))[0], alone, atol=1e-4)


def test_the_positive_lean_comes_off_hashtags_most():
    row = TransferText("Acme #Acme", "en", "unlabelled", bytes([85] * 9), b"")
    negative, neutral, positive = distillation.without_positive_lean(row).word_sentiment().T
    assert 85 > positive[0] > positive[1] == positive[2]
    assert negative.tolist() == neutral.tolist()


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
    assert 30_000 < count_layer_weights(trained[0]) <= RECIPE.layer_weights
    export_model(trained, {}).to_folder(tmp_path)
    nlp = spacy.blank("en")
    nlp.add_pipe("target_sentiment", config={"model": str(tmp_path)})
    docs = list(nlp.pipe(f"I {verb} Zeta!" for verb in VERBS))
    assert [(e.text, e.label_, e._.sentiment) for doc in docs for e in doc.ents] == [
        ("Zeta", "ORG", label) for label in ("negative", "neutral", "positive")
    ]


def test_the_graph_computes_what_the_network_does(trained):
    (reading,) = SentimentModel(export_model(trained, {})).read(["I hate Acmes!! Zetass"])
    ids = torch.tensor(framed(reading.pieces.ids))
    sentiment, entity = trained.network(ids, [len(ids)])
    assert np.allclose(reading.sentiment_logits, sentiment[1:-1].detach(), atol=0.15)
    assert np.allclose(reading.entity_logits, entity[1:-1].detach(), atol=0.15)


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


def test_a_checkpoint_without_head_size_or_languages_opens(base, tmp_path):
    network, tokenizer = load_pretrained(str(base))
    weights = {name: w for name, w in network.state_dict().items() if name != "head_size"}
    checkpoint = {"weights": weights, "tokenizer": tokenizer.to_str(), "recipe": {"steps": 1}}
    torch.save(checkpoint, tmp_path / "checkpoint.pt")
    opened = trainer.load_run(tmp_path)
    assert (opened.network.head_size, opened.languages) == (32, ("en", "es"))


def test_the_seed_matters(base, transfer, tmp_path):
    runs = [
        train(base, transfer, tmp_path / str(n), replace(RECIPE, steps=1, seed=n)) for n in (0, 1)
    ]
    assert not torch.equal(runs[0][0].entity.weight, runs[1][0].entity.weight)


def test_the_bundled_model_survives_dequantising():
    imported = import_model(bundled_model().files)
    texts = ["I love Nike", "Uber was late again, and @Lyft is no better!"]
    sample = [torch.tensor(framed(cut_into_pieces(imported.tokenizer, t).ids)) for t in texts]
    files = export_model(imported._replace(sample=sample), {})
    readings = [
        next(model.read(["I love Nike"])) for model in (bundled_model(), SentimentModel(files))
    ]
    assert np.allclose(readings[0].entity_logits, readings[1].entity_logits, atol=0.5)


def test_the_commands_continue_from_a_model_folder(trained, transfer, targetsent, tmp_path):
    export_model(trained, {}).to_folder(tmp_path / "first")
    settings = ["--start", tmp_path / "first", "--steps", 2, "--batch-pieces", 60]
    assert targetsent("dev", "distil", transfer, tmp_path / "run", *settings)[0] == 0
    assert targetsent("dev", "export", tmp_path / "run", tmp_path / "next", "--lang", "de")[0] == 0
    assert json.loads((tmp_path / "next" / "meta.json").read_text())["languages"] == ["de"]


def test_calibration_undoes_a_lean_and_overconfidence():
    random = np.random.default_rng(0)
    logits = 2 * random.normal(size=(2000, 3))
    drawn = (logits + random.gumbel(size=logits.shape)).argmax(1)
    gold = [("negative", "neutral", "positive")[i] for i in drawn]
    biases, temperature = fit_calibration([Predictions(gold, 1.5 * logits + [0, 0, 1])])
    assert biases == pytest.approx((0, 0, -1), abs=0.45)
    assert temperature == pytest.approx(1.5, abs=0.2)


def test_calibration_calls_few_neutral_brands_positive():
    logits = np.array([[-9, 0, lean] for lean in np.linspace(-1, 1, 50)])
    rewarding, brands = (
        Predictions(["positive"] * 50, logits),
        Predictions(["neutral"] * 50, logits),
    )
    assert fit_calibration([rewarding]).class_biases[2] > 1
    biases = fit_calibration([rewarding], brands).class_biases
    assert 0 < ((logits + biases).argmax(1) == 2).mean() <= 0.18


def test_patterns_label_the_names_and_nothing_else(tmp_path):
    (tmp_path / "names.json").write_text(json.dumps({"org": ["Acme Inc"], "person": ["Bo"]}))
    (tmp_path / "a.txt").write_text(
        "# note\n=left left|quit\n{person1:neu} <left> {org1:neg}[!|.]\n"
    )
    rows = [row for seed in range(5) for row in fill_patterns(tmp_path, seed)]
    assert {row.text.lower() for row in rows} == {
        f"bo {verb} acme inc{end}" for verb in ("left", "quit") for end in "!."
    }
    sentiment = np.frombuffer(rows[0].sentiment, np.uint8).reshape(-1, 3)
    assert [row.argmax() if row.any() else None for row in sentiment] == [1, None, 0, 0, None]
    tags = np.frombuffer(rows[0].entity, np.uint8).reshape(-1, 9)
    assert tags.argmax(1).tolist() == [1, 0, 3, 4, 0]


def test_every_pattern_of_the_project_can_be_filled(root):
    rows = fill_patterns(root / "assets" / "patterns", seed=0)
    assert [row.text for row in rows if re.search(r"[{}\[\]]", row.text)] == []
    assert {row.lang for row in rows} == {"en", "es"}
