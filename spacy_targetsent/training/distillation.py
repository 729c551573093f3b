"""The training loop: seeded, resumable, and pruning the network as it learns."""

import logging
import time
from collections.abc import Callable, Iterator, Sequence
from dataclasses import asdict
from itertools import islice
from pathlib import Path
from typing import Any

import torch
from tokenizers import Tokenizer

from ..corpora.records import LabelledText
from ..labels import SENTIMENTS
from .examples import Batch, GoldSpan, TransferText, draw_batches, draw_examples
from .loss import distillation_loss
from .network import Network
from .pruning import count_layer_weights, prune
from .recipe import Recipe

logger = logging.getLogger(__name__)

_CHECKPOINT = "checkpoint.pt"
_STEPS_PER_CHECKPOINT = 50
_WARM_UP_STEPS = 60
_STEPS_AFTER_PRUNING = 10

# How often a text is drawn, by its source. Texts with gold spans are few and teach the most.
_SOURCE_RATES = {"pattern": 1.3, "train": 0.7, "renamed": 0.8, "joined": 0.3}
_OTHER_RATE = 0.55
_GOLD_RATE = 2.5
# A corpus with more texts than this is drawn less often, so that it does not drown the rest.
_LARGE_CORPUS = 9000


def distil(
    start: Callable[[], tuple[Network, Tokenizer]],
    rows: Sequence[TransferText],
    gold_corpora: Sequence[Sequence[LabelledText]],
    run: Path,
    recipe: Recipe,
) -> None:
    """Train on the teachers' labels, saving to the folder `run`; carry on if it holds a run.

    `start` makes the first network. Gold spans count only in texts that are among `rows`.
    """
    torch.manual_seed(recipe.seed)
    # Denormal floats, which small gradients become, are many times slower on a CPU.
    torch.set_flush_denormal(True)
    device = torch.device("cuda" if torch.cuda.is_available() else "cpu")
    saved = _read_checkpoint(run) if (run / _CHECKPOINT).exists() else None
    network, tokenizer = _unpack(saved) if saved else start()
    optimizers = _make_optimizers(network.to(device))
    for optimizer, state in zip(optimizers, saved["optimizers"] if saved else (), strict=False):
        optimizer.load_state_dict(state)

    gold, rates = _gold_and_rates(rows, gold_corpora)

    def batches(seed: int) -> Iterator[Batch]:
        examples = draw_examples(tokenizer, rows, rates, gold, seed)
        return draw_batches(examples, recipe.batch_pieces, device)

    n_done = saved["n_steps"] if saved else 0
    losses = []
    began = time.monotonic()
    for step, batch in enumerate(islice(batches(recipe.seed), n_done, recipe.steps), n_done):
        if step in recipe.pruning_steps and count_layer_weights(network) > recipe.layer_weights:
            sample = islice(batches(recipe.seed + step + 1), recipe.pruning_batches)
            network = prune(network, sample, _next_size(network, step, recipe))
            optimizers = _make_optimizers(network)
            logger.info("Pruned the layers to %d weights", count_layer_weights(network))
        with torch.autocast(device.type, torch.bfloat16, enabled=_has_bfloat16(device)):
            loss = distillation_loss(network, batch)
        loss.total.backward()
        _update(network, optimizers, _rate_factor(step, recipe), recipe)
        losses.append([part.item() for part in loss])
        if (step + 1) % _STEPS_PER_CHECKPOINT == 0 or step + 1 == recipe.steps:
            _save_checkpoint(run, network, tokenizer, optimizers, step + 1, recipe)
            logger.info(
                "Step %d of %d: sentiment loss %.4f, entity loss %.4f, %.0f s",
                *(step + 1, recipe.steps, *torch.tensor(losses).mean(0), time.monotonic() - began),
            )
            losses.clear()


def load_run(run: Path) -> tuple[Network, Tokenizer]:
    """The network of a run's latest checkpoint."""
    return _unpack(_read_checkpoint(run))


def _gold_and_rates(
    rows: Sequence[TransferText], corpora: Sequence[Sequence[LabelledText]]
) -> tuple[dict[str, list[GoldSpan]], list[float]]:
    gold: dict[str, list[GoldSpan]] = {}
    gold_rates = {}
    for corpus in corpora:
        for text, targets in corpus:
            gold_rates[text] = _GOLD_RATE * min(1, _LARGE_CORPUS / len(corpus))
            gold[text] = [
                (*mention, SENTIMENTS.index(target.sentiment))
                for target in targets
                for mention in target.mentions
            ]
    rates = [gold_rates.get(row.text, _SOURCE_RATES.get(row.source, _OTHER_RATE)) for row in rows]
    return gold, rates


def _has_bfloat16(device: torch.device) -> bool:
    if device.type == "cuda":
        return torch.cuda.is_bf16_supported()
    capabilities = torch.cpu.get_capabilities()
    return any(capabilities.get(name) for name in ("avx512_bf16", "amx_bf16", "bf16"))


def _next_size(network: Network, step: int, recipe: Recipe) -> int:
    size = count_layer_weights(network)
    n_prunings_left = sum(later >= step for later in recipe.pruning_steps)
    return round(size * (recipe.layer_weights / size) ** (1 / n_prunings_left))


def _rate_factor(step: int, recipe: Recipe) -> float:
    """Up, then linearly down to zero, with a short new warm-up for each new optimizer."""
    ramps = [(step + 1 - at) / _STEPS_AFTER_PRUNING for at in recipe.pruning_steps if at <= step]
    warm_up = min(1, (step + 1) / min(_WARM_UP_STEPS, 1 + recipe.steps // 10), *ramps)
    return warm_up * (1 - step / recipe.steps)


def _dense_weights(network: Network) -> list[torch.nn.Parameter]:
    return [weight for weight in network.parameters() if weight is not network.pieces.weight]


def _make_optimizers(network: Network) -> list[torch.optim.Optimizer]:
    return [
        torch.optim.AdamW(_dense_weights(network), betas=(0.9, 0.99), fused=True),
        # A batch touches few of the embeddings, which are most of the weights.
        torch.optim.SparseAdam([network.pieces.weight]),
    ]


def _update(
    network: Network, optimizers: Sequence[torch.optim.Optimizer], factor: float, recipe: Recipe
) -> None:
    torch.nn.utils.clip_grad_norm_(_dense_weights(network), 1.0)
    rates = (recipe.learning_rate, recipe.embedding_rate)
    for optimizer, rate in zip(optimizers, rates, strict=True):
        optimizer.param_groups[0]["lr"] = rate * factor
        optimizer.step()
        optimizer.zero_grad()


def _save_checkpoint(
    run: Path,
    network: Network,
    tokenizer: Tokenizer,
    optimizers: Sequence[torch.optim.Optimizer],
    n_steps: int,
    recipe: Recipe,
) -> None:
    checkpoint = {
        "weights": network.state_dict(),
        "tokenizer": tokenizer.to_str(),
        "optimizers": [optimizer.state_dict() for optimizer in optimizers],
        "n_steps": n_steps,
        "recipe": asdict(recipe),
    }
    run.mkdir(parents=True, exist_ok=True)
    # A run that is stopped while saving keeps its last checkpoint.
    unfinished = run / f"{_CHECKPOINT}.part"
    torch.save(checkpoint, unfinished)
    unfinished.replace(run / _CHECKPOINT)


def _read_checkpoint(run: Path) -> dict[str, Any]:
    return torch.load(run / _CHECKPOINT, map_location="cpu", weights_only=True)


def _unpack(checkpoint: dict[str, Any]) -> tuple[Network, Tokenizer]:
    return Network(checkpoint["weights"]), Tokenizer.from_str(checkpoint["tokenizer"])
