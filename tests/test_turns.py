import asyncio

from algolens.ui.turns import Queue, Turn


def order_of(run_async, *visits):
    """Each visit is a name, and whether that run ever ends."""
    events, queue = [], Queue()

    async def visit(name, ends):
        turn = Turn(queue)
        await turn.take()
        events.append(f"{name} starts")
        await asyncio.sleep(0)
        if ends:
            events.append(f"{name} ends")
            turn.end()
            turn.end()

    async def everyone():
        await asyncio.wait_for(asyncio.gather(*(visit(*each) for each in visits)), 30)

    run_async(everyone())
    return events


def test_runs_go_one_at_a_time_in_the_order_asked(run_async):
    assert order_of(run_async, ("a", True), ("b", True)) == ["a starts", "a ends", "b starts", "b ends"]


def test_a_run_that_never_ends_holds_up_nobody_for_long(run_async):
    assert order_of(run_async, ("a", False), ("b", True)) == ["a starts", "b starts", "b ends"]
