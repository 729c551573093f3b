"""Offer the aliases that `analyze` suspects but does not apply."""

from collections.abc import Mapping, Sequence
from contextlib import suppress
from itertools import islice
from pathlib import Path

from ..analysis.aliases import format_aliases
from ..names.census import ALL_OTHERS
from .accounts import tell

SUGGESTED_SUFFIX = ".aliases.txt"
_N_SHOWN = 8

Aliases = Mapping[str, Sequence[str]]


def offer_aliases(likely: Aliases, known: Aliases, output: Path | None) -> None:
    """Show the likeliest, and write them all beside the output, with the user's own."""
    if not likely:
        return
    tell("These names were kept apart, but may be one target each:")
    for line in format_aliases(dict(islice(likely.items(), _N_SHOWN))).splitlines():
        tell(line)
    if path := output and _save(likely, known, output):
        tell(f"Delete the wrong ones in {path}, then give it to analyze or report as --aliases.")
    else:
        tell("Put the right ones in a file, with a last line *, and give it as --aliases.")


def _save(likely: Aliases, known: Aliases, output: Path) -> Path | None:
    names = [name for name in {**known, **likely} if name != ALL_OTHERS]
    lines = {name: [*known.get(name, ()), *likely.get(name, ())] for name in names}
    path = output.with_name(output.stem + SUGGESTED_SUFFIX)
    # A file that is there already may hold the user's edits.
    with suppress(OSError), path.open("x", encoding="utf-8") as file:
        file.write(format_aliases({**lines, ALL_OTHERS: ()}))
        return path
    return None
