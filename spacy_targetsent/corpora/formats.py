"""One reader for each file format of the suite."""

import csv
import json
import re
from collections.abc import Iterator
from pathlib import Path

from ..labels import NEGATIVE, NEUTRAL, POSITIVE, SENTIMENTS
from .records import Target, find_mentions

Rows = Iterator[tuple[str, Target]]

# SEntFiN's labels look like a Python dict, but apostrophes in names are not escaped.
_DECISION = re.compile(r"""['"](.+?)['"]: ['"](negative|neutral|positive)['"]""")


def read_lines(path: Path) -> list[str]:
    # Not splitlines(): tweets hold other characters that it takes for line ends.
    return [line.rstrip("\r") for line in path.read_bytes().decode().rstrip("\r\n").split("\n")]


def read_slot_lines(path: Path) -> Rows:
    """Dong, SemEval-2014 and -2016, MAMS: a text with $T$, the target, the label."""
    lines = [line.strip() for line in read_lines(path)]
    for template, name, label in zip(lines[::3], lines[1::3], lines[2::3], strict=True):
        yield _fill_slots(template, name, _sentiment(label))


def read_slot_table(path: Path) -> Rows:
    """Twitter-2015 and Twitter-2017."""
    for line in read_lines(path)[1:]:
        _, label, _, template, name = line.split("\t")
        yield _fill_slots(template.strip(), name.strip(), SENTIMENTS[int(label)])


def read_semeval_topics(path: Path) -> Rows:
    for line in read_lines(path):
        _, topic, label, text = line.split("\t")[:4]
        text = text.strip()
        if text.startswith('"') and text.endswith('"'):
            text = text[1:-1].replace('""', '"')
        if label != "off topic":
            yield (
                text,
                Target(find_mentions(text, re.escape(topic.lstrip("#@"))), _sentiment(label)),
            )


def read_newsmtsc(path: Path) -> Rows:
    for record in map(json.loads, read_lines(path)):
        for target in record["targets"]:
            sentiment = SENTIMENTS[int(target["polarity"]) // 2 - 1]
            mention = (target["from"], target["to"])
            yield record["sentence_normalized"], Target((mention,), sentiment)


def read_sentfin(path: Path, remainders: range) -> Rows:
    """The headlines whose row index, modulo ten, is in `remainders`."""
    with path.open(encoding="utf-8", newline="") as file:
        for index, row in enumerate(csv.DictReader(file)):
            if index % 10 in remainders:
                for name, label in _DECISION.findall(row["Decisions"]):
                    first = find_mentions(row["Title"], re.escape(name))[:1]
                    yield row["Title"], Target(first, _sentiment(label))


def read_election(path: Path) -> Rows:
    """The offsets index a text that is not in the file, so take the nearest occurrence."""
    for record in map(json.loads, read_lines(path)):
        if "metadata" in record:
            continue
        text = " ".join(record["tokenized_text"]).replace("# ", "#")
        labelled = zip(record["targets"], record["spans"], record["target_sentiments"], strict=True)
        for name, (start, _), label in labelled:
            # The tokeniser put spaces inside some names.
            found = find_mentions(text, " ?".join(map(re.escape, name.replace(" ", ""))))
            distances = sorted((abs(mention[0] - start), mention) for mention in found)
            yield text, Target(tuple(mention for _, mention in distances[:1]), label)


def _fill_slots(template: str, name: str, sentiment: str) -> tuple[str, Target]:
    text, *rest = template.split("$T$")
    mentions = []
    for part in rest:
        mentions.append((len(text), len(text) + len(name)))
        text += name + part
    return text, Target(tuple(mentions), sentiment)


def _sentiment(label: str) -> str:
    if label.lower() in SENTIMENTS:
        return label.lower()
    return NEUTRAL if int(label) == 0 else POSITIVE if int(label) > 0 else NEGATIVE
