"""The three lists as files that a user can edit and pass back."""

from pathlib import Path

from ..lexicon.lexicon import Lexicon, numbered_lines
from .learning import Knowledge


def write_lists(folder: Path, knowledge: Knowledge) -> None:
    entries = [
        f"{word}\t{score:g}\t{pos}".rstrip()
        for word, pos, score in ranked_entries(knowledge.add_on)
    ]
    files = {
        "lexicon.tsv": ["# A word, a tab and a score from -1 to 1 on each line.", *entries],
        "related.txt": ["# A related term on each line.", *knowledge.related],
        "competitors.txt": ["# A competitor on each line.", *knowledge.competitors],
    }
    for name, lines in files.items():
        (folder / name).write_text("".join(f"{line}\n" for line in lines), encoding="utf-8")


def read_terms(path: Path) -> list[str]:
    return [line for _, line in numbered_lines(path)]


def ranked_entries(lexicon: Lexicon) -> list[tuple[str, str, float]]:
    """Word, part of speech and score, from the most positive to the most negative."""
    entries = [(w, pos, s) for w, by_pos in lexicon.table.items() for pos, s in by_pos.items()]
    return sorted(entries, key=lambda entry: (-entry[2], entry))


def strongest_words(lexicon: Lexicon) -> tuple[list[str], list[str]]:
    """The positive and the negative words, each from the strongest down."""
    entries = ranked_entries(lexicon)
    return [w for w, _, s in entries if s > 0], [w for w, _, s in reversed(entries) if s < 0]
