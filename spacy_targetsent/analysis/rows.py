"""What a text says of its targets, as result rows."""

import json
from bisect import bisect_left
from collections.abc import Sequence
from typing import Any

from ..names.aspects import aspect_form
from ..opinions import Opinion, TargetOpinions, describe_aspect
from .columns import Per

Result = dict[str, Any]


def result_rows(text: str, targets: Sequence[TargetOpinions], per: Per, lang: str) -> list[Result]:
    """The rows in text order, with offsets into `text`."""
    rows = []
    for target in targets:
        if per is Per.ASPECT:
            rows += [
                _row(
                    text, target, aspect, aspect=aspect_form(text[aspect.start : aspect.end], lang)
                )
                for aspect in target.aspects
            ]
        elif per is Per.MENTION:
            rows += [
                _row(text, target, mention, aspects=_listed(text, aspects, lang))
                for mention, aspects in zip(target.mentions, _shared_out(target), strict=True)
            ]
        elif target.mentions:
            row = _row(
                text, target, target.mentions[0], aspects=_listed(text, target.aspects, lang)
            )
            counts = {f"n_{label}": count for label, count in target.counts.items()}
            rows.append(row | counts | {"sentiment": target.label, "score": round(target.score, 4)})
    return sorted(rows, key=lambda row: (row["start"], row["end"]))


def read_aspects(cell: Any) -> list[dict[str, Any]]:
    """The aspects in a result row's `aspects` cell, from a file of any format."""
    return json.loads(cell) if isinstance(cell, str) and cell else list(cell or ())


def _row(text: str, target: TargetOpinions, opinion: Opinion, **more: Any) -> Result:
    start, end, entity_type, sentiment, score, confidence = opinion
    return {
        "target": target.name,
        "mention": text[start:end],
        "entity_type": entity_type,
        "start": start,
        "end": end,
        "sentiment": sentiment,
        "score": round(score, 4),
        "confidence": round(confidence, 4),
        **more,
    }


def _listed(text: str, aspects: Sequence[Opinion], lang: str) -> list[dict[str, Any]]:
    return [
        {
            "aspect": aspect_form(text[aspect.start : aspect.end], lang),
            **describe_aspect(text, aspect),
            "score": round(aspect.score, 4),
        }
        for aspect in aspects
    ]


def _shared_out(target: TargetOpinions) -> list[list[Opinion]]:
    """For each mention, the aspects that follow it; the first also gets those before it."""
    shares: list[list[Opinion]] = [[] for _ in target.mentions]
    starts = [mention.start for mention in target.mentions]
    for aspect in target.aspects if shares else ():
        shares[max(0, bisect_left(starts, aspect.start) - 1)].append(aspect)
    return shares
