import numpy as np
import pytest
from scipy.spatial.distance import cdist

from algos.svm.kernels import RBF, Kernel
from algos.svm.sums import WORTH_SHARING, KernelSums


@pytest.mark.parametrize("gamma", [1e-4, 0.2, 1.5, 40.0])
@pytest.mark.parametrize("offset", [0, 1e4])
def test_many_rbf_values_keep_their_digits(gamma, offset):
    random = np.random.default_rng(0)
    X, weights = offset + random.normal(size=(1000, 5)), random.uniform(size=300)
    assert len(X) * len(weights) > WORTH_SHARING
    found = KernelSums.single(Kernel(RBF, gamma, 3, 0.0), X[:300], weights).at(X)[:, 0]
    expected = np.exp(-gamma * cdist(X, X[:300], "sqeuclidean")) @ weights
    np.testing.assert_allclose(found, expected, rtol=1e-13, atol=1e-14)
