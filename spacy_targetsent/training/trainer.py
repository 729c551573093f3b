"""The training loop: seeded, resumable, and pruning the network as it learns."""

import logging
import time
from collections.abc import Callable, Iterator, Sequence
from dataclasses import asdict
from itertools import islice
from pathlib import Path
from typing import Any, NamedTuple

import torch
from tokenizers import Tokenizer

from .examples import Batch, draw_batches, make_example
from .loss import Objective
from .network import Network
from .pruning import count_layer_weights, prune
from .recipe import Recipe
from .transfer import TransferText

logger = logging.getLogger(__name__)

_CHECKPOINT = "checkpoint.pt"
_STEPS_PER_CHECKPOINT = 100
_WARM_UP_STEPS = 60
_STEPS_AFTER_PRUNING = 10
_SAMPLE_TEXTS = 300


class Trained(NamedTuple):
    network: Network
    tokenizer: Tokenizer
    languages: Sequence[str]
    # The piece ids of some texts like those that it learned from, to set its int8 ranges on.
    sample: Sequence[torch.Tensor] = ()


def train(
    start: Callable[[], tuple[Network, Tokenizer]],
    draw: Callable[[int], Iterator[TransferText]],
    objective: Objective,
    run: Path,
    recipe: Recipe,
) -> None:
    """Train a teacher or a student, saving to the folder `run`; carry on if it holds a run.

    `start` makes the first network, and `draw` an endless stream of texts from a seed.
    """
    torch.manual_seed(recipe.seed)
    # Denormal floats, which small gradients become, are many times slower on a CPU.
    torch.set_flush_denormal(True)
    saved = _read_checkpoint(run) if (run / _CHECKPOINT).exists() else None
    network, tokenizer = _unpack(saved) if saved else start()
    optimizers = _make_optimizers(network.to(best_device()))
    for optimizer, state in zip(optimizers, saved["optimizers"] if saved else (), strict=False):
        optimizer.load_state_dict(state)

    def batches(seed: int) -> Iterator[Batch]:
        examples = (make_example(tokenizer, row) for row in draw(seed))
        return draw_batches(examples, recipe.batch_pieces, network)

    sample = [
        torch.from_numpy(make_example(tokenizer, row).ids)
        for row in islice(draw(recipe.seed), _SAMPLE_TEXTS)
    ]
    n_done = saved["n_steps"] if saved else 0
    losses = []
    began = time.monotonic()
    for step, batch in enumerate(islice(batches(recipe.seed), n_done, recipe.steps), n_done):
        # Dropout depends on the step alone, so that a resumed run goes on as if never stopped.
        torch.manual_seed(recipe.seed * recipe.steps + step)
        if step in recipe.pruning_steps and count_layer_weights(network) > recipe.layer_weights:
            trial = islice(batches(recipe.seed + step + 1), recipe.pruning_batches)
            network = prune(network, trial, _next_size(network, step, recipe))
            optimizers = _make_optimizers(network)
            logger.info("Pruned the layers to %d weights", count_layer_weights(network))
        with fast_arithmetic():
            loss = objective(network, batch)
        loss.total.backward()
        _update(network, optimizers, _rate_factor(step, recipe), recipe)
        losses.append([part.item() for part in loss])
        if (step + 1) % _STEPS_PER_CHECKPOINT == 0 or step + 1 == recipe.steps:
            trained = Trained(network, tokenizer, recipe.languages, sample)
            _save_checkpoint(run, trained, optimizers, step + 1, recipe)
            logger.info(
                "Step %d of %d: sentiment loss %.4f, entity loss %.4f, %.0f s",
                *(step + 1, recipe.steps, *torch.tensor(losses).mean(0), time.monotonic() - began),
            )
            losses.clear()


def load_run(run: Path) -> Trained:
    """The network of a run's latest checkpoint."""
    checkpoint = _read_checkpoint(run)
    languages = Recipe(**checkpoint["recipe"]).languages
    return Trained(*_unpack(checkpoint), languages, checkpoint.get("sample", ()))


def best_device() -> torch.device:
    return torch.device("cuda" if torch.cuda.is_available() else "cpu")


def fast_arithmetic() -> torch.autocast:
    """A context that computes in bfloat16 where the hardware has it."""
    device = best_device()
    if device.type == "cuda":
        has_bfloat16 = torch.cuda.is_bf16_supported()
    else:
        capabilities = torch.cpu.get_capabilities()
        has_bfloat16 = any(capabilities.get(name) for name in ("avx512_bf16", "amx_bf16", "bf16"))
    return torch.autocast(device.type, torch.bfloat16, enabled=has_bfloat16)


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
    trained: Trained,
    optimizers: Sequence[torch.optim.Optimizer],
    n_steps: int,
    recipe: Recipe,
) -> None:
    checkpoint = {
        "weights": trained.network.state_dict(),
        "tokenizer": trained.tokenizer.to_str(),
        "sample": trained.sample,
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
    # Checkpoints without a head size have heads of 32.
    weights = {"head_size": torch.tensor(32), **checkpoint["weights"]}
    return Network(weights), Tokenizer.from_str(checkpoint["tokenizer"])
