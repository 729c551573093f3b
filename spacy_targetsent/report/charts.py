"""The report's charts, as SVG that is narrow enough for a phone."""

import io
import re
import warnings
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from datetime import datetime, timedelta
from typing import Any

import matplotlib
import numpy as np
from markupsafe import Markup
from matplotlib import dates, ticker
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from ..analysis.tally import Shares
from ..labels import MIXED, NEGATIVE, NEUTRAL, POSITIVE
from .findings import Target

COLOURS = {POSITIVE: "#2b7bba", NEUTRAL: "#d5d9df", MIXED: "#a48bc4", NEGATIVE: "#d9622b"}

_INK, _GRID = "#1d2733", "#e6e9ed"
_WIDTH = 4.6
_MAX_PERIODS = 60
_STYLE: Any = {
    # Names stay text, drawn by the browser and never read as TeX.
    "svg.fonttype": "none",
    "text.parse_math": False,
    "svg.hashsalt": "targetsent",
    "font.size": 10,
    "text.color": _INK,
    "axes.edgecolor": _GRID,
    "axes.axisbelow": True,
    "grid.color": _GRID,
    "xtick.color": "#5b6877",
    "ytick.color": _INK,
    "ytick.major.size": 0,
    "xtick.major.size": 0,
    **{f"axes.spines.{side}": False for side in ("top", "right", "left")},
}


def _day(moment: datetime) -> datetime:
    return moment.replace(hour=0)


# Each period's name, rough length and start.
_PERIODS: list[tuple[str, timedelta, Callable[[datetime], datetime]]] = [
    ("hour", timedelta(hours=1), lambda hour: hour),
    ("six hours", timedelta(hours=6), lambda hour: hour.replace(hour=hour.hour // 6 * 6)),
    ("day", timedelta(days=1), _day),
    ("week", timedelta(weeks=1), lambda hour: _day(hour) - timedelta(days=hour.weekday())),
    ("month", timedelta(days=30), lambda hour: _day(hour).replace(day=1)),
    ("year", timedelta(days=365), lambda hour: _day(hour).replace(month=1, day=1)),
]


class Timeline:
    """The period that suits the data's span and amount, shared by all trend charts."""

    def __init__(self, first: datetime, last: datetime, n_posts: int) -> None:
        # Fewer, longer periods for few posts, or the line would show only chance.
        most = min(_MAX_PERIODS, max(12, n_posts // 150))
        fitting = [period for period in _PERIODS if (last - first) / period[1] <= most]
        self.unit, self.step, self.start_of = (fitting or _PERIODS[-1:])[0]
        self.limits = [
            self.start_of(moment.replace(minute=0, second=0, microsecond=0))
            for moment in (first, last)
        ]


def shares_chart(targets: Sequence[Target]) -> Markup:
    with _drawing(_rows_height(targets)) as (figure, axes):
        lefts = np.zeros(len(targets))
        for label, colour in COLOURS.items():
            widths = np.array([100 * target.shares.share(label) for target in targets])
            bars = axes.barh(range(len(targets)), widths, 0.7, lefts, color=colour)
            texts = [f"{width:.0f}%" if width >= 12 else "" for width in widths]
            ink = _INK if label in (NEUTRAL, MIXED) else "white"
            axes.bar_label(bars, texts, label_type="center", color=ink, fontsize=9)
            lefts += widths
        _name_rows(axes, targets)
        axes.set_xlim(0, 100)
        axes.xaxis.set_major_formatter(ticker.PercentFormatter())
        return _svg(figure)


def net_chart(targets: Sequence[Target]) -> Markup:
    with _drawing(_rows_height(targets)) as (figure, axes):
        for row, target in enumerate(targets):
            low, high = (100 * bound for bound in target.shares.net_interval())
            colour = COLOURS[POSITIVE] if low > 0 else COLOURS[NEGATIVE] if high < 0 else "#7b8794"
            axes.plot([low, high], [row, row], color=colour, linewidth=2)
            axes.plot(100 * target.shares.net, row, "o", color=colour, clip_on=False)
            where = axes.get_yaxis_transform()
            axes.text(
                1.19, row, signed(target.shares.net), transform=where, ha="right", va="center"
            )
        _name_rows(axes, targets)
        axes.axvline(0, color="#9aa5b1", linewidth=1, zorder=1)
        axes.set_xlim(-100, 100)
        axes.grid(axis="x")
        return _svg(figure)


def trend_chart(target: Target, timeline: Timeline) -> Markup | None:
    """Net sentiment with its interval, above the number of posts. None for a single period."""
    periods: defaultdict[datetime, Shares] = defaultdict(Shares)
    for hour, shares in target.by_hour.items():
        periods[timeline.start_of(hour)].update(shares)
    if len(periods) < 2:
        return None
    starts = sorted(periods)
    x = dates.date2num(starts)
    step = timeline.step / timedelta(days=1)
    intervals = 100 * np.array([periods[start].net_interval() for start in starts])
    with _drawing(2.5, height_ratios=[3, 1]) as (figure, net):
        net.fill_between(x, *intervals.T, color=_INK, alpha=0.12, linewidth=0)
        net.plot(x, [100 * periods[start].net for start in starts], ".-", color=_INK, clip_on=False)
        net.axhline(0, color="#9aa5b1", linewidth=1, zorder=1)
        net.set(ylim=(-100, 100), yticks=[-100, -50, 0, 50, 100], ylabel="Net")
        net.grid(axis="y")
        volume = figure.axes[1]
        volume.bar(x, [periods[start].total() for start in starts], 0.8 * step, color="#b4bdc8")
        volume.set_ylabel("Posts")
        volume.yaxis.set_major_locator(ticker.MaxNLocator(2, integer=True))
        first, last = dates.date2num(timeline.limits)
        volume.set_xlim(first - step / 2, last + step / 2)
        locator = dates.AutoDateLocator(minticks=3, maxticks=6)
        volume.xaxis.set_major_locator(locator)
        volume.xaxis.set_major_formatter(dates.ConciseDateFormatter(locator))
        figure.align_ylabels()
        return _svg(figure)


def signed(net: float) -> str:
    points = round(100 * net)
    return f"{points:+d}".replace("-", "−") if points else "0"


def _rows_height(targets: Sequence[Target]) -> float:
    return 0.4 + 0.3 * len(targets)


def _name_rows(axes: Axes, targets: Sequence[Target]) -> None:
    names = [" ".join(re.sub(r"[\x00-\x1f]", " ", target.name).split()) for target in targets]
    axes.set_yticks(range(len(names)), [n if len(n) <= 18 else f"{n[:17]}…" for n in names])
    axes.set_ylim(len(names) - 0.5, -0.5)


@contextmanager
def _drawing(height: float, height_ratios: Sequence[int] = (1,)) -> Iterator[tuple[Figure, Axes]]:
    with matplotlib.rc_context(_STYLE), warnings.catch_warnings():
        # Matplotlib only measures the text; the browser has fonts for the rest.
        warnings.filterwarnings("ignore", "Glyph|Matplotlib currently does not support")
        figure = Figure((_WIDTH, height), layout="constrained")
        figure.subplots(len(height_ratios), sharex=True, height_ratios=height_ratios)
        yield figure, figure.axes[0]


def _svg(figure: Figure) -> Markup:
    """Matplotlib has escaped all text in it."""
    file = io.StringIO()
    no_metadata = dict.fromkeys(("Creator", "Date", "Format", "Type"))
    figure.savefig(file, format="svg", transparent=True, metadata=no_metadata)
    svg = file.getvalue()
    # Numbered ids would repeat from chart to chart, and nothing refers to those of groups.
    return Markup(re.sub(r'<g id="[^"]*"', "<g", svg[svg.index("<svg") :]))
