"""Bring what a whole file shows of its names to bear on each of its posts."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

from ..names.census import FileTargets
from ..names.grouping import NameMention
from ..names.recall import FrequentNames
from ..opinions import Opinion, TargetOpinions


class FileNames(NamedTuple):
    targets: FileTargets
    frequent: FrequentNames

    def missed(self, text: str, targets: Sequence[TargetOpinions]) -> tuple[NameMention, ...]:
        """The frequent targets that a post names, but that were not found in it."""
        present = (self.targets.name_of(target.name) for target in targets)
        return tuple(self.frequent.missed(text, mentions_of(targets), present))

    def applied(self, text: str, targets: Sequence[TargetOpinions]) -> list[TargetOpinions]:
        """A post's targets under their names in the file, with the brands inside longer names."""
        merged: dict[str, TargetOpinions] = {}
        for target in targets:
            name = target.name and self.targets.name_of(target.name)
            if earlier := merged.get(name):
                mentions = sorted(earlier.mentions + target.mentions)
                target = TargetOpinions(name, mentions, sorted(earlier.aspects + target.aspects))
            merged[name] = TargetOpinions(name, target.mentions, target.aspects)

        families: dict[str, list[Opinion]] = {}
        for mention in (mention for target in targets for mention in target.mentions):
            written = text[mention.start : mention.end]
            for start, end, brand in self.frequent.inside(written, mention.entity_type):
                if brand.target not in merged:
                    place = (mention.start + start, mention.start + end, brand.entity_type)
                    inner = families.setdefault(brand.target, [])
                    if not inner or not place[0] < inner[-1].end <= place[1]:
                        inner.append(Opinion(*place, *mention[3:]))
        inners = (TargetOpinions(name, sorted(found), []) for name, found in families.items())
        return [*merged.values(), *inners]


def mentions_of(targets: Iterable[TargetOpinions]) -> list[NameMention]:
    return [
        NameMention(*mention[:3], target.name if target.is_given else "")
        for target in targets
        for mention in target.mentions
    ]
