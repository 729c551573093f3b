"""How the time and memory of `targetsent adapt` grow with the number of posts."""

import csv
import os
import sys
from collections.abc import Sequence
from itertools import islice
from pathlib import Path
from random import Random
from tempfile import TemporaryDirectory

from spacy_targetsent.copies import post_key
from spacy_targetsent.knowledge.pile import is_foreign

from ..result_table import ResultTable
from .cases import EXPORTS, export_posts

_TARGET = "Zentra"
_PEAK_UNITS_IN_MB = 2**20 if sys.platform == "darwin" else 2**10


def named_tweets(data: Path, number: int) -> list[str]:
    """Different English tweets. No export has so many on one target, so each gets a name."""
    posts = (post for export in EXPORTS for post in export_posts(data, export))
    texts = [f"{_TARGET} {text}" for text in {post_key(p.text): p.text for p in posts}.values()]
    Random(0).shuffle(texts)
    english = (text for text in texts if not is_foreign(text, "en"))
    tweets = list(islice(english, number))
    if len(tweets) < number:
        raise ValueError(f"The exports hold {len(tweets):,} different tweets, not {number:,}.")
    return tweets


def growth_table(tweets: Sequence[str]) -> ResultTable:
    sizes = (len(tweets) // 10, len(tweets))
    costs = [_cost(tweets[:size]) for size in sizes]
    return ResultTable(
        "Time and memory",
        ["Posts", "CPU seconds", "Times the first", "Peak MB"],
        [
            [f"{size:,}", f"{seconds:.0f}", f"{seconds / costs[0][0]:.1f}", f"{peak:,.0f}"]
            for size, (seconds, peak) in zip(sizes, costs, strict=True)
        ],
        introduction="The whole command with the default recipe and `--threads 1`, on different "
        "English tweets that each have the target's name put before them.",
    )


def _cost(tweets: Sequence[str]) -> tuple[float, float]:
    with TemporaryDirectory() as folder:
        posts = Path(folder, "posts.csv")
        with posts.open("w", encoding="utf-8", newline="") as file:
            csv.writer(file).writerows([text] for text in ("text", *tweets))
        command = [sys.executable, "-m", "spacy_targetsent", "adapt", str(posts), "--threads", "1"]
        command += ["--target", _TARGET, "--output", str(Path(folder, "adapted"))]
        # What it prints goes to standard error, and so stays out of the table.
        child = os.posix_spawn(
            sys.executable, command, os.environ, file_actions=[(os.POSIX_SPAWN_DUP2, 2, 1)]
        )
        _, status, usage = os.wait4(child, 0)
    if status:
        raise ValueError("targetsent adapt failed.")
    return usage.ru_utime + usage.ru_stime, usage.ru_maxrss / _PEAK_UNITS_IN_MB
