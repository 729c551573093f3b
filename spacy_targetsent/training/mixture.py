"""What a run learns from: labels and a teacher's opinions, blended, weighted and varied."""

import random
import string
from collections import Counter
from collections.abc import Callable, Iterator, Sequence

import numpy as np

from .augmentation import Renamer, in_case, join, without_marks
from .examples import draw_rows
from .transfer import DISPUTED, PATTERN, POSTS, RATED, UNLABELLED, TransferText

# Each source's share of the texts that are drawn, before those that a run lacks are left out.
_SHARES = {POSTS: 0.2, PATTERN: 0.09, RATED: 0.03, UNLABELLED: 0.38}
_CORPORA_SHARE = 0.3
# A text on which student and teacher disagree is drawn this many times as often as another.
_DISPUTED_RATE = 2.5
# How much of a post's label stands against the teacher's opinion.
_LABEL_SHARE = 0.6
_RENAMED_SHARE, _NEIGHBOUR_SHARE, _JOINED_SHARE, _UNMARKED_SHARE = 0.2, 0.04, 0.02, 0.04
_CASES: dict[Callable[[str], str], float] = {str.lower: 0.1, str.upper: 0.02, string.capwords: 0.03}
_TEXTS_TO_TAKE_NAMES_FROM = 40_000


class Mixture:
    """`taught` holds a teacher's labels: of some of the `labelled` texts, and of any others."""

    def __init__(self, labelled: Sequence[TransferText], taught: Sequence[TransferText]) -> None:
        opinions = {row.text: row for row in taught}
        self.rows = [blend(x, opinions[x.text]) if x.text in opinions else x for x in labelled]
        known = {row.text for row in labelled}
        self.rows += [
            row if row.source == DISPUTED else row._replace(source=UNLABELLED)
            for row in taught
            if row.text not in known
        ]
        if not self.rows:
            raise ValueError("There are no texts to learn from in the run's languages.")
        self._rates = _rates([row.source for row in self.rows])
        n_sampled = min(len(self.rows), _TEXTS_TO_TAKE_NAMES_FROM)
        self._rename = Renamer(random.Random(0).sample(self.rows, n_sampled))

    def draw(self, seed: int) -> Iterator[TransferText]:
        """An endless stream of varied texts."""
        chance = random.Random(seed)
        for row in draw_rows(self.rows, self._rates, seed):
            if chance.random() < _RENAMED_SHARE:
                row = self._rename(row, chance)
            if chance.random() < _NEIGHBOUR_SHARE:
                row = self._rename.add_neighbour(row, chance)
            if chance.random() < _JOINED_SHARE:
                row = join(row, chance.choice(self.rows))
            if chance.random() < _UNMARKED_SHARE:
                row = without_marks(row)
            if chance.random() < sum(_CASES.values()):
                row = in_case(row, *chance.choices(list(_CASES), list(_CASES.values())))
            yield row


def blend(row: TransferText, opinion: TransferText) -> TransferText:
    """The teacher fills in what a label leaves open, and softens the rest."""
    # The corpora's sentiment counts through the gold spans alone: each has its own definition.
    share = _LABEL_SHARE if row.source == POSTS else 0.0
    return row._replace(
        sentiment=_blend(row.word_sentiment(), opinion.word_sentiment(), share),
        entity=_blend(row.word_tags(), opinion.word_tags(), _LABEL_SHARE),
        aspect=_blend(row.word_aspects(), opinion.word_aspects(), _LABEL_SHARE),
        subject=row.subject or opinion.subject,
    )


def _blend(labels: np.ndarray, opinions: np.ndarray, share: float) -> bytes:
    totals = labels.sum(1, keepdims=True)
    allowed = (labels > 0) * (opinions + 0.1)
    narrowed = 255 * allowed / allowed.sum(1, keepdims=True).clip(min=1e-6)
    mixed = share * np.where(totals > 1.5 * 255, narrowed, labels) + (1 - share) * opinions
    is_silent = opinions.sum(1, keepdims=True) == 0
    blended = np.where(is_silent, labels, np.where(totals == 0, opinions, mixed.round()))
    return blended.astype(np.uint8).tobytes()


def _rates(sources: Sequence[str]) -> list[float]:
    """The corpora divide their share by the roots of their sizes, so that none drowns the rest."""
    sizes = Counter(sources)
    n_unlabelled = sizes.pop(UNLABELLED, 0) + _DISPUTED_RATE * sizes.pop(DISPUTED, 0)
    roots = {source: size**0.5 for source, size in sizes.items() if source not in _SHARES}
    shares = {x: _CORPORA_SHARE * root / sum(roots.values()) for x, root in roots.items()}
    rates = {source: (_SHARES | shares)[source] / size for source, size in sizes.items()}
    rates[UNLABELLED] = _SHARES[UNLABELLED] / max(1, n_unlabelled)
    rates[DISPUTED] = _DISPUTED_RATE * rates[UNLABELLED]
    return [rates[source] for source in sources]
