"""An unsupervised syllabifier: vowels are sonority peaks, and raw text shows what flanks them."""

import re
import unicodedata
from collections import Counter
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from functools import cache

# Of the Latin, Greek and Cyrillic alphabets, without accents.
VOWELS = "aeiouyæøœıαεηιουωаеиоуыэюяіє"
# The paper asks for 1,000 sightings in about 100 million words. Smaller corpora get a share, and a
# number of different words, so that one common initialism does not teach an onset.
_MIN_SHARE = 1e-4
_MIN_WORDS = 5


@dataclass(frozen=True)
class Syllabifier:
    vowels: str
    onsets: frozenset[str]
    codas: frozenset[str]

    @classmethod
    def learn(cls, word_counts: Mapping[str, int], vowels: str = VOWELS) -> "Syllabifier":
        """Onsets are the consonants that often begin words, and codas those that often end them."""
        runs = [(_runs(word, vowels), n) for word, n in word_counts.items() if word.isalpha()]
        voiced = [(parts, n) for parts, n in runs if len(parts) > 1]
        least = _MIN_SHARE * sum(n for _, n in voiced)
        onsets = _frequent(((parts[0], n) for parts, n in voiced), least)
        return cls(vowels, onsets, _frequent(((parts[-1], n) for parts, n in voiced), least))

    def split(self, word: str) -> list[str] | None:
        """Syllables in lower case without accents, or None for a word such as "CND"."""
        parts = _runs(word, self.vowels)
        if len(parts) == 1 or parts[0] not in self.onsets or parts[-1] not in self.codas:
            return None
        syllables = [parts[0] + parts[1]]
        for between, nucleus in zip(parts[2::2], parts[3::2], strict=False):
            # The next syllable takes the longest onset that leaves a possible coda.
            for cut in range(len(between) + 1):
                if between[:cut] in self.codas and between[cut:] in self.onsets:
                    syllables[-1] += between[:cut]
                    syllables.append(between[cut:] + nucleus)
                    break
            else:
                return None
        syllables[-1] += parts[-1]
        return syllables


def without_accents(word: str) -> str:
    if word.isascii():
        return word
    return "".join(c for c in unicodedata.normalize("NFD", word) if not unicodedata.combining(c))


def _runs(word: str, vowels: str) -> list[str]:
    """Consonants and vowels by turns, beginning and ending with consonants, possibly none."""
    return _nucleus(vowels).split(without_accents(word.lower()))


@cache
def _nucleus(vowels: str) -> re.Pattern[str]:
    return re.compile(f"([{re.escape(vowels)}]+)")


def _frequent(sightings: Iterable[tuple[str, int]], least: float) -> frozenset[str]:
    tokens: Counter[str] = Counter()
    words: Counter[str] = Counter()
    for run, count in sightings:
        tokens[run] += count
        words[run] += 1
    return frozenset({"", *(r for r in tokens if tokens[r] >= least and words[r] >= _MIN_WORDS)})
