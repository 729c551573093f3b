import gzip
import json
from itertools import count, product

import pytest
import torch
import transformers
from tokenizers import Tokenizer, models, pre_tokenizers, trainers

from spacy_targetsent.corpora.catalogue import CORPORA
from spacy_targetsent.corpora.posts import POSTS_FOLDER
from spacy_targetsent.corpora.recovery import SPLITS, write_records

VERBS = {"hate": "negative", "saw": "neutral", "love": "positive"}
WORDS = [*VERBS, "Acme", "Zeta", "I", "unused", "screen"]
REVIEWS = {
    "appstore-neobanks": "Comment,Rating\n",
    "trustpilot-insurers": "text,rating\n",
    "trustpilot-es": "Contenido,Calificación\n",
    "trustpilot-travel": "text,label\n",
    "amazon-alexa": "verified_reviews\trating\n",
    "claro-app": "",
}
TINY = {"hidden_size": 64, "num_hidden_layers": 2, "intermediate_size": 128}


@pytest.fixture(scope="session")
def base(tmp_path_factory):
    """A tiny BERT with a Unigram vocabulary, like the student's base."""
    folder = tmp_path_factory.mktemp("base")
    pieces = ["<s>", "</s>", "<unk>", "▁", "!", ".@", "s", *(f"▁{word}" for word in WORDS)]
    tokenizer = Tokenizer(models.Unigram([(piece, -1.0) for piece in pieces], unk_id=2))
    tokenizer.pre_tokenizer = pre_tokenizers.Metaspace()
    tokenizer.save(str(folder / "tokenizer.json"))
    torch.manual_seed(0)
    config = transformers.BertConfig(vocab_size=len(pieces), num_attention_heads=2, **TINY)
    transformers.BertModel(config).save_pretrained(folder)
    return folder


@pytest.fixture(scope="session")
def roberta(tmp_path_factory):
    """A tiny RoBERTa with a byte-level vocabulary, like RoBERTa-base."""
    folder = tmp_path_factory.mktemp("roberta")
    tokenizer = Tokenizer(models.BPE())
    tokenizer.pre_tokenizer = pre_tokenizers.ByteLevel(add_prefix_space=True)
    trainer = trainers.BpeTrainer(
        special_tokens=["<s>", "<pad>", "</s>", "<unk>"],
        initial_alphabet=pre_tokenizers.ByteLevel.alphabet(),
        show_progress=False,
    )
    tokenizer.train_from_iterator(WORDS, trainer)
    tokenizer.save(str(folder / "tokenizer.json"))
    torch.manual_seed(0)
    config = transformers.RobertaConfig(
        vocab_size=tokenizer.get_vocab_size(), num_attention_heads=1, **TINY
    )
    transformers.RobertaForMaskedLM(config).save_pretrained(folder)
    return folder


@pytest.fixture(scope="session")
def toy_data(tmp_path_factory, root):
    """Every public file that the release reads, each with six texts such as "I love Acme 7"."""
    folder = tmp_path_factory.mktemp("data")
    numbers = count()
    for line in (root / "assets" / "data.jsonl").read_text("utf-8").splitlines():
        path = folder / json.loads(line)["file"]
        if path.parent.name in (*CORPORA, *REVIEWS, "newsmtsc", "semeval14", "crowdflower-gop"):
            path.parent.mkdir(exist_ok=True)
            posts = [(verb, name, next(numbers)) for name in ("Acme", "Zeta") for verb in VERBS]
            content = _header(path) + "".join(_row(path, *post) + "\n" for post in posts)
            path.write_text(
                f"[{','.join(content.splitlines())}]" if "claro" in line else content, "utf-8"
            )
    (folder / "forum").mkdir()
    comments = (f"I {verb} Zeta and that is what I have to say {n}" for verb in VERBS for n in "ab")
    (folder / "forum" / "posts.txt.gz").write_bytes(gzip.compress("\n".join(comments).encode()))
    for split in SPLITS:
        posts = [
            _post(verb, name, lang, next(numbers), aspect)
            for verb, name, lang, aspect in product(VERBS, ("Acme", "Zeta"), ("en", "es"), (0, 1))
        ]
        write_records(posts, folder / POSTS_FOLDER, split)
    return folder


def _post(verb, name, lang, number, has_aspect):
    start, label = len(verb) + 3, VERBS[verb]
    spans = [{"start": start, "end": start + 4, "type": "ORG", "sentiment": label}]
    if has_aspect and label != "neutral":
        aspect = {"start": start + 5, "end": start + 11, "type": "ASPECT", "of": start}
        spans.append({**aspect, "sentiment": label})
    text = f"I {verb} {name} {'screen ' * (len(spans) - 1)}{number}"
    return {"text": text, "lang": lang, "kind": "social", "source": "forum", "spans": spans}


def _header(path):
    headers = {
        **REVIEWS,
        "crowdflower-airline": "text,airline,airline_sentiment,name\n",
        "crowdflower-brands": "text,about,label\n",
        "crowdflower-gop": "text,candidate,sentiment,name\n",
        "sentfin": "Title,Decisions\n",
    }
    has_header = path.suffix == ".csv" or path.parent.name.startswith("twitter")
    return headers.get(path.parent.name, "text\n" * has_header)


def _row(path, verb, name, number):
    corpus, label, index = path.parent.name, VERBS[verb], list(VERBS).index(verb)
    text, start = f"I {verb} {name} {number}", len(verb) + 3
    template = text.replace(name, "$T$")
    if corpus == "claro-app":
        return json.dumps({"Comentarios": text, "Estrellas": f"{2 * index + 1} estrellas"})
    if corpus in REVIEWS:
        stars = 2 * index + (corpus != "trustpilot-travel")
        return ("\t" if path.suffix == ".tsv" else ",").join([text, str(stars)])
    if corpus.startswith("mitchell"):
        tags = ["B-ORGANIZATION", *"_" * 7, f"B-{label}"]
        rows = [[word, *(tags if word == name else "O" * len(tags))] for word in text.split()]
        return "".join("\t".join(row) + "\n" for row in rows)
    if path.suffix in (".raw", ".seg", ".dat"):
        return f"{template}\n{name}\n{index - 1}"
    news_target = {"from": start, "to": start + 4, "polarity": 2 * index + 2}
    election = {"targets": [name], "spans": [[start, start + 4]], "target_sentiments": [label]}
    emotion = ["Negative emotion", "No emotion toward brand or product", "Positive emotion"][index]
    return {
        "semeval-topic": f"1\t{name}\t{label}\t{text}",
        **dict.fromkeys(["twitter2015", "twitter2017"], f"1\t{index}\tx\t{template}\t{name}"),
        "newsmtsc": json.dumps({"sentence_normalized": text, "targets": [news_target]}),
        "uk-election": json.dumps({"tokenized_text": text.split(), **election}),
        "sentfin": f"{text},{{'{name}': '{label}'}}",
        "crowdflower-airline": f"I {verb} @united {number},United,{label},ana",
        "crowdflower-brands": f"I {verb} Apple {number},Apple,{emotion}",
        "crowdflower-gop": f"{text},,{label},ana",
    }.get(corpus, text)
