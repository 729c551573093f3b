"""Have the teachers label texts, word by word, for a student to learn from."""

import hashlib
import logging
import random
from collections.abc import Sequence
from pathlib import Path

import numpy as np
import torch
from spacy.util import minibatch

from ..labels import SENTIMENTS
from ..neural.decoding import softmax
from ..neural.pieces import Pieces, cut_into_pieces, framed
from ..neural.windows import cut_into_windows
from .augmentation import Renamer, gold_names
from .trainer import Trained, best_device, fast_arithmetic
from .transfer import TransferText, labelled_words, write_transfer

logger = logging.getLogger(__name__)

_RENAMED_SHARE, _JOINED_SHARE = 0.4, 0.13
_TEXTS_PER_FILE = 20_000
_WINDOWS_PER_BATCH = 128


def choose_texts(
    labelled: Sequence[TransferText], unlabelled: Sequence[TransferText], seed: int
) -> list[TransferText]:
    """Each text once, some again with other names, and some joined in pairs; shuffled."""
    chance = random.Random(seed)
    rename = Renamer(labelled, gold_names)
    rows = [*(row._replace(source="train") for row in labelled), *unlabelled]
    joined = [
        first._replace(text=f"{first.text} {second.text}", source="joined")
        for first, second in zip(rows, chance.sample(rows, len(rows)), strict=True)
        if first.lang == second.lang and chance.random() < _JOINED_SHARE
    ]
    renamed = [
        rename(row, chance)._replace(source="renamed")
        for row in labelled
        if chance.random() < _RENAMED_SHARE
    ]
    distinct = list({row.text: row for row in reversed(rows + renamed + joined)}.values())
    return chance.sample(distinct, len(distinct))


def write_labels(teachers: Sequence[Trained], rows: Sequence[TransferText], folder: Path) -> None:
    """The folder appears when it is whole. A stopped job carries on when it is repeated."""
    unread = {row.lang for row in rows}.difference(*(teacher.languages for teacher in teachers))
    if unread:
        raise ValueError(f"No teacher reads {', '.join(sorted(unread))}. Add one that does.")
    job = repr([[row.text for row in rows], [t.network.entity.bias.tolist() for t in teachers]])
    mark = hashlib.sha256(job.encode()).hexdigest()[:8]
    unfinished = folder.with_name(f"{folder.name}.unfinished-{mark}")
    unfinished.mkdir(parents=True, exist_ok=True)
    for number, some in enumerate(minibatch(rows, _TEXTS_PER_FILE)):
        path = unfinished / f"part-{number:03}.parquet"
        if not path.exists():
            write_transfer(label(teachers, some), path)
        logger.info("Labelled %d of %d texts", number * _TEXTS_PER_FILE + len(some), len(rows))
    unfinished.replace(folder)


def label(teachers: Sequence[Trained], rows: Sequence[TransferText]) -> list[TransferText]:
    """Each text's labels come from the mean logits of the teachers that read its language."""
    opinions: list[list[np.ndarray]] = [[] for _ in rows]
    for teacher in teachers:
        numbers = [number for number, row in enumerate(rows) if row.lang in teacher.languages]
        found = _word_logits(teacher, [rows[number].text for number in numbers])
        for number, logits in zip(numbers, found, strict=True):
            opinions[number].append(logits)
    labelled = []
    for row, several in zip(rows, opinions, strict=True):
        heads = np.hsplit(np.mean(several, 0), [len(SENTIMENTS)])
        sentiment, entity = ((255 * softmax(x)).round().astype(np.uint8).tobytes() for x in heads)
        labelled.append(row._replace(sentiment=sentiment, entity=entity))
    return labelled


@torch.inference_mode()
def _word_logits(teacher: Trained, texts: Sequence[str]) -> list[np.ndarray]:
    network = teacher.network.to(best_device())
    all_pieces = [cut_into_pieces(teacher.tokenizer, text) for text in texts]
    width = network.sentiment.out_features + network.entity.out_features
    results = [np.zeros((len(pieces.ids), width), np.float32) for pieces in all_pieces]
    jobs = [
        (framed(pieces.ids[window.read]), window, result)
        for text, pieces, result in zip(texts, all_pieces, results, strict=True)
        for window in cut_into_windows(text, pieces)
    ]
    for batch in minibatch(sorted(jobs, key=lambda job: len(job[0])), _WINDOWS_PER_BATCH):
        inputs = [ids for ids, _, _ in batch]
        lengths = list(map(len, inputs))
        with fast_arithmetic():
            heads = network(torch.from_numpy(np.concatenate(inputs)).to(best_device()), lengths)
        outputs = torch.cat(heads, 1).cpu().split(lengths)
        for (_, window, result), output in zip(batch, outputs, strict=True):
            result[window.owned] = output.numpy()[window.owned_rows]
    return list(map(_by_word, texts, all_pieces, results))


def _by_word(text: str, pieces: Pieces, logits: np.ndarray) -> np.ndarray:
    """A word has its pieces' mean sentiment, and the tag of its first piece."""
    covered = [logits[pieces.covering(start, end)] for start, end in labelled_words(text).tolist()]
    n = len(SENTIMENTS)
    return np.array([np.concatenate([rows[:, :n].mean(0), rows[0, n:]]) for rows in covered])
