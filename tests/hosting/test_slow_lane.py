import asyncio
from concurrent.futures import ThreadPoolExecutor

from ginricky.hosting.slow_lane import with_slow_lane


def test_a_post_that_hangs_holds_up_only_its_own_kind():
    started = []

    async def scene():
        may_end = asyncio.Event()

        async def application(scope, receive, send):
            started.append(scope["name"])
            await may_end.wait()

        serve = with_slow_lane(application, ("/messages/",))
        requests = {
            "first": ("POST", "/messages/1/"),
            "second": ("POST", "/messages/2/"),
            "reading": ("GET", "/messages/1/"),
            "a move": ("POST", "/live/"),
        }
        async with asyncio.TaskGroup() as tasks:
            for name, (method, path) in requests.items():
                tasks.create_task(serve({"name": name, "method": method, "path": path}, None, None))
            for _ in range(10):
                await asyncio.sleep(0)
            assert set(started) == {"first", "reading", "a move"}
            may_end.set()

    with ThreadPoolExecutor(1) as thread:  # Playwright may have left a loop in this one
        thread.submit(asyncio.run, scene()).result()
    assert started[-1] == "second"
