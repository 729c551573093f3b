"""The work behind `targetsent train` and `targetsent evaluate`."""

from collections.abc import Callable, Sequence
from enum import Enum, auto
from importlib.util import find_spec
from itertools import takewhile
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import spacy
import srsly
from scipy.special import log_softmax
from spacy.language import Language
from spacy.util import minibatch

from ..analysis.pipelines import sentiment_component
from ..copies import post_key
from ..corpora.records import LabelledText
from ..labels import SENTIMENTS
from ..neural.model import SentimentModel
from ..neural.refit import class_weights, with_temperature
from ..scores.metrics import label_scores, most_likely, pool_mentions
from .learners import HeadLearner, Learner, ModelLearner, gold_and_owners

SPANS_KEY = "sc"
MIN_TEXTS = 10
# With fewer held-out rows, a gain that does not show may be there all the same.
TELLING_ROWS = 300
_N_PARTS = 3
_ENOUGH_HELD_OUT = 1000
_TEMPERATURES = np.geomspace(0.5, 4, 31)
_TRAIN_EXTRA = ("torch", "onnx", "pyarrow", "huggingface_hub", "safetensors")


class Depth(Enum):
    """What was trained and, if only the head, why."""

    WHOLE_MODEL = auto()
    HEAD_AS_ASKED = auto()
    HEAD_FOR_LACK_OF_TORCH = auto()
    HEAD_OF_AN_OLD_FORMAT = auto()


class Tuned(NamedTuple):
    """The pipeline with the better model, and both models' `label_scores` on the held-out rows."""

    nlp: Language
    before: dict[str, Any]
    after: dict[str, Any]
    n_held_out: int
    depth: Depth
    # Whether the held-out rows fared clearly worse with half of the training rows.
    is_still_learning: bool

    @property
    def is_better(self) -> bool:
        return self.after["macro_f"] > self.before["macro_f"]


def train_pipeline(
    texts: Sequence[LabelledText],
    lang: str = "en",
    threads: int | None = None,
    folder: Path | None = None,
    head_only: bool = False,
    on_progress: Callable[[int, int], None] = lambda done, total: None,
) -> Tuned:
    """Train a model on the texts, if that helps on rows that it did not see.

    The model is the one in `folder`, or else the bundled one.
    """
    gold, owners = gold_and_owners(texts)
    if len(texts) < MIN_TEXTS or len(set(gold)) < 2:
        raise ValueError(
            f"Training needs at least {MIN_TEXTS} different texts and two different labels. The "
            f"usable rows have {len(texts)} and {len(set(gold))}. Label more rows."
        )
    nlp = spacy.blank(lang)
    config = {"spans_key": SPANS_KEY, "model": folder and str(folder)}
    component: Any = nlp.add_pipe("target_sentiment", config=config)
    model = component.open_model()
    depth = _depth(model, head_only)
    learner: Learner = (ModelLearner if depth is Depth.WHOLE_MODEL else HeadLearner)(
        model, texts, lang, threads
    )

    parts = _parts(texts)
    # A third of a small file is too few rows to judge by, so more thirds take their turn.
    n_turns = min(_N_PARTS, -(-_ENOUGH_HELD_OUT * _N_PARTS // len(gold)))
    untrained, with_half, with_all = np.zeros((3, len(gold), len(SENTIMENTS)))
    for turn in range(n_turns):
        on_progress(turn, n_turns + 1)
        asked, half = (np.flatnonzero(parts == x % _N_PARTS) for x in (turn, turn + 1))
        rest = np.flatnonzero(parts != turn)
        for logits, taught in ((untrained, rest[:0]), (with_half, half), (with_all, rest)):
            logits[parts[owners] == turn] = learner.logits(taught, asked)
    judged = parts[owners] < n_turns
    labels = [SENTIMENTS[number] for number in gold[judged]]
    before, after = (label_scores(labels, most_likely(x[judged])) for x in (untrained, with_all))
    temperature, surprises = _calibrated(with_all[judged], gold[judged])
    gains = _calibrated(with_half[judged], gold[judged])[1] - surprises
    is_still_learning = bool(gains.mean() > gains.std() / len(gains) ** 0.5)
    trained = Tuned(nlp, before, after, len(labels), depth, is_still_learning)
    if trained.is_better:
        on_progress(n_turns, n_turns + 1)
        files = with_temperature(learner.fit(np.arange(len(texts))), temperature)
        component.from_bytes(srsly.msgpack_dumps(files.to_dict()))
    return trained


def _depth(model: SentimentModel, head_only: bool) -> Depth:
    if head_only:
        return Depth.HEAD_AS_ASKED
    if not model.finds_aspects:
        return Depth.HEAD_OF_AN_OLD_FORMAT
    return Depth.WHOLE_MODEL if all(map(find_spec, _TRAIN_EXTRA)) else Depth.HEAD_FOR_LACK_OF_TORCH


def _parts(texts: Sequence[LabelledText]) -> np.ndarray:
    """A part for each text. Reposts stay together, or a held-out row would have been seen."""
    keys = [post_key(text.text) or text.text for text in texts]
    if len(set(keys)) < MIN_TEXTS:
        keys = [text.text for text in texts]
    posts = np.unique(np.array(keys, object), return_inverse=True)[1]
    return np.random.default_rng(0).permutation(posts.max() + 1)[posts] % _N_PARTS


def _calibrated(logits: np.ndarray, gold: np.ndarray) -> tuple[float, np.ndarray]:
    """The temperature that suits held-out logits, and each row's weighted log loss with it."""
    weights, rows = class_weights(gold)[gold], np.arange(len(gold))
    losses = [-weights * log_softmax(logits / t, axis=1)[rows, gold] for t in _TEMPERATURES]
    best = np.sum(losses, 1).argmin()
    return float(_TEMPERATURES[best]), losses[best]


def score_pipeline(nlp: Language, texts: Sequence[LabelledText]) -> dict[str, Any]:
    """`label_scores` on the given targets. One with several mentions gets their mean."""
    component = sentiment_component(nlp)
    earlier = {name for name, _ in takewhile(lambda item: item[1] is not component, nlp.pipeline)}
    rest = [name for name in nlp.pipe_names if name not in earlier]
    gold, predicted = [], []
    for batch in minibatch(texts, 256):
        docs = list(nlp.pipe([text.text for text in batch], disable=rest))
        offsets = [[m for target in text.targets for m in target.mentions] for text in batch]
        rows = np.concatenate(component.predict_spans(docs, offsets))
        targets = [target for text in batch for target in text.targets]
        gold += [target.sentiment for target in targets]
        predicted += most_likely(pool_mentions(rows, [len(target.mentions) for target in targets]))
    return label_scores(gold, predicted)
