"""The few findings that open the page. Each rests on enough posts, and beats chance."""

from collections.abc import Sequence
from typing import NamedTuple

from .changes import Change, compare
from .findings import Findings, TargetFindings
from .peers import MIN_RANKED_POSTS
from .records import SIGNS
from .tallying import Cell, Theme, ThemeSide

_MAX_CHANGES = 2
# Many pairs of groups are tried, so the bar is higher than for one test.
_MIN_GROUP_Z = 3


class GroupGap(NamedTuple):
    target: TargetFindings
    best: int
    worst: int


class Headlines(NamedTuple):
    """`ranked` has the best liked first; `leaders` and `laggards` those level with either end."""

    ranked: list[TargetFindings]
    leaders: list[TargetFindings]
    laggards: list[TargetFindings]
    changes: list[tuple[TargetFindings, Change]]
    group_gap: GroupGap | None


def headlines_of(findings: Findings) -> Headlines:
    ranked = sorted((t for t in findings.main if t.is_ranked), key=lambda t: -t.standing.net)
    leaders = laggards = []
    if ranked and ranked[0].standing.differs_from(ranked[-1].standing):
        leaders = _level_with(ranked[0], ranked)
        laggards = _level_with(ranked[-1], ranked[::-1])
        # One that is level with both ends belongs to neither.
        both = {t.name for t in leaders} & {t.name for t in laggards}
        leaders, laggards = ([t for t in end if t.name not in both] for end in (leaders, laggards))
    strongest = [(t, max(t.changes, key=lambda c: abs(c.z))) for t in findings.main if t.changes]
    changes = sorted(strongest, key=lambda item: -abs(item[1].z))[:_MAX_CHANGES]
    return Headlines(ranked, leaders, laggards, changes, _widest_group_gap(ranked))


def weightiest(sides: Sequence[ThemeSide], number: int) -> list[ThemeSide]:
    return sorted(sides, key=lambda side: -abs(side.points))[:number]


def leading_theme(target: TargetFindings, group: int, sign: int) -> Theme | None:
    """The theme that does most to raise (+1) or lower (-1) net sentiment in a group."""
    pulls = [sign * target.tally.counts(Cell(t.number, group=group)) @ SIGNS for t in target.themes]
    return target.themes[pulls.index(max(pulls))] if pulls and max(pulls) > 1 else None


def _level_with(end: TargetFindings, ranked: Sequence[TargetFindings]) -> list[TargetFindings]:
    return [target for target in ranked if not target.standing.differs_from(end.standing)]


def _widest_group_gap(targets: Sequence[TargetFindings]) -> GroupGap | None:
    gaps = []
    for target in targets:
        nets = {
            n: group.net for n, group in target.groups.items() if group.posts >= MIN_RANKED_POSTS
        }
        if len(nets) > 1:
            best, worst = max(nets, key=nets.__getitem__), min(nets, key=nets.__getitem__)
            _, z = compare(*(target.tally.counts(Cell(group=group)) for group in (best, worst)))
            if z >= _MIN_GROUP_Z:
                gaps.append((z, GroupGap(target, best, worst)))
    return max(gaps, key=lambda item: item[0])[1] if gaps else None
