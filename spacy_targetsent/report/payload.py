"""The data that the page's scripts read: counts for the charts, and the posts to show."""

import json
from typing import Any

import numpy as np
from markupsafe import Markup

from .findings import Findings, Standing, TargetFindings
from .records import LABELS
from .showcase import ShownPost, marked_text
from .tallying import ANY
from .timeline import moment_at

_MAX_FIELD = 60


def payload_of(findings: Findings) -> tuple[Markup, int]:
    """JSON that is safe inside a script element, and the number of posts in it."""
    numbers = {target.name: i for i, target in enumerate(findings.targets)}
    posts, size = [], 0
    for shown in findings.showcase.posts():
        post = _post(shown, numbers[shown.target], findings)
        size += len(_as_json(post).encode("utf-8", "replace"))
        if size > findings.showcase.max_bytes:
            break
        posts.append((shown.opinion.post, post))
    posts.sort(key=lambda item: (item[0], item[1]["t"]))
    places = {(number, post["t"]): i for i, (number, post) in enumerate(posts)}
    data = {
        "labels": LABELS,
        "periods": _periods(findings),
        "groups": findings.group_names,
        "targets": [_target(target, i, places) for i, target in enumerate(findings.targets)],
        "posts": [post for _, post in posts],
    }
    return Markup(_as_json(data)), len(posts)


def _as_json(value: Any) -> str:
    # Without "<", no text can end the script element or open a comment in it.
    return json.dumps(value, ensure_ascii=False, separators=(",", ":")).replace("<", "\\u003c")


def _periods(findings: Findings) -> list[dict[str, Any]]:
    timeline = findings.timeline
    if timeline is None:
        return []
    follows_gap = np.diff(timeline.numbers, prepend=timeline.numbers[0]) > 1
    return [
        {"name": timeline.label(i), "tick": timeline.label(i, short=True), "gap": bool(gap)}
        for i, gap in enumerate(follows_gap)
    ]


def _target(target: TargetFindings, number: int, places: dict[tuple[int, int], int]) -> dict:
    tally = target.tally
    standings = [Standing.of(row) if row.any() else None for row in tally.trend()]
    return {
        "name": target.name,
        "themes": [
            {
                "number": theme.number,
                "name": theme.name,
                "examples": [
                    places[key]
                    for side in sorted(theme.sides.values(), key=lambda side: -side.posts)
                    for opinion, _ in side.examples
                    if (key := (opinion.post, number)) in places
                ],
            }
            for theme in target.themes
        ],
        # The minor targets' finest cells would outweigh their posts.
        "cells": {
            ",".join(map(str, cell)): counts
            for cell, counts in sorted(tally.cells.items())
            if tally.is_main or cell[0] == ANY or cell[1] == cell[2] == ANY
        },
        "trend": [s and [round(100 * x) for x in (s.net, s.low, s.high)] for s in standings],
        "changes": [[change.first, change.last] for change in target.changes],
    }


def _post(shown: ShownPost, target: int, findings: Findings) -> dict[str, Any]:
    opinion = shown.opinion
    source = [opinion.author[:_MAX_FIELD], opinion.id and f"id {opinion.id[:_MAX_FIELD]}"]
    if opinion.moment is not None:
        when = moment_at(opinion.moment)
        source.insert(0, f"{when.day} {when:%b %Y}")
    runs = marked_text(opinion, shown.memberships)
    optional = {
        "g": shown.groups,
        "h": [[m.theme, LABELS.index(m.sentiment)] for m in shown.memberships],
        "c": opinion.n_copies,
        "s": " · ".join(filter(None, source)),
        "m": [
            f"{i},{side}"
            for i, matchup in enumerate(findings.matchups)
            if matchup.first == shown.target and (side := matchup.side_of(opinion.post)) is not None
        ],
    }
    return {
        "t": target,
        "l": LABELS.index(opinion.label),
        "p": shown.period,
        "x": [[text, kind] if kind else text for text, kind in runs],
        **{key: value for key, value in optional.items() if value},
    }
