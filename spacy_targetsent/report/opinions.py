"""Split a post into what it says about each of its targets."""

from collections.abc import Iterable, Mapping

from ..spans import Offsets
from ..tone import overall_tone
from .extracts import MAX_LENGTH, extract_around, is_read_whole
from .records import JudgedStretch, PostOpinion, ResultPost, ScoredName

# Beyond this many, a text's other names are not looked for in each passage.
_MAX_OTHER_NAMES = 200


def opinions_of(
    post: ResultPost, number: int, by_target: Mapping[str, list[ScoredName]]
) -> dict[str, PostOpinion]:
    opinions = {}
    for target, own in by_target.items():
        rest = [name for name in post.names[:_MAX_OTHER_NAMES] if name not in own]
        aspects = sorted({aspect for name in own for aspect in name.aspects})
        opinion = PostOpinion(
            post=number,
            label=overall_tone([(name.sentiment, name.score) for name in own]),
            passage=post.text,
            places=[name.place for name in own if name.place],
            aspects=aspects,
            foreign=[(a.start, a.end) for name in rest for a in name.aspects if a not in aspects],
            others=[name.place for name in rest if name.place],
            moment=post.moment,
            author=post.author,
            id=post.id,
            groups=post.groups,
            n_copies=post.n_copies,
            score=sum(name.score for name in own) / len(own),
        )
        is_subject = any(name.place is None or name.entity_type == "SUBJECT" for name in own)
        if not is_read_whole(post.text, is_shared=bool(rest) and not is_subject):
            opinion = narrowed(opinion, [], MAX_LENGTH)
        opinions[target] = opinion
    return opinions


def narrowed(opinion: PostOpinion, wanted: Iterable[Offsets], length: int) -> PostOpinion:
    """The opinion with only the sentences that hold its names, its aspects or a wanted place."""
    judged = [(aspect.start, aspect.end) for aspect in opinion.aspects]
    extract = extract_around(opinion.passage, [*opinion.places, *judged, *wanted], length)

    def kept(places: Iterable[Offsets]) -> list[Offsets]:
        return [moved for place in places if (moved := extract.place(*place))]

    return opinion._replace(
        passage=extract.text,
        places=kept(opinion.places),
        aspects=[
            JudgedStretch(*moved, sentiment)
            for start, end, sentiment in opinion.aspects
            if (moved := extract.place(start, end))
        ],
        foreign=kept(opinion.foreign),
        others=kept(opinion.others),
    )
