"""Fit a whole model to a user's labels, while it goes on finding what it found before."""

import copy
import math
import random
from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np
import torch
from spacy.util import minibatch
from tokenizers import Tokenizer
from torch import Tensor
from torch.nn import functional as F

from ..corpora.records import LabelledText
from ..labels import SENTIMENTS
from ..neural.model import SentimentModel
from ..neural.pieces import cut_into_pieces, framed
from ..neural.refit import Head, class_weights, with_head
from ..neural.storage import ModelFiles
from ..neural.windows import cut_into_windows
from ..text import blank_markup
from .export import export_again, import_model
from .network import Network
from .trainer import best_device, fast_arithmetic

_EPOCHS = 3
_WINDOWS_PER_BATCH = 16
_WARM_UP_SHARE = 0.1
# The top layer's rate times the width squared, so a quarter of 1.5e-4 for the large model.
_RATE_TIMES_AREA = 1.5e-4 * 384**2
# What a change costs in each of the other heads, and in the sentiment of aspects.
_KEEPING = {"entity": 10.0, "aspect": 25.0, "subject": 0.2, "owner": 0.5, "polarity": 0.5}


class _Mention(NamedTuple):
    rows: slice
    label: int
    # Its part in its target.
    share: float


class _Passage(NamedTuple):
    """A window that holds mentions, and what the untrained heads make of it."""

    ids: Tensor
    mentions: list[_Mention]
    before: dict[str, Tensor]


class FineTuner:
    """Trains every layer and head, but not the embeddings, on any choice of `texts`."""

    def __init__(
        self, model: SentimentModel, texts: Sequence[LabelledText], lang: str, threads: int
    ) -> None:
        torch.set_num_threads(threads)
        self._files = model.files
        self._start, tokenizer, _, _ = import_model(model.files)
        calibrated = dict(zip(("weight", "bias"), Head.of(model, lang), strict=True))
        head = {name: torch.from_numpy(array) for name, array in calibrated.items()}
        self._start.get_submodule("sentiment").load_state_dict(head)
        self._start.to(best_device())
        for embeddings in (self._start.pieces, self._start.positions, self._start.input_norm):
            embeddings.requires_grad_(False)
        self._passages = [list(_passages(tokenizer, text)) for text in texts]
        with torch.no_grad():
            for batch in _batches([x for own in self._passages for x in own]):
                for head_name, outputs in _read(self._start, batch).items():
                    by_passage = outputs.split([len(x.ids) for x in batch])
                    for passage, rows in zip(batch, by_passage, strict=True):
                        passage.before[head_name] = rows.half()

    def fit(self, chosen: np.ndarray) -> ModelFiles:
        """The int8 model that these texts, by number, make."""
        shared = {id(x): x for x in (self._start.pieces, self._start.positions)}
        network = copy.deepcopy(self._start, shared)
        passages = [passage for number in chosen for passage in self._passages[number]]
        labels = np.array([x.label for passage in passages for x in passage.mentions], int)
        weights = class_weights(labels)
        optimizer = _make_optimizer(network)
        n_steps = _EPOCHS * max(1, math.ceil(len(passages) / _WINDOWS_PER_BATCH))
        n_warming = _WARM_UP_SHARE * n_steps
        schedule = torch.optim.lr_scheduler.LambdaLR(
            optimizer, lambda step: min(1, (step + 1) / n_warming) * (1 - step / n_steps)
        )
        chance = random.Random(0)
        epochs = (chance.sample(passages, len(passages)) for _ in range(_EPOCHS))
        for batch in (batch for epoch in epochs for batch in _batches(epoch)):
            _loss(_read(network, batch), batch, weights).backward()
            torch.nn.utils.clip_grad_norm_(network.parameters(), 1.0)
            optimizer.step()
            schedule.step()
            optimizer.zero_grad()
        files = export_again(network, self._files)
        heads = files.read_heads()
        return with_head(files, Head(heads["sentiment.weight"], heads["sentiment.bias"]))


def _make_optimizer(network: Network) -> torch.optim.Optimizer:
    """Lower layers learn more slowly, which gains as much and disturbs names and aspects less."""
    top_rate = _RATE_TIMES_AREA / network.pieces.embedding_dim**2
    groups = [
        {"params": list(layer.parameters()), "lr": top_rate * (height / len(network.layers)) ** 2}
        for height, layer in enumerate(network.layers, 1)
    ]
    heads = {"params": list(network.head_weights().values()), "lr": top_rate}
    return torch.optim.AdamW([*groups, heads], fused=True)


def _passages(tokenizer: Tokenizer, labelled: LabelledText) -> Iterator[_Passage]:
    pieces = cut_into_pieces(tokenizer, labelled.text)
    windows = cut_into_windows(blank_markup(labelled.text), pieces)
    starts = np.array([window.owned.start for window in windows])
    by_window = defaultdict(list)
    for target in labelled.targets if windows else ():
        for mention in target.mentions:
            covered = pieces.covering(*mention)
            window = windows[starts.searchsorted(covered.start, "right") - 1]
            shift = 1 - window.read.start
            rows = slice(covered.start + shift, min(covered.stop, window.read.stop) + shift)
            label = SENTIMENTS.index(target.sentiment)
            by_window[window].append(_Mention(rows, label, 1 / len(target.mentions)))
    for window, mentions in by_window.items():
        yield _Passage(torch.from_numpy(framed(pieces.ids[window.read])), mentions, {})


def _batches(passages: Sequence[_Passage]) -> Iterator[list[_Passage]]:
    # Neighbours of one length are read together.
    return (
        sorted(x, key=lambda one: len(one.ids)) for x in minibatch(passages, _WINDOWS_PER_BATCH)
    )


def _read(network: Network, batch: Sequence[_Passage]) -> dict[str, Tensor]:
    ids = torch.cat([passage.ids for passage in batch]).to(best_device())
    with fast_arithmetic():
        return network(ids, [len(passage.ids) for passage in batch])


def _loss(after: dict[str, Tensor], batch: Sequence[_Passage], weights: np.ndarray) -> Tensor:
    by_passage = after["sentiment"].split([len(passage.ids) for passage in batch])
    surprises = [
        -weights[x.label] * x.share * logits[x.rows].mean(0).log_softmax(0)[x.label]
        for passage, logits in zip(batch, by_passage, strict=True)
        for x in passage.mentions
    ]
    n_targets = sum(x.share for passage in batch for x in passage.mentions)
    before = {head: torch.cat([x.before[head] for x in batch]).float() for head in after}
    changes = {
        head: _divergence(after[head], before[head]).mean()
        for head in ("entity", "aspect", "subject")
    }
    changes["owner"] = F.mse_loss(after["owner"], before["owner"])
    # An aspect is positive or negative, never neutral.
    polarity = _divergence(after["sentiment"][:, ::2], before["sentiment"][:, ::2])
    is_aspect = 1 - before["aspect"].softmax(1)[:, 0]
    changes["polarity"] = is_aspect @ polarity / is_aspect.sum().clamp(min=1)
    kept = sum(_KEEPING[name] * change for name, change in changes.items())
    return torch.stack(surprises).sum() / n_targets + kept


def _divergence(logits: Tensor, before: Tensor) -> Tensor:
    return F.kl_div(logits.log_softmax(1), before.softmax(1), reduction="none").sum(1)
