"""`benchmark` and `faithfulness`: the bundled model's speed, and the worth of its evidence."""

import random
from typing import Annotated

import typer

from spacy_targetsent.cli.console import aligned_table
from spacy_targetsent.cli.options import DataFolder
from spacy_targetsent.cli.score import Model
from spacy_targetsent.corpora import suite
from spacy_targetsent.corpora.catalogue import SUITE

from ..faithfulness import evidence_faithfulness


def benchmark(
    data: DataFolder,
    tweets: Annotated[int, typer.Option(min=3, help="How many tweets to time.")] = 4800,
    peer: Annotated[str, typer.Option(help="A Hugging Face model.")] = "FacebookAI/roberta-base",
    model: Model = None,
) -> None:
    """Time the model beside RoBERTa-base on SemEval-2017 tweets, one target each."""
    from ..speed import PEER, tweets_per_second

    corpus = SUITE["semeval-topic"].splits["test"](data)
    rates = tweets_per_second(
        random.Random(0).sample(corpus, min(tweets, len(corpus))), peer, model
    )
    rows = [
        [f"{peer}, {name}" if name == PEER else name, f"{rate:.1f}", f"{rate / rates[PEER]:.1f}"]
        for name, rate in rates.items()
    ]
    typer.echo(aligned_table(["Model", "Tweets/s", "Times the peer"], rows))


def faithfulness(
    data: DataFolder, tweets: Annotated[int, typer.Option(min=1)] = 400, model: Model = None
) -> None:
    """Remove each span's three evidence words, or three random words, and compare the effect."""
    corpus = SUITE["semeval-topic"].splits["test"](data)
    texts = [text for text, _ in random.Random(0).sample(corpus, min(tweets, len(corpus)))]
    found = evidence_faithfulness(suite.make_pipeline("en", model=model), texts)
    rows = [
        [words, f"{found[f'drop_{kind}']:.3f}", f"{found[f'changed_{kind}']:.0%}"]
        for kind, words in (("top", "3 evidence words"), ("random", "3 random words"))
    ]
    header = [f"Removed ({found['n_spans']} spans)", "Fall in probability", "Labels changed"]
    typer.echo(aligned_table(header, rows))
