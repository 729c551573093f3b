"""The report's figures for programs, as `--data` writes them. Net sentiment is in points."""

from typing import Any

from .changes import Change, Counts, net_of
from .findings import Findings, Standing, TargetFindings
from .records import LABELS
from .tallying import Theme
from .timeline import Timeline


def figures_of(findings: Findings) -> dict[str, Any]:
    timeline, checked = findings.timeline, findings.checked
    return {
        "posts": findings.n_posts,
        "copies": findings.n_copies,
        "undated": findings.n_undated,
        "period": timeline.period.value if timeline else None,
        "checked": checked and {"posts": checked.n_matched, "agreed": checked.n_agreed},
        "n_targets": findings.n_targets,
        "targets": [_target(target, findings) for target in findings.targets],
        "head_to_head": [
            {
                "targets": [matchup.first, matchup.second],
                **dict(zip(("first_better", "even", "second_better"), matchup.counts, strict=True)),
            }
            for matchup in findings.matchups
        ],
    }


def _target(target: TargetFindings, findings: Findings) -> dict[str, Any]:
    timeline, fixed = findings.timeline, target.correction
    return {
        "target": target.name,
        **_standing(target.standing),
        "kind": target.kind,
        "main": target.tally.is_main,
        "copies": target.tally.n_copies,
        "spellings": dict(target.spellings),
        "checked": fixed
        and {
            "posts": fixed.n_checked,
            "agreed": fixed.n_agreed,
            "model_net": _points(target.by_model.net),
        },
        "themes": [
            _theme(theme, target.tally.trend(theme.number), timeline) for theme in target.themes
        ],
        "trend": _trend(target.tally.trend(), timeline),
        "changes": [_change(change, target, timeline) for change in target.changes if timeline],
        "groups": [
            {"group": findings.group_names[number], **_standing(standing)}
            for number, standing in target.groups.items()
        ],
    }


def _standing(standing: Standing) -> dict[str, Any]:
    return {
        "posts": standing.posts,
        **{name: _points(getattr(standing, name)) for name in ("net", "low", "high")},
        "shares": dict(zip(LABELS, map(_points, standing.shares), strict=True)),
    }


def _theme(theme: Theme, trend: Counts, timeline: Timeline | None) -> dict[str, Any]:
    return {
        "name": theme.name,
        "posts": theme.posts,
        "net": _points(theme.net),
        "points": _points(theme.points),
        **{pole: side.posts for pole, side in theme.sides.items()},
        "wordings": theme.wordings,
        "examples": [opinion.passage for opinion, _ in theme.main_side.examples],
        "trend": _trend(trend, timeline),
    }


def _trend(trend: Counts, timeline: Timeline | None) -> list[dict[str, Any]]:
    return [
        {
            "start": timeline.start(i).isoformat(),
            "posts": int(row.sum()),
            "net": _points(net_of(row)),
        }
        for i, row in enumerate(trend)
        if timeline and row.any()
    ]


def _change(change: Change, target: TargetFindings, timeline: Timeline) -> dict[str, Any]:
    return {
        "first": timeline.start(change.first).isoformat(),
        "last": timeline.start(change.last).isoformat(),
        "posts": change.posts,
        "net": _points(change.net),
        "usual": _points(change.usual),
        "theme": None if change.theme is None else target.tally.themes[change.theme].name,
        "words": change.words,
    }


def _points(share: float) -> float:
    return round(100 * float(share), 1) + 0.0
