"""PIPE, JOINT and COLL, as three ways to lay out the same kind of field."""

from collections.abc import Iterator, Sequence
from itertools import product
from typing import Literal, NamedTuple

import numpy as np

from .fields import NO_SENTIMENT, OUTSIDE, Field, State, begin_tag, is_inside, may_follow
from .inference import Graph, best_path, infer
from .objectives import OBJECTIVES, clamp

Strategy = Literal["pipe", "joint", "coll"]
Objective = Literal["likelihood", "risk"]


class TaggedSpan(NamedTuple):
    """Tokens counted through the batch, and the numbers of a type and of a sentiment."""

    start: int
    end: int
    kind: int = 0
    sentiment: int = NO_SENTIMENT


class Scores(NamedTuple):
    """What the network gives: (tokens, columns) and the factor weights. Or their gradients."""

    tokens: np.ndarray
    weights: np.ndarray


class Crf:
    """Finds entities with the first of its fields, and their sentiment with the last."""

    def __init__(self, strategy: Strategy, types: Sequence[str], sentiments: Sequence[str]) -> None:
        self.sentiments = sentiments
        self.fields = _lay_out(strategy, types, sentiments)
        self.columns = [name for field in self.fields for name in field.columns]
        # (sentiments, columns): the columns that speak for each sentiment.
        self.sentiment_columns = [
            [name.split("+")[-1] == sentiment for name in self.columns] for sentiment in sentiments
        ]
        self.is_sentiment_only = np.isin(self.columns, sentiments)
        self.n_weights = sum(field.n_weights for field in self.fields)

    def loss(
        self, graph: Graph, scores: Scores, gold: Sequence[TaggedSpan], objective: Objective
    ) -> tuple[float, Scores]:
        tags, sentiments = np.full((2, len(scores.tokens)), [[OUTSIDE], [NO_SENTIMENT]])
        for start, end, kind, sentiment in gold:
            tags[start:end] = begin_tag(kind) + 1
            tags[start] = begin_tag(kind)
            sentiments[start:end] = sentiment

        total, gradients = 0.0, []
        for field, own in zip(self.fields, self._split(scores), strict=True):
            # PIPE's second field is given the entities, each as a chain of its own.
            is_given = field is not self.fields[0]
            rows = (tags != OUTSIDE) | (not is_given)
            part = Graph.chains(_lengths(gold)) if is_given else graph
            potentials = field.potentials(part, own.tokens[rows], own.weights)
            if is_given:
                potentials = clamp(potentials, field.states_with(tags[rows]))
            observed = field.states_with(tags[rows], sentiments[rows])
            loss, gradient = OBJECTIVES[objective](part, potentials, field.tags, observed)
            d_tokens = np.zeros_like(own.tokens)
            d_tokens[rows], d_weights = field.backpropagate(gradient)
            gradients.append((d_tokens, d_weights))
            total += loss
        return total, Scores(*map(np.hstack, zip(*gradients, strict=True)))

    def find(self, graph: Graph, scores: Scores, entity_bias: float = 0.0) -> list[TaggedSpan]:
        """The well-formed tags with the most expected to be right, the sentiment summed out."""
        field = self.fields[0]
        potentials = field.potentials(graph, *next(self._split(scores)))
        potentials.tokens[:, field.tags != OUTSIDE] += entity_bias
        marginals = infer(graph, potentials, field.tags).expected.tokens
        gains = marginals @ np.eye(field.n_tags)[field.tags]
        gains[np.ix_(graph.starts[graph.lengths > 0], is_inside(np.arange(field.n_tags)))] = -np.inf
        tags = best_path(graph, gains, may_follow(field.n_tags))
        edges = np.flatnonzero(~is_inside(np.append(tags, OUTSIDE)))
        found = np.column_stack([edges[:-1], edges[1:], (tags[edges[:-1]] - 1) // 2])
        return [TaggedSpan(*row) for row in found[found[:, 2] >= 0].tolist()]

    def sentiment(self, scores: Scores, mentions: Sequence[TaggedSpan]) -> np.ndarray:
        """Marginals (mentions, sentiments), given that each is an entity of any type."""
        field, (*_, own) = self.fields[-1], self._split(scores)
        # Each is a chain of its own between two O tokens, so mentions may overlap.
        graph = Graph.chains(_lengths(mentions) + 2)
        firsts, lasts = graph.starts + 1, graph.starts + graph.lengths - 1
        shifts = np.array([mention.start for mention in mentions], np.intp) - firsts
        rows = np.arange(graph.lengths.sum()) + shifts[graph.sequence_of]
        allowed = np.tile(is_inside(field.tags), (len(rows), 1))
        allowed[firsts] = field.tags % 2 == 1
        allowed[graph.starts] = allowed[lasts] = field.tags == OUTSIDE
        tokens = own.tokens.take(rows, axis=0, mode="clip")
        potentials = clamp(field.potentials(graph, tokens, own.weights), allowed)
        marginals = infer(graph, potentials, field.tags).expected.tokens[firsts]
        return marginals @ (field.sentiments[:, None] == np.arange(len(self.sentiments)))

    def top_features(
        self, names: Sequence[str], weights: np.ndarray, n: int
    ) -> dict[str, list[tuple[str, float]]]:
        """Only differences count, so each weight is taken from the mean of its rivals'."""
        top = {}
        for column, label in enumerate(self.columns):
            rivals = self.is_sentiment_only == self.is_sentiment_only[column]
            own = weights[:, column] - weights[:, rivals].mean(1)
            order = np.argsort(-own)
            top[label] = [(names[i], float(own[i])) for i in [*order[:n], *order[::-1][:n]]]
        return top

    def _split(self, scores: Scores) -> Iterator[Scores]:
        column = weight = 0
        for field in self.fields:
            yield Scores(
                scores.tokens[:, column : column + len(field.columns)],
                scores.weights[weight : weight + field.n_weights],
            )
            column += len(field.columns)
            weight += field.n_weights


def _lengths(mentions: Sequence[TaggedSpan]) -> np.ndarray:
    return np.array([mention.end - mention.start for mention in mentions], np.intp)


def _lay_out(strategy: Strategy, types: Sequence[str], sentiments: Sequence[str]) -> list[Field]:
    names = ["O", *(f"{edge}-{kind}" for kind in types for edge in "BI")]
    pairs = [State(*pair) for pair in product(range(len(names)), range(len(sentiments)))]
    collapsed = [State(OUTSIDE), *(state for state in pairs if state.tag != OUTSIDE)]

    def tag(state: State) -> list[str]:
        return [names[state.tag]]

    def sentiment(state: State) -> list[str]:
        return [] if state.sentiment == NO_SENTIMENT else [sentiments[state.sentiment]]

    def by_tag(state: State) -> int:
        return state.tag

    if strategy == "joint":
        return [Field(pairs, lambda state: tag(state) + sentiment(state), by_tag)]
    if strategy == "coll":
        return [Field(collapsed, lambda state: ["+".join(tag(state) + sentiment(state))], tuple)]
    entities = Field([State(number) for number in range(len(names))], tag, by_tag)
    return [entities, Field(collapsed, sentiment, by_tag)]
