"""What a teacher learns from: gold labels, in texts that are varied at random."""

import random
from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path

from tokenizers import Tokenizer

from .augmentation import Renamer, gold_names, join, lower_case
from .examples import draw_rows, make_example
from .loss import teacher_loss
from .network import Network
from .recipe import Recipe
from .trainer import train
from .transfer import TransferText

_RENAMED_SHARE, _JOINED_SHARE, _LOWER_CASE_SHARE = 0.35, 0.15, 0.1
_TEXTS_TO_MEASURE = 2000


def teach(
    network: Network,
    tokenizer: Tokenizer,
    rows: Sequence[TransferText],
    epochs: float,
    run: Path,
    recipe: Recipe,
) -> None:
    """Train on the rows in the recipe's languages, with no pruning. `epochs` sets its steps."""
    rows = [row for row in rows if row.lang in recipe.languages]
    if not rows:
        raise ValueError(f"There are no labelled texts in {' or '.join(recipe.languages)}.")
    rename = Renamer(rows, gold_names)

    def draw(seed: int) -> Iterator[TransferText]:
        chance = random.Random(seed)
        for row in draw_rows(rows, [1.0] * len(rows), seed):
            if chance.random() < _RENAMED_SHARE:
                row = rename(row, chance)
            if chance.random() < _JOINED_SHARE:
                row = join(row, chance.choice(rows))
            yield lower_case(row) if chance.random() < _LOWER_CASE_SHARE else row

    sample = [row for row, _ in zip(draw(recipe.seed), range(_TEXTS_TO_MEASURE), strict=False)]
    mean_length = sum(len(make_example(tokenizer, row).ids) for row in sample) / len(sample)
    steps = max(1, round(epochs * len(rows) * mean_length / recipe.batch_pieces))
    recipe = replace(recipe, steps=steps, pruning_steps=())
    train(lambda: (network, tokenizer), draw, teacher_loss, run, recipe)
