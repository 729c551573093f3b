"""Fill the report's template. Jinja escapes everything that comes from users' files."""

import base64
import hashlib
import html
from collections.abc import Sequence
from datetime import datetime
from importlib.resources import files
from typing import Any

from jinja2 import Environment, PackageLoader, StrictUndefined
from markupsafe import Markup

from ..explain.evidence import Evidence
from . import charts
from .findings import POLES, Findings, Quote, Target
from .reasons import Reasons

_N_CHARTED = 12
_N_MATCHUPS = 9


def render_page(findings: Findings, reasons: Reasons, title: str, sources: Sequence[str]) -> str:
    targets = findings.targets
    featured = [target for target in targets if target.is_featured]
    timeline = None
    if findings.period and featured:
        timeline = charts.Timeline(*findings.period, featured[-1].shares.total())
    script = (files(__package__) / "templates" / "filter.js").read_text("utf-8")
    environment = Environment(
        loader=PackageLoader(__package__),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.filters.update(
        signed=charts.signed, number="{:,}".format, percent="{:.0%}".format, day=_day
    )
    charted = targets[:_N_CHARTED]
    return environment.get_template("report.html").render(
        title=title,
        sources=sources,
        findings=findings,
        extremes=_extremes(featured),
        shares_chart=charts.shares_chart(charted) if charted else None,
        net_chart=charts.net_chart(charted) if charted else None,
        timeline=timeline,
        cards=[_card(target, timeline, reasons) for target in featured],
        matchups=findings.matchups[:_N_MATCHUPS],
        examples=[
            (target, quote, _segments(quote, reasons.of(quote) if target.is_featured else []))
            for target, quote in _examples(targets)
        ],
        colours=charts.COLOURS,
        # The page's policy lets this one script run and nothing load.
        script=Markup(script),
        script_hash=base64.b64encode(hashlib.sha256(script.encode()).digest()).decode(),
    )


def _card(target: Target, timeline: charts.Timeline | None, reasons: Reasons) -> dict[str, Any]:
    return {
        "target": target,
        "trend": timeline and charts.trend_chart(target, timeline),
        "words": {pole: reasons.commonest(target.sample[pole]) for pole in POLES},
    }


def _examples(targets: Sequence[Target]) -> list[tuple[Target, Quote]]:
    """Featured targets take turns, so that the first screen shows both sides of each."""
    turns = [
        ((not target.is_featured, turn), target, quote)
        for target in targets
        for pole in POLES
        for turn, quote in enumerate(sorted(target.strongest[pole], reverse=True))
    ]
    return [(target, quote) for _, target, quote in sorted(turns, key=lambda item: item[0])]


def _extremes(featured: Sequence[Target]) -> list[tuple[str, Target]]:
    if len(featured) < 2:
        return []
    ordered = sorted(featured, key=lambda target: target.shares.net)
    return [("Best", ordered[-1]), ("Worst", ordered[0])]


def _segments(quote: Quote, words: Sequence[Evidence]) -> list[tuple[str, str]]:
    """The quote as runs of text, each "target", "reason" or plain."""
    marks = [(quote.start, quote.end, "target"), *((w.start, w.end, "reason") for w in words)]
    segments, done = [], 0
    for start, end, kind in sorted(marks):
        segments += [(quote.text[done:start], ""), (quote.text[start:end], kind)]
        done = end
    segments.append((quote.text[done:], ""))
    # Exports spell "&" as "&amp;". The template escapes whatever this yields.
    return [(html.unescape(text), kind) for text, kind in segments if text]


def _day(moment: datetime) -> str:
    return f"{moment.day} {moment:%B %Y}"
