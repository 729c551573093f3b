"""What format 3 does to a text before it is cut into pieces. Every character keeps its place."""

import re

from tokenizers import Tokenizer

from ..text import blank_markup

_LONGEST_RUN = 4
_RUN = re.compile(rf"([^\w\s])\1{{{_LONGEST_RUN},}}")
# Handles, hashtags and the insides of links are written the same way in a text of any case.
_WORD = re.compile(r"(?<![\w@#$/&])[^\W\d_]+(?:['’][^\W\d_]+)?(?![\w/])")
_SENTENCE = re.compile(r".+?(?:[.!?:|](?=\s)|$)", re.MULTILINE)
_CAPITALS = re.compile(r"[A-ZÀ-Þ]{2}")
_SHORTEST_SHOUTED_RUN = 4
_SHORTEST_STRESSED_WORD = 4
# With a capital inside a sentence, these tell Title Case from a run of names.
_FUNCTION_WORDS = frozenset(
    """A About After An And Are As At Be But By Can Do Does For From Had Has Have How If In Into Is
    It Its Me My No Not Of On Or Our Over So Than That The This To Too Up Was We Were What When Who
    Why Will With Would You Your Al Como Con En Es Está Ha Lo Más Mi Muy Para Pero Por Que Se Sin
    Son Su Un Una Y""".split()  # noqa: SIM905
)
_CAPITAL_FUNCTION_WORD = re.compile(rf"[^\s.!?] (?:{'|'.join(sorted(_FUNCTION_WORDS))})\b")
_TITLE_SHARE = 0.75


def tidy(text: str, tokenizer: Tokenizer) -> str:
    """Without markup, long runs of a symbol, and capitals that do not mark names."""
    text = _RUN.sub(lambda run: run[0][:_LONGEST_RUN].ljust(len(run[0])), blank_markup(text))
    if not (_CAPITALS.search(text) or _CAPITAL_FUNCTION_WORD.search(text)):
        return text
    return _SENTENCE.sub(lambda sentence: _calm(sentence[0], tokenizer), text)


def _calm(sentence: str, tokenizer: Tokenizer) -> str:
    words = _WORD.findall(sentence)
    shouted = [word for word in words if word.isupper() and len(word) > 1]
    if len(shouted) >= max(2, len(words) / 2) or _has_shouted_run(words):
        calmed = {word for word in words if word.isupper()}
    elif _is_title(words):
        calmed = {word for word in words if len(word) == 1 or not word.isupper()}
    else:
        calmed = {word for word in shouted if _is_stressed(word, tokenizer)}
    if not calmed:
        return sentence
    return _WORD.sub(lambda word: _lower(word[0]) if word[0] in calmed else word[0], sentence)


def _has_shouted_run(words: list[str]) -> bool:
    marks = "".join("x" if word.isupper() and len(word) > 1 else " " for word in words)
    return "x" * _SHORTEST_SHOUTED_RUN in marks


def _is_title(words: list[str]) -> bool:
    n_capitalised = sum(word[0].isupper() for word in words)
    return n_capitalised >= _TITLE_SHARE * len(words) and not _FUNCTION_WORDS.isdisjoint(words[1:])


def _is_stressed(word: str, tokenizer: Tokenizer) -> bool:
    """As in "the WORST service": the vocabulary has the word whole, but only in lower case."""
    return (
        len(word) >= _SHORTEST_STRESSED_WORD
        and tokenizer.token_to_id(f"▁{word}") is None
        and tokenizer.token_to_id(f"▁{word.lower()}") is not None
    )


def _lower(word: str) -> str:
    # The lower case of "İ" is two characters.
    return word.replace("İ", "I").lower()
