"""Analyse files of posts: what `targetsent analyze` does."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import closing
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from ..tables.outputs import resumable, whole_file
from ..tables.writers import keeps_types, writer_for
from .analyser import Analyser, batches
from .columns import Per
from .layout import OutputLayout
from .pipelines import PipelineSettings
from .posts import InputPost, results_of
from .scoring import TextToScore
from .sources import Source
from .tally import Tally

_ROWS_PER_UPDATE = 100


@dataclass
class Account:
    """What became of every input row. Each source lists its own refused rows."""

    n_rows: int = 0
    # Rows that the first of the two passes has scored.
    n_scored: int = 0
    n_read: int = 0
    n_other_language: int = 0
    n_without_targets: int = 0
    n_refused: int = 0
    n_results: int = 0
    # The named targets that no text holds.
    never_named: set[str] = field(default_factory=set)
    # Kept only when no file is written, since it grows with the number of names.
    tally: Tally = field(default_factory=Tally)
    # Names that may be one target, in the form of an alias file.
    likely_aliases: dict[str, list[str]] = field(default_factory=dict)

    @property
    def n_done(self) -> int:
        """For a progress bar: scoring is nine tenths of the work."""
        return (9 * max(self.n_scored, self.n_read) + self.n_read) // 10


def analyse_sources(
    sources: Sequence[Source],
    settings: PipelineSettings,
    *,
    per: Per = Per.MENTION,
    output: Path | None = None,
    on_progress: Callable[[Account], None] = lambda account: None,
) -> Account:
    """Write results to `output`, or else tally them. A stopped run resumes when repeated."""
    write = writer_for(output) if output else None
    layout = OutputLayout(sources, per, typed=bool(output and keeps_types(output)))
    if not layout.n_rows:
        raise ValueError(f"{sources[0].table.name} has a header but no rows.")
    account = Account(layout.n_rows)
    on_progress(account)

    def first_pass(analyser: Analyser) -> Iterator[TextToScore]:
        # The second pass keeps the account of the rows.
        unaccounted = [Source(source.table, source.columns) for source in sources]
        for *_, post in _usable_posts(unaccounted, analyser, Account()):
            yield post.to_score
            account.n_scored += 1
            if not account.n_scored % _ROWS_PER_UPDATE:
                on_progress(account)

    def result_batches(analyser: Analyser) -> Iterator[list[list[Any]]]:
        analyser.learn_names(first_pass(analyser), layout.n_rows)
        if analyser.file_names:
            account.likely_aliases = analyser.file_names.targets.suggestions()
        account.never_named |= analyser.scorer.named
        usable = _usable_posts(sources, analyser, account)
        for batch in batches(usable, lambda item: len(item[-1].passage.text)):
            read = results_of(analyser, [post for *_, post in batch], layout.output_names)
            found = [results or [] for results in read]
            account.n_other_language += read.count(None)
            account.n_without_targets += read.count([])
            account.n_results += sum(map(len, found))
            account.never_named -= {result["target"] for results in found for result in results}
            if output is None:
                for results in found:
                    account.tally.add_post(results)
            else:
                pairs = zip(batch, found, strict=True)
                yield [row for item, results in pairs for row in layout.rows(*item, results)]
            on_progress(account)
        if account.n_refused == account.n_read:
            first = next(source for source in sources if source.refused)
            raise ValueError(
                f"{first.table.name}: no row can be used. Row 0 {[*first.refused][0]}."
            )

    with closing(Analyser(settings, per)) as analyser:
        if any(source.columns.has_subject for source in sources):
            analyser.scorer.require_aspects_model("score a subject")
        if output is None or write is None:
            for _ in result_batches(analyser):
                pass
            return account
        with (
            resumable(output) as workspace,
            whole_file(output, workspace) as path,
            closing(analyser.keep_results_in(workspace / "results.sqlite")),
        ):
            write(path, layout.columns, result_batches(analyser))
    return account


def _usable_posts(
    sources: Sequence[Source], analyser: Analyser, account: Account
) -> Iterator[tuple[Source, int, InputPost]]:
    """Each usable row's source, number and post. The other rows go into the account."""
    for source in sources:
        text, width = source.columns.text, len(source.table.columns)
        for number, cells, problem in source.table:
            account.n_read += 1
            post = source.columns.read(cells)
            if not problem and cells.keys().isdisjoint(text.parts):
                problem = f"has no {text.body!r}"
            if problem := problem or analyser.problem_with(post.passage.text):
                account.n_refused += 1
                source.refused[problem].append(number)
                continue
            if source.table.is_delimited and len(cells) < width:
                source.short.append(number)
            yield source, number, post
