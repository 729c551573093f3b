"""Training losses and their gradients. `observed` marks the states that the gold allows."""

import numpy as np

from .inference import Graph, Potentials, infer

_NUDGE = 1e-2
# A difference between nudged beliefs needs them far more exact than the nudge.
_RISK_TOLERANCE = 1e-6


def likelihood(
    graph: Graph, potentials: Potentials, tag_of_state: np.ndarray, observed: np.ndarray
) -> tuple[float, Potentials]:
    """Negative log-likelihood, with whatever the gold leaves open summed out."""
    free = infer(graph, potentials, tag_of_state)
    clamped = infer(graph, clamp(potentials, observed), tag_of_state)
    gradient = Potentials(*map(np.subtract, free.expected, clamped.expected))
    return free.log_partition - clamped.log_partition, gradient


def risk(
    graph: Graph, potentials: Potentials, tag_of_state: np.ndarray, observed: np.ndarray
) -> tuple[float, Potentials]:
    """The squared error of the beliefs themselves, approximate as they are.

    Beliefs are the gradient of (Bethe) log Z, so their Jacobian is symmetric. The gradient of the
    risk is therefore how the beliefs change when the scores are nudged along d risk / d beliefs.
    """
    beliefs = infer(graph, potentials, tag_of_state, _RISK_TOLERANCE).expected.tokens
    wrong = beliefs * ~observed
    missing = wrong.sum(1, keepdims=True)
    direction = 2 * (wrong - missing * observed)

    def nudged(step: float) -> Potentials:
        moved = potentials._replace(tokens=potentials.tokens + step * direction)
        return infer(graph, moved, tag_of_state, _RISK_TOLERANCE).expected

    changes = map(np.subtract, nudged(_NUDGE), nudged(-_NUDGE))
    gradient = Potentials(*(change / (2 * _NUDGE) for change in changes))
    return float((wrong**2).sum() + (missing**2).sum()), gradient


def clamp(potentials: Potentials, allowed: np.ndarray) -> Potentials:
    return potentials._replace(tokens=np.where(allowed, potentials.tokens, -np.inf))


OBJECTIVES = {"likelihood": likelihood, "risk": risk}
