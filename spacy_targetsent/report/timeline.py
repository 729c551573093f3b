"""The periods that a trend is counted in."""

from dataclasses import dataclass
from datetime import datetime, timedelta
from enum import Enum

import numpy as np
from numpy.typing import NDArray

# Times are whole minutes since 1970, and this one stands for a post without a date.
UNDATED = np.iinfo(np.int64).min
EPOCH = datetime(1970, 1, 1)

_DAY = 24 * 60
_MAX_PERIODS = 1000
_ENOUGH_PERIODS = 12
_ENOUGH_POSTS_A_PERIOD = 15
_STRAY_SHARE = 0.01
_MIN_POSTS_FOR_STRAYS = 30


class Period(str, Enum):
    HOUR = "hour"
    DAY = "day"
    WEEK = "week"
    MONTH = "month"
    YEAR = "year"


# The most periods that a trend gets by default. Days serve for a quarter, and weeks for two years.
_MOST = {Period.HOUR: 80, Period.DAY: 100, Period.WEEK: 110, Period.MONTH: 150}
_NUMPY_UNITS = {Period.HOUR: "h", Period.DAY: "D", Period.MONTH: "M", Period.YEAR: "Y"}


@dataclass
class Timeline:
    """`numbers` counts each period from 1970. It skips long silences, as between two waves."""

    period: Period
    numbers: NDArray[np.int64]
    first: datetime
    last: datetime

    def __len__(self) -> int:
        return len(self.numbers)

    def positions(self, moments: NDArray[np.int64]) -> NDArray[np.int64]:
        """Each moment's period, as an index; -1 outside the timeline."""
        numbers = _period_numbers(np.where(moments == UNDATED, 0, moments), self.period)
        found = np.searchsorted(self.numbers, numbers).clip(max=len(self) - 1)
        return np.where((self.numbers[found] == numbers) & (moments != UNDATED), found, -1)

    def start(self, position: int) -> datetime:
        number = int(self.numbers[position])
        if self.period is Period.WEEK:
            return EPOCH + timedelta(days=7 * number - 3)
        unit = f"datetime64[{_NUMPY_UNITS[self.period]}]"
        return np.array(number, unit).astype("datetime64[m]").item()

    def label(self, position: int, *, short: bool = False) -> str:
        start = self.start(position)
        day = f"{start.day} {start:%b}"
        if not short or self.first.year != self.last.year:
            day += f" {start.year}"
        return {
            Period.HOUR: f"{day}, {start:%H}:00",
            Period.DAY: day,
            Period.WEEK: day if short else f"the week of {day}",
            Period.MONTH: f"{start:%b %Y}",
            Period.YEAR: f"{start.year}",
        }[self.period]

    def when(self, first: int, last: int) -> str:
        """Words such as "on 3 Mar 2026" and "from 3 Mar to 5 Mar 2026"."""
        if first == last:
            return (
                f"{'on' if self.period in (Period.HOUR, Period.DAY) else 'in'} {self.label(last)}"
            )
        start = self.label(first, short=self.period is not Period.WEEK)
        return f"from {start} to {self.label(last)}"


def choose_timeline(moments: NDArray[np.int64], period: Period | None = None) -> Timeline | None:
    """The shortest period that gives a legible chart, unless one is asked for."""
    dated = np.sort(moments[moments != UNDATED])
    if not len(dated):
        return None
    stretches = _stretches(dated)
    ends = [stretch[[0, -1]] for stretch in stretches]
    bounds = {unit: [_period_numbers(pair, unit) for pair in ends] for unit in Period}
    lengths = {unit: sum(int(b - a) + 1 for a, b in bounds[unit]) for unit in Period}
    if period is None:
        has_hours = len(np.unique(dated % _DAY // 60)) > 2
        period = _default_period(lengths, len(dated), has_hours)
    elif lengths[period] > _MAX_PERIODS:
        raise ValueError(
            f"--period {period.value} gives {lengths[period]:,} periods, and a chart holds "
            f"{_MAX_PERIODS:,}. Choose a longer one."
        )
    numbers = np.unique(np.concatenate([np.arange(a, b + 1) for a, b in bounds[period]]))
    return Timeline(period, numbers, moment_at(ends[0][0]), moment_at(ends[-1][1]))


def moment_at(minutes: int) -> datetime:
    return EPOCH + timedelta(minutes=int(minutes))


def _default_period(lengths: dict[Period, int], n_posts: int, has_hours: bool) -> Period:
    units = list(Period)
    for unit, longer in zip(units, units[1:], strict=False):
        is_thin = n_posts < _ENOUGH_POSTS_A_PERIOD * lengths[unit]
        if unit is Period.HOUR:
            gives_way = not has_hours or (is_thin and lengths[longer] > 2)
        else:
            gives_way = is_thin and lengths[longer] >= _ENOUGH_PERIODS
        if lengths[unit] <= _MOST[unit] and not gives_way:
            return unit
    return Period.YEAR


def _stretches(dated: NDArray[np.int64]) -> list[NDArray[np.int64]]:
    """Sorted moments, split at long silences, without the few that lie far from the rest."""
    while True:
        silence = max(2 * _DAY, (dated[-1] - dated[0]) / 4)
        stretches = np.split(dated, np.flatnonzero(np.diff(dated) > silence) + 1)
        most_strays = max(
            _STRAY_SHARE * len(dated), 1 if len(dated) >= _MIN_POSTS_FOR_STRAYS else 0
        )
        kept = [stretch for stretch in stretches if len(stretch) > most_strays]
        if len(kept) == len(stretches):
            return kept
        dated = np.concatenate(kept)


def _period_numbers(moments: NDArray[np.int64], period: Period) -> NDArray[np.int64]:
    if period is Period.WEEK:
        # 1970 began on a Thursday, and weeks begin on Monday.
        return (moments // _DAY + 3) // 7
    return moments.astype("datetime64[m]").astype(f"datetime64[{_NUMPY_UNITS[period]}]").view("i8")
