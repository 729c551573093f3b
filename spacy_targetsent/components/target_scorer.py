"""`target_scorer`: the lexicon score toward each target, word by word."""

from math import isfinite
from typing import Any

from spacy.language import Language
from spacy.pipeline import Pipe
from spacy.tokens import Doc

from ..knowledge.marking import mentions_by_target, token_scores
from ..knowledge.posts import Post
from ..knowledge.scoring import Places, ScoredPost
from ..lexicon.attributes import claim_attributes


@Language.factory(
    "target_scorer",
    requires=["token._.lexicon_score", "doc.spans"],
    assigns=["span._.on_target_score", "span._.on_target_words"],
    default_config={"negation": True},
)
def make_target_scorer(nlp: Language, name: str, negation: bool) -> "TargetScorer":
    return TargetScorer(name, negation=negation)


class TargetScorer(Pipe):
    """Weights each token's lexicon score by its distance from the target or a competitor."""

    def __init__(self, name: str = "target_scorer", *, negation: bool = True) -> None:
        claim_attributes()
        self.name = name
        self.negation = negation

    def __call__(self, doc: Doc) -> Doc:
        targets = mentions_by_target(doc, self.name)
        if not targets:
            return doc
        post = Post.from_doc(doc)
        scored = ScoredPost(post, token_scores(doc), negation=self.negation)
        texts = {token: doc[token].text for token in scored.scores}
        for mentions in targets.values():
            explained: list[dict[str, Any]] = [
                {
                    "text": texts[word.token],
                    "start": post.starts[word.token],
                    "lexicon_score": word.score,
                    "to_target": word.to_target,
                    "to_competitor": word.to_competitor if isfinite(word.to_competitor) else None,
                    "score": word.on_target_score,
                }
                for word in scored.words(Places.from_doc(doc, mentions))
            ]
            total = float(sum(word["score"] for word in explained))
            for mention in mentions:
                mention._.on_target_score = total
                mention._.on_target_words = explained
        return doc
