"""Rows of a table as posts: which cells make one, and where its results lie in them."""

import hashlib
from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

from ..tables import Table, text_of
from ..tables.passages import Passage, passage_of
from ..tables.text_columns import TextColumns
from .analyser import Analyser, Result, TextToScore

Cells = Mapping[str, Any]


class PostColumns(NamedTuple):
    text: TextColumns
    author: str | None
    date: str | None
    id: str | None

    @classmethod
    def of(cls, table: Table, text: Sequence[str] = (), author: str | None = None) -> "PostColumns":
        """The columns that the user named, and the obvious ones for the rest."""
        return cls(
            table.text_columns(text),
            table.find_column("author", author),
            table.find_column("date"),
            table.find_column("id"),
        )

    @property
    def used(self) -> list[str]:
        names = (*self.text.parts, *self.text.fuller, self.author, self.date, self.id)
        return [name for name in dict.fromkeys(names) if name is not None]

    def read(self, cells: Cells) -> "InputPost":
        passage = passage_of(cells, self.text)
        author, date, post_id = (
            "" if name is None else text_of(cells.get(name))
            for name in (self.author, self.date, self.id)
        )
        identity = ascii((passage.text, post_id or (author, date))).encode()
        # The letter stops a spreadsheet from taking the key for a number.
        key = "p" + hashlib.blake2b(identity, digest_size=8).hexdigest()
        return InputPost(cells, passage, author, key)


class InputPost(NamedTuple):
    """`key` is the same for this post in any file and on any row."""

    cells: Cells
    passage: Passage
    author: str
    key: str


def results_of(
    analyser: Analyser, posts: Sequence[InputPost], output_names: Mapping[str, str]
) -> list[list[Result]]:
    """Each post's result rows, with offsets into the cell of their `text_column`."""
    found = analyser.results([TextToScore(post.passage.text, post.author) for post in posts])

    def placed(result: Result, post: InputPost) -> Result:
        column, start, end = post.passage.locate(result["start"], result["end"])
        return {
            **result,
            "mention": str(post.cells[column])[start:end],
            "start": start,
            "end": end,
            "text_column": output_names[column],
            "text_lang": analyser.nlp.lang,
            "post_key": post.key,
        }

    return [[placed(x, post) for x in results] for post, results in zip(posts, found, strict=True)]
