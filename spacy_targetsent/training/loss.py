"""What the student minimises."""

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


class Loss(NamedTuple):
    sentiment: Tensor
    entity: Tensor

    @property
    def total(self) -> Tensor:
        return self.sentiment + _ENTITY_WEIGHT * self.entity


def distillation_loss(network: Network, batch: Batch) -> Loss:
    """KL from the teachers: sentiment on every piece and gold span, tags on every word."""
    sentiment_logits, entity_logits = network(batch.blocks)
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

    tags = F.normalize(batch.entity[batch.is_word_start], p=1)
    return Loss(
        (weights * divergences).sum() / weights.sum(),
        _divergence(entity_logits[batch.is_word_start], tags).mean(),
    )


def _divergence(logits: Tensor, targets: Tensor) -> Tensor:
    return F.kl_div(logits.log_softmax(1), targets, reduction="none").sum(1)
