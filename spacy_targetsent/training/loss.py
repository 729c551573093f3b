"""What the teachers and the student minimise."""

from collections.abc import Callable
from typing import NamedTuple

import torch
from torch import Tensor
from torch.nn import functional as F

from .examples import Batch
from .network import Network

_TEMPERATURE = 2.0
# Users may ask about any span, so words outside names keep some weight.
_PLAIN_WORD_WEIGHT = 0.15
# A gold span counts as much as this many pieces of a name.
_GOLD_SPAN_WEIGHT = 3.0
_GOLD_SHARE = 0.3
_ENTITY_WEIGHT = 2.0
_TEACHER_DROPOUT = 0.1
# Negative targets are the fewest, and neutral ones the most.
_TEACHER_CLASS_WEIGHTS = (1.3, 0.9, 1.0)


class Loss(NamedTuple):
    sentiment: Tensor
    entity: Tensor

    @property
    def total(self) -> Tensor:
        return self.sentiment + _ENTITY_WEIGHT * self.entity


Objective = Callable[[Network, Batch], Loss]


def teacher_loss(network: Network, batch: Batch) -> Loss:
    """Cross-entropy on gold spans, and the likelihood of the tags that a corpus leaves possible."""
    sentiment_logits, entity_logits = network(batch.ids, batch.lengths, _TEACHER_DROPOUT)
    surprises = F.cross_entropy(
        batch.gold_pooling @ sentiment_logits,
        batch.gold_labels,
        sentiment_logits.new_tensor(_TEACHER_CLASS_WEIGHTS),
        reduction="sum",
    )
    possible = entity_logits.log_softmax(1).masked_fill(batch.entity == 0, -torch.inf)
    return Loss(
        surprises / max(1, len(batch.gold_labels)),
        -possible[batch.is_word_start].logsumexp(1).mean(),
    )


def distillation_loss(network: Network, batch: Batch) -> Loss:
    """KL from the teachers: sentiment on every piece and gold span, tags on every word."""
    sentiment_logits, entity_logits = network(batch.ids, batch.lengths)
    is_text = batch.sentiment.sum(1) > 0
    piece_weights = is_text * (_PLAIN_WORD_WEIGHT + 1 - batch.entity[:, 0])
    # Probabilities were rounded to bytes: a zero stands for up to half a step.
    teacher_logits = batch.sentiment.clamp(min=0.3 / 255).log()
    piece_targets = (teacher_logits / _TEMPERATURE).softmax(1)

    pooled_targets = (batch.gold_pooling @ teacher_logits / _TEMPERATURE).softmax(1)
    gold = F.one_hot(batch.gold_labels, pooled_targets.shape[1]).float()
    logits = torch.cat([sentiment_logits, batch.gold_pooling @ sentiment_logits])
    targets = torch.cat([piece_targets, pooled_targets.float().lerp(gold, _GOLD_SHARE)])
    weights = torch.cat([piece_weights, piece_weights.new_full((len(gold),), _GOLD_SPAN_WEIGHT)])
    divergences = _divergence(logits / _TEMPERATURE, targets) * _TEMPERATURE**2

    # Words that share a row, as in "@Name", take the tag of the first.
    is_tagged = batch.is_word_start & network.begins_row(batch.ids).bool()
    tags = F.normalize(batch.entity[is_tagged], p=1)
    return Loss(
        (weights * divergences).sum() / weights.sum(),
        _divergence(entity_logits[is_tagged], tags).mean(),
    )


def _divergence(logits: Tensor, targets: Tensor) -> Tensor:
    return F.kl_div(logits.log_softmax(1), targets, reduction="none").sum(1)
