import pytest
import spacy
from spacy.tokens import DocBin
from spacy.training import Example

from spacy_targetsent.corpora.docs import make_gold_doc
from spacy_targetsent.corpora.records import LabelledText, Target

NAMES = {"Ana Ruiz": "PERSON", "Bob": "PERSON", "Acme": "ORG", "Zenith Labs": "ORG"}
FRAMES = {
    "we love {} today": "positive",
    "we hate {} today": "negative",
    "we met {} at noon": "neutral",
}


@pytest.fixture(scope="session")
def labelled_texts():
    texts = []
    for frame, sentiment in FRAMES.items():
        for name, kind in NAMES.items():
            mention = (frame.index("{"), frame.index("{") + len(name))
            texts.append(LabelledText(frame.format(name), (Target((mention,), sentiment, kind),)))
    return [*texts, LabelledText("we met at noon", ())]


@pytest.fixture
def make_examples(labelled_texts):
    def make(nlp):
        return [Example(nlp.make_doc(t.text), make_gold_doc(nlp, t)) for t in labelled_texts]

    return make


@pytest.fixture
def trained(make_examples):
    """Builds a pipeline of one component, and fits it to the texts above."""

    def train(factory, config=None, steps=25, rate=0.01):
        spacy.util.fix_random_seed(0)
        nlp = spacy.blank("en")
        nlp.add_pipe(factory, config=config or {})
        examples = make_examples(nlp)
        optimizer = nlp.initialize(lambda: examples)
        optimizer.learn_rate = rate
        for _ in range(steps):
            nlp.update(examples, sgd=optimizer)
        return nlp

    return train


@pytest.fixture(scope="session")
def corpus_file(labelled_texts, tmp_path_factory):
    path = tmp_path_factory.mktemp("corpus") / "gold.spacy"
    nlp = spacy.blank("en")
    DocBin(docs=[make_gold_doc(nlp, text) for text in labelled_texts]).to_disk(path)
    return path


@pytest.fixture(scope="session")
def mitchell_data(labelled_texts, tmp_path_factory):
    """A folder laid out as the public English data is, with the same few tweets in each fold."""
    data = tmp_path_factory.mktemp("data")
    lines = []
    for text, targets in labelled_texts:
        start = 0
        for word in text.split():
            tag = "O"
            for ((first, end),), sentiment, _ in targets:
                tag = f"{'BI'[start > first]}-{sentiment}" if first <= start < end else tag
            lines.append("\t".join([word, *"_" * 8, tag]))
            start += len(word) + 1
        lines.append("")
    raw = "\n".join(["text", *(text for text, _ in labelled_texts)])
    files = {f"mitchell-en/test.{fold}.coll": "\n".join(lines) for fold in range(1, 11)}
    files |= {f"unlabelled-{name}/a.csv": raw for name in ("cloud", "iphone-2022", "uk-brands")}
    files["unlabelled-sentiment140/a.txt"] = raw
    files["lexicons/subjclueslen1-HLTEMNLP05.tff"] = (
        "type=strongsubj len=1 word1=love pos1=anypos stemmed1=n priorpolarity=positive"
    )
    for name, content in files.items():
        (data / name).parent.mkdir(exist_ok=True)
        (data / name).write_text(content)
    return data


@pytest.fixture(scope="session")
def tiny_transformer(labelled_texts, tmp_path_factory):
    """A folder with a small BERT of random weights."""
    from transformers import BertConfig, BertModel, BertTokenizer

    folder = tmp_path_factory.mktemp("bert")
    words = sorted({word for text, _ in labelled_texts for word in text.lower().split()})
    vocabulary = {
        w: i for i, w in enumerate(["[PAD]", "[UNK]", "[CLS]", "[SEP]", "[MASK]", *words])
    }
    BertTokenizer(vocab=vocabulary, model_max_length=512).save_pretrained(folder)
    sizes = {"hidden_size": 16, "intermediate_size": 16, "num_attention_heads": 2}
    config = BertConfig(vocab_size=len(vocabulary), num_hidden_layers=1, **sizes)
    BertModel(config).save_pretrained(folder)
    return str(folder)
