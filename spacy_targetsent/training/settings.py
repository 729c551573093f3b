"""The settings of a training run, apart from the code that needs torch."""

from dataclasses import dataclass

from ..neural.storage import BUNDLED_LANGUAGES


@dataclass(frozen=True)
class RunSettings:
    """Settings of a run. A stopped run resumes with whatever settings it is then given."""

    steps: int = 7700
    batch_pieces: int = 2400
    learning_rate: float = 2e-4
    embedding_rate: float = 8e-4
    # The layers are pruned to this many weights, in equal ratios, at these steps.
    layer_weights: int = 8_800_000
    pruning_steps: tuple[int, ...] = (200, 350, 500)
    pruning_batches: int = 12
    dropout: float = 0.0
    # The pretrained model that stays frozen beside an adapter. Empty if all weights are trained.
    adapts: str = ""
    seed: int = 0
    languages: tuple[str, ...] = BUNDLED_LANGUAGES
