"""`python -m experiments usual-forms`: how the model's table of letter case was counted."""

import gzip
from collections import Counter, defaultdict
from collections.abc import Iterable
from pathlib import Path

from spacy_targetsent.cli.options import DataFolder
from spacy_targetsent.neural.tidying import SENTENCE, WORD

_FEWEST_USES = 2
_MOST_CAPITALS = 0.5


def usual_forms(data: DataFolder, output: Path) -> None:
    """Write each word of the training texts as it is most often spelled inside a sentence."""
    from spacy_targetsent.training import further, sources

    texts = [row.text for row in sources.labelled_rows(data)]
    seen = sources.Seen([*texts, *sources.held_out_texts(data)])
    texts += [row.text for row in further.further_rows(data, seen, 150_000, seed=0)]
    output.write_bytes(gzip.compress("\n".join(count_forms(texts)).encode(), mtime=0))


def count_forms(texts: Iterable[str]) -> list[str]:
    """Sentences with no capital at all, or with very many, say nothing of what is usual."""
    uses: Counter[str] = Counter()
    for sentence in (sentence for text in texts for sentence in SENTENCE.findall(text)):
        words = WORD.findall(sentence.replace("’", "'"))
        if 0 < sum(not word.islower() for word in words) <= _MOST_CAPITALS * len(words):
            uses.update(words[1:])
    spellings = defaultdict(list)
    for form, _ in uses.most_common():
        spellings[form.lower()].append(form)
    return sorted(x[0] for x in spellings.values() if sum(map(uses.__getitem__, x)) >= _FEWEST_USES)
