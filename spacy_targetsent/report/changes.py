"""Sudden changes in a target's net sentiment, and the theme behind each."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from .records import SIGNS

# Posts by period (rows) and label (columns).
Counts = NDArray[np.int64]

_BASELINE_PERIODS = 7
_MIN_POSTS = 10
_MIN_GAP = 0.12
# So many periods and targets are tried that a lower bar would be met by chance.
_MIN_Z, _MIN_Z_TO_GO_ON = 3.5, 2.5
_MAX_CHANGES = 3
_MIN_EXPLAINED = 0.15


class Change(NamedTuple):
    """From period `first` to `last`, net sentiment was `net` where `usual` was expected.

    `is_theme_gone` says that the theme explains the change by fading, not by flaring up.
    Without a theme, `words` are those that stand out in the posts of that time.
    """

    first: int
    last: int
    posts: int
    net: float
    usual: float
    theme: int | None
    theme_posts: int
    is_theme_gone: bool
    net_elsewhere: float
    z: float
    words: tuple[str, ...] = ()


def find_changes(trend: Counts, theme_trends: Mapping[int, Counts]) -> list[Change]:
    """Each period is held against the ordinary periods just before it."""
    filled = [int(i) for i in np.flatnonzero(trend.sum(axis=1))]
    ordinary: list[int] = []
    runs: list[tuple[list[int], list[int]]] = []
    # The direction of the run that the period before belongs to.
    direction = 0
    for period in filled:
        baseline = ordinary[-_BASELINE_PERIODS:] or _opening_baseline(trend, filled)
        gap, z = compare(trend[period], trend[baseline].sum(axis=0))
        if abs(gap) >= _MIN_GAP and direction * z >= _MIN_Z_TO_GO_ON:
            runs[-1][0].append(period)
        elif abs(gap) >= _MIN_GAP and abs(z) >= _MIN_Z:
            runs.append(([period], baseline))
            direction = 1 if gap > 0 else -1
        else:
            ordinary.append(period)
            direction = 0
    changes = [_describe(run, baseline, trend, theme_trends) for run, baseline in runs]
    return sorted(sorted(changes, key=lambda change: -abs(change.z))[:_MAX_CHANGES])


def compare(counts: Counts, others: Counts) -> tuple[float, float]:
    """The gap between two sets of posts in net sentiment, and in standard errors."""
    n, n_others = counts.sum(), others.sum()
    if min(n, n_others) < _MIN_POSTS:
        return 0, 0
    both = counts + others + 0.5
    variance = both @ SIGNS**2 / both.sum() - net_of(both) ** 2
    gap = net_of(counts) - net_of(others)
    return gap, float(gap / np.sqrt(variance * (1 / n + 1 / n_others)))


def net_of(counts: NDArray) -> float:
    return float(counts @ SIGNS / counts.sum()) if counts.sum() else 0.0


def _opening_baseline(trend: Counts, filled: Sequence[int]) -> list[int]:
    """With nothing before it, a period is held against the middling ones of the opening."""
    opening = sorted(filled[:_BASELINE_PERIODS], key=lambda period: net_of(trend[period]))
    trim = len(opening) // 3
    return opening[trim:-trim] if trim else []


def _describe(
    run: list[int], baseline: list[int], trend: Counts, theme_trends: Mapping[int, Counts]
) -> Change:
    during, before = trend[run].sum(axis=0), trend[baseline].sum(axis=0)
    gap, z = compare(during, before)
    # How much of the gap each theme's posts account for.
    parts = {}
    for number, counts in theme_trends.items():
        now, then = counts[run].sum(axis=0), counts[baseline].sum(axis=0)
        has_grown = now.sum() / during.sum() > then.sum() / before.sum()
        # A theme that is only drowned out by other posts has not died down.
        if has_grown or 2 * now.sum() / len(run) <= then.sum() / len(baseline):
            parts[number] = (now / during.sum() - then / before.sum()) @ SIGNS / gap
    telling = [number for number, part in parts.items() if part >= _MIN_EXPLAINED]
    theme = max(telling, key=parts.__getitem__, default=None)
    n_now, n_before = (
        (0, 0) if theme is None else (theme_trends[theme][p].sum() for p in (run, baseline))
    )
    return Change(
        *(run[0], run[-1], int(during.sum()), net_of(during), net_of(before), theme, int(n_now)),
        bool(n_now / during.sum() < n_before / before.sum()),
        *(net_of(trend.sum(axis=0) - during), z),
    )
