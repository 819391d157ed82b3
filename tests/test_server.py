import os
import textwrap
import time

from benchmarks import stage
from benchmarks.visitor import visit

APP = """
    import weakref
    from pathlib import Path

    import streamlit as st

    from algolens.ui import server


    class Belongings:
        pass


    def main():
        held = st.session_state["held"] = Belongings()
        held.itself = held  # as with a fit and its cache, only the garbage collector can free this
        weakref.finalize(held, Path("released").touch)


    app = st.App(main, lifespan=server.lifespan)
"""
TELLING_APP = """
    import socket
    from pathlib import Path

    import streamlit as st
    from starlette.middleware import Middleware

    from algolens.ui import server


    def telling(app):
        async def serve(scope, receive, send):
            if scope["type"] == "websocket":
                connection = receive.__self__.transport.get_extra_info("socket")
                Path("no delay").write_text(str(bool(connection.getsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY))))
            await app(scope, receive, send)

        return serve


    app = st.App(lambda: None, middleware=[server.MIDDLEWARE[0], Middleware(telling)])
"""


def test_an_idle_server_lets_go_of_its_last_visitor(tmp_path, run_async):
    (tmp_path / "app.py").write_text(textwrap.dedent(APP))

    async def come_and_go(url):
        async with visit(url) as visitor:
            assert not (await visitor.open("")).faults
            assert not (tmp_path / "released").exists()

    settings = {"STREAMLIT_SERVER_DISCONNECTED_SESSION_TTL": "1", "PYTHONPATH": str(stage.ROOT)}
    with stage.serve(cwd=tmp_path, env=settings) as server:
        run_async(come_and_go(server.url))
        patience = time.monotonic() + 90
        while not (tmp_path / "released").exists() and time.monotonic() < patience:
            time.sleep(0.2)
        assert (tmp_path / "released").exists()


def test_a_large_upload_never_touches_the_disk(tmp_path):
    spool = tmp_path / "spool"
    spool.mkdir()
    watcher = f"""
        import sys
        from pathlib import Path

        def notice(event, details):
            if event == "open" and str(details[0]).startswith({str(spool)!r}):
                Path({str(tmp_path / "opened")!r}).touch()

        sys.addaudithook(notice)
    """
    (tmp_path / "sitecustomize.py").write_text(textwrap.dedent(watcher))
    content = b"x,kind\n" + b"".join(b"%d.123456789012,%c\n" % (n % 977, b"ab"[n % 2]) for n in range(100_000))
    settings = {"TMPDIR": str(spool), "PYTHONPATH": os.pathsep.join([str(tmp_path), str(stage.ROOT)])}
    with stage.serve(env=settings) as server, stage.chromium() as browser:
        page = stage.open_page(browser, server.url + "data")
        (tmp_path / "opened").unlink(missing_ok=True)
        page.locator("input[type=file]").set_input_files({"name": "big.csv", "mimeType": "text/csv", "buffer": content})
        page.get_by_text("100,000").first.wait_for()
    assert len(content) > 2**20
    assert not (tmp_path / "opened").exists()


def test_the_browsers_socket_sends_without_delay(tmp_path, run_async):
    (tmp_path / "app.py").write_text(textwrap.dedent(TELLING_APP))

    async def come(url):
        async with visit(url) as visitor:
            await visitor.open("")

    with stage.serve(cwd=tmp_path, env={"PYTHONPATH": str(stage.ROOT)}) as server:
        run_async(come(server.url))
    assert (tmp_path / "no delay").read_text() == "True"
