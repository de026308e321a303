"""What the fake providers share: a loopback server, people's inboxes, and faults on demand."""

import asyncio
from collections import defaultdict

import aiohttp
from aiohttp import web


class Rejected(Exception):
    def __init__(self, status, body):
        self.status, self.body = status, body


class FakeProvider:
    """`faults[call]` lists the answers for its next calls. `broken_rules` lists requests past a provider's limit."""

    def __init__(self):
        self.inboxes = defaultdict(asyncio.Queue)
        self.faults = defaultdict(list)
        self.calls = []
        self.broken_rules = []
        self.bot_url = None

    async def __aenter__(self):
        app = web.Application(client_max_size=11 * 2**20)
        app.router.add_route("*", "/{path:.*}", self._handle)
        self._runner = web.AppRunner(app, access_log=None, shutdown_timeout=0.01, handler_cancellation=True)
        await self._runner.setup()
        await web.TCPSite(self._runner, "127.0.0.1", 0).start()
        self.url = f"http://127.0.0.1:{self._runner.addresses[0][1]}"
        self.http = aiohttp.ClientSession()
        return self

    async def __aexit__(self, *error):
        await self.http.close()
        await self._runner.cleanup()

    def note_call(self, name):
        self.calls.append(name)
        if self.faults[name]:
            raise self.faults[name].pop(0)

    def require(self, holds, rejection):
        if not holds:
            self.broken_rules.append(rejection.body)
            raise rejection

    async def _handle(self, request):
        try:
            return await self.answer(request)
        except Rejected as rejected:
            return web.json_response(rejected.body, status=rejected.status)


def units(text):
    return len(text.encode("utf-16-le")) // 2
