import numpy as np
from hypothesis import given
from hypothesis import strategies as st
from scipy.special import expit

from pagesieve.training.meaning.corrections import _likeliest_weights


@given(st.integers(0, 2**32), st.integers(1, 12), st.floats(0.1, 15))
def test_weights_reach_the_mode_however_sure_and_wrong_the_model_is(seed, size, sureness):
    chance = np.random.default_rng(seed)
    pages = chance.random((size, 4))
    covariance = 30 * pages @ pages.T + np.eye(size)
    margins = chance.normal(size=size) * sureness
    targets = chance.integers(2, size=size).astype(float)

    weights = _likeliest_weights(covariance, margins, targets, start=np.zeros(size))
    assert np.allclose(weights, targets - expit(margins + covariance @ weights), atol=0.02)
