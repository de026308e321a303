"""Another system: a client of the API, and a receiver for the webhook."""

import asyncio
import itertools
from contextlib import asynccontextmanager

import httpx
from aiohttp import web
from aiohttp.test_utils import TestServer
from standardwebhooks import Webhook

from bot.providers.render import Rendered
from bot.simulation.respondent import Respondent
from testkit.live import PATIENCE
from testkit.review import record_with, store
from testkit.turns import sample_day

TOKEN = "0123456789abcdef" * 2
SECRET = "whsec_" + "dGVzdHMg" * 4


class Caller:
    def __init__(self, bot, http):
        self.bot, self.http, self._ids = bot, http, itertools.count()

    async def get(self, path, **query):
        response = await self.http.get(path, params=query)
        assert response.status_code == 200, response.text
        return response.json()

    async def post(self, path, body, status=200, **query):
        response = await self.http.post(path, json=body, params=query)
        assert response.status_code == status, response.text
        return response.json()

    async def say(self, text, who="007", status=200, **more):
        self.bot.clock.advance(seconds=10)
        message = {"respondent_id": who, "message_id": next(self._ids), "text": text} | more
        return await self.post("/messages", message, status)

    async def interview(self, who="007", display="text"):
        """Returns every answer, having read only their plain text."""
        channel = {"text": "terminal", "sms": "sms", "pictures": "whatsapp"}[display]
        her, answers = Respondent(sample_day("en"), self.bot.context, channel), []
        reply = her.greeting()
        while not (answers and answers[-1]["over"]):
            answers.append(await self.say(reply.text, who, display=display))
            reply = her.reply([Rendered(each["text"]) for each in answers[-1]["replies"]])
        return answers

    def save(self, id, foods=None, **changes):
        changes.setdefault("updated_at", self.bot.clock())
        store(self.bot.worker.database, record_with(foods or {"rice": "refined_grains"}, id=id, **changes))


@asynccontextmanager
async def calling(live, **settings):
    async with live.running(**{"api_token": TOKEN} | settings):
        headers = {"Authorization": f"Bearer {TOKEN}"}
        client = httpx.AsyncClient(base_url=f"{live.url}/api/v1", headers=headers, timeout=PATIENCE, trust_env=False)
        async with client as http:
            yield Caller(live, http)


class Receiver:
    """Keeps the id and body of each post whose signature holds. With no `status` it never answers."""

    def __init__(self):
        self.status, self.posts, self.paths = 204, [], []
        self._closing = asyncio.Event()

    async def __aenter__(self):
        app = web.Application()
        app.router.add_route("*", "/{path}", self._take)
        self._server = TestServer(app)
        await self._server.start_server()
        self.settings = {"webhook_url": str(self._server.make_url("/hook?key=hush")), "webhook_secret": SECRET}
        return self

    async def __aexit__(self, *_):
        self._closing.set()
        await self._server.close()

    async def _take(self, request):
        self.paths.append(request.path)
        body = Webhook(SECRET).verify(await request.read(), dict(request.headers))
        self.posts.append((request.headers["webhook-id"], body))
        if self.status is None:
            await self._closing.wait()
        return web.Response(status=self.status or 500, headers={"Location": "/elsewhere"})
