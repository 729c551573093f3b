"""What a column's name says about its role: the text, the date, the author and so on."""

import re
from functools import lru_cache

from ..folding import fold


def _words(text: str) -> frozenset[str]:
    return frozenset(text.split())


COMMENT_WORDS = _words("comment comments comentario comentarios")
THREAD_WORDS = _words("post submission thread")
_TITLES = "title headline subject titulo titular asunto encabezado"
# For each role, groups of names from the surest down; names in one group are equally likely.
# A name is written without spaces or accents. With a star, it is one word of a longer name.
_NAMES = {
    "text": (
        "fulltext",
        "text texto textoriginal",
        "tweettext reviewtext posttext commenttext messagetext reviewbody commentbody rawcontent "
        "reviewcontent articlebody textdisplay hitsentence",
        "tweet tweets content body message review reviews comment comments post posts sentence "
        "feedback selftext caption article document opinion verbatim soundbitetext narrative "
        "tuit contenido mensaje comentario comentarios resena resenas cuerpo noticia opiniones",
        "*text *texto *tweet *content *body *message *review *reviews *comment *comments *selftext "
        "*sentence *feedback *narrative *utterance *transcript *comentario *comentarios *mensaje "
        "*resena *contenido *opinion pros cons",
        "description desc descripcion snippet summary resumen abstract answer response respuesta "
        "*description",
        " ".join(f"{title} *{title}" for title in _TITLES.split()),
    ),
    "title": (" ".join(f"{title} *{title}" for title in _TITLES.split()), "summary *summary"),
    "date": (
        "postdate",
        "createdat created tweetcreated createdutc createdtime createtime createdon creationdate",
        "date fecha datetime postedat publishedat published posted reviewdate dateposted pubdate "
        "publisheddate datepublished",
        "timestamp timestampms at time",
        "*created *create *published *posted *publicacion *creacion *submit *submitted",
        "*date *fecha *datetime *timestamp *time *utc *at *day *dia *ts",
    ),
    "author": (
        "postauthor",
        "screenname userscreenname authorusername userusername authorhandle",
        "author autor username handle ownerusername userposted influencer",
        "user usuario authorname reviewer authordisplayname reviewername profilename actor from",
        "*author *autor *username *usuario *reviewer *commenter *sender *nickname",
        "displayname login acct uniqueid consumername customername customer fromname cliente",
        "authorid userid reviewerid",
        "name",
    ),
    "id": ("idstr", "tweetid statusid reviewid commentid cid idresena", "id", "postid uri"),
    "target": ("target objetivo", "entity aspect entidad term targetentity", "brand marca"),
    "mention": ("mention",),
    "sentiment": ("sentiment sentimiento", "label polarity etiqueta polaridad", "*sentiment"),
    "start": ("start startchar startoffset", "from begin inicio"),
    "end": ("end endchar endoffset", "to fin"),
}
_GROUPS = {role: list(map(_words, groups)) for role, groups in _NAMES.items()}

# Words that show a column to be about something other than the post itself.
_ELSEWHERE = _words(
    "parent quoted quote retweeted retweet reply replied referenced includes mentions mentioned "
    "entities media place card link attachments embed video product channel developer"
)
_FOREIGN = {
    "text": _ELSEWHERE
    | _words(
        "owner bio profile alt flair hashtags clean cleaned processed preprocessed masked tokens "
        "tokenized lemmatized stemmed translated translation limpio extended"
    ),
    "title": _ELSEWHERE | _words("user author job app game movie book page thread forum source"),
    "date": _ELSEWHERE
    | _words(
        "user author account owner profile joined birth updated update edited modified indexed "
        "scraped collected retrieved crawled fetched exported added visit experienced experience "
        "flown stay response"
    ),
    "author": _ELSEWHERE,
    "id": _ELSEWHERE | _words("user author owner account from"),
}
# A name that ends in one of these is about the role, as in "comment_count" and "author_url".
_ATTRIBUTES = _words(
    "count url urls link type lang language location country source score rating width length "
    "category sentiment label confidence gold zone timezone image picture avatar verified "
    "followers flair color coord"
)
_ATTRIBUTES_OF = {
    "text": _ATTRIBUTES | _words("id ids date time created at author name user"),
    "author": _ATTRIBUTES | _words("description bio text comment review date created at"),
    "date": _ATTRIBUTES,
    "sentiment": _words("score confidence gold"),
}
# Some APIs wrap each value: {"content": {"label": "…"}}, {"content": {"rendered": "…"}}.
_WRAPPING = re.compile(r"(?<=.)\.(?:label|rendered|value|\$date|\$t)$")


@lru_cache(maxsize=20_000)
def rank_for(role: str, name: str) -> int:
    """How sure the name is for the role: 0 if it says nothing, more for a surer name."""
    *parents, own = path_of(_WRAPPING.sub("", name) if role != "sentiment" else name)
    if not own or own[-1] in _ATTRIBUTES_OF.get(role, ()) or own[0] in ("is", "has", "n", "num"):
        return 0
    spellings = {"".join(own), "".join((*parents[-1], *own)) if parents else ""}
    if role == "text" and own[-1] in _TITLES.split():
        own = own[-1:]
    if len(own) <= 4:
        # Under "author", a field such as "name" or "acct" is the author's.
        inherited = parents[-1] if parents and role == "author" else ()
        spellings |= {f"*{word}" for word in (*own, *inherited)}
    groups = _GROUPS[role]
    return next((len(groups) - i for i, group in enumerate(groups) if group & spellings), 0)


def is_foreign(role: str, name: str) -> bool:
    """Whether the column describes something else: a quoted post, an account or an edit."""
    words = set(words_of(name))
    is_profile = role == "text" and bool(words & {"user", "author", "account"})
    return bool(words & _FOREIGN.get(role, frozenset())) or (is_profile and "description" in words)


def is_name_for(role: str, cell: str) -> bool:
    """Whether a cell is exactly one of the usual names for the role, and so is in a header."""
    return len(cell) < 40 and any("".join(words_of(cell)) in group for group in _GROUPS[role])


def is_column_name(cell: str) -> bool:
    return any(is_name_for(role, cell) for role in _GROUPS)


def words_of(name: str) -> tuple[str, ...]:
    return tuple(word for part in path_of(name) for word in part)


@lru_cache(maxsize=20_000)
def path_of(name: str) -> tuple[tuple[str, ...], ...]:
    """The words of each level of a name such as `user.screenName` or `author/name`."""
    spaced = fold(re.sub("(?<=[a-z])(?=[A-Z])", " ", name)).replace("ñ", "n")
    return tuple(tuple(re.findall(r"[^\W_]+", part)) for part in re.split(r"[./](?=\S)", spaced))
