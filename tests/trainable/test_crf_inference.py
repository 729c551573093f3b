"""Marginals and gradients against brute-force enumeration on small graphs."""

from itertools import product

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy.special import logsumexp

from spacy_targetsent.crf import inference
from spacy_targetsent.crf.fields import may_follow
from spacy_targetsent.crf.inference import Graph, Potentials, best_path, infer
from spacy_targetsent.crf.objectives import likelihood, risk
from spacy_targetsent.crf.strategies import Crf, Scores, TaggedSpan

TAGS = np.array([0, 1, 1, 2])


def graph_with(lengths, skips=()):
    return Graph(np.array(lengths), np.array(skips, int).reshape(-1, 2))


CHAINS = graph_with([3, 0, 1, 2])
LOOP = graph_with([5], [(0, 3)])
LOOPS = graph_with([6], [(0, 2), (2, 5)])


def random_potentials(graph, seed, spread=1.0):
    random = np.random.default_rng(seed)
    tokens = random.normal(size=(graph.lengths.sum(), 4))
    return Potentials(tokens, spread * random.normal(size=(4, 4)), random.normal(size=(3, 3)))


def enumerate_all(graph, potentials, tags=TAGS):
    """Every assignment of states, with its score."""
    n_tokens, n_states = potentials.tokens.shape
    states = np.array(list(product(range(n_states), repeat=n_tokens)))
    scores = potentials.tokens[np.arange(n_tokens), states].sum(1)
    for i in set(range(1, n_tokens)) - set(np.cumsum(graph.lengths)):
        scores += potentials.chain[states[:, i - 1], states[:, i]]
    for i, j in graph.skips:
        scores += potentials.skip[tags[states[:, i]], tags[states[:, j]]]
    return states, scores


def exact_marginals(graph, potentials):
    states, scores = enumerate_all(graph, potentials)
    return np.einsum("a,ats->ts", np.exp(scores - logsumexp(scores)), np.eye(4)[states])


def numeric_gradient(function, arrays, step=1e-4):
    gradients = [np.zeros_like(array) for array in arrays]
    for array, gradient in zip(arrays, gradients, strict=True):
        for index in np.ndindex(array.shape):
            for sign in (1, -1):
                array[index] += sign * step
                gradient[index] += sign * function() / (2 * step)
                array[index] -= sign * step
    return gradients


def partly_observed(graph):
    """The gold gives each token's tag, which leaves two states open for tag 1."""
    return (np.arange(graph.lengths.sum()) % 3)[:, None] == TAGS


@settings(max_examples=25, deadline=None, derandomize=True)
@given(
    st.lists(st.integers(0, 3), min_size=1, max_size=3).filter(lambda n: 0 < sum(n) < 7),
    st.integers(0, 99),
)
def test_chains_are_exact(lengths, seed):
    graph = graph_with(lengths)
    potentials = random_potentials(graph, seed)
    beliefs = infer(graph, potentials, TAGS)
    assert np.allclose(beliefs.expected.tokens, exact_marginals(graph, potentials))
    assert beliefs.log_partition == pytest.approx(logsumexp(enumerate_all(graph, potentials)[1]))


@pytest.mark.parametrize("block", [1, 2, 7])
@pytest.mark.parametrize("stickiness", [0, 30])
def test_cutting_long_sequences_into_blocks_changes_nothing(monkeypatch, block, stickiness):
    def beliefs():
        graph = graph_with([40, 0, 7, 15], [(0, 30), (12, 39), (48, 60)])
        tokens, chain, skip = random_potentials(graph, 0)
        # A chain that keeps its state forgets nothing, and needs a sweep for every block.
        return infer(graph, Potentials(tokens, chain + stickiness * np.eye(4), skip), TAGS)

    whole = beliefs()
    monkeypatch.setattr(inference, "_BLOCK_TOKENS", block)
    cut = beliefs()
    assert cut.log_partition == pytest.approx(whole.log_partition)
    assert all(map(np.allclose, cut.expected, whole.expected))


def test_skip_edges_are_exact_where_they_close_no_loop():
    # With uniform chain factors, the skip edges alone are a tree.
    potentials = random_potentials(LOOPS, 0, spread=0)
    beliefs = infer(LOOPS, potentials, TAGS, 1e-10)
    assert np.allclose(beliefs.expected.tokens, exact_marginals(LOOPS, potentials))
    assert beliefs.log_partition == pytest.approx(logsumexp(enumerate_all(LOOPS, potentials)[1]))


@pytest.mark.parametrize("seed", range(3))
@pytest.mark.parametrize("graph", [LOOP, LOOPS])
def test_loops_are_close_and_better_than_ignoring_the_skips(graph, seed):
    potentials = random_potentials(graph, seed, spread=0.5)
    exact = exact_marginals(graph, potentials)
    error = np.abs(infer(graph, potentials, TAGS).expected.tokens - exact).max()
    without = infer(Graph.chains(graph.lengths), potentials, TAGS).expected.tokens
    assert error < 0.03
    assert error < np.abs(without - exact).max() / 3


def test_a_sequence_does_not_depend_on_its_batch():
    both = graph_with([5, 6], [(0, 3), (5, 7), (7, 10)])
    potentials = random_potentials(both, 1, spread=2)
    alone = infer(LOOP, potentials._replace(tokens=potentials.tokens[:5]), TAGS).expected.tokens
    assert np.allclose(infer(both, potentials, TAGS).expected.tokens[:5], alone, atol=1e-12, rtol=0)


@pytest.mark.parametrize(("graph", "spread"), [(CHAINS, 1), (LOOP, 0)])
def test_losses_and_gradients_match_enumeration(graph, spread):
    potentials, observed = random_potentials(graph, 2, spread), partly_observed(graph)

    def exact_likelihood():
        states, scores = enumerate_all(graph, potentials)
        agrees = observed[np.arange(len(observed)), states].all(1)
        return logsumexp(scores) - logsumexp(scores[agrees])

    def exact_risk():
        marginals = exact_marginals(graph, potentials)
        return ((1 - (marginals * observed).sum(1)) ** 2).sum() + (marginals[~observed] ** 2).sum()

    for objective, exact in [(likelihood, exact_likelihood), (risk, exact_risk)]:
        loss, gradient = objective(graph, potentials, TAGS, observed)
        tokens, chain, skip = numeric_gradient(exact, potentials)
        assert loss == pytest.approx(exact(), abs=1e-3)
        assert np.allclose(gradient.tokens, tokens, atol=2e-3)
        assert np.allclose(gradient.skip, skip, atol=2e-3)
        # Moving a chain factor closes the loop, where beliefs are no longer exact.
        assert len(graph.skips) or np.allclose(gradient.chain, chain, atol=2e-3)


@pytest.mark.parametrize("objective", ["likelihood", "risk"])
@pytest.mark.parametrize("strategy", ["pipe", "joint", "coll"])
def test_each_strategy_follows_the_gradient_of_its_own_loss_on_a_loop(strategy, objective):
    crf = Crf(strategy, ["X"], ["neutral", "subjective"])
    random = np.random.default_rng(3)
    scores = Scores(
        random.normal(size=(5, len(crf.columns))), random.normal(size=crf.n_weights) / 2
    )
    gold = [TaggedSpan(0, 2, 0, 1), TaggedSpan(3, 4)]
    gradient = crf.loss(LOOP, scores, gold, objective)[1]
    for _ in range(3):
        way = Scores(*(random.normal(size=part.shape) for part in scores))
        ahead, behind = (
            crf.loss(
                LOOP,
                Scores(*(a + step * b for a, b in zip(scores, way, strict=True))),
                gold,
                objective,
            )[0]
            for step in (1e-3, -1e-3)
        )
        slope = sum((a * b).sum() for a, b in zip(gradient, way, strict=True))
        assert slope == pytest.approx((ahead - behind) / 2e-3, abs=0.02)


@pytest.mark.parametrize("strategy", ["pipe", "joint", "coll"])
def test_a_mention_s_sentiment_is_its_marginal_given_the_tags(strategy):
    crf = Crf(strategy, ["X"], ["negative", "neutral", "positive"])
    random = np.random.default_rng(4)
    scores = Scores(random.normal(size=(4, len(crf.columns))), random.normal(size=crf.n_weights))
    field, graph = crf.fields[-1], graph_with([4])
    own = scores.tokens[:, -len(field.columns) :], scores.weights[-field.n_weights :]
    states, totals = enumerate_all(graph, field.potentials(graph, *own), field.tags)
    fits = (field.tags[states] == [0, 1, 2, 0]).all(1)
    exact = np.bincount(field.sentiments[states[fits, 1]], np.exp(totals[fits]))
    assert np.allclose(crf.sentiment(scores, [TaggedSpan(1, 3)])[0], exact / exact.sum())


def test_extreme_scores_stay_finite():
    crf = Crf("joint", ["X"], ["neutral", "subjective"])
    tokens = 3000 * np.random.default_rng(5).normal(size=(6, len(crf.columns)))
    loss, gradient = crf.loss(LOOPS, Scores(tokens, np.zeros(crf.n_weights)), [], "likelihood")
    assert np.isfinite([loss, *gradient.tokens.ravel(), *gradient.weights]).all()


@pytest.mark.parametrize("seed", range(5))
def test_best_path_is_the_best_that_is_well_formed(seed):
    gains = np.random.default_rng(seed).random((6, 3))
    barrier = np.where(may_follow(3), 0, -np.inf)
    states, totals = enumerate_all(CHAINS, Potentials(gains, barrier, barrier))
    assert best_path(CHAINS, gains, may_follow(3)).tolist() == states[totals.argmax()].tolist()
