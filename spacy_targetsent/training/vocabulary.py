"""Give a pretrained vocabulary our special pieces, and cut it down to what the texts need."""

import json
import unicodedata
from collections import Counter
from collections.abc import Iterable

from tokenizers import Tokenizer, models, pre_tokenizers

from ..labels import SIGILS
from ..neural.pieces import SPECIAL_PIECES, UNKNOWN_ID
from ..text import normalise

_SOURCE_SPECIALS = ("<s>", "</s>", "<unk>")
_EMOJI = (*range(0x2600, 0x27C0), *range(0x1F300, 0x1F650), *range(0x1F900, 0x1FB00))


def adopt_vocabulary(
    source: Tokenizer, texts: Iterable[str], n_frequent: int | None
) -> tuple[Tokenizer, list[list[int]]]:
    """A new tokenizer and, for each of its pieces, the source pieces to start its embedding from.

    A Unigram vocabulary is cut to its `n_frequent` pieces in the texts, unless that is None.
    """
    source.no_padding()
    source.no_truncation()
    if isinstance(source.model, models.Unigram):
        frequent = None if n_frequent is None else _frequent_pieces(source, texts, n_frequent)
        return _adopt_unigram(source, frequent)
    if isinstance(source.pre_tokenizer, pre_tokenizers.ByteLevel):
        return _adopt_byte_level(source)
    raise ValueError("The base model needs a Unigram or a byte-level tokenizer.")


def _adopt_byte_level(source: Tokenizer) -> tuple[Tokenizer, list[list[int]]]:
    model = json.loads(source.to_str())["model"]
    ordinary = [piece for piece in model["vocab"] if piece not in _SOURCE_SPECIALS]
    vocabulary = {piece: number for number, piece in enumerate([*SPECIAL_PIECES, *ordinary])}
    tokenizer = Tokenizer(models.BPE(vocabulary, list(map(tuple, model["merges"]))))
    tokenizer.pre_tokenizer = pre_tokenizers.Sequence(
        [pre_tokenizers.WhitespaceSplit(), pre_tokenizers.ByteLevel(add_prefix_space=True)]
    )
    return tokenizer, [[model["vocab"][piece]] for piece in [*_SOURCE_SPECIALS, *ordinary]]


def _frequent_pieces(source: Tokenizer, texts: Iterable[str], n_frequent: int) -> set[int]:
    word_counts = Counter(word for text in texts for word in normalise(text).text.split())
    piece_counts: Counter[int] = Counter()
    for word, count in word_counts.items():
        for piece_id in source.encode(word, add_special_tokens=False).ids:
            piece_counts[piece_id] += count
    return {piece_id for piece_id, _ in piece_counts.most_common(n_frequent)}


def _adopt_unigram(
    source: Tokenizer, frequent: set[int] | None
) -> tuple[Tokenizer, list[list[int]]]:
    """Keeps every Latin character and symbol. A missing emoji starts from its Unicode name."""
    source_model = json.loads(source.to_str())["model"]
    source_ids = source.get_vocab()
    vocabulary = [(piece, 0.0) for piece in SPECIAL_PIECES]
    origins = [[source_ids[piece]] for piece in _SOURCE_SPECIALS]
    for piece_id, (piece, score) in enumerate(source_model["vocab"]):
        wanted = frequent is None or piece_id in frequent or _is_basic_character(piece)
        if wanted and piece not in _SOURCE_SPECIALS and not _hides_sigil(piece):
            vocabulary.append((piece, score))
            origins.append([piece_id])
    lowest_score = min(score for _, score in vocabulary)
    for emoji in map(chr, _EMOJI):
        name = unicodedata.name(emoji, "").lower()
        if name and emoji not in source_ids:
            vocabulary.append((emoji, lowest_score))
            origins.append(source.encode(name, add_special_tokens=False).ids)

    tokenizer = Tokenizer(models.Unigram(vocabulary, unk_id=UNKNOWN_ID))
    tokenizer.pre_tokenizer = pre_tokenizers.Sequence(
        [pre_tokenizers.WhitespaceSplit(), pre_tokenizers.Metaspace()]
    )
    return tokenizer, origins


def _is_basic_character(piece: str) -> bool:
    return len(piece) == 1 and (ord(piece) < 0x250 or unicodedata.category(piece)[0] in "SP")


def _hides_sigil(piece: str) -> bool:
    """A piece such as ".@" would put the start of a name inside a piece."""
    bare = piece.removeprefix("▁")
    return len(bare) > 1 and any(sigil in bare for sigil in SIGILS)
