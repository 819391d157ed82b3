"""From the command to the home page, on a first start and a second: python -m benchmarks.start"""

import tempfile
import time

from benchmarks import stage

LATER_STARTS = 5


def main() -> None:
    with tempfile.TemporaryDirectory() as kernels, stage.chromium() as browser:
        # As a user has it: Python keeps its bytecode, and the first start finds no compiled kernels.
        env = {"NUMBA_CACHE_DIR": kernels, "PYTHONDONTWRITEBYTECODE": ""}
        for which in ("first", *["later"] * LATER_STARTS):
            page = browser.new_page()
            page.set_default_timeout(stage.PATIENCE_MS)
            start = time.perf_counter()
            with stage.serve(env=env) as server:
                page.goto(server.url, wait_until="commit")
                # Checked at every frame, where waiting for a selector would check only twice a second.
                page.wait_for_function("document.querySelector('.st-key-card-data')")
                cards = time.perf_counter() - start
                stage.settle(page)
                pictures = time.perf_counter() - start
                print(f"{which} start: home page after {cards:.1f} s, all its pictures after {pictures:.1f} s")
            page.context.close()


if __name__ == "__main__":
    main()
