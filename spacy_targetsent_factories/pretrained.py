"""A pretrained encoder that a config can name. As in `functions`, the package is imported late."""

from spacy.util import registry
from thinc.api import Model, chain


@registry.architectures("targetsent.PretrainedEncoder.v1")
def pretrained_encoder(
    name: str, layers: int = 8, width: int = 128, dropout: float = 0.25, threads: int | None = None
) -> Model:
    from spacy_targetsent.crf.vectors import build_context_layer
    from spacy_targetsent.training.frozen import build_pretrained_encoder

    encoder = build_pretrained_encoder(name, layers, threads)
    return chain(encoder, build_context_layer(width, dropout))
