"""A model's speed beside that of the usual design, in one run on the same cores."""

import time
from collections.abc import Callable, Iterator, Sequence
from statistics import median
from typing import NamedTuple

from spacy.util import minibatch

from spacy_targetsent.corpora.records import LabelledText
from spacy_targetsent.corpora.suite import make_pipeline
from spacy_targetsent.labels import SENTIMENTS
from spacy_targetsent.neural.model import SentimentModel, default_threads

_PEER_BATCH = 32
# The peer's outputs are not read, so any range serves, and a fixed one is the fastest.
_ANY_RANGE = (-8.0, 8.0)


class Contender(NamedTuple):
    name: str
    run: Callable[[Sequence[LabelledText]], object]
    # A slow one reads only every so many texts.
    stride: int


def load_contenders(peer: str, model: str | None) -> list[Contender]:
    """The first is the one that the others are measured against."""
    nlp = make_pipeline("en", model=model)
    return [
        Contender(f"{peer}, fp32 on PyTorch", _in_pytorch(peer), 10),
        Contender(f"{peer}, int8 on ONNX Runtime", _in_int8(peer), 3),
        Contender("nlp.pipe(texts)", lambda some: list(nlp.pipe(x.text for x in some)), 1),
        Contender("nlp(text)", lambda some: [nlp(x.text) for x in some], 4),
    ]


def texts_per_second(
    contenders: Sequence[Contender], texts: Sequence[LabelledText], n_rounds: int = 3
) -> list[float]:
    """The median of rounds in which the contenders take turns, each on texts new to it."""
    rates: list[list[float]] = [[] for _ in contenders]
    for contender in contenders:
        contender.run(texts[-2:])
    for round_number in range(n_rounds):
        for (_, run, stride), own in zip(contenders, rates, strict=True):
            some = texts[round_number::n_rounds][::stride]
            began = time.perf_counter()
            run(some)
            own.append(len(some) / (time.perf_counter() - began))
    return list(map(median, rates))


def _pairs(texts: Sequence[LabelledText]) -> Iterator[tuple[str, str]]:
    """The usual design reads a text once for each target, with the target's name after it."""
    return ((text, text[slice(*x.mentions[0])]) for text, targets in texts for x in targets)


def _in_pytorch(name: str) -> Callable[[Sequence[LabelledText]], None]:
    """Its head is untrained, which takes the same time."""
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
    def classify(texts: Sequence[LabelledText]) -> None:
        for batch in minibatch(_pairs(texts), _PEER_BATCH):
            inputs = tokenizer(
                *map(list, zip(*batch, strict=True)), padding=True, return_tensors="pt"
            )
            network(**inputs).logits.softmax(1)

    return classify


def _in_int8(name: str) -> Callable[[Sequence[LabelledText]], object]:
    """Exported and run like our own models, but with no pieces merged and nothing decoded."""
    from spacy_targetsent.neural.storage import LATEST_FORMAT
    from spacy_targetsent.training.calibration import UNCALIBRATED
    from spacy_targetsent.training.export import pack_model
    from spacy_targetsent.training.pretrained import load_pretrained

    network, tokenizer = load_pretrained(name)
    network.open_sides.zero_()
    maps = [x.removesuffix(".weight") for x in network.state_dict() if x.startswith("layers.")]
    meta = {"format": LATEST_FORMAT, "languages": ["en"], **UNCALIBRATED}
    ranges = dict.fromkeys(maps, _ANY_RANGE)
    model = SentimentModel(pack_model(network, ranges, tokenizer.to_str(), meta))
    return lambda texts: list(model.encode([" . ".join(pair) for pair in _pairs(texts)]))
