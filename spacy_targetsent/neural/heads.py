"""The linear heads that read each piece's hidden state, for training and inference alike."""

import numpy as np

from ..labels import ENTITY_TAGS, SENTIMENTS

ASPECT_TAGS = ("O", "B", "I")
OWNER_WIDTH = 32
# Formats 1 and 2 have the first two. `owner` gives a query and a key, which link aspects to names.
HEAD_SIZES = {
    "sentiment": len(SENTIMENTS),
    "entity": len(ENTITY_TAGS),
    "aspect": len(ASPECT_TAGS),
    "subject": len(SENTIMENTS),
    "owner": 2 * OWNER_WIDTH,
}
_BUCKETS_A_SIDE = 6
N_DISTANCE_BUCKETS = 2 * _BUCKETS_A_SIDE + 1


def distance_buckets(distances: np.ndarray) -> np.ndarray:
    """Signed distances in pieces, on a log scale. Each bucket adds its own score to a link."""
    sizes = np.minimum(np.ceil(np.log2(np.abs(distances) + 1)), _BUCKETS_A_SIDE)
    return (_BUCKETS_A_SIDE + np.sign(distances) * sizes).astype(np.int64)
