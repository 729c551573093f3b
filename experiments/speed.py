"""The bundled model's speed beside that of the usual design, in one run on the same cores."""

import time
from collections.abc import Callable, Sequence
from statistics import median

from spacy.util import minibatch

from spacy_targetsent.corpora.records import LabelledText
from spacy_targetsent.corpora.suite import make_pipeline
from spacy_targetsent.labels import SENTIMENTS
from spacy_targetsent.neural.model import default_threads

Contender = Callable[[Sequence[LabelledText]], object]
PEER = "fp32 PyTorch, a pass per target, batch 32"
_PEER_BATCH = 32
# The peer is so much slower that it reads only every tenth tweet.
_PEER_STRIDE = 10


def tweets_per_second(
    tweets: Sequence[LabelledText], peer_name: str, model: str | None, n_rounds: int = 3
) -> dict[str, float]:
    """The median of rounds in which the contenders take turns, each on tweets new to it."""
    nlp = make_pipeline("en", model=model)
    contenders: dict[str, tuple[Contender, int]] = {
        PEER: (_load_peer(peer_name), _PEER_STRIDE),
        "nlp.pipe(texts)": (lambda some: list(nlp.pipe(tweet.text for tweet in some)), 1),
        "nlp(text)": (lambda some: [nlp(tweet.text) for tweet in some], 4),
    }
    rates: dict[str, list[float]] = {name: [] for name in contenders}
    for run, _ in contenders.values():
        run(tweets[-2:])
    for round_number in range(n_rounds):
        for name, (run, stride) in contenders.items():
            some = tweets[round_number::n_rounds][::stride]
            began = time.perf_counter()
            run(some)
            rates[name].append(len(some) / (time.perf_counter() - began))
    return {name: median(measured) for name, measured in rates.items()}


def _load_peer(name: str) -> Contender:
    """A classifier of (tweet, target) pairs. Its head is untrained, which takes the same time."""
    import torch
    import transformers

    transformers.logging.set_verbosity_error()
    transformers.logging.disable_progress_bar()
    torch.set_num_threads(default_threads())
    tokenizer = transformers.AutoTokenizer.from_pretrained(name)
    network = transformers.AutoModelForSequenceClassification.from_pretrained(
        name, num_labels=len(SENTIMENTS), dtype=torch.float32
    ).eval()

    @torch.inference_mode()
    def classify(tweets: Sequence[LabelledText]) -> None:
        for batch in minibatch(tweets, _PEER_BATCH):
            texts = [text for text, _ in batch]
            names = [text[slice(*targets[0].mentions[0])] for text, targets in batch]
            network(**tokenizer(texts, names, padding=True, return_tensors="pt")).logits.softmax(1)

    return classify
