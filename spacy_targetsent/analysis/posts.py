"""Rows of a table as posts: which cells make one, and where its results lie in them."""

import hashlib
from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

from ..tables import Table, text_of
from ..tables.cells import is_missing
from ..tables.columns import require_named
from ..tables.passages import Passage, passage_of
from ..tables.text_columns import TextColumns
from .analyser import Analyser
from .rows import Result
from .scoring import TextToScore

Cells = Mapping[str, Any]


class PostColumns(NamedTuple):
    """`about` is the column with each row's subject; `subject` serves where that has none."""

    text: TextColumns
    author: str | None
    date: str | None
    id: str | None
    about: str | None = None
    subject: str = ""

    @classmethod
    def of(
        cls,
        table: Table,
        text: Sequence[str] = (),
        author: str | None = None,
        about: str | None = None,
        subject: str | None = None,
    ) -> "PostColumns":
        """The columns that the user named, and the obvious ones for the rest."""
        if subject is not None and not subject.strip():
            raise ValueError("The subject is empty. Give the name of what the texts are about.")
        about = about and require_named(about, table.columns)
        # Product names and titles look like text, but this column is known not to be it.
        others = table.without([about.lower()]) if about and not text else table
        return cls(
            others.text_columns(text),
            table.find_column("author", author),
            table.find_column("date"),
            table.find_column("id"),
            about,
            (subject or "").strip(),
        )

    @property
    def has_subject(self) -> bool:
        return bool(self.about or self.subject)

    @property
    def used(self) -> list[str]:
        names = (*self.text.parts, *self.text.fuller, self.author, self.date, self.id, self.about)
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
        about = cells.get(self.about) if self.about else None
        subject = self.subject if is_missing(about) else " ".join(text_of(about).split())
        return InputPost(cells, passage, author, key, subject)


class InputPost(NamedTuple):
    """`key` is the same for this post in any file and on any row."""

    cells: Cells
    passage: Passage
    author: str
    key: str
    subject: str

    @property
    def to_score(self) -> TextToScore:
        return TextToScore(self.passage.text, self.author, self.subject)


def results_of(
    analyser: Analyser, posts: Sequence[InputPost], output_names: Mapping[str, str]
) -> list[list[Result] | None]:
    """Each post's result rows, with offsets into the cell of their `text_column`.

    None stands for a post in a language that the model does not read.
    """

    def place(found: dict[str, Any], words: str, post: InputPost) -> str:
        if not found["end"]:
            return output_names[post.passage.parts[-1].column]
        column, start, end = post.passage.locate(found["start"], found["end"])
        found.update({words: str(post.cells[column])[start:end], "start": start, "end": end})
        return output_names[column]

    found = analyser.results([post.to_score for post in posts])
    for post, results in zip(posts, found, strict=True):
        for result in results or ():
            column = place(result, "mention", post)
            result.update(text_column=column, text_lang=analyser.lang, post_key=post.key)
            for aspect in result.get("aspects", ()):
                if (own_column := place(aspect, "text", post)) != column:
                    aspect["text_column"] = own_column
    return found
