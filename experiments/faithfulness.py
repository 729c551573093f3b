"""Do the evidence words matter to the model?"""

import random
from collections.abc import Sequence

import numpy as np
from spacy.language import Language

from spacy_targetsent.explain.evidence import evidence, probabilities_without
from spacy_targetsent.labels import NEUTRAL, SENTIMENTS


def evidence_faithfulness(
    nlp: Language, texts: Sequence[str], n_words: int = 3
) -> dict[str, float]:
    """How far a polar label's probability falls without its top words, and without random ones.

    Uses the first polar name of each text. Also gives the shares of labels that change.
    """
    chance = random.Random(0)
    drops, changes = [], []
    for doc in nlp.pipe(texts):
        span = next((e for e in doc.ents if e._.sentiment not in (None, NEUTRAL)), None)
        words = [] if span is None else evidence(nlp, span, limit=None)
        if span is None or len(words) < 2 * n_words:
            continue
        removals = [[], words[:n_words], chance.sample(words, n_words)]
        stretches = [[(word.start, word.end) for word in removal] for removal in removals]
        rows = probabilities_without(nlp, doc.text, (span.start_char, span.end_char), stretches)
        label = SENTIMENTS.index(span._.sentiment)
        drops.append(rows[0, label] - rows[1:, label])
        changes.append(rows[1:].argmax(1) != label)
    names = ("drop_top", "drop_random", "changed_top", "changed_random")
    means = [*np.mean(drops, 0).tolist(), *np.mean(changes, 0).tolist()]
    return {"n_spans": len(drops), **dict(zip(names, means, strict=True))}
