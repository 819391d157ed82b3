from concurrent.futures import ThreadPoolExecutor
from threading import Barrier

from algos.lazy import cached_property


def test_two_objects_work_out_their_values_at_once_and_keep_them():
    both_inside = Barrier(2, timeout=30)

    class Slow:
        @cached_property
        def value(self):
            return both_inside.wait()

    objects = Slow(), Slow()
    with ThreadPoolExecutor(2) as pool:
        values = list(pool.map(lambda each: each.value, objects))
    assert sorted(values) == [0, 1]
    assert [each.value for each in objects] == values
