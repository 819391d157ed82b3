import asyncio

import pytest
from streamlit.proto.BackMsg_pb2 import BackMsg
from streamlit.proto.ForwardMsg_pb2 import ForwardMsg

from algolens.ui import gathering
from algolens.ui.turns import Queue, Turn

WHOLE_PAGE, PART = ForwardMsg.FINISHED_SUCCESSFULLY, ForwardMsg.FINISHED_FRAGMENT_RUN_SUCCESSFULLY


def run(name, how, is_frame=True):
    text = ForwardMsg()
    text.delta.new_element.markdown.body = f"{name} {gathering.MORE_TO_COME * is_frame}"
    return [text, ForwardMsg(script_finished=how)]


def delivered(run_async, *runs):
    """What reaches the browser at once, and what in the end."""
    request, sent = BackMsg(), []
    request.rerun_script.SetInParent()

    async def receive():
        return {"bytes": request.SerializeToString()}

    async def send(message):
        parsed = ForwardMsg.FromString(message["bytes"])
        kind = parsed.WhichOneof("type")
        sent.extend([] if kind == "script_finished" else parsed.delta.new_element.markdown.body.split()[:1] or [kind])

    async def converse():
        gatherer = gathering.Gatherer(receive, send, Turn(Queue()))
        for messages in runs:
            await gatherer.receive()
            for message in messages:
                await gatherer.send({"bytes": message.SerializeToString()})
        at_once = list(sent)
        await asyncio.sleep(1.5 * gathering.FOR_THE_NEXT_FRAME)
        return at_once, sent

    return run_async(converse())


def test_only_the_last_of_a_string_of_frames_is_sent(run_async):
    assert delivered(run_async, run("one", PART), run("two", PART), run("three", PART)) == ([], ["three"])


@pytest.mark.parametrize("kept", [run("kept", WHOLE_PAGE), run("kept", PART, is_frame=False)])
def test_no_other_run_is_skipped(run_async, kept):
    assert delivered(run_async, kept, run("one", PART), run("two", PART))[1] == ["kept", "two"]


def test_an_answer_in_the_middle_of_a_skipped_frame_still_arrives(run_async):
    answer = ForwardMsg()
    answer.file_urls_response.response_id = "upload"
    assert delivered(run_async, [answer, *run("one", PART)], run("two", PART))[1] == ["file_urls_response", "two"]


def test_a_long_run_is_not_held_to_its_end(run_async):
    assert delivered(run_async, run("progress", WHOLE_PAGE)[:1])[1] == ["progress"]


def test_a_long_movement_sends_no_text_until_it_ends_unless_something_else_waits(run_async, monkeypatch):
    monkeypatch.setattr(gathering, "AT_MOST", -1)
    assert delivered(run_async, run("one", PART), run("two", PART)) == ([], ["two"])
    answer = ForwardMsg()
    answer.file_urls_response.response_id = "upload"
    assert delivered(run_async, [answer, *run("one", PART)])[0] == ["file_urls_response", "one"]
