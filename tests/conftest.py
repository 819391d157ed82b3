import asyncio
from concurrent.futures import ThreadPoolExecutor

import pytest
from hypothesis import settings
from threadpoolctl import threadpool_limits

settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=40, database=None)
settings.load_profile("seeded")


@pytest.fixture(scope="session", autouse=True)
def one_blas_thread():
    """The test workers already keep every core busy."""
    threadpool_limits(1, "blas")


@pytest.fixture
def run_async():
    """`asyncio.run` on a thread of its own, since Playwright may already have a loop running on this one."""
    with ThreadPoolExecutor(1) as pool:
        yield lambda coroutine: pool.submit(asyncio.run, coroutine).result()
