"""A respondent's link in a browser with no script: she reads the page, and sends its form."""

from contextlib import asynccontextmanager
from html.parser import HTMLParser

import httpx

from bot.providers.render import Button, Rendered
from bot.simulation.respondent import Respondent
from study.roster.codes import web_link
from testkit.live import PATIENCE
from testkit.turns import sample_day


class Page(HTMLParser):
    """`buttons` and `boxes` map each label to what the form sends for it."""

    def __init__(self, html):
        super().__init__()
        self.html, self.hidden, self.buttons, self.boxes, self.lines, self.field = html, {}, {}, {}, [], None
        self._open = self._box = None
        self.feed(html)
        self.lines = [line for line in self.lines if line]

    def handle_starttag(self, tag, attrs):
        attrs = dict(attrs)
        if attrs.get("type") == "hidden":
            self.hidden[attrs["name"]] = attrs["value"]
        elif attrs.get("type") == "checkbox":
            self._box = attrs["name"]
        elif attrs.get("name") == "text":
            self.field = attrs
        if tag == "p":
            self.lines.append("")
        if tag != "strong":
            self._open = tag, attrs

    def handle_endtag(self, tag):
        if tag != "strong":
            self._open = None

    def handle_data(self, data):
        match self._open:
            case "p", _:
                self.lines[-1] += data
            case "button", {"value": value}:
                self.buttons[data] = value
            case "bdi", _ if self._box:
                self.boxes[data] = self._box

    @property
    def text(self):
        return "\n".join(self.lines)

    @property
    def is_question(self):
        return "help" in self.buttons.values()

    def as_message(self):
        """For a simulated respondent, who ticks by key and taps by label."""
        boxes = [f"{name.removeprefix('tick-')} {label}" for label, name in self.boxes.items()]
        buttons = tuple(Button(label, value) for label, value in self.buttons.items() if value.isdecimal())
        return Rendered("\n".join([self.text, *boxes]), buttons)

    def fields_for(self, reply):
        if reply.payload:
            return {"button": reply.payload}
        ticks = [f"tick-{key}" for key in reply.text.replace(",", " ").split()]
        return dict.fromkeys(ticks, "on") if set(ticks) <= set(self.boxes.values()) else {"text": reply.text}


class Visitor:
    def __init__(self, bot, http, url):
        self.bot, self.http, self.url, self.page, self.last = bot, http, url, None, None

    async def open(self, status=200):
        return self._read(await self.http.get(self.url), status)

    async def post(self, fields, status=200):
        self.last = fields
        return self._read(await self.http.post(self.url, data=fields), status)

    async def send(self, status=200, **fields):
        self.bot.clock.advance(seconds=10)
        return await self.post(self.page.hidden | fields, status)

    async def press(self, label, **fields):
        return await self.send(button=self.page.buttons[label], **fields)

    async def agree(self):
        await self.open()
        await self.press("Begin")
        return await self.press("Yes, 18+ and I agree")

    async def finish(self, language="en", until=None):
        respondent = Respondent(sample_day(language), self.bot.context, "web")
        for _ in range(80):
            if not self.page.is_question or (until and until in self.page.text):
                return self.page
            await self.send(**self.page.fields_for(respondent.reply([self.page.as_message()])))
        raise AssertionError(self.page.text)

    def _read(self, response, status):
        assert response.status_code == status, response.text
        self.page = Page(response.text)
        return self.page


@asynccontextmanager
async def visiting(field):
    """Gives a function that makes a visitor of a respondent's id."""
    async with httpx.AsyncClient(timeout=PATIENCE, trust_env=False, follow_redirects=True) as http:
        yield lambda id: Visitor(field.bot, http, web_link(field.bot.url, field.code_of(id)))
