"""Have teachers label texts, word by word, for a student to learn from."""

import hashlib
import logging
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import partial
from pathlib import Path
from typing import NamedTuple

import numpy as np
import torch
from spacy.util import minibatch

from ..neural.decoding import softmax
from ..neural.heads import HEAD_SIZES
from ..neural.model import SentimentModel
from ..neural.pieces import cut_into_pieces, framed
from ..neural.reading import Reading
from ..neural.storage import ModelFiles
from ..neural.windows import cut_into_windows
from .calibration import UNCALIBRATED
from .trainer import TrainedModel, best_device, fast_arithmetic
from .transfer import DISPUTED, UNLABELLED, TransferText, labelled_words, write_transfer

logger = logging.getLogger(__name__)

_TEXTS_PER_FILE = 10_000
_WINDOWS_PER_BATCH = 128
# The least gap in a probability, on a word of a name, that counts as a dispute.
_DISPUTE = 0.35


class Labeller(NamedTuple):
    read: Callable[[Sequence[str]], Iterable[Reading]]
    languages: Sequence[str]
    # Tells one model from another.
    mark: bytes

    @classmethod
    def of_folder(cls, folder: Path) -> "Labeller":
        """An int8 model, which on a CPU is twice as fast as its run."""
        files = ModelFiles.from_folder(folder)
        meta = files.read_meta() | UNCALIBRATED | {"language_biases": {}}
        model = SentimentModel(files.with_meta(meta))
        return cls(model.read, model.languages, files.heads)

    @classmethod
    def of_run(cls, trained: TrainedModel) -> "Labeller":
        mark = trained.network.state_dict()["entity.bias"].numpy().tobytes()
        return cls(partial(_read_with_network, trained), trained.languages, mark)


def write_labels(
    teachers: Sequence[Labeller],
    rows: Sequence[TransferText],
    folder: Path,
    student: Labeller | None = None,
) -> None:
    """The folder appears when it is whole. A stopped job carries on when it is repeated."""
    unread = {row.lang for row in rows}.difference(*(teacher.languages for teacher in teachers))
    if unread:
        raise ValueError(f"No teacher reads {', '.join(sorted(unread))}. Add one that does.")
    job = repr([[row.text for row in rows], [x.mark for x in (*teachers, student) if x]])
    mark = hashlib.sha256(job.encode()).hexdigest()[:8]
    unfinished = folder.with_name(f"{folder.name}.unfinished-{mark}")
    unfinished.mkdir(parents=True, exist_ok=True)
    for number, some in enumerate(minibatch(rows, _TEXTS_PER_FILE)):
        path = unfinished / f"part-{number:03}.parquet"
        if not path.exists():
            labelled = label(teachers, some)
            write_transfer(mark_disputes(student, labelled) if student else labelled, path)
        logger.info("Labelled %d of %d texts", number * _TEXTS_PER_FILE + len(some), len(rows))
    if folder.exists():
        folder.rmdir()
    unfinished.rename(folder)


def label(teachers: Sequence[Labeller], rows: Sequence[TransferText]) -> list[TransferText]:
    """Each text's labels come from the mean logits of the teachers that read its language."""
    opinions: list[list[dict[str, np.ndarray]]] = [[] for _ in rows]
    for teacher in teachers:
        numbers = [number for number, row in enumerate(rows) if row.lang in teacher.languages]
        # Texts of one length share batches.
        numbers.sort(key=lambda number: len(rows[number].text))
        readings = teacher.read([rows[number].text for number in numbers])
        for number, reading in zip(numbers, readings, strict=True):
            opinions[number].append(_word_logits(rows[number].text, reading))

    def pooled(several: list[dict[str, np.ndarray]], head: str) -> bytes:
        logits = [opinion[head] for opinion in several if head in opinion]
        if not logits:
            return b""
        return (255 * softmax(np.mean(logits, 0))).round().astype(np.uint8).tobytes()

    heads = ("sentiment", "entity", "aspect", "subject")
    return [
        TransferText(*row[:3], *(pooled(several, head) for head in heads))  # type: ignore[arg-type]
        for row, several in zip(rows, opinions, strict=True)
    ]


def mark_disputes(student: Labeller, rows: Sequence[TransferText]) -> list[TransferText]:
    """Give the source `disputed` to the unlabelled texts on whose names the student disagrees."""
    unlabelled = [row for row in rows if row.source == UNLABELLED and row.lang in student.languages]
    disputed = set()
    for taught, own in zip(unlabelled, label([student], unlabelled), strict=True):
        outside = np.array([row.word_tags()[:, 0] for row in (taught, own)]) / 255
        gaps = np.abs(taught.word_sentiment() / 255 - own.word_sentiment() / 255).max(1)
        gaps = np.maximum(gaps * (outside[0] < 0.5), np.ptp(outside, axis=0) / 2)
        if gaps.max(initial=0) >= _DISPUTE:
            disputed.add(taught.text)
    return [row._replace(source=DISPUTED) if row.text in disputed else row for row in rows]


def _word_logits(text: str, reading: Reading) -> dict[str, np.ndarray]:
    """A word has its pieces' mean sentiment, and the tags of its first piece."""
    pieces, (starts, ends) = reading.pieces, labelled_words(text).T
    # A text of nothing but markup has no pieces.
    logits = {
        head: rows if len(rows) else np.zeros((1, rows.shape[1]))
        for head, rows in reading.logits.items()
    }
    firsts = pieces.ends.searchsorted(starts, side="right").clip(max=len(logits["entity"]) - 1)
    stops = np.maximum(pieces.starts.searchsorted(ends), firsts + 1)
    sums = np.vstack([np.zeros(3), logits["sentiment"].cumsum(0, np.float64)])
    by_word = {"sentiment": (sums[stops] - sums[firsts]) / (stops - firsts)[:, None]}
    by_word |= {head: logits[head][firsts] for head in ("entity", "aspect") if head in logits}
    return by_word | ({"subject": logits["subject"].mean(0)} if "subject" in logits else {})


@torch.inference_mode()
def _read_with_network(trained: TrainedModel, texts: Sequence[str]) -> Iterator[Reading]:
    network = trained.network.to(best_device())
    all_pieces = [cut_into_pieces(trained.tokenizer, text) for text in texts]
    results = [
        {head: np.zeros((len(pieces.ids), size), np.float32) for head, size in HEAD_SIZES.items()}
        for pieces in all_pieces
    ]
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
        for head, outputs in heads.items():
            for (_, window, result), rows in zip(batch, outputs.cpu().split(lengths), strict=True):
                result[head][window.owned] = rows.numpy()[window.owned_rows]
    return (Reading(*parts, None) for parts in zip(texts, all_pieces, results, strict=True))
