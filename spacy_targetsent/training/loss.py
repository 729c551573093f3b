"""What every model minimises, from labels that are sure, soft or partly missing."""

from typing import NamedTuple

import torch
from torch import Tensor
from torch.nn import functional as F

from ..neural.heads import OWNER_WIDTH
from .examples import Batch
from .network import Network

_TEMPERATURE = 2.0
# Users may ask about any span, so words outside names keep some weight.
_PLAIN_WORD_WEIGHT = 0.1
# A gold span counts as much as this many words of a name.
_GOLD_SPAN_WEIGHT = 3.0
_GOLD_SHARE = 0.3


class Loss(NamedTuple):
    sentiment: Tensor
    entity: Tensor
    aspect: Tensor
    subject: Tensor
    owner: Tensor

    @property
    def total(self) -> Tensor:
        tags = 2.0 * self.entity + 3.0 * self.aspect
        return self.sentiment + tags + 0.2 * self.subject + 0.15 * self.owner


def compute_loss(network: Network, batch: Batch, dropout: float = 0.0) -> Loss:
    logits = network(batch.ids, batch.lengths, dropout)
    # Words that share a row, as in "@Name", take the tag of the first.
    is_tagged = batch.is_word_start & network.begins_row(batch.ids).bool()
    with torch.autocast(batch.ids.device.type, enabled=False):
        return Loss(
            _sentiment_loss(logits["sentiment"], batch, is_tagged),
            _label_loss(logits["entity"][is_tagged], batch.entity[is_tagged]),
            _label_loss(logits["aspect"][is_tagged], batch.aspect[is_tagged]),
            _label_loss(batch.text_pooling @ logits["subject"], batch.subject),
            _owner_loss(logits["owner"], network.owner_distances, batch),
        )


def _sentiment_loss(piece_logits: Tensor, batch: Batch, is_tagged: Tensor) -> Tensor:
    """KL from the labels on every piece that has one, and on each gold span as a whole."""
    has_label = batch.sentiment.sum(1) > 0
    in_span = batch.entity.any(1) * (1 - batch.entity[:, 0]) + batch.aspect[:, 1:].sum(1)
    piece_weights = has_label * (_PLAIN_WORD_WEIGHT + is_tagged * in_span.clamp(max=1))
    # Probabilities were rounded to bytes: a zero stands for up to half a step.
    label_logits = batch.sentiment.clamp(min=0.3 / 255).log() / _TEMPERATURE

    pooled_targets = (batch.gold_pooling @ label_logits).softmax(1)
    gold = F.one_hot(batch.gold_labels, pooled_targets.shape[1]).float()
    logits = torch.cat([piece_logits, batch.gold_pooling @ piece_logits])
    targets = torch.cat([label_logits.softmax(1), pooled_targets.lerp(gold, _GOLD_SHARE)])
    weights = torch.cat([piece_weights, piece_weights.new_full((len(gold),), _GOLD_SPAN_WEIGHT)])
    divergences = _divergence(logits / _TEMPERATURE, targets) * _TEMPERATURE**2
    return (weights * divergences).sum() / weights.sum().clamp(min=1)


def _label_loss(logits: Tensor, labels: Tensor) -> Tensor:
    """KL on the rows that have a label. Among several possible ones, the model's choice stands."""
    totals = labels.sum(1, keepdim=True)
    chosen = logits.detach().masked_fill(labels == 0, -1e4).softmax(1)
    targets = torch.where(totals > 1.5, chosen, F.normalize(labels, p=1))
    return _divergence(logits, targets).sum() / (totals > 0).sum().clamp(min=1)


def _owner_loss(vectors: Tensor, distance_scores: Tensor, batch: Batch) -> Tensor:
    queries, keys = (batch.gold_pooling @ vectors).split(OWNER_WIDTH, 1)
    has_choice = (batch.links == 1).any(1) & (batch.links == 2).any(1)
    scores = (queries @ keys.T + distance_scores[batch.link_distances])[has_choice]
    right, possible = (
        scores.masked_fill(batch.links[has_choice] < level, -torch.inf).logsumexp(1)
        for level in (2, 1)
    )
    # A batch with one or two such aspects must not take a whole step for them.
    return (possible - right).sum() / max(len(scores), len(batch.lengths) / 5)


def _divergence(logits: Tensor, targets: Tensor) -> Tensor:
    return F.kl_div(logits.log_softmax(1), targets, reduction="none").sum(1)
