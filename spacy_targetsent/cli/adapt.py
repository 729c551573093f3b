"""`targetsent adapt`."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, NamedTuple

import typer

from ..knowledge.list_files import read_terms, strongest_words
from ..knowledge.pile import RawPost, distinct, split_by_name
from ..knowledge.recipe import RECIPES, Recipe
from ..knowledge.relatedness import is_general
from ..labels import NEUTRAL, SENTIMENTS
from ..lexicon.lexicon import FORMATS, Lexicon
from ..names.finding import NameFinder
from ..tables import Table, open_table, text_of
from ..tables.dates import parse_dates
from ..tables.outputs import check_new_folder, whole_file
from . import options
from .console import counted, number_ranges, printable, progress_bar

if TYPE_CHECKING:
    from ..knowledge.adaptation import Adaptation

_SHOWN = 20


class _Posts(NamedTuple):
    posts: list[RawPost]
    # Why the posts lack their file's dates. It matters only if they would be used.
    unclear_dates: str | None = None

    @property
    def has_dates(self) -> bool:
        return bool(self.unclear_dates) or any(post.date for post in self.posts)


def _file(help_text: str) -> typer.models.OptionInfo:
    return typer.Option(exists=True, dir_okay=False, help=help_text)


def adapt(
    posts: Annotated[Path, typer.Argument(help="Unlabelled posts, in any format of `analyze`.")],
    target: Annotated[str, typer.Option(help="The name to learn.")],
    output: Annotated[Path, typer.Option("--output", "-o", help="A new folder for the pipeline.")],
    alias: Annotated[
        list[str] | None, typer.Option(help="Another name of the target. Can be repeated.")
    ] = None,
    lang: Annotated[
        str | None, typer.Option(help="The language, en or es. By default, that of most posts.")
    ] = None,
    recipe: Annotated[str, typer.Option(help="default, or paper.")] = "default",
    settings: Annotated[
        list[str] | None,
        typer.Option("--set", help="NAME=VALUE changes the recipe. Can be repeated."),
    ] = None,
    pipeline: Annotated[
        str | None,
        typer.Option(
            help="A spaCy pipeline that tags and parses. Only the paper's recipe needs one."
        ),
    ] = None,
    background: Annotated[
        Path | None, _file("Posts on all kinds of topics, to compare with.")
    ] = None,
    related: Annotated[Path | None, _file("Related terms to use instead of learning them.")] = None,
    competitors: Annotated[
        Path | None, _file("Competitors to use instead of learning them.")
    ] = None,
    lexicon: Annotated[
        Path | None, _file("An add-on lexicon to use instead of learning one.")
    ] = None,
    base_lexicon: Annotated[Path | None, _file("A lexicon to use instead of SentiWordNet.")] = None,
    base_format: Annotated[
        str, typer.Option(help=f"Of --base-lexicon: {', '.join(FORMATS)}.")
    ] = "tsv",
    text_column: options.TextColumn = None,
    author_column: options.AuthorColumn = None,
    date_column: options.DateColumn = None,
    day_first: options.DayFirst = None,
    file_format: options.FileFormat = None,
    encoding: options.Encoding = None,
    sheet: options.Sheet = None,
    header: options.Header = None,
    model: options.Model = None,
    threads: options.Threads = None,
) -> None:
    """Learn one target from unlabelled posts, and save a pipeline for it."""
    from ..knowledge import adaptation

    if recipe not in RECIPES:
        raise ValueError(f"The recipe is {' or '.join(RECIPES)}, not {recipe!r}.")
    chosen = RECIPES[recipe].with_settings(settings or ())
    check_new_folder(output)
    with open_table(
        posts, file_format=file_format, encoding=encoding, sheet=sheet, header=header
    ) as table:
        own = _read_posts(table, text_column, author_column, date_column, day_first)
    general = None
    if background:
        with open_table(background) as table:
            same_column = text_column if text_column in table.columns else None
            general = _read_posts(table, same_column, None, None, day_first)
    unclear = own.unclear_dates or (general and general.unclear_dates)
    learns_terms = not (related and competitors)
    if unclear and learns_terms and _uses_dates(own, general, {target: alias or ()}, chosen):
        raise ValueError(unclear)

    output.parent.mkdir(parents=True, exist_ok=True)
    with whole_file(output.resolve()) as folder, progress_bar("Reading posts") as show:
        adapted = adaptation.adapt(
            own.posts,
            target,
            alias or (),
            lang=lang,
            recipe=chosen,
            pipeline=pipeline,
            background=general.posts if general else None,
            base_lexicon=Lexicon.read(base_lexicon, base_format) if base_lexicon else None,
            add_on=Lexicon.read(lexicon) if lexicon else None,
            related=read_terms(related) if related else None,
            competitors=read_terms(competitors) if competitors else None,
            model=model,
            threads=threads,
            on_progress=show,
        )
        adapted.to_disk(folder)
    for line in _account(adapted, target, len(own.posts)):
        typer.echo(printable(line))
    typer.echo(printable(f"Saved to {output}, with lexicon.tsv, related.txt and competitors.txt."))


def _read_posts(
    table: Table, text: str | None, author: str | None, date: str | None, day_first: bool | None
) -> _Posts:
    columns = table.text_columns(text)
    author, date = table.find_column("author", author), table.find_column("date", date)
    texts, authors, dates, refused = [], [], [], []
    for row in table:
        if row.problem:
            refused.append(row.number)
        else:
            texts.append(row.text(columns))
            authors.append(text_of(row.values.get(author or "")).strip() or None)
            dates.append(row.values.get(date or ""))
    roles = {"texts": " and ".join(columns.parts), "authors": author, "dates": date}
    note = ", ".join(f"{role} from {column!r}" for role, column in roles.items() if column)
    if refused:
        note += f"; left out unreadable row {number_ranges(refused)} (data rows, from 0)"
    typer.echo(printable(f"{table.name}: {note}."), err=True)
    try:
        return _Posts(list(map(RawPost, texts, authors, parse_dates(dates, day_first))))
    except ValueError as error:
        return _Posts(list(map(RawPost, texts, authors)), f"{table.name}: {error}")


def _uses_dates(
    own: _Posts, background: _Posts | None, names: Mapping[str, Sequence[str]], recipe: Recipe
) -> bool:
    """Dates turn counts into rates, and only where posts are compared with other dated posts."""
    if background:
        return own.has_dates and background.has_dates
    naming, others = split_by_name(own.posts, NameFinder(names))
    return bool(naming) and is_general(distinct(naming, recipe), distinct(others, recipe))


def _account(adapted: "Adaptation", target: str, n_posts: int) -> Iterator[str]:
    knowledge = adapted.knowledge
    positive, negative = strongest_words(knowledge.add_on)
    yield (
        f"{adapted.n_naming:,} of {counted(n_posts, 'post')} name {target}; "
        f"{adapted.n_distinct:,} are distinct. Terms are compared with {adapted.compared_with}."
    )
    foreign = f" Left out {counted(adapted.n_foreign, 'post')} in other languages."
    yield f"The language is {adapted.nlp.lang}.{foreign if adapted.n_foreign else ''}"
    yield _listed("Related terms", knowledge.related)
    yield _listed("Competitors", knowledge.competitors)
    yield _listed("Positive words", positive)
    yield _listed("Negative words", negative)
    final: Counter[str] = Counter()
    changed: Counter[str] = Counter()
    for (before, after), n in adapted.labels.items():
        final[after] += n
        if before != after:
            changed["turned neutral" if after == NEUTRAL else "inverted"] += n
    yield (
        "Training labels before balancing: "
        + ", ".join(f"{final[label]:,} {label}" for label in SENTIMENTS)
        + "".join(f"; {n:,} {change}" for change, n in sorted(changed.items()))
        + "."
    )


def _listed(title: str, terms: Sequence[str]) -> str:
    more = f" and {len(terms) - _SHOWN:,} more" if len(terms) > _SHOWN else ""
    return f"{title}: {', '.join(terms[:_SHOWN]) or 'none'}{more}"
