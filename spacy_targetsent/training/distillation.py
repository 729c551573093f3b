"""What the student learns from: the teachers' labels, corrected, varied and weighted."""

import random
import re
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path

import numpy as np
import torch
from tokenizers import Tokenizer

from ..corpora.records import LabelledText
from ..labels import POSITIVE, SENTIMENTS
from .augmentation import Renamer, tagged_names
from .examples import draw_rows
from .loss import distillation_loss
from .merging import open_sides
from .network import Network
from .recipe import Recipe
from .trainer import train
from .transfer import TransferText, gold_spans, labelled_words, words_within

# How often a text is drawn, by its source. Texts with gold spans are few and teach the most.
_SOURCE_RATES = {"pattern": 0.7, "train": 0.7, "renamed": 0.8, "joined": 0.35}
_OTHER_RATE = 0.55
_GOLD_RATE = 2.2
# A corpus with more texts than this is drawn less often, so that it does not drown the rest.
_LARGE_CORPUS = 9000
_RENAMED_SHARE = 0.25
_TEXTS_TO_TAKE_NAMES_FROM = 60_000

# Outside their corpora the teachers call too many neutral names positive, above all in hashtags.
# This much comes off the positive logit. Chosen on the dev rows of the brand tweets.
_LEAN, _HASHTAG_LEAN = 0.9, 1.6
_HASHTAG = re.compile(r"#\w+")
_MERGING_LAYER = 1


def distil(
    start: Callable[[], tuple[Network, Tokenizer]],
    rows: Sequence[TransferText],
    gold_corpora: Sequence[Sequence[LabelledText]],
    run: Path,
    recipe: Recipe,
) -> None:
    """Train a student that merges each word's pieces. Gold counts only in texts among `rows`."""
    rows, rates = _with_gold_and_rates(rows, gold_corpora)
    n_sampled = min(len(rows), _TEXTS_TO_TAKE_NAMES_FROM)
    rename = Renamer(random.Random(recipe.seed).sample(rows, n_sampled), tagged_names)

    def draw(seed: int) -> Iterator[TransferText]:
        chance = random.Random(seed)
        for row in draw_rows(rows, rates, seed):
            if row.source == "unlabelled":
                row = without_positive_lean(row)
            yield rename(row, chance) if chance.random() < _RENAMED_SHARE else row

    def start_merging() -> tuple[Network, Tokenizer]:
        network, tokenizer = start()
        merging = {
            "open_sides": open_sides(tokenizer),
            "merging_layer": torch.tensor(_MERGING_LAYER),
        }
        return Network({**merging, **network.state_dict()}), tokenizer

    train(start_merging, draw, distillation_loss, run, recipe)


def without_positive_lean(row: TransferText) -> TransferText:
    sentiment = row.word_sentiment().astype(np.float32)
    leans = np.full(len(sentiment), _LEAN)
    if "#" in row.text:
        words = labelled_words(row.text)
        for hashtag in _HASHTAG.finditer(row.text):
            leans[words_within(words, *hashtag.span())] = _HASHTAG_LEAN
    sentiment[:, SENTIMENTS.index(POSITIVE)] *= np.exp(-leans)
    sentiment *= 255 / sentiment.sum(1, keepdims=True).clip(min=1e-6)
    return row._replace(sentiment=sentiment.round().astype(np.uint8).tobytes())


def _with_gold_and_rates(
    rows: Sequence[TransferText], corpora: Sequence[Sequence[LabelledText]]
) -> tuple[list[TransferText], list[float]]:
    gold, gold_rates = {}, {}
    for corpus in corpora:
        for text, targets in corpus:
            gold[text] = gold_spans(targets)
            gold_rates[text] = _GOLD_RATE * min(1, _LARGE_CORPUS / len(corpus))
    rates = [gold_rates.get(row.text, _SOURCE_RATES.get(row.source, _OTHER_RATE)) for row in rows]
    return [row._replace(gold=gold.get(row.text, ())) for row in rows], rates
