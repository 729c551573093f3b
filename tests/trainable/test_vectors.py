import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from thinc.api import fix_random_seed

from spacy_targetsent.crf.vectors import build_context_layer


def texts_of(lengths, seed=0):
    random = np.random.default_rng(seed)
    return [random.normal(size=(length, 6)).astype(np.float32) for length in lengths]


def layer_for(sample, dropout=0.0):
    fix_random_seed(0)
    return build_context_layer(4, dropout).initialize(X=sample)


@given(st.lists(st.integers(0, 20), min_size=1, max_size=4))
def test_a_text_gets_the_same_vectors_alone_and_in_a_batch(lengths):
    layer, texts = layer_for(texts_of([30]), dropout=0.5), texts_of(lengths, seed=1)
    for text, vectors in zip(texts, layer.predict(texts), strict=True):
        assert vectors.shape == (len(text), layer.get_dim("nO"))
        assert np.allclose(vectors, layer.predict([text])[0], atol=1e-5)


def test_a_token_reads_fifteen_to_each_side():
    (text,) = texts_of([41])
    layer, changed = layer_for([text]), text.copy()
    changed[20] *= -1
    before, after = layer.predict([text, changed])
    assert np.flatnonzero(abs(before - after).max(1) > 1e-5).tolist() == list(range(5, 36))


def test_a_huge_or_constant_channel_does_not_drown_the_others():
    (text,) = texts_of([50])
    text[:, 1] = 3
    skewed = text.copy()
    skewed[:, 0] = 1000 * skewed[:, 0] + 500
    plain, other = (layer_for([rows]).predict([rows])[0] for rows in (text, skewed))
    assert np.allclose(plain, other, atol=0.01)


@pytest.mark.parametrize("name", ["W", "b"])
def test_the_gradient_is_that_of_the_outputs(name):
    texts = texts_of([3, 0, 20])
    layer, random = layer_for(texts, dropout=0.3), np.random.default_rng(0)

    def forward():
        fix_random_seed(1)
        return layer.begin_update(texts)

    outputs, backprop = forward()
    upstream = [random.normal(size=rows.shape).astype(np.float32) for rows in outputs]
    backprop(upstream)
    step = 1e-4 * random.normal(size=layer.get_param(name).shape).astype(np.float32)
    with layer.use_params({(layer.id, name): layer.get_param(name) + step}):
        change = ((np.vstack(forward()[0]) - np.vstack(outputs)) * np.vstack(upstream)).sum()
    assert (layer.get_grad(name) * step).sum() == pytest.approx(change, rel=0.02)


def test_bad_settings_and_examples_are_refused():
    with pytest.raises(ValueError, match="width"):
        build_context_layer(0, 0.1)
    with pytest.raises(ValueError, match="dropout"):
        build_context_layer(4, 1.0)
    with pytest.raises(ValueError, match="examples that have words"):
        layer_for(texts_of([0]))
