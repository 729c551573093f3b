"""Turn result rows, in any order, into each target's opinions. They wait on disk, not in memory."""

import hashlib
import pickle
import sqlite3
from array import array
from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from datetime import timedelta
from itertools import chain, groupby
from operator import itemgetter

import numpy as np
from numpy.typing import NDArray

from ..analysis.columns import FILE
from ..components.competitor_matcher import COMPETITOR_TYPE
from ..names.census import NameCensus
from ..names.entries import GIVEN_TYPES, TARGET_TYPE
from ..names.junk import is_junk
from ..names.keys import name_key
from ..tables.dates import DayOrder, parse_date
from . import reposts
from .opinions import opinions_of
from .records import LABELS, PostOpinion, ResultPost, ScoredName
from .results import ResultFile
from .timeline import EPOCH, UNDATED

_MINUTE = timedelta(minutes=1)
_SCHEMA = """
PRAGMA journal_mode = OFF;
PRAGMA synchronous = OFF;
CREATE TABLE rows (file, source, post, data);
CREATE TABLE posts (wording, is_cut, data);
CREATE TABLE opinions (target, post, label, data);
CREATE TABLE long_posts (post INTEGER PRIMARY KEY, data);
"""


@dataclass(frozen=True)
class Counting:
    """Which posts count, and toward which targets."""

    distinct: bool = True
    aliases: Mapping[str, Sequence[str]] = field(default_factory=dict)
    excluded: Sequence[str] = ()
    day_first: bool | None = None


class OpinionStore:
    """Nothing in it depends on the order of the rows or of the files."""

    def __init__(self, files: Sequence[ResultFile], counting: Counting) -> None:
        # SQLite takes the empty name for a private temporary file.
        self._db = sqlite3.connect("")
        self._db.executescript(_SCHEMA)
        self.counting = counting
        self.is_grouped_by_file = any((file.given.by or "").lower() == FILE for file in files)
        self.n_posts = self.n_copies = self.n_overlapping = 0
        self.sizes: Counter[str] = Counter()
        self.group_sizes: Counter[str] = Counter()
        self.asked_for: set[str] = set()
        # Those of them that a pipeline gave as competitors of the others.
        self.competitors: set[str] = set()
        self._moments = array("q")
        self._alias_keys = {
            name_key(name) for first, rest in counting.aliases.items() for name in (first, *rest)
        }

        orders = [DayOrder() for _ in files]
        self._insert("rows", 4, self._rows(files, orders))
        census = NameCensus()
        self._insert("posts", 3, self._posts(files, orders, census))
        self.names = census.group(counting.aliases)
        self._excluded = {name_key(self.names.name_of(name)) for name in counting.excluded}
        self._dropped: set[str] = set()
        self._insert("opinions", 4, self._opinions())
        self._db.execute("CREATE INDEX by_target ON opinions (target, post, label)")

    def close(self) -> None:
        self._db.close()

    @property
    def moments(self) -> NDArray[np.int64]:
        return np.frombuffer(self._moments, np.int64)

    def unknown_exclusions(self) -> list[str]:
        excluded = self.counting.excluded
        return [n for n in excluded if name_key(self.names.name_of(n)) not in self._dropped]

    def ranking(self) -> list[str]:
        return sorted(self.sizes, key=lambda name: (-self.sizes[name], name))

    def opinions(self, target: str) -> Iterator[PostOpinion]:
        """They come in a fixed shuffled order, so that the first few are a random sample."""
        query = "SELECT data FROM opinions WHERE target = ? ORDER BY post"
        return (pickle.loads(data) for (data,) in self._db.execute(query, [target]))

    def labels(self, target: str) -> tuple[NDArray[np.int64], NDArray[np.int64]]:
        """The numbers of the target's posts, rising, and their labels as indices into `LABELS`."""
        query = "SELECT post, label FROM opinions WHERE target = ? ORDER BY post"
        pairs = np.fromiter(chain.from_iterable(self._db.execute(query, [target])), np.int64)
        return pairs[::2], pairs[1::2]

    def whole_post(self, opinion: PostOpinion, target: str) -> tuple[str, tuple[int, int] | None]:
        """The text that the opinion's passage is from, and the target's first place in it."""
        query = "SELECT data FROM long_posts WHERE post = ?"
        if stored := self._db.execute(query, [opinion.post]).fetchone():
            text, places = pickle.loads(stored[0])
            return text, places[target]
        return opinion.passage, next(iter(opinion.places), None)

    def _insert(self, table: str, width: int, rows: Iterator[tuple]) -> None:
        self._db.executemany(f"INSERT INTO {table} VALUES ({', '.join('?' * width)})", rows)

    def _rows(self, files: Sequence[ResultFile], orders: list[DayOrder]) -> Iterator[tuple]:
        for number, file in enumerate(files):
            # A post's rows mostly stand together, and then share one copy of its text.
            for (source, post), keyed in groupby(file, itemgetter(0, 1)):
                rows = [row for _, _, row in keyed]
                orders[number].see(rows[0].date)
                yield number, source, post, pickle.dumps(rows)

    def _posts(
        self, files: Sequence[ResultFile], orders: list[DayOrder], census: NameCensus
    ) -> Iterator[tuple]:
        given = self.counting.day_first
        day_firsts = [order.is_day_first() if given is None else given for order in orders]
        stored = self._db.execute("SELECT * FROM rows ORDER BY file, source, post")
        for (number, source, _), parts in groupby(stored, itemgetter(0, 1, 2)):
            rows = [row for *_, data in parts for row in pickle.loads(data)]
            text, names = files[number].join(rows)
            names = _without_junk(text, names)
            if not names:
                continue
            names = list(map(self._as_aliased, names)) if self._alias_keys else names
            census.add_post((name.target, _census_type(name)) for name in names)
            first = rows[0]
            date = None if first.date is None else parse_date(first.date, day_firsts[number])
            moment = (date - EPOCH) // _MINUTE if date else None
            post = ResultPost(
                (number, source), text, moment, first.author, first.id, (first.group,), names
            )
            yield *reposts.sorting_key(post), pickle.dumps(post)

    def _as_aliased(self, name: ScoredName) -> ScoredName:
        """A spelling in the user's alias file overrules the target that `analyze` gave it."""
        is_listed = name.mention and name_key(name.mention) in self._alias_keys
        return name._replace(target=name.mention) if is_listed else name

    def _opinions(self) -> Iterator[tuple]:
        stored = self._db.execute("SELECT * FROM posts ORDER BY wording DESC, is_cut")
        keyed = ((key, is_cut, pickle.loads(data)) for key, is_cut, data in stored)
        for family in reposts.families(keyed):
            posts = reposts.without_overlap(family)
            self.n_overlapping += len(family) - len(posts)
            for i, post in enumerate(reposts.distinct(posts) if self.counting.distinct else posts):
                if by_target := self._by_target(post):
                    yield from self._add_post(post, _post_number(post, i), by_target)

    def _by_target(self, post: ResultPost) -> dict[str, list[ScoredName]]:
        by_target = defaultdict(list)
        for name in post.names:
            target = self.names.name_of(name.target)
            if self._excluded and name_key(target) in self._excluded:
                self._dropped.add(name_key(target))
                continue
            by_target[target].append(name)
            if _census_type(name) in GIVEN_TYPES:
                self.asked_for.add(target)
            if name.entity_type == COMPETITOR_TYPE:
                self.competitors.add(target)
        return by_target

    def _add_post(
        self, post: ResultPost, number: int, by_target: dict[str, list[ScoredName]]
    ) -> Iterator[tuple]:
        self.n_posts += 1
        self.n_copies += post.n_copies
        self.sizes.update(by_target.keys())
        self.group_sizes.update(post.groups)
        self._moments.append(UNDATED if post.moment is None else post.moment)
        opinions = opinions_of(post, number, by_target)
        if any(opinion.passage != post.text for opinion in opinions.values()):
            places = {target: names[0].place for target, names in by_target.items()}
            data = pickle.dumps((post.text, places))
            self._db.execute("INSERT OR REPLACE INTO long_posts VALUES (?, ?)", [number, data])
        for target, opinion in opinions.items():
            yield target, number, LABELS.index(opinion.label), pickle.dumps(opinion)


def _census_type(name: ScoredName) -> str:
    """A competitor was asked for just as a target was, and keeps its name like one."""
    return TARGET_TYPE if name.entity_type == COMPETITOR_TYPE else name.entity_type


def _without_junk(text: str, names: list[ScoredName]) -> list[ScoredName]:
    """Earlier versions scored links, and the account in "RT @ana:", which only wrote the post."""
    repost = reposts.REPOST.match(text)
    return [
        name
        for name in names
        if not (repost and name.place and name.place[0] < repost.end())
        if name.entity_type in GIVEN_TYPES or not is_junk(name.target)
    ]


def _post_number(post: ResultPost, repeat: int) -> int:
    identity = ascii((post.text, post.moment, post.names[0].target, repeat)).encode()
    return int.from_bytes(hashlib.blake2b(identity, digest_size=8).digest(), "big") >> 1
