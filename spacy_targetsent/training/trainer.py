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

from .adapter import add_adapter, merge_adapter
from .examples import Batch, draw_batches, make_example
from .loss import Loss, compute_loss
from .network import Network, Weights
from .pretrained import load_pretrained
from .pruning import count_layer_weights, prune
from .settings import RunSettings
from .transfer import TransferText

logger = logging.getLogger(__name__)

_CHECKPOINT = "checkpoint.pt"
_STEPS_PER_CHECKPOINT = 100
_WARM_UP_STEPS = 60
_STEPS_AFTER_PRUNING = 10
_SAMPLE_TEXTS = 300
# New heads have far to go, and little to forget.
_LEAST_HEAD_RATE = 1e-3


class TrainedModel(NamedTuple):
    network: Network
    tokenizer: Tokenizer
    languages: Sequence[str]
    # The piece ids of some texts like those that it learned from, to set its int8 ranges on.
    sample: Sequence[torch.Tensor] = ()


def train(
    start: Callable[[], tuple[Network, Tokenizer]],
    draw: Callable[[int], Iterator[TransferText]],
    run: Path,
    settings: RunSettings,
    first_adapter: Weights | None = None,
) -> None:
    """Train a teacher or a student, saving to the folder `run`; carry on if it holds a run.

    `start` makes the first network, and `draw` an endless stream of texts from a seed. An
    adapter starts from `first_adapter`, if there is one.
    """
    torch.manual_seed(settings.seed)
    # Denormal floats, which small gradients become, are many times slower on a CPU.
    torch.set_flush_denormal(True)
    saved = _read_checkpoint(run) if (run / _CHECKPOINT).exists() else None
    network, tokenizer = _unpack(saved) if saved and not settings.adapts else start()
    if settings.adapts:
        add_adapter(network, torch.bfloat16 if _has_bfloat16() else torch.float32)
        network.load_state_dict(saved["weights"] if saved else first_adapter or {}, strict=False)
    optimizers = _make_optimizers(network.to(best_device()))
    for optimizer, state in zip(optimizers, saved["optimizers"] if saved else (), strict=False):
        optimizer.load_state_dict(state)

    def batches(seed: int) -> Iterator[Batch]:
        examples = (make_example(tokenizer, row) for row in draw(seed))
        return draw_batches(examples, settings.batch_pieces, network)

    sample = [
        torch.from_numpy(make_example(tokenizer, row).ids)
        for row in islice(draw(settings.seed), _SAMPLE_TEXTS)
    ]
    n_done = saved["n_steps"] if saved else 0
    losses = []
    began = time.monotonic()
    for step, batch in enumerate(islice(batches(settings.seed), n_done, settings.steps), n_done):
        # Dropout depends on the step alone, so that a resumed run goes on as if never stopped.
        torch.manual_seed(settings.seed * settings.steps + step)
        if step in settings.pruning_steps and count_layer_weights(network) > settings.layer_weights:
            trial = islice(batches(settings.seed + step + 1), settings.pruning_batches)
            network = prune(network, trial, _next_size(network, step, settings))
            optimizers = _make_optimizers(network)
            logger.info("Pruned the layers to %d weights", count_layer_weights(network))
        with fast_arithmetic():
            loss = compute_loss(network, batch, settings.dropout)
        loss.total.backward()
        _update(network, optimizers, _rate_factor(step, settings), settings)
        losses.append([part.item() for part in loss])
        if (step + 1) % _STEPS_PER_CHECKPOINT == 0 or step + 1 == settings.steps:
            trained = TrainedModel(network, tokenizer, settings.languages, sample)
            _save_checkpoint(run, trained, optimizers, step + 1, settings)
            means = zip(Loss._fields, torch.tensor(losses).mean(0), strict=True)
            parts = ", ".join(f"{name} {mean:.3f}" for name, mean in means)
            seconds = time.monotonic() - began
            logger.info("Step %d of %d, %.0f s: %s", step + 1, settings.steps, seconds, parts)
            losses.clear()


def load_run(run: Path) -> TrainedModel:
    """The network of a run's latest checkpoint, with its adapter, if any, merged in."""
    checkpoint = _read_checkpoint(run)
    settings = RunSettings(**checkpoint["settings"])
    if not settings.adapts:
        return TrainedModel(*_unpack(checkpoint), settings.languages, checkpoint["sample"])
    base, tokenizer = load_pretrained(settings.adapts)
    return TrainedModel(merge_adapter(base, checkpoint["weights"]), tokenizer, settings.languages)


def load_adapter(run: Path) -> tuple[Weights, str]:
    """What a run with an adapter has learned, and the pretrained model that it adapts."""
    checkpoint = _read_checkpoint(run)
    if not checkpoint["settings"]["adapts"]:
        raise ValueError(f"{run} has no adapter. Train one with: targetsent dev teach --adapter")
    return checkpoint["weights"], checkpoint["settings"]["adapts"]


def best_device() -> torch.device:
    return torch.device("cuda" if torch.cuda.is_available() else "cpu")


def fast_arithmetic() -> torch.autocast:
    """A context that computes in bfloat16 where the hardware has it."""
    return torch.autocast(best_device().type, torch.bfloat16, enabled=_has_bfloat16())


def _has_bfloat16() -> bool:
    if best_device().type == "cuda":
        return torch.cuda.is_bf16_supported()
    capabilities = torch.cpu.get_capabilities()
    return any(capabilities.get(name) for name in ("avx512_bf16", "amx_bf16", "bf16"))


def _next_size(network: Network, step: int, settings: RunSettings) -> int:
    size = count_layer_weights(network)
    n_prunings_left = sum(later >= step for later in settings.pruning_steps)
    return round(size * (settings.layer_weights / size) ** (1 / n_prunings_left))


def _rate_factor(step: int, settings: RunSettings) -> float:
    """Up, then linearly down to zero, with a short new warm-up for each new optimizer."""
    ramps = [(step + 1 - at) / _STEPS_AFTER_PRUNING for at in settings.pruning_steps if at <= step]
    warm_up = min(1, (step + 1) / min(_WARM_UP_STEPS, 1 + settings.steps // 10), *ramps)
    return warm_up * (1 - step / settings.steps)


def _dense_weights(network: Network) -> list[torch.nn.Parameter]:
    return [w for w in network.parameters() if w.requires_grad and w is not network.pieces.weight]


def _make_optimizers(network: Network) -> list[torch.optim.Optimizer]:
    heads = list(network.head_weights().values())
    body = [w for w in _dense_weights(network) if all(w is not head for head in heads)]
    return [
        *(torch.optim.AdamW(part, betas=(0.9, 0.99), fused=True) for part in (body, heads)),
        # A batch touches few of the embeddings, which are most of the weights.
        torch.optim.SparseAdam([network.pieces.weight]),
    ]


def _update(
    network: Network,
    optimizers: Sequence[torch.optim.Optimizer],
    factor: float,
    settings: RunSettings,
) -> None:
    torch.nn.utils.clip_grad_norm_(_dense_weights(network), 1.0)
    head_rate = max(settings.learning_rate, _LEAST_HEAD_RATE)
    rates = (settings.learning_rate, head_rate, settings.embedding_rate)
    for optimizer, rate in zip(optimizers, rates, strict=True):
        optimizer.param_groups[0]["lr"] = rate * factor
        optimizer.step()
        optimizer.zero_grad()


def _save_checkpoint(
    run: Path,
    trained: TrainedModel,
    optimizers: Sequence[torch.optim.Optimizer],
    n_steps: int,
    settings: RunSettings,
) -> None:
    changed = {
        name: w.detach() for name, w in trained.network.named_parameters() if w.requires_grad
    }
    checkpoint = {
        "weights": changed if settings.adapts else trained.network.state_dict(),
        "tokenizer": "" if settings.adapts else trained.tokenizer.to_str(),
        "sample": trained.sample,
        "optimizers": [optimizer.state_dict() for optimizer in optimizers],
        "n_steps": n_steps,
        "settings": asdict(settings),
    }
    run.mkdir(parents=True, exist_ok=True)
    # A run that is stopped while saving keeps its last checkpoint.
    unfinished = run / f"{_CHECKPOINT}.part"
    torch.save(checkpoint, unfinished)
    unfinished.replace(run / _CHECKPOINT)


def _read_checkpoint(run: Path) -> dict[str, Any]:
    checkpoint = torch.load(run / _CHECKPOINT, map_location="cpu", weights_only=True)
    if "settings" not in checkpoint:
        raise ValueError(f"{run} is a run of 0.2.0. Export it there, and --start from that model.")
    return checkpoint


def _unpack(checkpoint: dict[str, Any]) -> tuple[Network, Tokenizer]:
    return Network(checkpoint["weights"]), Tokenizer.from_str(checkpoint["tokenizer"])
