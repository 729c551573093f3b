"""docs/reference.md, made from the docstrings of the components and the public functions."""

import inspect
import re
from collections.abc import Callable, Iterator, Mapping
from importlib.metadata import distribution
from typing import Any

import spacy

import spacy_targetsent
from spacy_targetsent.knowledge.adaptation import adapt
from spacy_targetsent.lexicon import Lexicon

_INTRODUCTION = """\
<!-- `python -m experiments reference` writes this page from the docstrings. Edit those. -->

# Reference

This page lists every component with its settings, and every public function. If you do not know
which component you need, see [Choosing a component](choosing.md). For the commands and their
options, run `targetsent COMMAND --help`.

Add a component with `nlp.add_pipe(NAME, config={SETTING: VALUE})`, which returns the component."""
_METHODS = ("add", "initialize", "predict_spans", "top_features")
_LEXICON_METHODS = (Lexicon.read, Lexicon.from_scores, Lexicon.score)
_ENTRY = re.compile(r"^    (\S+): (.*(?:\n        .*)*)", re.MULTILINE)


def reference_page() -> str:
    return "\n\n".join([_INTRODUCTION, *_components(), *_functions()]) + "\n"


def _components() -> Iterator[str]:
    yield "## Components"
    points = distribution("spacy-targetsent").entry_points.select(group="spacy_factories")
    factories = {point.name: point.load() for point in points}
    for name in sorted(factories, key=lambda name: factories[name].__code__.co_firstlineno):
        nlp = spacy.blank("en")
        component = type(nlp.add_pipe(name))
        yield f"### `{name}`"
        yield from _described(component, "Setting", nlp.get_factory_meta(name).default_config or {})
        for method in (vars(component).get(name) for name in _METHODS):
            if method and method.__doc__:
                yield from _callable(method, "####")


def _functions() -> Iterator[str]:
    yield "## Functions"
    for name in spacy_targetsent.__all__:
        if callable(function := getattr(spacy_targetsent, name)):
            yield from _callable(function, "###", "spacy_targetsent")
    yield from _callable(adapt, "###", adapt.__module__)
    yield "## `Lexicon`"
    yield "`from spacy_targetsent.lexicon import Lexicon`"
    yield from _described(Lexicon, "", {})
    for method in _LEXICON_METHODS:
        yield from _callable(method, "###")


def _callable(function: Callable, heading: str, module: str | None = None) -> Iterator[str]:
    signature = inspect.signature(function)
    parameters = [p for p in signature.parameters.values() if p.name != "self"]
    names = [_parameter(p) for p in parameters if p.kind != p.KEYWORD_ONLY]
    if keywords := [_parameter(p) for p in parameters if p.kind == p.KEYWORD_ONLY]:
        names += ["*", *keywords]
    yield f"{heading} `{function.__qualname__}`"
    call = f"`{function.__name__}({', '.join(names)})`"
    yield f"{call}, from `{module}`" if module else call
    defaults = {p.name: p.default for p in parameters if p.default is not p.empty}
    yield from _described(function, "Argument", defaults)


def _parameter(parameter: inspect.Parameter) -> str:
    if parameter.default is parameter.empty:
        return parameter.name
    return f"{parameter.name}={_shown(parameter.default)}"


def _described(thing: Any, kind: str, defaults: Mapping[str, Any]) -> Iterator[str]:
    """A docstring's paragraphs, with its `Args:` and `Attributes:` sections as tables."""
    for paragraph in inspect.cleandoc(thing.__doc__).split("\n\n"):
        entries = {name: " ".join(text.split()) for name, text in _ENTRY.findall(paragraph)}
        if paragraph.startswith("Args:"):
            if kind == "Setting" and entries.keys() != defaults.keys():
                differing = ", ".join(sorted(entries.keys() ^ defaults.keys()))
                raise ValueError(f"{thing.__name__}'s Args and its factory differ in {differing}.")
            rows = [
                [
                    f"`{name}`",
                    f"`{_shown(defaults[name])}`" if name in defaults else "required",
                    text,
                ]
                for name, text in entries.items()
            ]
            yield _table([kind, "Default", "Meaning"], rows)
        elif paragraph.startswith("Attributes:"):
            yield _table(["Sets", "Value"], [[f"`{name}`", text] for name, text in entries.items()])
        elif paragraph.startswith("Returns:"):
            yield " ".join(["**Returns:**", *paragraph.split()[1:]])
        else:
            yield paragraph


def _table(header: list[str], rows: list[list[str]]) -> str:
    """Not aligned, because long sentences would make every line as long."""
    return "\n".join(f"| {' | '.join(row)} |" for row in (header, ["---"] * len(header), *rows))


def _shown(default: Any) -> str:
    if isinstance(default, Mapping) and default:
        return next(name for key, name in default.items() if key.startswith("@"))
    if isinstance(default, str):
        return f'"{default}"'
    return repr(default) if isinstance(default, int | float | tuple | None) else "..."
