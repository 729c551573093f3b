import json
import shutil
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest
import spacy
from spacy.tokens import DocBin

from spacy_targetsent import doc_to_json
from spacy_targetsent.neural.storage import BUNDLED_FOLDER

TEXT = "love my Pixel, but Verizon is awful"

READ_DOCS = """
import json, sys, spacy_targetsent
from spacy.tokens import Doc, DocBin
from spacy.vocab import Vocab
docs = [Doc(Vocab()).from_disk(sys.argv[1]), *DocBin().from_disk(sys.argv[2]).get_docs(Vocab())]
print(json.dumps([spacy_targetsent.doc_to_json(doc) for doc in docs]))
"""

PIPE_IN_CHILDREN = """
import multiprocessing, sys, spacy
from spacy_targetsent import doc_to_json
if __name__ == "__main__":
    multiprocessing.set_start_method(sys.argv[1])
    nlp = spacy.blank("en")
    nlp.add_pipe("target_sentiment", config={"threads": 4})
    texts = [f"I love Nike{'!' * n} .@Adidas is awful" for n in range(12)]
    expected = [doc_to_json(doc) for doc in nlp.pipe(texts)]
    assert expected == [doc_to_json(doc) for doc in nlp.pipe(texts, n_process=2, batch_size=3)]
    print(len(expected))
"""


def python(*arguments):
    command = [sys.executable, *map(str, arguments)]
    return subprocess.run(command, stdout=subprocess.PIPE, check=True, timeout=300).stdout


@pytest.fixture
def other_model(tmp_path):
    """The bundled model with a bias that makes everything neutral."""
    folder = shutil.copytree(BUNDLED_FOLDER, tmp_path / "model")
    meta = json.loads((folder / "meta.json").read_text())
    (folder / "meta.json").write_text(json.dumps({**meta, "class_biases": [0, 50, 0]}))
    return folder


@pytest.mark.slow
def test_results_open_in_a_new_process(nlp, tmp_path):
    doc = nlp(TEXT)
    (tmp_path / "doc").write_bytes(doc.to_bytes())
    DocBin(store_user_data=True, docs=[doc]).to_disk(tmp_path / "bin")
    loaded = json.loads(python("-c", READ_DOCS, tmp_path / "doc", tmp_path / "bin"))
    assert loaded == [doc_to_json(doc)] * 2
    assert len(loaded[0]["mentions"]) == 2


def test_json_export(nlp):
    assert doc_to_json(nlp("ok")) == {"text": "ok", "mentions": [], "targets": []}
    data = nlp(TEXT).to_json(underscore=["sentiment", "sentiment_probs", "target_sentiments"])
    assert len(json.loads(json.dumps(data))["_"]["target_sentiments"]) == 2


@pytest.mark.parametrize("method", ["fork", "spawn"])
@pytest.mark.slow
def test_two_processes_after_the_parent_has_run(method, tmp_path):
    (tmp_path / "script.py").write_text(PIPE_IN_CHILDREN)
    assert int(python(tmp_path / "script.py", method)) == 12


def test_results_do_not_depend_on_batch_mates(nlp):
    texts = [TEXT, "", "I HATE Uber!!! " * 90, "Nike 😍", TEXT]
    alone = [doc_to_json(nlp(text)) for text in texts]
    assert [doc_to_json(doc) for doc in nlp.pipe(texts)] == alone
    assert [doc_to_json(doc) for doc in nlp.pipe(texts[::-1], batch_size=2)] == alone[::-1]


def test_texts_that_share_a_batch_get_the_results_they_get_alone(nlp):
    names = ["Nike", "Uber", "@Verizon", "Xiaomi", "#Spotify", "Kwiksave"]
    texts = [f"I {verb} {name}!" for verb in ("love", "hate", "saw") for name in names] * 4
    alone = [doc_to_json(nlp(text)) for text in texts]
    assert [doc_to_json(doc) for doc in nlp.pipe(texts)] == alone


EARLIER_RESULTS = {
    1: (
        "I love Acme &amp; @Acme’ http://a.b/c",
        [(7, 11), (18, 23)],
        [[0.1764, 0.6703, 0.1533], [0.3054, 0.5826, 0.1120], [0.1371, 0.6762, 0.1867]],
    ),
    2: (
        "I LOVE Acme &amp; <b>@Acme</b>’\\nI love Acme",
        [(7, 11), (21, 26)],
        [[0.1669, 0.6965, 0.1366], [0.1296, 0.7361, 0.1343], [0.1254, 0.7422, 0.1324]],
    ),
}


@pytest.mark.parametrize("version", EARLIER_RESULTS)
def test_a_model_of_an_earlier_format_gives_the_results_of_the_release_that_saved_it(version):
    text, offsets, expected = EARLIER_RESULTS[version]
    nlp = spacy.blank("en")
    folder = Path(__file__).with_name(f"model-format-{version}")
    component = nlp.add_pipe("target_sentiment").from_disk(folder)
    docs = [nlp.make_doc(text), nlp.make_doc("I love Acme")]
    found = component.predict_spans(docs, [offsets, [(7, 11)]])
    assert np.allclose(np.concatenate(found), expected, atol=0.002)


def test_a_saved_pipeline_keeps_its_own_model(other_model, tmp_path):
    nlp = spacy.blank("de")
    nlp.add_pipe("target_sentiment", config={"model": str(other_model)})
    expected = doc_to_json(nlp(TEXT))
    assert {mention["sentiment"] for mention in expected["mentions"]} == {"neutral"}
    nlp.to_disk(tmp_path / "saved")
    shutil.rmtree(other_model)
    assert doc_to_json(spacy.load(tmp_path / "saved")(TEXT)) == expected
    rebuilt = spacy.util.load_model_from_config(nlp.config).from_bytes(nlp.to_bytes())
    assert doc_to_json(rebuilt(TEXT)) == expected


@pytest.mark.parametrize(
    ("file", "content", "message"),
    [("meta.json", '{"format": 99}', "format 99"), ("encoder.onnx", "junk", "damaged")],
)
def test_an_unusable_model_is_explained(other_model, file, content, message):
    (other_model / file).write_text(content)
    nlp = spacy.blank("en")
    nlp.add_pipe("target_sentiment", config={"model": str(other_model)})
    with pytest.raises(ValueError, match=message):
        nlp(TEXT)
