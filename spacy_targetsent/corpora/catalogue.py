"""The corpora by name, and which files make each split."""

from collections.abc import Callable, Mapping
from functools import partial
from pathlib import Path
from typing import Literal, NamedTuple

from . import formats
from .crowdflower import read_crowdflower
from .mitchell import read_mitchell
from .records import LabelledText, gather_by_text

Split = Literal["train", "dev", "test"]
Reader = Callable[[Path], list[LabelledText]]


class Corpus(NamedTuple):
    splits: Mapping[str, Reader]
    lang: str = "en"


def _files(read: Callable[[Path], formats.Rows], folder: str, **patterns: str) -> dict[str, Reader]:
    """Readers for splits given as file names separated by spaces."""

    def read_all(names: str, data: Path) -> list[LabelledText]:
        return gather_by_text(row for name in names.split() for row in read(data / folder / name))

    return {split: partial(read_all, names) for split, names in patterns.items()}


def _mitchell(lang: str) -> Corpus:
    folds = {"train": range(4, 11), "dev": range(3, 4), "test": range(1, 3)}
    return Corpus({s: partial(read_mitchell, lang=lang, folds=f) for s, f in folds.items()}, lang)


def _sentfin() -> Corpus:
    splits = {}
    for split, remainders in {"train": range(2, 10), "dev": range(1, 2), "test": range(1)}.items():
        read = partial(formats.read_sentfin, remainders=remainders)
        splits.update(_files(read, "sentfin", **{split: "SEntFiN.csv"}))
    return Corpus(splits)


def _crowdflower(name: str) -> Corpus:
    read = partial(read_crowdflower, corpus=name)
    return Corpus({"dev": partial(read, test=False), "test": partial(read, test=True)})


_slot_lines = partial(_files, formats.read_slot_lines)
_twitter = partial(
    _files, formats.read_slot_table, train="train.tsv", dev="dev.tsv", test="test.tsv"
)
_news = partial(_files, formats.read_newsmtsc, "newsmtsc")

# The headline figure is the mean macro-F1 over these test sets.
SUITE = {
    "mitchell-en": _mitchell("en"),
    "dong2014": Corpus(_slot_lines("dong2014", train="train.raw", test="test.raw")),
    "semeval-topic": Corpus(
        _files(
            formats.read_semeval_topics,
            "semeval-topic",
            train="twitter-2015train-BD.tsv twitter-2015test-BD.tsv twitter-2016train-CE.tsv "
            "twitter-2016devtest-CE.tsv twitter-2016test-CE.tsv",
            dev="twitter-2016dev-CE.tsv",
            test="SemEval2017-task4-test.subtask-CE.english.txt",
        )
    ),
    "twitter2015": Corpus(_twitter("twitter2015")),
    "twitter2017": Corpus(_twitter("twitter2017")),
    "uk-election": Corpus(
        _files(
            formats.read_election,
            "uk-election",
            train="train.json",
            dev="val.json",
            test="test.json",
        )
    ),
    "newsmtsc-rw": Corpus(_news(train="train.jsonl", dev="rw-dev.jsonl", test="rw-test.jsonl")),
    "newsmtsc-mt": Corpus(_news(dev="mt-dev.jsonl", test="mt-test.jsonl")),
    "sentfin": _sentfin(),
    "laptops2014": Corpus(
        _slot_lines("semeval14", train="Laptops_Train.xml.seg", test="Laptops_Test_Gold.xml.seg")
    ),
    "restaurants2014": Corpus(
        _slot_lines(
            "semeval14", train="Restaurants_Train.xml.seg", test="Restaurants_Test_Gold.xml.seg"
        )
    ),
    "mams": Corpus(
        _slot_lines("mams", train="train.xml.dat", dev="valid.xml.dat", test="test.xml.dat")
    ),
}
CORPORA = {
    **SUITE,
    "mitchell-es": _mitchell("es"),
    "semeval2016-es": Corpus(
        _slot_lines(
            "semeval2016-es",
            train="restaurants_train_spanish.xml.dat",
            test="restaurants_test_spanish.xml.dat",
        ),
        "es",
    ),
    "crowdflower-airline": _crowdflower("crowdflower-airline"),
    "crowdflower-brands": _crowdflower("crowdflower-brands"),
}


def read_split(data: Path, split: Split) -> dict[str, list[LabelledText]]:
    """That split of every corpus that has one, from a folder of the public files."""
    return {
        name: corpus.splits[split](data)
        for name, corpus in CORPORA.items()
        if split in corpus.splits
    }
