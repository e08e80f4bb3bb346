"""Django behind ASGI, with each request served whole by one lasting thread.

Django's own handler starts a thread and opens a connection for every request, and crosses between that
thread and the event loop a dozen times. No view here is asynchronous, so one crossing is enough.
"""

import asyncio
from concurrent.futures import Future
from functools import partial
from typing import IO, Any
from urllib.parse import unquote_to_bytes

from django.core.exceptions import RequestAborted
from django.core.handlers.asgi import ASGIHandler, ASGIRequest, get_script_prefix
from django.core.signals import request_started
from django.http import HttpRequest, HttpResponseBase, StreamingHttpResponse
from django.urls import set_script_prefix

from ginricky.hosting import downloads
from ginricky.hosting.lanes import Lane
from ginricky.lib.refusals import Refused

_PAGES_WITH_PASSWORDS = ("/accounts/", "/admin/")


class SiteHandler(ASGIHandler):
    def __init__(self, page_threads: int) -> None:
        self.load_middleware(is_async=False)
        self._pages = Lane("page", page_threads)
        self._health = Lane("health", 1)
        self._passwords = Lane("password", 2)  # a hash takes a core for a good part of a second
        # Downloads take turns, a chunk each, so together they hold one connection to the database.
        self._downloads = Lane("download", 1)

    async def __call__(self, scope: dict, receive: Any, send: Any) -> None:
        try:
            body = await self.read_body(receive)
        except RequestAborted:
            return
        with body:
            await self._serve(scope, body, receive, send)

    async def _serve(self, scope: dict, body: IO[bytes], receive: Any, send: Any) -> None:
        hung_up = asyncio.ensure_future(receive())  # after the body, the only message is a disconnection
        lane, job = self._lane_for(scope, body), None
        try:
            async with lane.place(unless=hung_up):
                request_started.send(sender=type(self), scope=scope)
                request, response = self.create_request(scope, body)
                if request:
                    job = lane.submit(self._respond, request)
                    response = await asyncio.wrap_future(job)
            if isinstance(response, StreamingHttpResponse):
                await self._stream(response, send, hung_up, has_body=scope["method"] != "HEAD")
            elif response is not None:
                await self.send_response(response, send)
        finally:
            hung_up.cancel()
            if job and request:  # if we were cancelled it may still run, and may yet take a download's place
                job.add_done_callback(partial(self._finish, request))

    def _lane_for(self, scope: dict, body: IO[bytes]) -> Lane:
        path = scope["path"].removeprefix(get_script_prefix(scope))
        if path == "/healthz":
            return self._health
        if scope["method"] == "POST" and path.startswith(_PAGES_WITH_PASSWORDS):
            # By its fields, not its route, so that no form of allauth's or the admin's is missed.
            form = unquote_to_bytes(body.read())
            body.seek(0)
            if b"password" in form:
                return self._passwords
        return self._pages

    def _respond(self, request: ASGIRequest) -> HttpResponseBase:
        set_script_prefix(get_script_prefix(request.scope))
        return self.get_response(request)

    def _get_response(self, request: HttpRequest) -> HttpResponseBase:
        """Calls the view. This is inside the middleware, so a refusal made here is a page like any other."""
        response = super()._get_response(request)  # type: ignore[misc]
        if response.streaming:
            try:
                downloads.admit(request)
            except Refused as refusal:
                return self.process_exception_by_middleware(refusal, request)
        return response

    async def _stream(
        self, response: StreamingHttpResponse, send: Any, hung_up: asyncio.Future, *, has_body: bool
    ) -> None:
        headers = [(name.encode("ascii"), value.encode("latin-1")) for name, value in response.items()]
        headers += [
            (b"Set-Cookie", each.OutputString().encode("ascii")) for each in response.cookies.values()
        ]
        await send({"type": "http.response.start", "status": response.status_code, "headers": headers})
        chunks = iter(response)
        while has_body and not hung_up.done():
            chunk = await asyncio.wrap_future(self._downloads.submit(next, chunks, None))
            if chunk is None:
                break
            await send({"type": "http.response.body", "body": chunk, "more_body": True})
        await send({"type": "http.response.body"})

    def _finish(self, request: HttpRequest, job: Future[HttpResponseBase]) -> None:
        downloads.release(request)
        if job.cancelled() or job.exception():
            return
        if (response := job.result()).streaming:
            self._downloads.submit(response.close)  # after any chunk that is still being made
        else:
            response.close()
