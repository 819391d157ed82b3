import pytest
from threadpoolctl import threadpool_info, threadpool_limits

from algos import LDA, FitError
from algos.blas import one_blas_thread


def threads():
    return [library["num_threads"] for library in threadpool_info() if "numpy" in library["filepath"]]


def test_the_callers_threads_come_back_after_the_last_fit_even_if_it_fails():
    with threadpool_limits(2, "blas"):
        before = threads()
        with one_blas_thread:
            LDA().fit([[0], [1], [3], [5]], [0, 0, 1, 1])
            assert threads() == [1] * len(before)
        with pytest.raises(FitError):
            LDA(priors=[1, 1, 1]).fit([[0], [1], [3], [5]], [0, 0, 1, 1])
        assert threads() == before
