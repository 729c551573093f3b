"""Fill the report's template. Jinja escapes everything that comes from users' files."""

import base64
import hashlib
from collections.abc import Sequence
from datetime import datetime
from importlib.resources import files
from typing import NamedTuple

import numpy as np
from jinja2 import Environment, PackageLoader, StrictUndefined
from markupsafe import Markup

from .correction import MIN_CHECKED
from .findings import Findings, TargetFindings
from .headlines import headlines_of, leading_theme, weightiest
from .payload import payload_of
from .peers import MIN_RANKED_POSTS
from .records import LABELS
from .showcase import marked_text
from .tallying import ThemeSide

_SCRIPTS = (
    "vendor/chart.umd.min.js",
    *(f"templates/{name}.js" for name in ("posts", "charts", "targets")),
)
_N_OPEN = 6
_SPARK_POINTS, _SPARK_WIDTH, _SPARK_HEIGHT = 24, 96, 20


class PageHeading(NamedTuple):
    """`sources` are the result files' names, and `by` the column that groups are compared by."""

    title: str
    sources: Sequence[str]
    by: str | None = None


def render_page(findings: Findings, heading: PageHeading) -> str:
    environment = Environment(
        loader=PackageLoader(__package__),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.filters.update(
        signed=signed,
        number="{:,}".format,
        percent="{:.0%}".format,
        day=_day,
        marked=marked_text,
        weightiest=weightiest,
    )
    environment.globals.update(
        findings=findings,
        labels=LABELS,
        numbers={target.name: i for i, target in enumerate(findings.targets)},
        leading_theme=leading_theme,
        spark=_spark,
        min_ranked=MIN_RANKED_POSTS,
        min_checked=MIN_CHECKED,
        heading=heading,
    )
    scripts = [files(__package__).joinpath(name).read_text("utf-8") for name in _SCRIPTS]
    payload, n_shown = payload_of(findings)
    return environment.get_template("report.html").render(
        headlines=headlines_of(findings),
        open_names=[target.name for target in findings.main[:_N_OPEN]],
        payload=payload,
        is_sample=n_shown < findings.showcase.n_offered,
        n_shown=n_shown,
        # The page's policy lets these scripts run and nothing load.
        scripts=map(Markup, scripts),
        hashes=[base64.b64encode(hashlib.sha256(s.encode()).digest()).decode() for s in scripts],
    )


def signed(net: float, decimals: int = 0) -> str:
    """A share from -1 to 1 in points."""
    points = round(100 * net, decimals)
    return f"{points:+.{decimals}f}".replace("-", "−") if points else "0"


def _day(moment: datetime) -> str:
    return f"{moment.day} {moment:%B %Y}"


def _spark(target: TargetFindings, side: ThemeSide) -> str:
    """SVG path data for bars of the side's number of posts over time."""
    posts = target.tally.trend(side.theme.number)[:, side.label]
    # Each bar stands for the same number of periods.
    step = -(-len(posts) // _SPARK_POINTS)
    bars = np.add.reduceat(posts, np.arange(0, len(posts), step))
    width = _SPARK_WIDTH // len(bars)
    heights = np.ceil(_SPARK_HEIGHT * bars / max(1, bars.max())).astype(int)
    return "".join(
        f"M{i * width} {_SPARK_HEIGHT}v-{height}h{width - 1}v{height}"
        for i, height in enumerate(heights)
        if height
    )
