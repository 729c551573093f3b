"""The direction of a comparison: "better than Pepsi" is no praise for Pepsi, however near it is."""

from collections.abc import Iterator, Sequence, Set
from itertools import takewhile
from typing import NamedTuple

# "Que" has other meanings, unless one of these comes shortly before it.
_SPANISH_COMPARATIVES = frozenset({"mejor", "mejores", "peor", "peores", "mas", "menos"})
_LESS = frozenset({"less", "fewer", "menos"})
_CLAUSE_ENDS = frozenset(".!?:;,\n")
# In tokens from "than": the judging words, the name before them, and the name after it.
_WORD_REACH, _FIRST_REACH, _SECOND_REACH = 3, 12, 3


class Comparison(NamedTuple):
    """The tokens of one clause on either side of "than", the nearest first."""

    before: list[int]
    after: list[int]
    is_less: bool

    def sides(self, target: Set[int], related: Set[int], competitors: Set[int]) -> dict[int, int]:
        """For each judging word, 1 if it counts for the target and -1 if against it."""

        def is_name(token: int) -> bool:
            return token in target or token in competitors

        first = next((i for i in self.before if is_name(i) or i in related), None)
        second = next(filter(is_name, self.after), None)
        starts_with_target = first is not None and first not in competitors
        if second is None or starts_with_target == (second in target):
            return {}
        side = 1 if starts_with_target != self.is_less else -1
        return dict.fromkeys(takewhile(lambda i: not is_name(i), self.before[:_WORD_REACH]), side)


def find_comparisons(forms: Sequence[str]) -> Iterator[Comparison]:
    def clause(tokens: range) -> list[int]:
        return list(takewhile(lambda i: forms[i][:1] not in _CLAUSE_ENDS, tokens))

    for i, form in enumerate(forms):
        if form in ("than", "que"):
            before = clause(range(i - 1, max(i - 1 - _FIRST_REACH, -1), -1))
            near = {forms[j] for j in before[:_WORD_REACH]}
            if form == "than" or near & _SPANISH_COMPARATIVES:
                after = clause(range(i + 1, min(i + 1 + _SECOND_REACH, len(forms))))
                yield Comparison(before, after, bool(near & _LESS))
