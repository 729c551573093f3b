"""Keep spaCy's tokenizer from taking quadratic time on a flood of emoji or other symbols."""

import re

from spacy.language import Language
from spacy.tokenizer import Tokenizer

# A plain pattern, so that it is saved with the tokenizer.
_LONG_RUN = re.compile(r"(?=.{200}).*?[\W_]{50}")


def keep_long_runs_whole(nlp: Language) -> None:
    """The tokenizer peels symbols off one at a time, and reads the whole stretch for each."""
    tokenizer = nlp.tokenizer
    if isinstance(tokenizer, Tokenizer) and tokenizer.token_match is None:
        tokenizer.token_match = _LONG_RUN.match
