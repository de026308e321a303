"""What the fake providers share: a loopback server, people's inboxes, and faults on demand.

A fake that fills in `FakeProvider` joins the contract suite and the fault run by one line in each.
"""

import asyncio
from collections import defaultdict
from datetime import UTC, datetime

import aiohttp
from aiohttp import web


class Rejected(Exception):
    def __init__(self, status, body):
        self.status, self.body = status, body


class Phone:
    """`id` is the key of its inbox at the fake. `text`, and `tap` where there are buttons, make a webhook to post."""

    def __init__(self, provider, channel, number="+254712345678"):
        self.provider, self.channel, self.id = provider, channel, number

    @property
    def address(self):
        """As the bot writes it."""
        return f"{self.channel}:{str(self.id).removeprefix('whatsapp:')}"

    def text(self, text):
        return self.provider.message(self.id, text)


class FakeProvider:
    """`faults[call]` lists the answers for its next calls. `broken_rules` lists requests past a provider's limit."""

    # As in the registry.
    name = ""
    channels = ()
    # What must never show in a log or in the doctor's report.
    secrets = ()
    # The names under which `answer` notes its sends. The first sends plain text.
    sends = ()
    # The outcomes that `report` knows, of "delivered", "retry", "failed" and "opted_out".
    reports = ()

    def __init__(self):
        self.inboxes = defaultdict(asyncio.Queue)
        self.faults = defaultdict(list)
        self.calls = []
        self.broken_rules = []
        self.bot_url = self.public_url = None
        self.clock = lambda: datetime.now(UTC)
        # While it is away, it drops every connection without an answer.
        self.is_away = False
        self.dropped = 0

    @property
    def settings(self):
        """What turns the provider on, and points it at this fake."""
        raise NotImplementedError

    @property
    def wrong_login(self):
        """Settings that the doctor must find wrong. Empty if it has no way to tell."""
        raise NotImplementedError

    def phone(self, channel, *number):
        return Phone(self, channel, *number)

    async def post(self, webhook):
        """Posts it to the bot as the provider would, and returns the HTTP status."""
        raise NotImplementedError

    async def forge(self, webhook):
        """Like `post`, with a wrong signature or secret."""
        raise NotImplementedError

    async def report(self, phone, outcome):
        """Posts a receipt for the last message to that phone, and returns the HTTP status."""
        raise NotImplementedError

    def failures(self):
        """For each of "retry", "failed" and "opted_out" that it can say, the Rejected answers to a send that say it."""
        raise NotImplementedError

    async def answer(self, request):
        """Serves the provider's API, and puts each message that it accepts in an inbox as a Rendered."""
        raise NotImplementedError

    def fail_next_send(self, way):
        self.faults[self.sends[0]].append(self.failures()[way][0])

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
        if self.is_away:
            self.dropped += 1
            request.transport.abort()
            return web.Response()
        try:
            return await self.answer(request)
        except Rejected as rejected:
            if isinstance(rejected.body, str):
                return web.Response(text=rejected.body, status=rejected.status)
            return web.json_response(rejected.body, status=rejected.status)


def settings_of(fakes):
    return {"allowed_countries": "all"} | {name: value for fake in fakes for name, value in fake.settings.items()}


def units(text):
    return len(text.encode("utf-16-le")) // 2
