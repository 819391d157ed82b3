"""Keeping NumPy's linear algebra to one thread for a while."""

from contextlib import ContextDecorator
from threading import Lock

import numpy  # noqa: F401 (its library must be loaded to be found)
from threadpoolctl import ThreadpoolController


class OneBlasThread(ContextDecorator):
    """On small matrices, BLAS's threads take longer to wake than the work takes, and then spin on a core."""

    def __init__(self) -> None:
        self._libraries = ThreadpoolController().select(user_api="blas").lib_controllers
        self._lock, self._n_inside = Lock(), 0

    def __enter__(self) -> None:
        with self._lock:
            self._n_inside += 1
            if self._n_inside == 1:
                self._before = [library.get_num_threads() for library in self._libraries]
                for library in self._libraries:
                    library.set_num_threads(1)

    def __exit__(self, *error: object) -> None:
        with self._lock:
            self._n_inside -= 1
            if self._n_inside == 0:
                for library, n_threads in zip(self._libraries, self._before, strict=True):
                    library.set_num_threads(n_threads)


one_blas_thread = OneBlasThread()
