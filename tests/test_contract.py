"""What every component promises, checked on a small ready pipeline that ends in it."""

import subprocess
import sys
from importlib.metadata import distribution

import pytest
import spacy
from spacy.training import Example

from spacy_targetsent.corpora.docs import make_gold_doc
from spacy_targetsent.corpora.records import LabelledText, Target
from spacy_targetsent.knowledge.adaptation import adapt

FRAMES = {"we love Acme": "positive", "we hate Acme": "negative", "we sell Acme": "neutral"}
TEXTS = [*FRAMES, "", " ", "😍", "no name here", ".@Acme is great, unlike the awful Zeta", "Acme❤️"]
RULE_BASED = ["target_matcher", "competitor_matcher", "target_lexicon", "target_scorer"]
TRAINABLE = ["target_spancat", "target_tagger"]
COMPONENTS = ["target_sentiment", *RULE_BASED, "target_svm", *TRAINABLE]

PIPE_IN_SPAWNED_CHILDREN = """
import multiprocessing, sys, spacy
if __name__ == "__main__":
    multiprocessing.set_start_method("spawn")
    nlp = spacy.load(sys.argv[1])
    docs = nlp.pipe(sys.argv[3:], n_process=2, batch_size=2)
    spacy.tokens.DocBin(store_user_data=True, docs=docs).to_disk(sys.argv[2])
"""


def rule_based(last):
    nlp = spacy.blank("en")
    for name in RULE_BASED[: RULE_BASED.index(last) + 1]:
        component = nlp.add_pipe(name)
        if name.endswith("matcher"):
            component.add("Acme" if name == "target_matcher" else "Zeta")
    return nlp


def trained(name):
    spacy.util.fix_random_seed(0)
    nlp = rule_based("target_matcher") if name == "target_spancat" else spacy.blank("en")
    nlp.add_pipe(name)
    examples = [
        Example(nlp.make_doc(text), make_gold_doc(nlp, LabelledText(text, (target,))))
        for text, label in FRAMES.items()
        for target in [Target(((8, 12),), label, "ORG")]
    ]
    optimizer = nlp.initialize(lambda: examples)
    for _ in range(25):
        nlp.update(examples, sgd=optimizer)
    return nlp


def build(name):
    if name in RULE_BASED:
        return rule_based(name)
    if name in TRAINABLE:
        return trained(name)
    if name == "target_svm":
        openings = ["Great news, we love", "Awful news, we hate", "On Monday the shop lists"]
        return adapt([f"{start} Acme ({n})" for n in range(40) for start in openings], "Acme").nlp
    nlp = spacy.blank("en")
    nlp.add_pipe(name)
    return nlp


@pytest.fixture(scope="module", params=COMPONENTS)
def name(request):
    return request.param


@pytest.fixture(scope="module")
def pipeline(name):
    return build(name)


@pytest.fixture(scope="module")
def expected(pipeline):
    return results(map(pipeline, TEXTS))


@pytest.fixture(scope="module")
def saved(pipeline, tmp_path_factory):
    folder = tmp_path_factory.mktemp("saved")
    pipeline.to_disk(folder)
    return folder


def results(docs):
    def spans(found):
        return [(span.start_char, span.end_char, span.label_, span.id_) for span in found]

    def plain(value):
        return [plain(item) for item in value] if isinstance(value, list | tuple) else value

    return [
        (
            doc.text,
            spans(doc.ents),
            {key: spans(group) for key, group in doc.spans.items()},
            {key: plain(value) for key, value in doc.user_data.items()},
        )
        for doc in docs
    ]


def test_every_factory_is_covered():
    points = distribution("spacy-targetsent").entry_points.select(group="spacy_factories")
    assert {point.name for point in points} == set(COMPONENTS)


def test_texts_are_kept_and_the_component_adds_something(name, pipeline, expected):
    assert [text for text, *_ in expected] == TEXTS
    assert results(pipeline.pipe(TEXTS, disable=[name])) != expected


def test_pipe_equals_call(pipeline, expected):
    assert results(pipeline.pipe(TEXTS)) == expected
    assert results(pipeline.pipe(TEXTS[::-1], batch_size=2)) == expected[::-1]


@pytest.mark.slow
def test_save_and_reload(pipeline, saved, expected):
    assert results(spacy.load(saved).pipe(TEXTS)) == expected
    rebuilt = spacy.util.load_model_from_config(pipeline.config).from_bytes(pipeline.to_bytes())
    assert results(rebuilt.pipe(TEXTS)) == expected


def test_initialize(name, saved, expected):
    nlp = spacy.load(saved)
    # en_core_web_sm asks for tables that only its own training needs.
    nlp.config["initialize"]["lookups"] = None
    with nlp.select_pipes(enable=name):
        nlp.initialize()
    found = results(nlp.pipe(TEXTS))
    # As everywhere in spaCy, initializing a trainable component starts its training again.
    assert [text for text, *_ in found] == TEXTS if name in TRAINABLE else found == expected


def test_two_processes(pipeline, expected):
    assert results(pipeline.pipe(TEXTS, n_process=2, batch_size=2)) == expected


# The rule-based components are all part of the classifier's pipeline.
@pytest.mark.parametrize("name", ["target_svm", *TRAINABLE], indirect=True)
@pytest.mark.slow
def test_two_spawned_processes(name, pipeline, saved, expected, tmp_path):
    script, docs = tmp_path / "script.py", tmp_path / "docs.spacy"
    script.write_text(PIPE_IN_SPAWNED_CHILDREN)
    subprocess.run([sys.executable, script, saved, docs, *TEXTS], check=True, timeout=300)
    assert results(spacy.tokens.DocBin().from_disk(docs).get_docs(pipeline.vocab)) == expected
