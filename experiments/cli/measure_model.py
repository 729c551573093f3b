"""`benchmark` and `faithfulness`: the bundled model's speed, and the worth of its evidence."""

import random
from statistics import mean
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
    """Time the model beside RoBERTa-base, on tweets with one target and on news with several."""
    from ..speed import load_contenders, texts_per_second

    corpus = [x for x in SUITE["semeval-topic"].splits["test"](data) if len(x.targets) == 1]
    news = [x for read in SUITE["newsmtsc-mt"].splits.values() for x in read(data)]
    news = [x for x in news if len(x.targets) > 1]
    contenders = load_contenders(peer, model)
    columns = [[contender.name for contender in contenders]]
    for texts in (corpus, news):
        rates = texts_per_second(
            contenders, random.Random(0).sample(texts, min(tweets, len(texts)))
        )
        columns += [[f"{rate / unit:.1f}" for rate in rates] for unit in (1, rates[0])]
    n_targets = mean(len(text.targets) for text in news)
    header = ["Model", "Tweets/s", "Times fp32", f"News/s, {n_targets:.1f} targets each"]
    typer.echo(aligned_table([*header, "Times fp32"], zip(*columns, strict=True)))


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
